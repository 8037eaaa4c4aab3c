"""Finds tests by what a candidate has at hand: a TODO's id, a file, part of a name, or a runner's line."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from tutor.exercise.cases import Case, cases_in, passages_in
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project import Project
from tutor.exercise.syntax import Family, family_of
from tutor.exercise.wording import fold, squash

PLACEHOLDER = re.compile(r"%[sdifjop#$]|\$\{[^}]*\}|\$[\w.]+")
"""What `it.each` and template strings fill in."""

_TEST_FILE = re.compile(
    r"(?:[._-](?:test|spec)s?|(?:^|/)tests?(?:_[^/]*)?|(?:Tests?|IT)|/Test[A-Z][^/]*|(?:^|/)(?:__tests__|tests?)/.*)"
    r"\.(?:[cm]?[jt]sx?|py|java|kt|scala|go|rs|rb|php|cs|swift|dart|exs|c|cc|cpp)$"
)
_PARAMETERS = re.compile(r"(?<=\w)\[.*| ?\([^(]*\)$")


def every_test_file(project: Project) -> list[str]:
    """Those that the config names, then those that are named like tests."""
    listed = [file for todo in project.config.todos for file in todo.test_files]
    allowed = project.sandbox.files(*project.sandbox.allowed_paths)
    found = [file for file in allowed if _TEST_FILE.search(file) and not file.endswith("__init__.py")]
    return list(dict.fromkeys([*project.sandbox.files(*listed), *found]))


def files_meant(project: Project, query: str) -> list[str]:
    """The test files that a TODO's id or a path stands for. Empty for anything else; a forbidden path is refused."""
    for todo in project.config.todos:
        if todo.id == query and todo.test_files:
            return [project.sandbox.admit(file) for file in todo.test_files]
    path = query.replace("\\", "/")
    known = every_test_file(project)
    with suppress(ExerciseError):
        name = project.sandbox.admit(path)
        if project.sandbox.files(name) == [name]:
            return [name]
        if "/" in path and (under := [file for file in known if file.startswith(f"{name}/")]):
            return under
    if ending := [file for file in known if f"/{file}".casefold().endswith(f"/{path}".casefold())]:
        return ending
    if re.fullmatch(r"(?:[A-Za-z]:)?\S*/[^\s/]*\.\w+|\.\.?/.*|\.\w\S*", path) and not find_cases(project, query):
        project.sandbox.admit(path)
    return []


def find_cases(project: Project, query: str, family: Family | None = None) -> list[Case]:
    """In every language, or in one."""
    files = [file for file in every_test_file(project) if family in (None, family_of(file))]
    return _matching([case for file, text in project.sandbox.texts(files) for case in cases_in(file, text)], query)


def _matching(cases: list[Case], query: str) -> list[Case]:
    """The tests of the strictest rule that finds any."""
    return next((found for rule in _rules(query) if (found := list(filter(rule, cases)))), [])


def find_tests(project: Project, query: str) -> list[Case]:
    if files := files_meant(project, query):
        files = [file for path in files for file in project.sandbox.files(path)]
        return [case for file in files for case in _whole_file(file, project.sandbox.read(file))]
    texts = dict(project.sandbox.texts(every_test_file(project)))
    cases = {file: cases_in(file, text) for file, text in texts.items()}
    folded, squashed = fold(query), squash(query)

    def wanted(line: str) -> bool:
        return squashed in squash(line) if squashed else folded in fold(line)

    matching = _matching([case for found in cases.values() for case in found], query)
    # A file that parses but has no test is a fixture, or is in a framework that we do not know: a last resort.
    unread = [file for file in texts if not cases[file] and not (matching and family_of(file))]
    return [*matching, *(passage for file in unread for passage in passages_in(file, texts[file], wanted))]


def _whole_file(file: str, text: str) -> list[Case]:
    return cases_in(file, text) or [Case(file, 1, file.rpartition("/")[2], text)]


def _rules(query: str) -> Iterator[Callable[[Case], bool]]:
    folded, squashed = fold(query), squash(query)
    if folded:
        yield lambda case: any(folded in fold(name) for name in (*case.groups, case.name, case.title))
    if not squashed:
        return
    yield lambda case: squashed in squash(case.title) or squashed in squash("".join((*case.groups, case.name)))
    # From here on, the query is a name as a runner prints it: after its file, and with its parameters.
    yield lambda case: squashed in _in_full(case)
    if bare := squash(_PARAMETERS.sub("", query)):
        yield lambda case: _in_full(case).endswith(bare)
    yield lambda case: _fills_in(case.name, folded)


def _in_full(case: Case) -> str:
    """Once as Django prints it, without the file's extension, and once with."""
    return " ".join(
        squash("".join((file, *case.groups, case.name))) for file in (case.file.rpartition(".")[0], case.file)
    )


def _fills_in(template: str, query: str) -> bool:
    pieces = [fold(piece) for piece in PLACEHOLDER.split(template)]
    position = 0
    for piece in pieces:
        if (position := query.find(piece, position)) < 0:
            return False
    return len(pieces) > 1 and any(pieces)

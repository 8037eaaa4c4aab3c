"""Finds tests by what a candidate has at hand: a TODO's id, a file, part of a name, or a runner's line."""

import re
from collections.abc import Callable, Iterator

from tutor.exercise.project.folder import Project
from tutor.exercise.source.cases import Case, cases_in, passages_in
from tutor.exercise.source.normalize import fold, squash
from tutor.exercise.source.syntax import LanguageFamily, family_of

PLACEHOLDER = re.compile(r"%[sdifjop#$%]|\$\{[^}]*\}|\$[\w.]+|\{(?:\d|index|arguments)\}")
"""What `it.each`, template strings and JUnit fill in."""

_TEST_FILE = re.compile(
    r"(?:[._-](?:tests?|specs?|cy)|(?:^|/)tests?(?:_[^/]*)?|(?:Tests?|IT)|/Test[A-Z][^/]*|(?:^|/)(?:__tests__|tests?)/.*)"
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
    sandbox = project.sandbox
    for todo in project.config.todos:
        if todo.id == query and todo.test_files:
            return [sandbox.admit(file) for file in todo.test_files]
    path, known = query.replace("\\", "/"), every_test_file(project)
    name = sandbox.admit(path) if sandbox.permits(path) else None
    if name and sandbox.files(name) == [name]:
        return [name] if name in known else _tests_of(project, name) or [name]
    if ending := [file for file in known if _ends_with(file, path)]:
        return ending
    under = [file for file in known if name and file.startswith(f"{name}/")]
    is_a_path = re.fullmatch(r"(?:[A-Za-z]:)?\S*/[^\s/]*\.\w+|\.\.?/.*|\.\w\S*", path)
    # `cart` may be a folder and `/api/items.json` a file, but a test of that name comes first.
    if (not under and not is_a_path) or any(map(_named(query), _cases(project))):
        return []
    return under or ([sandbox.admit(path)] if name is None or _TEST_FILE.search(path) else [])


def find_cases(project: Project, query: str, family: LanguageFamily | None = None) -> list[Case]:
    """In every language, or in one."""
    return _matching(_cases(project, family), query)


def find_tests(project: Project, query: str) -> list[Case]:
    known = every_test_file(project)
    if paths := files_meant(project, query):
        files = {file: project.sandbox.read(file) for file in project.sandbox.files(*paths)}
        return [case for file, text in files.items() for case in cases_in(file, text) or _unparsed(file, text, known)]
    texts = dict(project.sandbox.texts(known))
    cases = {file: cases_in(file, text) for file, text in texts.items()}
    folded, squashed = fold(query), squash(query)

    def wanted(line: str) -> bool:
        return squashed in squash(line) if squashed else folded in fold(line)

    matching = _matching([case for found in cases.values() for case in found], query)
    # A file that parses but has no test is a fixture, or is in a framework that we do not know: a last resort.
    unread = [file for file in texts if not cases[file] and not (matching and family_of(file))]
    return [*matching, *(passage for file in unread for passage in passages_in(file, texts[file], wanted))]


def _tests_of(project: Project, source: str) -> list[str]:
    """A TODO's source stands for its tests."""
    todos = [todo for todo in project.config.todos if source in project.sandbox.files(*todo.files)]
    return list(dict.fromkeys(project.sandbox.admit(test) for todo in todos for test in todo.test_files))


def _ends_with(file: str, path: str) -> bool:
    """By whole segments: `tests/test_cart.py`, `test_cart`, or as Python names it, `tests.test_cart`."""
    module = f"/{file}".rpartition(".")[0].casefold()
    wanted = f"/{path}".casefold()
    return f"/{file}".casefold().endswith(wanted) or module.endswith((wanted, wanted.replace(".", "/")))


def _unparsed(file: str, text: str, known: list[str]) -> list[Case]:
    return [Case(file, 1, file.rpartition("/")[2], text)] if file in known else []


def _cases(project: Project, family: LanguageFamily | None = None) -> list[Case]:
    files = [file for file in every_test_file(project) if family in (None, family_of(file))]
    return [case for file, text in project.sandbox.texts(files) for case in cases_in(file, text)]


def _matching(cases: list[Case], query: str) -> list[Case]:
    """The tests of the strictest rule that finds any."""
    return next((found for rule in _rules(query) if (found := list(filter(rule, cases)))), [])


def _named(query: str) -> Callable[[Case], bool]:
    folded = fold(query)
    return lambda case: bool(folded) and any(folded in fold(name) for name in (*case.groups, case.name, case.title))


def _rules(query: str) -> Iterator[Callable[[Case], bool]]:
    yield _named(query)
    if not (squashed := squash(query)):
        return
    yield lambda case: squashed in squash(case.title) or squashed in squash("".join((*case.groups, case.name)))
    yield lambda case: any(squashed in squash(caption) for caption in case.captions)
    # From here on, the query is a name as a runner prints it: after its file, and with its parameters.
    if bare := squash(_PARAMETERS.sub("", query)):
        yield lambda case: any(name.endswith(bare) for name in _in_full(case))
    yield lambda case: any(squashed in name for name in _in_full(case))
    yield lambda case: any(_fills_in(template, fold(query)) for template in _templates(case))


def _in_full(case: Case) -> Iterator[str]:
    """Once as Django prints it, without the file's extension, and once with."""
    for file in (case.file.rpartition(".")[0], case.file):
        yield squash("".join((file, *case.groups, case.name)))


def _templates(case: Case) -> Iterator[str]:
    yield from (case.name, *case.captions)
    if any(map(PLACEHOLDER.search, case.groups)):
        yield "%s".join((*case.groups, case.name))


def _fills_in(template: str, query: str) -> bool:
    pieces = [fold(piece) for piece in PLACEHOLDER.split(template)]
    position = 0
    for piece in pieces:
        if (position := query.find(piece, position)) < 0:
            return False
        position += len(piece)
    return len(pieces) > 1 and any(map(squash, pieces))

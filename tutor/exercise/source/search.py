"""Finds tests by what a candidate has at hand: a TODO's id, a file, part of a name, or a runner's line."""

import re
from collections.abc import Callable, Iterator

from tutor.exercise.normalize import fold, squash
from tutor.exercise.project.folder import Project
from tutor.exercise.project.sandbox import forward_slashes
from tutor.exercise.source.cases import Case, cases_in, passages_in
from tutor.exercise.source.syntax import LanguageFamily, family_of

PLACEHOLDER = re.compile(r"%[sdifjop#$%]|\$\{[^}]*\}|\$[\w.]+|\{(?:\d|index|arguments)\}")
"""Matches what `it.each`, template strings and JUnit fill in."""

_TEST_FILE = re.compile(
    r"(?:[._-](?:tests?|specs?|cy)|(?:^|/)tests?(?:_[^/]*)?|(?:Tests?|IT)|/Test[A-Z][^/]*|(?:^|/)(?:__tests__|tests?)/.*)"
    r"\.(?:[cm]?[jt]sx?|py|java|kt|scala|go|rs|rb|php|cs|swift|dart|exs|c|cc|cpp)$|\.(?:t|bats)$"
)
_LOOKS_LIKE_A_PATH = re.compile(r"(?:[A-Za-z]:)?\S*/[^\s/]*\.\w+|\.\.?/.*|\.\w\S*")
_PARAMETERS = re.compile(r"(?<=\w)\[.*| ?\([^(]*\)$")


def is_named_like_a_test(file: str) -> bool:
    return bool(_TEST_FILE.search(file)) and not file.endswith("__init__.py")


def every_test_file(project: Project) -> list[str]:
    """Returns the test files that the config names, then the permitted files that are named like tests."""
    listed = [file for todo in project.config.todos for file in todo.test_files]
    allowed = project.sandbox.files(*project.sandbox.allowed_paths)
    return list(dict.fromkeys([*project.sandbox.files(*listed), *filter(is_named_like_a_test, allowed)]))


def files_meant(project: Project, query: str) -> list[str]:
    """Returns the test files that a TODO's id or a path stands for, or none. A forbidden path is refused."""
    sandbox = project.sandbox
    for todo in project.config.todos:
        if todo.id == query and todo.test_files:
            return [sandbox.admit(file) for file in todo.test_files]
    path = forward_slashes(query)
    test_files = every_test_file(project)
    admitted = sandbox.admit(path) if sandbox.permits(path) else None
    if admitted in test_files:
        return [admitted]
    if admitted and sandbox.files(admitted) == [admitted]:
        return _test_files_of_source(project, admitted) or [admitted]
    same_ending = [file for file in test_files if _ends_with(file, path)]
    if same_ending:
        return same_ending
    in_folder = [file for file in test_files if admitted and file.startswith(f"{admitted}/")]
    if not in_folder and not _LOOKS_LIKE_A_PATH.fullmatch(path):
        return []
    # `cart` may be a folder and `/api/items.json` a file, but a test of that name comes first.
    if any(map(_name_contains(query), _every_case(project))):
        return []
    if not in_folder and (admitted is None or is_named_like_a_test(path)):
        return [sandbox.admit(path)]
    return in_folder


def find_cases(project: Project, query: str, family: LanguageFamily | None = None) -> list[Case]:
    """Returns the parsed tests that a name means, in one language or in all."""
    return _best_matches(_every_case(project, family), query)


def find_tests(project: Project, query: str) -> list[Case]:
    """Returns the tests that a query means. Files that cannot be parsed are searched as text."""
    test_files = every_test_file(project)
    paths = files_meant(project, query)
    if paths:
        return [case for file in project.sandbox.files(*paths) for case in _cases_or_whole(project, file, test_files)]
    texts = dict(project.sandbox.texts(test_files))
    cases = {file: cases_in(file, text) for file, text in texts.items()}
    folded = fold(query)
    squashed = squash(query)

    def has_query(line: str) -> bool:
        return squashed in squash(line) if squashed else folded in fold(line)

    matches = _best_matches([case for found in cases.values() for case in found], query)
    # A file that parses but has no test is a fixture, or is in a framework that we do not know: a last resort.
    unparsed = [file for file in texts if not cases[file] and not (matches and family_of(file))]
    return [*matches, *(passage for file in unparsed for passage in passages_in(file, texts[file], has_query))]


def fills_in(template: str, folded_text: str) -> bool:
    """Tells whether the text holds a name such as `adds %i and %i` with its placeholders filled in."""
    pieces = [fold(piece) for piece in PLACEHOLDER.split(template)]
    position = 0
    for piece in pieces:
        position = folded_text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return len(pieces) > 1 and any(map(squash, pieces))


def _test_files_of_source(project: Project, source: str) -> list[str]:
    todos = [todo for todo in project.config.todos if source in project.sandbox.files(*todo.files)]
    return list(dict.fromkeys(project.sandbox.admit(test) for todo in todos for test in todo.test_files))


def _ends_with(file: str, path: str) -> bool:
    """Compares whole segments: `tests/test_cart.py`, `test_cart`, or as Python names it, `tests.test_cart`."""
    module = f"/{file}".rpartition(".")[0].casefold()
    ending = f"/{path}".casefold()
    return f"/{file}".casefold().endswith(ending) or module.endswith((ending, ending.replace(".", "/")))


def _cases_or_whole(project: Project, file: str, test_files: list[str]) -> list[Case]:
    """Returns a file's tests. A test file in which none is recognised is returned whole."""
    text = project.sandbox.read(file)
    cases = cases_in(file, text)
    if cases or file not in test_files:
        return cases
    return [Case(file, 1, file.rpartition("/")[2], text)]


def _every_case(project: Project, family: LanguageFamily | None = None) -> list[Case]:
    files = [file for file in every_test_file(project) if family in (None, family_of(file))]
    return [case for file, text in project.sandbox.texts(files) for case in cases_in(file, text)]


def _best_matches(cases: list[Case], query: str) -> list[Case]:
    """Returns the tests of the strictest rule that finds any."""
    for rule in _rules(query):
        matches = list(filter(rule, cases))
        if matches:
            return matches
    return []


def _name_contains(query: str) -> Callable[[Case], bool]:
    folded = fold(query)
    return lambda case: bool(folded) and any(folded in fold(name) for name in (*case.groups, case.name, case.title))


def _rules(query: str) -> Iterator[Callable[[Case], bool]]:
    """Yields the ways in which a test may match the query, strictest first."""
    yield _name_contains(query)
    squashed = squash(query)
    if not squashed:
        return
    yield lambda case: squashed in squash(case.title) or squashed in squash("".join((*case.groups, case.name)))
    yield lambda case: any(squashed in squash(caption) for caption in case.captions)
    # From here on, the query is a name as a runner prints it: after its file, and with its parameters.
    bare = squash(_PARAMETERS.sub("", query))
    if bare:
        yield lambda case: any(name.endswith(bare) for name in _full_names(case))
    yield lambda case: any(squashed in name for name in _full_names(case))
    yield lambda case: any(fills_in(template, fold(query)) for template in _templates(case))


def _full_names(case: Case) -> Iterator[str]:
    """Yields the squashed name after its file: as Django prints it, without the extension, and then with it."""
    for file in (case.file.rpartition(".")[0], case.file):
        yield squash("".join((file, *case.groups, case.name)))


def _templates(case: Case) -> Iterator[str]:
    yield from (case.name, *case.captions)
    if any(map(PLACEHOLDER.search, case.groups)):
        yield "%s".join((*case.groups, case.name))

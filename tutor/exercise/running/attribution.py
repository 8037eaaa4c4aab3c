"""Matches a run's results with the tests in the source, and so says how each TODO did.

JUnit XML, TAP and node:test name every test. The other consoles name only failures. There, a selected test that did
not fail is taken to have passed, but only if the runner's counts bear that out.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from tutor.exercise.normalize import fold, squash
from tutor.exercise.runners import Outcome, outcome_of
from tutor.exercise.runners.summary import NAME_SEPARATOR, Failure, NamedResult, Summary
from tutor.exercise.running.selection import Selection
from tutor.exercise.source.cases import Case
from tutor.exercise.source.ownership import TestIndex
from tutor.exercise.source.search import PLACEHOLDER, fills_in

_UNCOUNTED_TESTS = "any further tests"
_BEFORE_A_NAME = " .:#/$"
_AFTER_A_NAME = ("[", "(", "{", " [", " (", " > ", " › ")
_NAME_PARTS = re.compile(r" [>›] |::|/")


@dataclass
class TodoResults:
    """How the tests of one TODO did in one run."""

    passed: list[str] = field(default_factory=list)
    failed: list[Failure] = field(default_factory=list)
    not_run: list[str] = field(default_factory=list)
    """Its tests that have no result, or were skipped without being marked so."""

    @property
    def is_solved(self) -> bool:
        return bool(self.passed) and not self.failed and not self.not_run


@dataclass(frozen=True)
class Attribution:
    by_todo: dict[str, TodoResults]
    others: TodoResults
    """The results that count for no TODO."""
    outcome: Outcome
    """The run's outcome. If one TODO was selected, it leaves out the tests of the others."""
    passes_are_known: bool


def attribute(index: TestIndex, selection: Selection, outcome: Outcome, *, ran_here: bool) -> Attribution:
    """Sorts a run's results by TODO.

    Pasted output may come from any command, so its counts must cover every selected test. A run that was started here
    need only cover the TODOs' tests: the project may hold others that its test command never runs.
    """
    expected = index.cases if selection.is_everything else selection.cases
    named = outcome.results
    if named is None:
        named = [NamedResult(failure.name, "failed", failure.error) for failure in outcome.failures]
    matched = _match_all(index, named, expected)
    inferred = _infer_passes(matched, expected, outcome) if outcome.results is None else []
    if inferred is None and ran_here:
        inferred = _infer_passes(matched, list(filter(index.owners, expected)), outcome)
    matched += inferred or []

    by_todo, others = _sort_by_todo(index, matched)
    if outcome.results is None and outcome.status == "passed":
        # Where neither the source nor the output names any test, only a green run of a TODO's files speaks for it.
        for id, files in index.files_of.items():
            if not index.cases_of(id) and (selection.is_everything or selection.todo_id == id):
                by_todo[id].passed += files
    for id in _partly_run(index, selection, outcome):
        by_todo[id].not_run.append(_UNCOUNTED_TESTS)
    if selection.todo_id and inferred is not None:
        own = [result for result, case in matched if selection.todo_id in index.owners(case)]
        if 0 < len(own) < len(matched):
            outcome = _narrowed(outcome, own, by_todo[selection.todo_id])
    return Attribution(by_todo, others, outcome, passes_are_known=inferred is not None)


def _sort_by_todo(
    index: TestIndex, matched: Sequence[tuple[NamedResult, Case]]
) -> tuple[dict[str, TodoResults], TodoResults]:
    """Returns each TODO's results, and those that count for none."""
    by_todo = {todo.id: TodoResults() for todo in index.todos}
    others = TodoResults()
    written = set(index.cases)
    for result, case in matched:
        for results in [by_todo[id] for id in index.owners(case)] or [others]:
            if result.verdict == "passed":
                results.passed.append(result.name)
            elif result.verdict == "failed":
                results.failed.append(Failure(result.name, result.error))
            elif case in written and not case.optional:
                results.not_run.append(result.name)
    ran = {case for _, case in matched}
    for case in index.cases:
        if case not in ran and not case.optional:
            for id in index.owners(case):
                by_todo[id].not_run.append(_full_name(case))
    return by_todo, others


def _partly_run(index: TestIndex, selection: Selection, outcome: Outcome) -> set[str]:
    """Returns the TODOs whose tests are not parsed, and so cannot be counted, if a filter or a crash left some out."""
    unparsed = {id for id, files in index.files_of.items() if files and not index.cases_of(id)}
    left_out = {id for id in unparsed if not selection.covers(index.files_of[id])}
    broken_files = [file for file in index.texts if any(file in error.name for error in outcome.suite_errors)]
    if broken_files and not outcome.timed_out:
        return left_out | (unparsed & set().union(*map(index.owners_of_file, broken_files)))
    broke_off = outcome.timed_out or outcome.suite_errors or (outcome.exit and not outcome.failing)
    return unparsed if broke_off else left_out


def _narrowed(outcome: Outcome, own: Sequence[NamedResult], results: TodoResults) -> Outcome:
    """Returns the outcome of one TODO's tests. The exit code then says nothing, as others' failures set it too."""
    summary = Summary.from_results(0, own, outcome.suite_errors if results.not_run else ())
    return replace(outcome_of(summary, None, outcome.timed_out, outcome.tail), exit=outcome.exit)


def _infer_passes(
    failed: Sequence[tuple[NamedResult, Case]], expected: Sequence[Case], outcome: Outcome
) -> list[tuple[NamedResult, Case]] | None:
    """Returns the tests that must have passed, or None if the counts leave that open."""
    if not outcome.passing:
        return [] if outcome.passing == 0 else None
    if len(failed) < (outcome.failing or 0) or outcome.timed_out:
        return None
    broken = [error.name for error in outcome.suite_errors]
    # Of two tests that a failure's name fits equally well, neither is known to have passed.
    failed_names = {(case.name, case.groups) for result, case in failed if not _names_file(result, case.file)}
    failed_cases = {case for _, case in failed}
    passed = [
        case
        for case in expected
        if not case.optional
        and case not in failed_cases
        and (case.name, case.groups) not in failed_names
        and not any(_is_in_broken_suite(case, name) for name in broken)
    ]
    if len(passed) > outcome.passing:
        return None
    return [(NamedResult(_full_name(case), "passed"), case) for case in passed]


def _is_in_broken_suite(case: Case, suite: str) -> bool:
    """A suite's name is a file or a module, perhaps followed by a class or a group in it."""
    in_file = squash(PurePosixPath(case.file).stem) in squash(suite)
    names_a_group = NAME_SEPARATOR in suite or suite.endswith("Class")
    return in_file and (not names_a_group or any(group in suite for group in case.groups))


def _match_all(
    index: TestIndex, results: Sequence[NamedResult], expected: Sequence[Case]
) -> list[tuple[NamedResult, Case]]:
    """Pairs each result with its test. Namesakes that the runner does not tell apart take turns."""
    matcher = _Matcher(index)
    candidates = [matcher.best_cases(result) for result in results]
    uses = Counter(cases[0] for cases in candidates if len(cases) == 1)
    selected = set(expected)
    matched = []
    for result, cases in zip(results, candidates, strict=True):
        case = min(cases, key=lambda case: (case not in selected, uses[case]))
        uses[case] += len(cases) > 1
        matched.append((result, case))
    return matched


class _Matcher:
    def __init__(self, index: TestIndex) -> None:
        self._names = [(case, _folded_names(case)) for case in index.cases]
        parsed = {case.file for case in index.cases}
        self._unparsed = {file: squash(text) for file, text in index.texts.items() if file not in parsed}

    def best_cases(self, result: NamedResult) -> list[Case]:
        """Returns the tests that fit the result best. For a test that is in no parsed file, one is made up."""
        printed = fold(result.name)
        scores = {}
        for case, names in self._names:
            fit = max(_name_fit(name, printed) for name in names)
            if fit and not _names_another_file(result, case.file):
                groups = sum(fold(group) in printed for group in case.groups)
                in_all_groups = groups == len(case.groups)
                scores[case] = (_names_file(result, case.file), in_all_groups, fit, groups, len(case.name))
        best = max(scores.values(), default=None)
        return [case for case, score in scores.items() if score == best] or self._made_up(result)

    def _made_up(self, result: NamedResult) -> list[Case]:
        *groups, name = _NAME_PARTS.split(result.name)
        files = [file for file, text in self._unparsed.items() if squash(name.partition("[")[0]) in text]
        files = [file for file in files if _names_file(result, file)] or files
        if result.file in self._unparsed:
            files = [result.file]
        return [Case(file, 0, name, "", tuple(groups)) for file in files or [""]]


def _folded_names(case: Case) -> list[str]:
    return [name if PLACEHOLDER.search(name) else fold(name) for name in (case.name, case.title) if name] or [""]


def _name_fit(name: str, printed: str) -> int:
    """Rates how well a test's name fits a printed one.

    It gives 3 if the printed name ends with it, 2 if parameters or subtests follow, and 1 for a filled-in template.
    """
    start = printed.rfind(name)
    if start < 0:
        return int(bool(PLACEHOLDER.search(name)) and fills_in(name, printed))
    if start > 0 and printed[start - 1] not in _BEFORE_A_NAME:
        return 0
    rest = printed[start + len(name) :]
    if not rest:
        return 3
    return 2 if rest.startswith(_AFTER_A_NAME) else 0


def _names_file(result: NamedResult, file: str) -> bool:
    """Tells whether the result names the file: by its path, as a Python module, or as a Java class."""
    path = PurePosixPath(file)
    spelled = f"/{result.file}/ /{result.name}/".replace("\\", "/")
    return bool(file) and bool(re.search(rf"[/. ]{re.escape(path.stem)}[/.:$ ]", spelled))


def _names_another_file(result: NamedResult, file: str) -> bool:
    return bool(result.file) and not _names_file(result, file)


def _full_name(case: Case) -> str:
    return NAME_SEPARATOR.join((*case.groups, case.name))

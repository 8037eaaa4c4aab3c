"""Reads Django, and the unittest runner under it: `Ran 6 tests`, then `FAILED (failures=1, skipped=1)`.

Those figures count reports, not tests: each subtest has one, and so has a module that did not import.
The headings of the reports say which is which.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tutor.exercise.runners.summary import Failure, Summary, all_matches, first_text, raised_in

_RAN = re.compile(r"\s*Ran (\d{1,9}) tests? in [\d.]+s$")
_VERDICT = re.compile(r"(?:OK|FAILED|NO TESTS RAN)(?: \((.*)\))?$")
_FOUND = re.compile(r"Found \d+ test\(s\)\.$")
_HEADING = re.compile(r"(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+)(?: \(([^\s)]+)\))?")
_SKIPPED_SUBTEST = re.compile(r"  \S+ \(([^\s)]+)\) .* \.\.\. skipped")
_RULE, _DOUBLE_RULE = "-" * 70, "=" * 70
_NOT_IMPORTED = "unittest.loader._FailedTest"
_FIXTURES = ("setUpClass", "tearDownClass", "setUpModule", "tearDownModule")


def read(lines: Sequence[str]) -> Summary | None:
    ends = list(_ends(lines))
    if not ends:
        return None
    # Django's standard output is flushed after its summary, so a test's print can come last. The real one has a rule.
    position, ran, counts = max(ends, key=lambda end: (lines[end[0] - 1].endswith(_RULE), end[0]))
    flushed_late = any(_FOUND.match(line) for line in lines[position:])

    reports = counts["failures"] + counts["errors"] + counts["unexpected successes"]
    failures: dict[str, Failure] = {}
    suite_errors = []
    for method, owner, error in _reports(lines[:position]):
        reports -= 1
        if owner.startswith(_NOT_IMPORTED):
            suite_errors.append(Failure(method, error))
            ran -= 1
        elif method in _FIXTURES:
            suite_errors.append(Failure(f"{owner}.{method}", error))
        else:
            name = f"{owner.removesuffix(f'.{method}')}.{method}".lstrip(".")
            failures.setdefault(name, Failure(name, error))

    ran = max(ran, len(failures))
    failing = min(ran, len(failures) + max(reports, 0))  # reports without a heading were cut from a pasted output
    subtests = [match[1] for _, match in all_matches(_SKIPPED_SUBTEST, lines[:position])]
    skips = counts["skipped"] + counts["expected failures"] - len(subtests) + len(set(subtests))
    skipped = max(0, min(ran - failing, skips))
    position = len(lines) if flushed_late else position
    return Summary(position, ran - failing - skipped, failing, skipped, list(failures.values()), suite_errors)


def _ends(lines: Sequence[str]) -> Iterator[tuple[int, int, Counter[str]]]:
    """Yields each summary's position, the number of tests that ran, and the figures of its verdict."""
    for position, ran in all_matches(_RAN, lines):
        verdict = _VERDICT.match(first_text(lines[position + 1 : position + 4]))
        if verdict:
            figures = re.findall(r"\b([a-z]+(?: [a-z]+)?)=(\d{1,9})", verdict[1] or "")
            yield position, int(ran[1]), Counter({word: int(number) for word, number in figures})


def _reports(lines: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """Yields each report's method, its class or module, and its error."""
    starts = [position for position, line in enumerate(lines) if line.endswith(_DOUBLE_RULE)]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        block = lines[start + 1 : end]
        heading = _HEADING.match(block[0]) if block else None
        if heading is None:
            continue
        yield heading[1], heading[2] or "", raised_in(block) or block[0].partition(":")[0].capitalize()
        if block[0].startswith("UNEXPECTED"):  # Several unexpected successes share one rule.
            for _, further in all_matches(_HEADING, block[1:]):
                yield further[1], further[2] or "", "Unexpected success"

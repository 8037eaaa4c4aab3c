"""Reads Maven's Surefire, which prints `Tests run: 6, Failures: 1, …` under `Results:`, once for each module.

The similar line after each class is not added. A class that could not start is reported as one test in error.
"""

import re
from collections.abc import Iterator, Sequence

from tutor.exercise.runners.summary import Failure, Summary, all_matches, first_text, last_match

_LEVEL = re.compile(r"^\[(?:INFO|WARN|WARNING|ERROR)\] ?")
_TOTAL = re.compile(
    r"\s*Tests run: (\d{1,9}), Failures: (\d{1,9}), Errors: (\d{1,9}), Skipped: (\d{1,9})(?:, Flakes: \d+)?$"
)
_NOTHING_RAN = re.compile(r"No tests to run\.|Tests are skipped\.|Failed to execute goal .*: No tests (were|matching)")
_CLASS_IN_ERROR = re.compile(
    r"(?:initializationError\()?((?:\w+\.)*[A-Z][\w$]*)(?:\)|\.initializationError)? +(?:-- )?Time elapsed.*<<< "
)
_ENTRY = re.compile(r"(?:  )?([\w$]+[.>#][^\s:]+)(?::\S+)? ?(?:» )?(.*)")
_FIRST_RUN = re.compile(r"  Run 1: \S+ (?:» )?(.*)")
_FAILED_LISTS = ("Failures:", "Errors:", "Failed tests:", "Tests in error:")


def read(lines: Sequence[str]) -> Summary | None:
    lines = [_LEVEL.sub("", line) for line in lines]
    modules = list(_modules(lines))
    alone = last_match(_TOTAL, lines)
    if alone and not modules and "T E S T S" not in map(str.strip, lines):
        modules = [(alone[0], alone[1], [])]
    compilation = [
        Failure("compilation", first_text(lines[position + 2 : position + 4]))
        for position, line in enumerate(lines)
        if line.startswith("COMPILATION ERROR")
    ]
    if not modules:
        nothing = last_match(_NOTHING_RAN, lines)
        return Summary(len(lines) - 1, suite_errors=compilation) if nothing or compilation else None

    run, failed, errors, skipped = (sum(int(total[group]) for _, total, _ in modules) for group in (1, 2, 3, 4))
    classes = {
        match[1]: Failure(match[1], first_text(lines[position + 1 : position + 3]))
        for position, match in all_matches(_CLASS_IN_ERROR, lines)
    }
    broken = {name.rpartition(".")[2] for name in classes}
    failures = [
        failure for *_, listed in modules for failure in _failures(listed) if failure.name.split(".")[0] not in broken
    ]
    passing = max(0, run - failed - errors - skipped)
    failing = max(0, failed + errors - len(classes))
    return Summary(modules[-1][0], passing, failing, skipped, failures, [*classes.values(), *compilation])


def _modules(lines: Sequence[str]) -> Iterator[tuple[int, re.Match[str], Sequence[str]]]:
    """Yields each module's total: its line, its figures, and the failures listed above it."""
    start = None
    for position, line in enumerate(lines):
        total = _TOTAL.match(line)
        # With -q, the heading is hidden and the list of failures is not.
        if line.strip() in ("Results:", "Results :") or (start is None and line in _FAILED_LISTS):
            start = position
        elif start is not None and total:
            yield position, total, lines[start:position]
            start = None


def _failures(listed: Sequence[str]) -> Iterator[Failure]:
    failed = False
    for line, following in zip(listed, [*listed[1:], ""], strict=False):
        entry = _ENTRY.match(line)
        rerun = _FIRST_RUN.match(following)
        if line.startswith((*_FAILED_LISTS, "Flakes:", "Flaked tests:")):
            failed = line.startswith(_FAILED_LISTS)
        elif failed and entry:
            if rerun:
                yield Failure(entry[1].partition("(")[0], rerun[1])
            elif line.startswith("  "):
                yield Failure(entry[1], entry[2])

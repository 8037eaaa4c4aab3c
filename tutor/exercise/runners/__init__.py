"""A test run's output, read into counts and a status.

Nobody says which runner wrote it: each reader looks for its own summary, and the one that stands last wins.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from tutor.exercise.runners import django, jest, pytest, surefire, vitest
from tutor.exercise.runners.summary import Failure, Summary, raised_in

Status = Literal["failed", "no_tests", "error", "passed", "unknown"]

TAIL_LINES = 60
TAIL_CHARACTERS = 4000
MAX_FAILURES = 30
MAX_LINE_LENGTH = 500
_LINES_FROM_EACH_END = 20_000
_READERS = (jest.read, vitest.read, surefire.read, django.read, pytest.read)
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([A-Z])|[\x00-\x08\x0e-\x1f\ufeff]")


@dataclass(frozen=True)
class Outcome:
    status: Status
    passing: int | None
    failing: int | None
    skipped: int | None
    exit: int | None
    failures: Sequence[Failure]
    suite_errors: Sequence[Failure]
    timed_out: bool
    tail: str


def read_output(output: str, exit: int | None, *, timed_out: bool = False) -> Outcome:
    lines = _ESCAPE.sub("", output).splitlines()
    del lines[_LINES_FROM_EACH_END:-_LINES_FROM_EACH_END]
    lines = [line[:MAX_LINE_LENGTH].rstrip() for line in lines]
    summaries = [summary for read in _READERS if (summary := read(lines))]
    summary = max(summaries, key=lambda summary: summary.position, default=None)
    status = _status(summary, exit, timed_out)
    tail = "\n".join(lines[-TAIL_LINES:])[-TAIL_CHARACTERS:].strip("\n")
    if summary is None:
        crash = [Failure("start-up", raised)] if exit and (raised := raised_in(lines)) else []
        return Outcome(status, None, None, None, exit, [], crash, timed_out, tail)
    failures = summary.failures[: min(summary.failing, MAX_FAILURES)]
    suite_errors = summary.suite_errors[:MAX_FAILURES]
    counts = summary.passing, summary.failing, summary.skipped
    return Outcome(status, *counts, exit, failures, suite_errors, timed_out, tail)


def _status(summary: Summary | None, exit: int | None, timed_out: bool) -> Status:
    if summary and summary.failing:
        return "failed"
    # The tests of a suite that did not load were neither missing nor skipped.
    if summary and not summary.passing and not summary.suite_errors:
        return "no_tests"
    if timed_out or exit or (summary and summary.suite_errors):
        return "error"
    return "passed" if summary else "unknown"

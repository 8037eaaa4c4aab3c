"""Reads a test run's output into counts and a status.

Nobody says which runner wrote it. Each reader looks for its own summary, and the one that stands last wins.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from tutor.exercise.runners import django, jest, junit, node, pytest, surefire, tap, vitest
from tutor.exercise.runners.summary import Failure, NamedResult, Summary, raised_in

Status = Literal["failed", "no_tests", "error", "passed", "unknown"]

TAIL_LINES = 60
TAIL_CHARACTERS = 4000
MAX_LINE_LENGTH = 500
_LINES_FROM_EACH_END = 20_000
_READERS = (jest.read, vitest.read, surefire.read, django.read, pytest.read, node.read, tap.read)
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
    results: Sequence[NamedResult] | None = None
    """Every test by name. It is None where the runner names only its failures."""


def read_output(output: str, exit: int | None, *, timed_out: bool = False, report: str = "") -> Outcome:
    """Reads the JUnit XML in `report` if there is any, or else the console's `output`, which may itself be XML."""
    output = _ESCAPE.sub("", output)
    lines = output.splitlines()
    del lines[_LINES_FROM_EACH_END:-_LINES_FROM_EACH_END]
    lines = [line[:MAX_LINE_LENGTH].rstrip() for line in lines]
    summaries = filter(None, (read(lines) for read in _READERS))
    summary = (
        junit.read(_ESCAPE.sub("", report))
        or max(summaries, key=lambda summary: summary.position, default=None)
        or junit.read(output)
    )
    tail = "\n".join(lines[-TAIL_LINES:])[-TAIL_CHARACTERS:].strip("\n")
    if summary:
        return outcome_of(summary, exit, timed_out, tail)
    raised = raised_in(lines) if exit else ""
    crash = [Failure("start-up", raised)] if raised else []
    return Outcome("error" if timed_out or exit else "unknown", None, None, None, exit, [], crash, timed_out, tail)


def outcome_of(summary: Summary, exit: int | None, timed_out: bool, tail: str) -> Outcome:
    return Outcome(
        status=_status(summary, broke=timed_out or bool(exit)),
        passing=summary.passing,
        failing=summary.failing,
        skipped=summary.skipped,
        exit=exit,
        failures=summary.failures[: summary.failing],
        suite_errors=summary.suite_errors,
        timed_out=timed_out,
        tail=tail,
        results=summary.results,
    )


def _status(summary: Summary, *, broke: bool) -> Status:
    if summary.failing:
        return "failed"
    # The tests of a suite that did not load were neither missing nor skipped.
    if not summary.passing and not summary.suite_errors:
        return "no_tests"
    return "error" if broke or summary.suite_errors else "passed"

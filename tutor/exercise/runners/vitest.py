"""Reads Vitest, which ends with `Tests  2 failed | 3 passed (5)` after sections for suites, tests and stray errors."""

import re
from collections.abc import Sequence

from tutor.exercise.runners.summary import Failure, Summary, counts_in, first_text, last_match

_SUMMARY = re.compile(r"\s*Tests +(no tests|\d+ [a-z][a-z\d |]* \(\d+\))$|No test files found")
_BROKEN_FILES = re.compile(r"\s*Test Files +\d+ failed")
_SECTION = re.compile(r"⎯+ ([A-Z][A-Za-z ]+[a-z])(?: \d+)? ⎯")
_FAIL = re.compile(r" ?FAIL +(\S.*)")
_STRAY_ERRORS = ("Unhandled Rejection", "Unhandled Error", "Uncaught Exception")


def read(lines: Sequence[str]) -> Summary | None:
    found = last_match(_SUMMARY, lines)
    if found is None:
        return None
    position, match = found
    counts = counts_in(match[1] or "")
    failures, suite_errors = _read_failures(lines[:position])
    if not (counts["failed"] or suite_errors) and position and _BROKEN_FILES.match(lines[position - 1]):
        suite_errors = [Failure("a test file", "Failed outside any test")]
    skipped = counts["skipped"] + counts["todo"] + counts["expected fail"]
    return Summary(position, counts["passed"], counts["failed"], skipped, failures, suite_errors)


def _read_failures(lines: Sequence[str]) -> tuple[list[Failure], list[Failure]]:
    """Returns the failed tests, and what failed outside any test."""
    tests: dict[str, Failure] = {}
    suites: dict[str, Failure] = {}
    section = ""
    waiting: list[str] = []  # tests that failed alike are listed together, above their one error
    for position, line in enumerate(lines):
        heading = _SECTION.match(line)
        match = _FAIL.match(line)
        if heading:
            section = heading[1]
            if section in _STRAY_ERRORS:
                suites.setdefault(section, Failure(section, first_text(lines[position + 1 : position + 4])))
        elif section and match:
            name = " ".join(match[1].split())
            waiting.append(name.partition(" [ ")[0] if section == "Failed Suites" else name)
        elif line:
            failed = suites if section == "Failed Suites" else tests
            for name in waiting:
                failed.setdefault(name, Failure(name, line.strip()))
            waiting = []
    return list(tests.values()), list(suites.values())

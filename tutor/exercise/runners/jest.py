"""Reads Jest, which ends with `Tests: 2 failed, 3 passed, 5 total` and puts a bullet before each failure."""

import re
from collections.abc import Sequence
from itertools import takewhile

from tutor.exercise.runners.summary import Failure, Summary, counts_in, first_text, last_match

_SUMMARY = re.compile(r"\s*Tests: +((?:\d+ [a-z]+, )*\d+ total)$|No (?:failed )?tests? found")
_BROKEN_FILES = re.compile(r"\s*Test Suites: +\d+ failed")
_FILE = re.compile(r" ?(?:PASS|FAIL) +(\S.*?)(?: \([\d.]+ m?s.*\))?$")
_BULLET = re.compile(r"  ● (?!Console$)(\S.*)")
_VALUE = re.compile(r" *(?:Expected|Received|[-+] (?!Expected|Received))")
_AFTER_THE_MESSAGE = re.compile(r"[ >]*\d+ \|| +at |  ● ")
_MAX_VALUES = 4
_DID_NOT_LOAD = "Test suite failed to run"


def read(lines: Sequence[str]) -> Summary | None:
    found = last_match(_SUMMARY, lines)
    if found is None:
        return None
    position, match = found
    counts = counts_in(match[1] or "")
    failures, suite_errors = _read_failures(lines[:position])
    if not (counts["failed"] or suite_errors) and position and _BROKEN_FILES.match(lines[position - 1]):
        suite_errors = [Failure("a test file", _DID_NOT_LOAD)]
    skipped = counts["skipped"] + counts["todo"]
    return Summary(position, counts["passed"], counts["failed"], skipped, failures, suite_errors)


def _read_failures(lines: Sequence[str]) -> tuple[list[Failure], list[Failure]]:
    """Returns the failed tests and the failed files, each once, although a long run repeats them at its end."""
    tests: dict[str, Failure] = {}
    suites: dict[str, Failure] = {}
    file = ""
    for position, line in enumerate(lines):
        heading = _FILE.match(line)
        match = _BULLET.match(line)
        if heading:
            file = heading[1].removeprefix("./")
        elif match:
            error = _error(lines[position + 1 : position + 60])
            if match[1] == _DID_NOT_LOAD:
                suites.setdefault(file, Failure(file, error))
            else:
                name = f"{file} › {match[1]}" if file else match[1]
                tests.setdefault(name, Failure(name, error))
    return list(tests.values()), list(suites.values())


def _error(block: Sequence[str]) -> str:
    """Returns the first line, or what is more telling where that is boilerplate."""
    error = first_text(block)
    if error == "Jest encountered an unexpected token":
        return first_text(line for line in block if line.lstrip().startswith("SyntaxError")) or error
    if not error.startswith("expect("):
        return error
    message = takewhile(lambda line: not _AFTER_THE_MESSAGE.match(line), block)
    values = [" ".join(line.split()) for line in message if _VALUE.match(line)]
    return "; ".join([error, *values[:_MAX_VALUES]])

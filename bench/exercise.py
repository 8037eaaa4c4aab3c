"""Measures how long it takes to read the sample exercise, a long test run, and output that is made to be slow."""

import statistics
import time
from collections.abc import Callable
from functools import partial

from tutor.exercise.project.folder import SAMPLE, Project
from tutor.exercise.runners import read_output
from tutor.exercise.source.search import find_tests
from tutor.exercise.source.todos import place_todos

_MEGABYTE = 1024 * 1024
_LONG_RUN = " FAIL  a.test.js > price > formats\nError: TODO\n" + " ❯ a.test.js:2:41\n" * 8
# Lines that almost match a reader's patterns, repeated up to the largest request that a hosted server takes.
_AWKWARD = (
    "\n",
    "_ " * 250 + "x\n",
    "SUBFAILED(" + ") a::b[" * 70 + "\n",
    "FAILED " + "::[" * 160 + " x\n",
    "FAIL x" + " (1 s" * 100 + "\n",
    "1 a, " * 100 + "\n",
    "  a (b) " + " ..." * 120 + "\n",
    "a." * 250 + "\n",
    "  ● a\n",
)
_OPENING = "=== short test summary info ===\nResults:\nFailures:\n"
_SUMMARIES = "Tests: 1 total\nTests  no tests\nRan 1 test in 0s\nOK\n1 failed in 1s\n"
_SUMMARIES += "Tests run: 1, Failures: 1, Errors: 0, Skipped: 0"


def _milliseconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return statistics.median(times) * 1000


def _reading(repeated: str) -> float:
    output = _OPENING + repeated * (_MEGABYTE // len(repeated)) + _SUMMARIES
    return _milliseconds(partial(read_output, output, 1), 3)


def main() -> None:
    figures = {
        "place the sample's TODOs": _milliseconds(lambda: place_todos(Project(SAMPLE, "sample")), 51),
        "find a test in the sample": _milliseconds(lambda: find_tests(Project(SAMPLE, "sample"), "started block"), 51),
        "read 1 MB of failures": _reading(_LONG_RUN),
        f"read 1 MB of the slowest of {len(_AWKWARD)} awkward outputs": max(map(_reading, _AWKWARD)),
    }
    for name, milliseconds in figures.items():
        print(f"{name}: {milliseconds:.1f} ms of CPU (median)")


if __name__ == "__main__":
    main()

"""What every runner's output is boiled down to."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_COUNT = re.compile(r"\b(\d{1,9}) ([a-z]+(?: [a-z]+)?)")
_PYTHON_EXCEPTION = re.compile(r"[A-Za-z_][\w.]*(: .*)?")


@dataclass(frozen=True)
class Failure:
    name: str
    error: str


@dataclass(frozen=True)
class Summary:
    position: int
    """The line that it stands on. A test can print a summary too, but the runner's own comes last."""
    passing: int = 0
    failing: int = 0
    skipped: int = 0
    failures: Sequence[Failure] = ()
    suite_errors: Sequence[Failure] = ()
    """What broke outside any test: a file that did not load, a class's set-up, an unhandled rejection."""


def last_match(pattern: re.Pattern[str], lines: Sequence[str]) -> tuple[int, re.Match[str]] | None:
    for position in reversed(range(len(lines))):
        if match := pattern.match(lines[position]):
            return position, match
    return None


def counts_in(text: str) -> Counter[str]:
    """`2 failed | 3 passed` as {"failed": 2, "passed": 3}."""
    return Counter({word: int(number) for number, word in _COUNT.findall(text)})


def first_text(lines: Iterable[str]) -> str:
    return next((line.strip() for line in lines if line.strip()), "")


def raised_in(traceback: Sequence[str]) -> str:
    """The exception that ended a Python traceback. In a chain, that is the last one."""
    raised, in_frames = "", False
    for line in traceback:
        if line.startswith("  File "):
            in_frames = True
        elif in_frames and _PYTHON_EXCEPTION.fullmatch(line):
            raised, in_frames = line, False
    return raised

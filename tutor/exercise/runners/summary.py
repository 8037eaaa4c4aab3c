"""Defines the summary that every runner's output is reduced to, and helpers that the readers share."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

NAME_SEPARATOR = " > "

_COUNT = re.compile(r"\b(\d{1,9}) ([a-z]+(?: [a-z]+)?)")
_PYTHON_EXCEPTION = re.compile(r"[A-Za-z_][\w.]*(: .*)?")

Verdict = Literal["passed", "failed", "skipped"]


@dataclass(frozen=True)
class Failure:
    name: str
    error: str


@dataclass(frozen=True)
class NamedResult:
    """One test as its runner reported it."""

    name: str
    """Its own name, after those of its groups."""
    verdict: Verdict
    error: str = ""
    file: str = ""
    """Its file, if the runner gave that apart from the name."""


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
    results: Sequence[NamedResult] | None = None
    """Every test by name. It is None where the runner names only its failures."""

    @classmethod
    def from_results(cls, position: int, results: Sequence[NamedResult], suite_errors: Sequence[Failure]) -> Self:
        counts = Counter(result.verdict for result in results)
        failures = [Failure(result.name, result.error) for result in results if result.verdict == "failed"]
        return cls(position, counts["passed"], counts["failed"], counts["skipped"], failures, suite_errors, results)


def last_match(pattern: re.Pattern[str], lines: Sequence[str]) -> tuple[int, re.Match[str]] | None:
    """Returns the position of the last line that matches, and its match."""
    for position in reversed(range(len(lines))):
        match = pattern.match(lines[position])
        if match:
            return position, match
    return None


def all_matches(pattern: re.Pattern[str], lines: Iterable[str]) -> list[tuple[int, re.Match[str]]]:
    """Returns the position and the match of each line that matches."""
    return [(position, match) for position, match in enumerate(map(pattern.match, lines)) if match]


def counts_in(text: str) -> Counter[str]:
    """Reads `2 failed | 3 passed` as {"failed": 2, "passed": 3}."""
    return Counter({word: int(number) for number, word in _COUNT.findall(text)})


def first_text(lines: Iterable[str]) -> str:
    """Returns the first line that is not blank."""
    return next((line.strip() for line in lines if line.strip()), "")


def raised_in(traceback: Sequence[str]) -> str:
    """Returns the exception that ended a Python traceback. In a chain, that is the last one."""
    raised = ""
    in_frames = False
    for line in traceback:
        if line.startswith("  File "):
            in_frames = True
        elif in_frames and _PYTHON_EXCEPTION.fullmatch(line):
            raised = line
            in_frames = False
    return raised

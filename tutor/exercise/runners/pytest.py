"""Reads pytest, which ends with `1 failed, 3 passed, 1 error in 0.05s`.

Those figures count reports, not tests: a subtest, a tear-down and a file that did not load each have their own.
The short summary lists them; without it (`-rN`), the headlines of the tracebacks do.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from tutor.exercise.runners.summary import Failure, Summary, all_matches, counts_in, first_text, last_match, raised_in

_SUMMARY = re.compile(r"\s*(?:=+ )?(no tests ran|\d+ [a-z ]+(?:, \d+ [a-z ]+)*) in [\d.]+(?:s| seconds)\b[ (\d:)=]*$")
_OUTCOMES = {
    "passed",
    "failed",
    "skipped",
    "deselected",
    "xfailed",
    "xpassed",
    "error",
    "errors",
    "warning",
    "warnings",
}
_COLLECTED = re.compile(r"(?:collecting \.\.\. )?collected (\d.*)")
_INTERRUPTED = re.compile(r"!+ Interrupted: (\d{1,9}) errors? during collection")
_SHORT_SUMMARY = re.compile(r"=+ short test summary info =")
_LISTED = re.compile(r"(FAILED|ERROR|SUBFAIL(?:ED)?)(?:[\[(].*?[\])])? (\S+?::[^\s\[]+(?:\[.*?\])?|\S+)(?: - (.*))?$")
_HEADLINE = re.compile(r"_+ (?:ERROR (collecting|at setup of|at teardown of) )?([^\s_].*|_\S.*) _+$")
_SUBTEST = re.compile(r"([^\s\[]+(?:\[.*?\])?) [\[(]")


@dataclass(frozen=True)
class _Report:
    about: Literal["test", "part of a test", "file"]
    name: str
    error: str


def read(lines: Sequence[str]) -> Summary | None:
    found = last_match(_SUMMARY, lines)
    if found is None:
        return None
    position, match = found
    counts = counts_in(match[1])
    if counts and not counts.keys() & _OUTCOMES:
        return None
    above = lines[:position]
    headers = all_matches(_COLLECTED, above)
    collected = counts_in(headers[0][1][1] if headers else "")
    failed_reports = counts["failed"] + counts["subtests failed"] + counts["error"] + counts["errors"]

    tracebacks = list(_tracebacks(above))
    listed = list(_listed(above, tracebacks))
    reports = listed if len(listed) >= min(failed_reports, len(tracebacks)) else tracebacks
    parts = [report.name for report in reports if report.about == "part of a test"]
    # pytest calls a test passed although its tear-down, or one of its unittest subtests, failed.
    wrongly_passed = set(parts) - {report.name for report in reports if report.about == "test"}
    suite_errors = [Failure(report.name, report.error) for report in reports if report.about == "file"]
    if not suite_errors:
        interrupted = last_match(_INTERRUPTED, above)
        unnamed = int(interrupted[1][1]) if interrupted else collected["error"] + collected["errors"]
        suite_errors = [Failure("a test file", "Error during collection")] * min(unnamed, failed_reports, len(lines))

    failing = max(0, failed_reports - len(suite_errors) - len(parts) + len(wrongly_passed)) if failed_reports else 0
    passing = max(0, counts["passed"] + counts["xpassed"] - len(wrongly_passed))
    skipped = counts["skipped"] + counts["xfailed"]
    if collected and (parts or counts["subtests passed"]):  # a skipped subtest is counted as a skipped test
        tests = collected["selected"] or collected["items"] + collected["item"]
        skipped = max(0, min(skipped, tests + collected["skipped"] - passing - failing))

    failures: dict[str, Failure] = {}
    for report in reports:
        if report.about != "file":
            failures.setdefault(report.name, Failure(report.name, report.error))
    return Summary(position, passing, failing, skipped, list(failures.values()), suite_errors)


def _listed(lines: Sequence[str], tracebacks: Sequence[_Report]) -> Iterator[_Report]:
    """Yields the reports that the short summary lists."""
    start = last_match(_SHORT_SUMMARY, lines)
    errors = {report.name: report.error for report in reversed(tracebacks)}
    parts = {report.name for report in tracebacks if report.about == "part of a test"}
    for _, match in all_matches(_LISTED, lines[start[0] :] if start else ()):
        word, name, message = match[1], match[2], match[3] or ""
        headline = name.partition("::")[2].replace("::", ".")
        if not headline:
            yield _Report("file", name, errors.get(name, message))
            continue
        if not message or message.endswith("..."):  # cut to the terminal's width
            message = errors.get(headline, message)
        is_part = word.startswith("SUB") or (word == "ERROR" and headline in parts)
        yield _Report("part of a test" if is_part else "test", name, message)


def _tracebacks(lines: Sequence[str]) -> Iterator[_Report]:
    """Yields the reports that have a traceback."""
    end = next((position for position, line in enumerate(lines) if line.startswith("=") and " PASSES " in line), None)
    lines = lines[:end]
    headlines = all_matches(_HEADLINE, lines)
    ends = [position for position, _ in headlines[1:]] + [len(lines)]
    for (start, match), end in zip(headlines, ends, strict=False):
        phase, name = match[1], match[2]
        block = lines[start + 1 : end]
        marked = [line[1:].strip() for line in block if line.startswith("E  ")]
        if phase == "collecting":
            yield _Report("file", name, marked[-1] if marked else first_text(block))
            continue
        error = first_text(marked) or raised_in(block) or first_text(block)
        subtest = _SUBTEST.match(name)
        is_part = subtest or phase == "at teardown of"
        yield _Report("part of a test" if is_part else "test", subtest[1] if subtest else name, error)

"""Says what a recruiter should know before believing a grade."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from recruiter.grading.runs import Runs, describe_silence
from tutor.exercise.candidates.changes import FileChange
from tutor.exercise.project.folder import Project
from tutor.exercise.source.search import every_test_file

_RUNNER_PATTERNS = Path(__file__).with_name("runner_patterns.txt").read_text(encoding="utf-8").splitlines()
_NAMES_THE_RUNNER = re.compile("|".join(_RUNNER_PATTERNS))
_COMMENT = re.compile(r"\s*(?:#|//|/?\*)")
_MAX_SUITE_ERRORS = 5
_MAX_QUOTED_LENGTH = 120


def about_source(project: Project, changes: Sequence[FileChange]) -> Iterator[str]:
    """The source runs in the tests' own process, where it can fake a pass. Only reading it can tell."""
    if not changes:
        yield "No source file differs from the skeleton."
    tests = "\n".join(text for _, text in project.sandbox.texts(every_test_file(project)))
    listed = project.sandbox.files(*project.config.source_files)
    for change in changes:
        added = [line[1:].strip() for line in change.diff.split("\n")[2:] if line.startswith("+")]
        suspect = [line for line in added if _NAMES_THE_RUNNER.search(line) and not _COMMENT.match(line)]
        if suspect and not change.path.endswith(".md"):
            quoted = suspect[0][:_MAX_QUOTED_LENGTH]
            yield f"Read {change.path}: it uses the test runner or ends the run, which can fake a pass: {quoted}"
        name = re.escape(PurePosixPath(change.path).stem)
        if change.path not in listed and not change.is_new and re.search(rf"\b{name}\b", tests):
            yield f"Read {change.path}: it was changed, no TODO lists it, and your tests use it."


def about_runs(project: Project, runs: Runs) -> list[str]:
    outcome = runs.whole.outcome
    limit = f"{project.config.test_timeout_seconds:g} s (test_timeout_seconds)"
    warnings = []
    if outcome.timed_out:
        stopped = [id for id, run in runs.alone.items() if run.outcome.timed_out]
        culprits = f", in the tests of {', '.join(stopped)}" if stopped else ""
        warnings.append(f"The run was stopped after {limit}{culprits}.")
    elif outcome.passing is None:
        warnings.append(f"The run gave no results. {describe_silence(outcome)}")
    else:
        errors = outcome.suite_errors[:_MAX_SUITE_ERRORS]
        warnings += [f"Outside any test, {error.name}: {error.error}" for error in errors]
        if not runs.whole.passes_are_known:
            warnings.append(f"{outcome.passing} tests passed, but the output does not say which. Set test_report.")
    for id in runs.whole.by_todo:
        results = runs.results_of(id)
        if not (results.passed or results.failed or results.not_run):
            warnings.append(f"No test counts for the TODO {id}.")
    return warnings

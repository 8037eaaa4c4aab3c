"""Runs the recruiter's own tests and the hidden ones over one submission, and sorts the results by TODO."""

import asyncio
import os
import shlex
import tempfile
from pathlib import Path

from common.results import ResultModel, omitted_if_none
from recruiter.grading.inputs import LoadedSubmission
from recruiter.grading.scratch import build_scratch_copy
from tutor.exercise.candidates.changes import configures_runner, list_changes
from tutor.exercise.errors import ExerciseError
from tutor.exercise.normalize import split_words
from tutor.exercise.project.folder import Project
from tutor.exercise.project.hidden import hidden_test_texts
from tutor.exercise.results import FailureRow
from tutor.exercise.runners import Outcome, read_output
from tutor.exercise.running.attribution import Attribution, TodoResults, attribute
from tutor.exercise.running.command import build_command
from tutor.exercise.running.process import run_process
from tutor.exercise.running.reports import ReportWatcher
from tutor.exercise.running.selection import Selection
from tutor.exercise.source.ownership import TestIndex

NOT_RUN = "It did not run"
_SECRET_WORDS = {"gta7", "tutor", "aws", "key", "token", "secret", "password", "credentials", "database"}
_PYTEST_REPORT = "gta7-pytest-report.xml"


class TodoGrade(ResultModel):
    id: str
    passing: int
    failing: int
    """This includes its tests that did not run."""
    solved: bool
    failures: list[FailureRow]


class Grade(ResultModel):
    submission: str
    exercise: str
    candidate: str | None = omitted_if_none()
    label: str | None = omitted_if_none()
    submitted_at: str | None = omitted_if_none()
    late: bool = False
    todos: list[TodoGrade]
    other_tests: TodoGrade
    """The tests that count for no TODO."""
    changed_tests: list[str]
    """The recruiter's tests that the candidate edited, and runner settings that they touched. None of it was used."""
    added_tests: list[str]
    """The candidate's own test files, which were not run."""
    warnings: list[str]


async def grade(name: str, submission: LoadedSubmission) -> Grade:
    project = submission.project
    files = submission.work.files
    changes = list_changes(project, files)
    sources = {change.path: files[change.path] for change in changes if not change.is_test}
    index = TestIndex(project, hidden_test_texts(project))
    outcome = await _run_in_scratch_copy(project, index, sources)
    attribution = attribute(index, Selection(), outcome, ran_here=True)
    if not attribution.passes_are_known and not outcome.exit and not outcome.timed_out and outcome.status != "unknown":
        raise ExerciseError(
            "not_configured",
            "The runner's output does not say which tests ran. Have it write JUnit XML, and set test_report.",
        )

    tests = [change for change in changes if change.is_test]
    added = [change.path for change in tests if change.is_new and not configures_runner(change.path)]
    warnings = [
        *_run_warnings(project, attribution),
        *(f"Not used: {why}" for why in submission.work.left_out.values()),
    ]
    if not sources:
        warnings.append("No source file differs from the skeleton.")
    saved = {key: submission.saved.get(key) for key in ("candidate", "label", "submittedAt")}
    return Grade(
        submission=name,
        exercise=project.config.exo,
        late=submission.saved.get("late") is True,
        todos=[_grade_todo(id, results) for id, results in attribution.by_todo.items()],
        other_tests=_grade_todo("", attribution.others),
        changed_tests=[change.path for change in tests if change.path not in added],
        added_tests=added,
        warnings=warnings,
        **{key: value for key, value in saved.items() if isinstance(value, str)},
    )


async def _run_in_scratch_copy(project: Project, index: TestIndex, sources: dict[str, str]) -> Outcome:
    config = project.config
    command = build_command(project, index, None)
    environment = {name: value for name, value in os.environ.items() if _SECRET_WORDS.isdisjoint(split_words(name))}
    with tempfile.TemporaryDirectory(prefix="gta7-grade-", ignore_cleanup_errors=True) as temporary:
        scratch = await asyncio.to_thread(build_scratch_copy, project, sources, Path(temporary))
        # One file that cannot be imported must not stop the other TODOs' tests, and only a report names every test.
        pytest_options = ["--continue-on-collection-errors", f"--junitxml={scratch / _PYTEST_REPORT}"]
        environment["PYTEST_ADDOPTS"] = shlex.join(pytest_options[:1] if config.test_report else pytest_options)
        reports = ReportWatcher(scratch, config.test_report or _PYTEST_REPORT)
        process = await run_process(command.arguments, scratch, environment, config.test_timeout_seconds, _no_progress)
        output, report = (text.replace(f"{scratch}{os.sep}", "") for text in (process.output, reports.read_new()))
    return read_output(output, process.exit, timed_out=process.exit is None, report=report)


def _grade_todo(id: str, results: TodoResults) -> TodoGrade:
    failures = [FailureRow(name=failure.name, error=failure.error) for failure in results.failed]
    failures += [FailureRow(name=name, error=NOT_RUN) for name in results.not_run]
    return TodoGrade(
        id=id, passing=len(results.passed), failing=len(failures), solved=results.is_solved, failures=failures
    )


def _run_warnings(project: Project, attribution: Attribution) -> list[str]:
    outcome = attribution.outcome
    warnings = [f"Outside any test, {error.name}: {error.error}" for error in outcome.suite_errors[:5]]
    if outcome.timed_out:
        warnings.append(f"The run was stopped after {project.config.test_timeout_seconds:g} s (test_timeout_seconds).")
    elif outcome.passing is None:
        last_lines = " / ".join(outcome.tail.splitlines()[-3:]) or "nothing"
        warnings.append(f"The run gave no results. It exited with {outcome.exit}, after printing: {last_lines}")
    elif not attribution.passes_are_known:
        warnings.append(f"{outcome.passing} tests passed, but the output does not say which. Set test_report.")
    for id, results in attribution.by_todo.items():
        if not (results.passed or results.failed or results.not_run):
            warnings.append(f"No test counts for the TODO {id}.")
    return warnings


async def _no_progress(done: float, total: float | None, message: str | None) -> None:
    """The progress bar counts submissions, and not seconds."""

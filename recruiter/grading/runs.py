"""Runs the recruiter's tests over a candidate's source, and says how each TODO did."""

import asyncio
import os
import shlex
import tempfile
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from recruiter.grading.scratch import build_scratch_copy
from tutor.exercise.errors import ExerciseError
from tutor.exercise.normalize import split_words
from tutor.exercise.project.folder import Project
from tutor.exercise.project.hidden import hidden_test_texts
from tutor.exercise.runners import Outcome, read_output
from tutor.exercise.running.attribution import Attribution, TodoResults, attribute
from tutor.exercise.running.command import Command, build_command
from tutor.exercise.running.process import run_process
from tutor.exercise.running.reports import ReportWatcher
from tutor.exercise.source.ownership import TestIndex

_SECRET_WORDS = {"gta7", "tutor", "aws", "key", "token", "secret", "password", "credentials", "database"}
_PYTEST_REPORT = "gta7-pytest-report.xml"


@dataclass(frozen=True)
class Runs:
    whole: Attribution
    """The run of every test."""
    alone: dict[str, Attribution] = field(default_factory=dict)
    """The further run of each TODO whose tests got no result in the whole one."""

    def results_of(self, todo_id: str) -> TodoResults:
        return self.alone.get(todo_id, self.whole).by_todo[todo_id]


async def run_tests(project: Project, sources: Mapping[str, str]) -> Runs:
    """An endless loop or a crash in one TODO ends the run for all, so those that were left out then run alone."""
    index = TestIndex(project, hidden_test_texts(project))
    everything = build_command(project, index, None)
    async with _scratch_copy(project, sources) as scratch:
        runs = Runs(await _run(project, index, everything, scratch))
        await _check_that_grading_works(project, index, everything, runs.whole)
        for todo_id, results in runs.whole.by_todo.items():
            if results.failed or not results.not_run or not index.cases_of(todo_id) or len(index.todos) == 1:
                continue
            command = build_command(project, index, todo_id)
            if command.arguments != everything.arguments:
                runs.alone[todo_id] = await _run(project, index, command, scratch)
    return runs


def describe_silence(outcome: Outcome) -> str:
    """Says how a run that gave no results ended, without the frames of a stack trace."""
    lines = [line for line in map(str.strip, outcome.tail.splitlines()) if line and not line.startswith("at ")]
    return f"It exited with {outcome.exit}, after printing: {' / '.join(lines[-3:]) or 'nothing'}"


async def _check_that_grading_works(project: Project, index: TestIndex, command: Command, whole: Attribution) -> None:
    """Raises an error where a grade of zero would be the fault of this machine or the config, and not of the work."""
    outcome = whole.outcome
    if outcome.timed_out:
        return
    if outcome.passing is None:
        async with _scratch_copy(project, {}) as scratch:
            untouched = (await _run(project, index, command, scratch)).outcome
        if untouched.passing is None:
            raise ExerciseError(
                "not_configured",
                f"`{command.text}` gives no results here, even for the skeleton. {describe_silence(untouched)}. "
                "Install the exercise's dependencies, or have the runner write JUnit XML and set test_report.",
            )
    elif not whole.passes_are_known and not outcome.exit:
        raise ExerciseError(
            "not_configured",
            "The runner's output does not say which tests ran. Have it write JUnit XML, and set test_report.",
        )


@asynccontextmanager
async def _scratch_copy(project: Project, sources: Mapping[str, str]) -> AsyncIterator[Path]:
    with tempfile.TemporaryDirectory(prefix="gta7-grade-", ignore_cleanup_errors=True) as temporary:
        yield await asyncio.to_thread(build_scratch_copy, project, sources, Path(temporary))


async def _run(project: Project, index: TestIndex, command: Command, scratch: Path) -> Attribution:
    config = project.config
    reports = ReportWatcher(scratch, config.test_report or _PYTEST_REPORT)
    environment = _environment(project, scratch)
    process = await run_process(command.arguments, scratch, environment, config.test_timeout_seconds, _no_progress)
    output = process.output.replace(f"{scratch}{os.sep}", "")
    report = reports.read_new().replace(f"{scratch}{os.sep}", "")
    outcome = read_output(output, process.exit, timed_out=process.exit is None, report=report)
    return attribute(index, command.selection, outcome, ran_here=True)


def _environment(project: Project, scratch: Path) -> dict[str, str]:
    environment = {name: value for name, value in os.environ.items() if _SECRET_WORDS.isdisjoint(split_words(name))}
    # One file that cannot be imported must not stop the other TODOs' tests, and only a report names every test.
    pytest_options = ["--continue-on-collection-errors"]
    if not project.config.test_report:
        pytest_options.append(f"--junitxml={scratch / _PYTEST_REPORT}")
    # After `pip install -e .`, Python would import the recruiter's skeleton in place of the candidate's work.
    import_paths = [*_package_roots(project, scratch), environment.get("PYTHONPATH", "")]
    return environment | {
        "PYTEST_ADDOPTS": shlex.join(pytest_options),
        "PYTHONPATH": os.pathsep.join(filter(None, import_paths)),
    }


def _package_roots(project: Project, scratch: Path) -> set[str]:
    """Returns the folders from which the Python packages that hold the TODOs are imported."""
    roots = set()
    for file in project.sandbox.files(*project.config.source_files):
        packages = list(takewhile(lambda folder: (folder / "__init__.py").is_file(), (scratch / file).parents))
        if packages:
            roots.add(str(packages[-1].parent))
    return roots


async def _no_progress(done: float, total: float | None, message: str | None) -> None:
    """The progress bar counts submissions, and not seconds."""

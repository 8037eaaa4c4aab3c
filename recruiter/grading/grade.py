"""Grades one submission TODO by TODO, by the recruiter's own tests and the hidden ones."""

from common.results import ResultModel, omitted_if_none
from recruiter.grading import warnings
from recruiter.grading.inputs import LoadedSubmission
from recruiter.grading.runs import run_tests
from tutor.exercise.candidates.changes import configures_runner, list_changes
from tutor.exercise.results import FailureRow
from tutor.exercise.running.attribution import TodoResults

NOT_RUN = "It gave no result, or was skipped"
_WHY_UNUSED = {"forbidden": "is outside the sandbox", "too_large": "is too large", "invalid": "is not text"}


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
    """The candidate's own tests and their data, which were not used."""
    warnings: list[str]


async def grade(name: str, submission: LoadedSubmission) -> Grade:
    project = submission.project
    work = submission.work
    changes = list_changes(project, work.files)
    sources = [change for change in changes if not change.is_test]
    runs = await run_tests(project, {change.path: work.files[change.path] for change in sources})

    tests = [change for change in changes if change.is_test]
    added = [change.path for change in tests if change.is_new and not configures_runner(change.path)]
    changed = [change.path for change in tests if change.path not in added]
    changed += filter(configures_runner, work.left_out)
    unused = {path: _WHY_UNUSED[refusal.code] for path, refusal in work.left_out.items() if path not in changed}
    saved = {key: submission.saved.get(key) for key in ("candidate", "label", "submittedAt")}
    return Grade(
        submission=name,
        exercise=project.config.exo,
        late=submission.saved.get("late") is True,
        todos=[_grade_todo(todo.id, runs.results_of(todo.id)) for todo in project.config.todos],
        other_tests=_grade_todo("", runs.whole.others),
        changed_tests=changed,
        added_tests=added,
        warnings=[
            *warnings.about_source(project, sources),
            *warnings.about_runs(project, runs),
            *(f"Not used: {path} {why}." for path, why in unused.items()),
        ],
        **{key: value for key, value in saved.items() if isinstance(value, str)},
    )


def _grade_todo(id: str, results: TodoResults) -> TodoGrade:
    failures = [FailureRow(name=failure.name, error=failure.error) for failure in results.failed]
    failures += [FailureRow(name=name, error=NOT_RUN) for name in results.not_run]
    return TodoGrade(
        id=id, passing=len(results.passed), failing=len(failures), solved=results.is_solved, failures=failures
    )

"""Grades many submissions, with a progress bar. One that cannot be graded does not stop the others."""

import asyncio
from collections.abc import Callable

from tqdm import tqdm

from common.results import ResultModel
from recruiter.grading.grade import Grade, grade
from recruiter.grading.inputs import Inputs, LoadedSubmission, OtherExercise
from tutor.exercise.errors import ExerciseError


class NotGraded(ResultModel):
    submission: str
    error: str


class Batch(ResultModel):
    grades: list[Grade]
    errors: list[NotGraded]
    skipped: list[str]
    """The submissions that are for other exercises."""


async def grade_batch(inputs: Inputs, jobs: int) -> Batch:
    batch = Batch(grades=[], errors=[], skipped=[])
    turns = asyncio.Semaphore(jobs)

    async def grade_one(name: str, load: Callable[[], LoadedSubmission]) -> None:
        async with turns:
            try:
                batch.grades.append(await grade(name, load()))
            except OtherExercise:
                batch.skipped.append(name)
            except (ExerciseError, OSError) as error:
                batch.errors.append(NotGraded(submission=name, error=str(error)))
            progress.update()

    with tqdm(total=len(inputs.loaders), desc="Grading", unit="submission") as progress:
        await asyncio.gather(*(grade_one(name, load) for name, load in inputs.loaders.items()))
    batch.grades.sort(key=_rank)
    return batch


def _rank(grade: Grade) -> tuple[str, int, int, str]:
    """Orders each exercise's grades by the TODOs solved, and then by the tests passed."""
    solved = sum(todo.solved for todo in grade.todos)
    passing = sum(todo.passing for todo in grade.todos)
    return grade.exercise, -solved, -passing, grade.submission

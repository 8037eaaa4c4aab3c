"""Keeps the order of a lesson, with pure functions from one `Progress` to the next.

Stages run in order, one activity is open at a time, and a stage ends only on its latest attempt, once that has passed.
The tutor may go back, but never skip ahead. A move that is not here is refused with the moves that are.
"""

from typing import Literal, get_args

from pydantic import ConfigDict

from tutor.lessons.errors import LessonError
from tutor.lessons.models import LessonModel

Stage = Literal["predict", "practice", "explain", "transfer"]
Status = Literal["ready_for_activity", "awaiting_attempt", "awaiting_review", "ready_for_transition", "completed"]
AttemptStatus = Literal["needs_work", "pending_review", "passed"]
Move = Literal["add_activity", "replace_activity", "attempt", "review", "advance", "add_material", "return_to_stage"]

STAGES: tuple[Stage, ...] = get_args(Stage)

_AFTER_ATTEMPT: dict[AttemptStatus, Status] = {
    "needs_work": "awaiting_attempt",
    "pending_review": "awaiting_review",
    "passed": "ready_for_transition",
}
_MOVES: dict[Status, tuple[Move, ...]] = {
    "ready_for_activity": ("add_activity", "add_material"),
    "awaiting_attempt": ("attempt", "review", "replace_activity", "add_material"),
    "awaiting_review": ("review", "attempt", "add_material"),
    "ready_for_transition": ("advance", "add_activity", "review", "add_material"),
    "completed": ("add_material",),
}
_WORDING: dict[Move, str] = {
    "add_activity": "add an activity",
    "replace_activity": "swap the open activity (replace: true)",
    "attempt": "the learner sends an attempt",
    "review": "review the latest attempt",
    "advance": "advance, citing the latest attempt",
    "add_material": "add a message, diagram, chart or plot",
    "return_to_stage": "go back to an earlier stage",
}


class Progress(LessonModel):
    model_config = ConfigDict(frozen=True)

    stage: Stage = "predict"
    status: Status = "ready_for_activity"
    active_block_id: str | None = None
    """This stage's latest activity."""
    last_attempt_id: str | None = None
    """The latest attempt at that activity."""
    completed_stages: tuple[Stage, ...] = ()


def allowed_moves(progress: Progress) -> list[Move]:
    moves = [move for move in _MOVES[progress.status] if move != "review" or progress.last_attempt_id]
    return [*moves, "return_to_stage"] if progress.completed_stages else moves


def refusal(progress: Progress, reason: str, code: str = "illegal_move") -> LessonError:
    moves = allowed_moves(progress)
    return LessonError(
        code,
        f"{reason} Nothing changed. The stage is {progress.stage} and the status is {progress.status}. "
        f"Allowed now: {'; '.join(_WORDING[move] for move in moves)}.",
        progress=progress.to_json(),
        allowedMoves=moves,
    )


def open_activity(progress: Progress, block_id: str, *, replace: bool) -> Progress:
    moves = _MOVES[progress.status]
    if progress.status == "completed":
        raise refusal(progress, "The lesson is over. For more practice, use tutor_return_to_stage first.")
    if "add_activity" not in moves and not (replace and "replace_activity" in moves):
        raise refusal(progress, "Only one activity is open at a time.")
    return progress.model_copy(
        update={"status": "awaiting_attempt", "active_block_id": block_id, "last_attempt_id": None}
    )


def expect_attempt(progress: Progress, block_id: str) -> None:
    """Refuses an attempt that the lesson cannot take. One that amends an answer awaiting review is taken."""
    if "attempt" not in _MOVES[progress.status] or block_id != progress.active_block_id:
        raise refusal(progress, "That activity is not waiting for an attempt.")


def attempt(progress: Progress, block_id: str, attempt_id: str, outcome: AttemptStatus) -> Progress:
    expect_attempt(progress, block_id)
    return progress.model_copy(update={"status": _AFTER_ATTEMPT[outcome], "last_attempt_id": attempt_id})


def review(progress: Progress, attempt_id: str, *, passed: bool) -> Progress:
    if attempt_id != progress.last_attempt_id:
        return progress
    if progress.status == "completed":
        raise refusal(progress, "The lesson ended on that attempt, so its review is final.")
    return progress.model_copy(update={"status": "ready_for_transition" if passed else "awaiting_attempt"})


def advance(progress: Progress, attempt_id: str) -> Progress:
    if progress.status == "completed":
        raise refusal(progress, "The lesson is over.")
    if progress.status != "ready_for_transition":
        raise refusal(progress, "A stage ends only when its latest attempt passes.")
    if attempt_id != progress.last_attempt_id:
        raise refusal(progress, f"Cite the latest attempt, {progress.last_attempt_id}.")
    done = (*progress.completed_stages, progress.stage)
    if done == STAGES:
        return progress.model_copy(update={"status": "completed", "active_block_id": None, "completed_stages": done})
    return Progress(stage=STAGES[len(done)], completed_stages=done)


def return_to_stage(progress: Progress, stage: Stage) -> Progress:
    if stage not in progress.completed_stages:
        raise refusal(progress, f"A lesson goes back only to a stage that it has completed, and {stage} is not one.")
    return Progress(stage=stage, completed_stages=STAGES[: STAGES.index(stage)])

"""Records the built-in tutor's runs in the lesson, so that any instance can report, cancel or take over one.

A lesson has one run at a time. A run that outlasts every deadline lost its instance, and counts as failed.
"""

from datetime import timedelta
from typing import Literal

from common.results import ResultModel, omitted_if_none
from tutor.lessons.blocks import Activity
from tutor.lessons.lesson import TUTOR_EVENTS, Block, Lesson, Phase, Run
from tutor.lessons.models import Time, now

TURN_SECONDS = 100  # With its last write, a turn must fit the 120 s that vercel.json allows a request.
_LIFETIME = timedelta(seconds=TURN_SECONDS + 30)
_ENDINGS = ("completed", "failed", "cancelled")
_INTERRUPTED = "The tutor's turn was interrupted. Nothing saved was lost: retry."


class RunStatus(ResultModel):
    phase: Phase | Literal["idle"]
    active: bool
    waiting: bool
    """The learner has sent something that no turn has answered."""
    last_error: str | None = None
    started_at: Time | None = None
    updated_at: Time | None = None
    elapsed_seconds: int | None = omitted_if_none()


def active(lesson: Lesson) -> Run | None:
    run = lesson.chat.run
    return run if run and run.phase not in _ENDINGS and now() - run.started_at < _LIFETIME else None


def is_active(lesson: Lesson, run_id: str) -> bool:
    run = active(lesson)
    return run is not None and run.id == run_id


def needs_turn(lesson: Lesson) -> bool:
    run = lesson.chat.run
    for event in reversed(lesson.events[lesson.chat.answered :]):
        if event.type in ("learner_message", "attempt_submitted"):
            return True
        if event.type == "session_created":
            return lesson.origin == "form"
        if event.type in TUTOR_EVENTS and (run is None or (run.phase in _ENDINGS and event.at > run.updated_at)):
            return False  # The tutor in the learner's own chat has answered.
    return False


def is_first_turn(lesson: Lesson) -> bool:
    """Says whether the running turn is the first. A failed one counts, as it may have taught before it failed."""
    return lesson.chat.turns == 1 and not any(isinstance(block.content, Activity) for block in lesson.blocks)


def conversation(lesson: Lesson) -> list[Block]:
    return [block for block in lesson.blocks if block.speaker]


def last_said_by(lesson: Lesson, speaker: str) -> Block | None:
    return next((block for block in reversed(lesson.blocks) if block.speaker == speaker), None)


def start(lesson: Lesson, run_id: str) -> None:
    lesson.chat.turns += 1
    lesson.chat.run = Run(id=run_id, phase="connecting", started_at=now(), updated_at=now())


def set_phase(lesson: Lesson, run_id: str, phase: Phase, error: str | None = None) -> bool:
    """Returns False when the run was cancelled or has expired, and so must stop."""
    run = active(lesson)
    if run is None or run.id != run_id:
        return False
    if run.phase != phase:
        run.phase, run.error, run.updated_at = phase, error, now()
    return True


def cancel(lesson: Lesson) -> bool:
    run = active(lesson)
    return run is not None and set_phase(lesson, run.id, "cancelled")


def status(lesson: Lesson) -> RunStatus:
    run = lesson.chat.run
    if run is None:
        return RunStatus(phase="idle", active=False, waiting=needs_turn(lesson))
    running = active(lesson) is not None
    was_interrupted = not running and run.phase not in _ENDINGS
    return RunStatus(
        phase="failed" if was_interrupted else run.phase,
        active=running,
        waiting=needs_turn(lesson),
        last_error=_INTERRUPTED if was_interrupted else run.error,
        started_at=run.started_at,
        updated_at=run.updated_at,
    )


def elapsed_seconds(lesson: Lesson) -> int:
    run = lesson.chat.run
    if run is None:
        return 0
    end = now() if active(lesson) else run.updated_at
    return max(0, int((end - run.started_at).total_seconds()))

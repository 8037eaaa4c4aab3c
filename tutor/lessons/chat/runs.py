"""The built-in tutor's bookkeeping, kept in the lesson so that any instance can report, cancel or take over a run.

A lesson has one run at a time. A run that outlasts every deadline lost its instance, and counts as failed.
"""

from datetime import timedelta

from tutor.lessons.blocks import Activity
from tutor.lessons.lesson import Block, Lesson, Phase, Run
from tutor.lessons.models import JsonObject, iso, now

TURN_SECONDS = 100  # With its last write, a turn must fit the 120 s that vercel.json allows a request.
_LIFETIME = timedelta(seconds=TURN_SECONDS + 30)
_ENDINGS = ("completed", "failed", "cancelled")
_BY_A_TUTOR = ("learning_plan_updated", "block_added", "attempt_reviewed", "stage_completed")


def active(lesson: Lesson) -> Run | None:
    run = lesson.chat.run
    return run if run and run.phase not in _ENDINGS and now() - run.started_at < _LIFETIME else None


def holds(lesson: Lesson, run_id: str) -> bool:
    run = active(lesson)
    return run is not None and run.id == run_id


def owes_a_turn(lesson: Lesson) -> bool:
    for event in reversed(lesson.events[lesson.chat.answered :]):
        if event.type in ("learner_message", "attempt_submitted"):
            return True
        if event.type == "session_created":
            return lesson.origin == "form"
        if event.type in _BY_A_TUTOR and lesson.chat.run is None:
            return False  # The tutor in the learner's own chat has answered.
    return False


def is_first_turn(lesson: Lesson) -> bool:
    return not lesson.chat.answered and not any(isinstance(block.content, Activity) for block in lesson.blocks)


def conversation(lesson: Lesson) -> list[Block]:
    return [block for block in lesson.blocks if block.speaker]


def last_said_by(lesson: Lesson, speaker: str) -> Block | None:
    return next((block for block in reversed(lesson.blocks) if block.speaker == speaker), None)


def start(lesson: Lesson, run_id: str) -> None:
    lesson.chat.turns += 1
    lesson.chat.run = Run(id=run_id, phase="connecting", started_at=now(), updated_at=now())


def mark(lesson: Lesson, run_id: str, phase: Phase, error: str | None = None) -> bool:
    """False when the run was cancelled or has expired, and so must stop."""
    run = active(lesson)
    if run is None or run.id != run_id:
        return False
    if run.phase != phase:
        run.phase, run.error, run.updated_at = phase, error, now()
    return True


def cancel(lesson: Lesson) -> bool:
    run = active(lesson)
    return run is not None and mark(lesson, run.id, "cancelled")


def status(lesson: Lesson) -> JsonObject:
    run, running = lesson.chat.run, active(lesson) is not None
    report = {
        "phase": run.phase if run else "idle",
        "active": running,
        "waiting": owes_a_turn(lesson),
        "lastError": run and run.error,
        "startedAt": run and iso(run.started_at),
        "updatedAt": run and iso(run.updated_at),
    }
    if run and not running and run.phase not in _ENDINGS:
        report |= {"phase": "failed", "lastError": "The tutor's turn was interrupted. Nothing saved was lost: retry."}
    return report


def elapsed_seconds(lesson: Lesson) -> int:
    run = lesson.chat.run
    if run is None:
        return 0
    return max(0, int(((now() if active(lesson) else run.updated_at) - run.started_at).total_seconds()))

"""Defines a stored lesson. It is a single document, so that any action is a single write."""

from typing import Literal, Self

from pydantic import Field, model_validator

from common.results import omitted_if_none
from tutor.lessons.attempts import Attempt
from tutor.lessons.blocks import Content, LearnerProfile, Level, Message, Plan
from tutor.lessons.errors import LessonError
from tutor.lessons.keys import SessionId, key_of
from tutor.lessons.models import JsonObject, LessonModel, LongText, ShortText, Time, now
from tutor.lessons.progress import Progress, Stage

FORMAT = 2
"""Format 2 only adds to format 1, so an older lesson is read as it is."""

EventType = Literal[
    "session_created",
    "learning_plan_updated",
    "block_added",
    "progress_changed",
    "attempt_submitted",
    "attempt_reviewed",
    "hint_revealed",
    "learner_message",
    "tutor_message",
    "stage_completed",
    "stage_reopened",
]
LEARNER_EVENTS = ("attempt_submitted", "hint_revealed", "learner_message")
TUTOR_EVENTS = ("learning_plan_updated", "block_added", "attempt_reviewed", "stage_completed", "stage_reopened")
Phase = Literal[
    "connecting",
    "thinking",
    "reading_session",
    "updating_plan",
    "creating_activity",
    "reviewing_attempt",
    "advancing_stage",
    "finishing",
    "completed",
    "failed",
    "cancelled",
]
Language = Literal["en", "pt"]
DemoSubject = Literal["html", "maths", "python"]


class Block(LessonModel):
    id: str
    cursor: int
    stage: Stage
    created_at: Time
    content: Content
    speaker: Literal["learner", "tutor"] | None = omitted_if_none()
    """Set on a line of conversation, as opposed to teaching material."""
    order: list[int] | None = omitted_if_none()
    """A quiz's options as the learner sees them, each by its index as written."""
    hints_revealed: int = 0
    withdrawn: bool = False
    request_id: str | None = omitted_if_none()
    """The id that the learner's page gave a message, which makes sending it again harmless."""
    cut_short: bool | None = omitted_if_none()
    """The model's reply ended at a length limit."""
    curves: list[list[float | None]] | None = omitted_if_none()
    """The values of each function of a plot."""

    @property
    def body(self) -> str | None:
        return self.content.body if isinstance(self.content, Message) else None


class Event(LessonModel):
    cursor: int
    type: EventType
    at: Time
    facts: JsonObject


class Run(LessonModel):
    """One turn of the built-in tutor."""

    id: str
    phase: Phase
    started_at: Time
    updated_at: Time
    error: str | None = omitted_if_none()


class Chat(LessonModel):
    invited: bool = False
    """The lesson was started with the magic word."""
    turns: int = 0
    answered: int = 0
    """The cursor at which the latest completed turn began."""
    run: Run | None = omitted_if_none()


class Topic(LessonModel):
    title: ShortText
    goal: LongText
    level: Level = "beginner"
    learner_profile: LearnerProfile | None = omitted_if_none()


class Lesson(Topic):
    format: int
    id: SessionId
    origin: Literal["tutor", "form", "demo"]
    notebook: str | None = omitted_if_none()
    demo_subject: DemoSubject | None = omitted_if_none()
    demo_language: Language | None = omitted_if_none()
    created_at: Time
    plan: Plan | None = omitted_if_none()
    progress: Progress = Field(default_factory=Progress)
    blocks: list[Block]
    attempts: list[Attempt]
    events: list[Event] = Field(min_length=1)
    chat: Chat = Field(default_factory=Chat)
    receipts: list[tuple[str, str | int | None]] = Field(default_factory=list)
    """The latest writes, each with what it returned: how a retry learns that it has already landed."""

    @model_validator(mode="after")
    def _has_what_it_cites(self) -> Self:
        cited = {self.progress.active_block_id, self.progress.last_attempt_id}
        cited |= {attempt.block_id for attempt in self.attempts}
        cited |= {event.facts.get(fact) for event in self.events for fact in ("blockId", "attemptId")}
        if cited - {None, *(block.id for block in self.blocks), *(attempt.id for attempt in self.attempts)}:
            raise ValueError("a block or an attempt is missing")
        return self

    @property
    def key(self) -> str:
        return key_of(self.id)

    @property
    def cursor(self) -> int:
        return len(self.events)

    def url(self, base_url: str) -> str:
        return f"{base_url}/lesson#{self.key}"

    def block(self, block_id: str) -> Block:
        for block in self.blocks:
            if block.id == block_id:
                return block
        raise LessonError("not_found", "This lesson has no block with that blockId. Read the lesson again for its ids.")

    def attempt(self, attempt_id: str) -> Attempt:
        for attempt in self.attempts:
            if attempt.id == attempt_id:
                return attempt
        latest = f"The latest is {self.attempts[-1].id}." if self.attempts else "The learner has sent none yet."
        raise LessonError("not_found", f"This lesson has no attempt with that attemptId. {latest}")

    def record(self, kind: EventType, **facts: object) -> None:
        self.events.append(Event(cursor=self.cursor + 1, type=kind, at=now(), facts=facts))

    def move_to(self, progress: Progress) -> None:
        before, self.progress = self.progress, progress
        if (before.stage, before.status) != (progress.stage, progress.status):
            self.record("progress_changed", stage=progress.stage, status=progress.status)

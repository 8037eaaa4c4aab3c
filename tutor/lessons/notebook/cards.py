"""Schedules reviews with FSRS. The learner answers from memory, only then sees the reference, and rates it."""

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Literal, cast

from pydantic import Field

from common.results import omitted_if_none
from tutor.lessons.errors import LessonError
from tutor.lessons.keys import SessionId, new_id
from tutor.lessons.lesson import Lesson
from tutor.lessons.models import JsonObject, LessonModel, Time, now

if TYPE_CHECKING:
    from fsrs.card import CardDict

Rating = Literal["again", "hard", "good", "easy"]

FIRST_GAP = timedelta(days=1)
_RETRY_GAP = timedelta(minutes=10)


class Recall(LessonModel):
    at: Time
    rating: Rating


class Card(LessonModel):
    id: str
    session_id: SessionId
    lesson_title: str
    concept: str
    prompt: str
    reference_answer: str
    due_at: Time
    answer: str | None = omitted_if_none()
    """The latest answer."""
    revealed: bool = False
    """Answered, and not yet rated."""
    recalls: list[Recall] = Field(default_factory=list)
    memory: JsonObject | None = omitted_if_none()
    """FSRS's own record."""

    def write_answer(self, answer: str) -> None:
        """Stores the first answer only, since a second would be written with the reference in sight."""
        if not self.revealed:
            self.answer, self.revealed = answer, True

    def rate(self, rating: Rating) -> None:
        if not self.revealed:
            if self.recalls and self.recalls[-1].rating == rating:
                return  # A double click.
            raise LessonError("illegal_move", "Write your answer first. The reference and the rating come after it.")
        import fsrs

        moment = now()
        scheduler = fsrs.Scheduler(learning_steps=[_RETRY_GAP], relearning_steps=[_RETRY_GAP])
        before = fsrs.Card.from_dict(cast("CardDict", self.memory)) if self.memory else fsrs.Card(card_id=0)
        after, _ = scheduler.review_card(before, fsrs.Rating[rating.title()], moment)
        self.memory = dict(after.to_dict())
        self.due_at = after.due
        self.revealed = False
        self.recalls.append(Recall(at=moment, rating=rating))

    @property
    def is_due(self) -> bool:
        return self.due_at <= now()


def soonest_first(cards: list[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: card.due_at)


def new_card(lesson: Lesson, concept: str, prompt: str, reference_answer: str, due_at: datetime | None) -> Card:
    due_at = due_at or now() + FIRST_GAP
    if not 2000 <= due_at.year < 2200:
        raise LessonError("invalid", "dueAt must be between the years 2000 and 2200. Leave it out for tomorrow.")
    return Card(
        id=new_id(),
        session_id=lesson.id,
        lesson_title=lesson.title,
        concept=concept,
        prompt=prompt,
        reference_answer=reference_answer,
        due_at=due_at if due_at.tzinfo else due_at.replace(tzinfo=UTC),
    )

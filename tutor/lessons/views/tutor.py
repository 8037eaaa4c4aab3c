"""Shows the tutor everything, a page at a time, with the move that comes next."""

from collections.abc import Iterable
from typing import TypeVar

from pydantic import ConfigDict, Field

from common.results import ResultModel, omitted_if_none
from tutor.lessons.attempts import Attempt
from tutor.lessons.blocks import Activity, Quiz
from tutor.lessons.lesson import TUTOR_EVENTS, Block, Event, EventType, Lesson
from tutor.lessons.models import Time, json_size
from tutor.lessons.notebook.cards import Card, Rating
from tutor.lessons.views import shared
from tutor.lessons.views.shared import AttemptView, BlockHeading, CardHeading, LessonDetails, LessonHeading

Entry = TypeVar("Entry", bound=ResultModel)

# A page goes out twice, as text and as data, and Claude Code stops reading at 25,000 tokens.
PAGE_CHARACTERS = 30_000


class TutorBlock(BlockHeading):
    """A block, which also has every field that the tutor gave it."""

    model_config = ConfigDict(extra="allow")

    hints_revealed: int | None = omitted_if_none()


class SessionListing(LessonHeading):
    id: str
    session_id: str


class SessionView(SessionListing, LessonDetails):
    notebook: str | None
    blocks: list[TutorBlock]
    attempts: list[AttemptView]
    next_before: int | None = Field(description="Pass it as `before` for older history")


class EventView(ResultModel):
    """An event, which also has the facts of its type, such as `blockId`."""

    model_config = ConfigDict(extra="allow")

    cursor: int
    type: EventType
    at: Time
    attempt: AttemptView | None = omitted_if_none()
    body: str | None = omitted_if_none()


class EventPage(ResultModel):
    cursor: int
    events: list[EventView]
    has_more: bool


class TutorCard(CardHeading):
    session_id: str
    reference_answer: str
    last_answer: str | None
    last_rating: Rating | None


def listing(lesson: Lesson, base_url: str) -> SessionListing:
    return SessionListing(id=lesson.id, session_id=lesson.id, **shared.heading_fields(lesson, base_url))


def session_view(lesson: Lesson, base_url: str, before: int | None = None) -> SessionView:
    """Returns the lesson with the latest page of its history before that cursor."""
    entries: list[Block | Attempt] = [*lesson.blocks, *lesson.attempts]
    history = [entry for entry in entries if before is None or entry.cursor < before]
    history.sort(key=lambda entry: entry.cursor, reverse=True)
    views = (block_view(entry) if isinstance(entry, Block) else attempt_view(lesson, entry) for entry in history)
    details = shared.detail_fields(lesson, base_url)
    page = first_page(views, PAGE_CHARACTERS - json_size(LessonDetails(**details)) // 2)
    return SessionView(
        **details,
        id=lesson.id,
        session_id=lesson.id,
        notebook=lesson.notebook,
        blocks=[view for view in reversed(page) if isinstance(view, TutorBlock)],
        attempts=[view for view in reversed(page) if isinstance(view, AttemptView)],
        next_before=history[len(page) - 1].cursor if len(page) < len(history) else None,
    )


def block_view(block: Block) -> TutorBlock:
    view = TutorBlock(**block.content.to_json() | shared.block_fields(block))
    if isinstance(block.content, Activity):
        view.hints_revealed = block.hints_revealed
    return view


def attempt_view(lesson: Lesson, attempt: Attempt) -> AttemptView:
    view = shared.attempt_as_stored(attempt)
    activity = lesson.block(attempt.block_id).content
    if isinstance(activity, Quiz):
        view.answer = activity.text_of(attempt.chosen)
    return view


def card_view(card: Card) -> TutorCard:
    return TutorCard(
        **shared.card_fields(card),
        session_id=card.session_id,
        reference_answer=card.reference_answer,
        last_answer=card.answer,
        last_rating=card.recalls[-1].rating if card.recalls else None,
    )


def event_page(lesson: Lesson, events: list[Event], room: int = PAGE_CHARACTERS) -> EventPage:
    """Returns as many of these events as fit, with a cursor that skips none of the others."""
    page = first_page((_event_view(lesson, event) for event in events), room)
    has_more = len(page) < len(events)
    return EventPage(cursor=page[-1].cursor if has_more else lesson.cursor, events=page, has_more=has_more)


def unanswered_input(lesson: Lesson, before: int, known_attempt: str | None) -> list[Event]:
    """Returns the learner's messages and attempts since the tutor's last change before that cursor.

    That change's result told the tutor of all earlier ones. An attempt that the tutor cites is left out.
    """
    changes = [event.cursor for event in lesson.events[: before - 1] if event.type in (*TUTOR_EVENTS, "tutor_message")]
    later = lesson.events[max(changes, default=0) :]
    sent = [event for event in later if event.type in ("learner_message", "attempt_submitted")]
    return [event for event in sent if event.facts.get("attemptId", "") != known_attempt]


def first_page(entries: Iterable[Entry], room: int = PAGE_CHARACTERS) -> list[Entry]:
    """Returns as many whole entries as fit, and never none, so that paging always moves on."""
    page: list[Entry] = []
    for entry in entries:
        room -= json_size(entry)
        if page and room < 0:
            break
        page.append(entry)
    return page


def next_step(lesson: Lesson) -> str:
    """Returns the advice that ends every result."""
    progress = lesson.progress
    match progress.status:
        case "ready_for_activity" if not lesson.plan and not lesson.blocks:
            return (
                "Set the plan with tutor_set_learning_plan, then teach a worked example with tutor_add_block "
                "before you add the first activity."
            )
        case "ready_for_activity":
            return f"Teach what is needed, then add one {progress.stage} activity with tutor_add_block."
        case "awaiting_attempt" if progress.last_attempt_id:
            return (
                f"Attempt {progress.last_attempt_id} needs work. Give a hint, not the solution, then end your turn or "
                "wait with tutor_get_events; or swap the activity with tutor_add_block and replace: true."
            )
        case "awaiting_attempt":
            return "Let the learner work: end your turn, or wait with tutor_get_events. Do not answer for them."
        case "awaiting_review":
            return f"Judge attempt {progress.last_attempt_id} with tutor_review_attempt."
        case "ready_for_transition":
            return (
                f"Attempt {progress.last_attempt_id} passed. If it shows understanding, cite it in "
                "tutor_advance_stage; if not, add another activity with tutor_add_block."
            )
        case "completed":
            return (
                "The lesson is complete. Sum up the evidence, save what should last with tutor_schedule_review, and "
                "what the next tutor should know with tutor_remember. For more practice, use tutor_return_to_stage."
            )


def _event_view(lesson: Lesson, event: Event) -> EventView:
    view = EventView(cursor=event.cursor, type=event.type, at=event.at, **event.facts)
    if event.type == "attempt_submitted":
        view.attempt = attempt_view(lesson, lesson.attempt(event.facts["attemptId"]))
    if event.type in ("learner_message", "tutor_message"):
        view.body = lesson.block(event.facts["blockId"]).body
    return view

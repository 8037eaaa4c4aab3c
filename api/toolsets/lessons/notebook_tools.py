"""Declares the tutor's tools for what outlasts a lesson: review cards, and notes on the learner."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from api.framework.context import CallContext, Reply
from api.framework.toolset import ADDS, READS
from api.toolsets.lessons.results import CardListResult, CardResult, NoteResult, action_fields, tutor_reply
from api.toolsets.lessons.toolset import RESULTS, SessionId, lessons, notebooks, toolset
from tutor.lessons.keys import key_of, new_id
from tutor.lessons.models import NOT_BLANK, LongText, ShortText, now
from tutor.lessons.notebook.cards import new_card, soonest_first
from tutor.lessons.notebook.memory import RememberedNote
from tutor.lessons.notebook.notebook import TutorNote
from tutor.lessons.views import tutor


@toolset.tool("Schedule a review", ADDS, result=f"{RESULTS}:CardResult")
async def tutor_schedule_review(
    call: CallContext,
    session_id: SessionId,
    concept: Annotated[ShortText, "The idea, in a few words."],
    prompt: Annotated[LongText, "A question to answer from memory."],
    reference_answer: Annotated[LongText, "Shown only after they answer."],
    due_at: Annotated[datetime | None, "ISO 8601; by default, in a day."] = None,
) -> Reply:
    """Use when the learner has understood something worth keeping. The panel asks it again at growing intervals."""
    lesson = await lessons(call).open(key_of(session_id))
    new = new_card(lesson, concept, prompt, reference_answer, due_at)
    card = await notebooks(call).change(lesson.notebook, lambda it: it.save_card(new, has_date=due_at is not None))
    summary = (
        "The card is updated. It keeps the date that the learner earned." if card.recalls else "The card is saved."
    )
    return tutor_reply(summary, CardResult(**dict(tutor.card_view(card)), **action_fields(lesson)))


@toolset.tool("See what is due for review", READS, result=f"{RESULTS}:CardListResult")
async def tutor_get_reviews(
    call: CallContext,
    session_id: Annotated[str | None, "For one lesson's cards."] = None,
    notebook: Annotated[str | None, "The learner's resume code, for all their cards."] = None,
    offset: Annotated[int, Field(ge=0), "A result's nextOffset, for later cards."] = 0,
) -> Reply:
    """Use when a learner returns: their review cards, soonest first, with how each last went."""
    from_learner = None
    if session_id:
        lesson = await lessons(call).open(key_of(session_id))
        cards = await notebooks(call).cards_of(lesson)
        from_learner = action_fields(lesson)["from_learner"]
    else:
        cards = (await notebooks(call).open(notebook)).cards
    page = tutor.first_page(map(tutor.card_view, soonest_first(cards)[offset:]))
    end = offset + len(page)
    due_count = sum(card.is_due for card in cards)
    advice = "Nothing is due. Carry on teaching, or add a card with tutor_schedule_review."
    if due_count:
        advice = "Send the learner to Review in the panel, and do not give away a reference answer."
    next_offset = end if end < len(cards) else None
    result = CardListResult(
        reviews=page, due_count=due_count, next_offset=next_offset, from_learner=from_learner, next=advice
    )
    return tutor_reply(f"Due now: {due_count} of {len(cards)}.", result)


@toolset.tool("Remember about the learner", ADDS, result=f"{RESULTS}:NoteResult")
async def tutor_remember(
    call: CallContext,
    session_id: SessionId,
    note: Annotated[str, Field(max_length=500), NOT_BLANK, "One sentence: a misconception, or what helped."],
) -> Reply:
    """Use for what the next lesson's tutor should know about this learner, who can read and delete the note."""
    lesson = await lessons(call).open(key_of(session_id))
    new = TutorNote(id=new_id(), session_id=lesson.id, text=note.strip(), created_at=now())
    kept = await notebooks(call).change(lesson.notebook, lambda notebook: notebook.add_note(new))
    view = RememberedNote(id=kept.id, text=kept.text, created_at=kept.created_at)
    return tutor_reply("The note is saved.", NoteResult(note=view, **action_fields(lesson)))

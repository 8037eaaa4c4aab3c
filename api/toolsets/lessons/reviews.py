"""The tutor's tools for spaced review."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from api.framework.context import CallContext, Reply
from api.framework.toolset import ADDS, READS
from api.toolsets.lessons.toolset import SessionId, notebooks, reply, shelf, toolset
from tutor.lessons import tutor_view
from tutor.lessons.cards import new_card
from tutor.lessons.keys import key_of
from tutor.lessons.models import Long, Short
from tutor.lessons.notebooks import soonest_first


@toolset.tool("Schedule a review", ADDS)
async def tutor_schedule_review(
    call: CallContext,
    session_id: SessionId,
    concept: Annotated[Short, "The idea, in a few words."],
    prompt: Annotated[Long, "A question to answer from memory."],
    reference_answer: Annotated[Long, "Shown only after they answer."],
    due_at: Annotated[datetime | None, "ISO 8601; by default, in a day."] = None,
) -> Reply:
    """Use when the learner has understood something worth keeping. The panel asks it again at growing intervals."""
    lesson = await shelf(call).open(key_of(session_id))
    card = await notebooks(call).schedule(lesson, new_card(lesson, concept, prompt, reference_answer, due_at))
    return reply("The review is scheduled.", card.tutor_view(), tutor_view.next_step(lesson))


@toolset.tool("See what is due for review", READS)
async def tutor_get_reviews(
    call: CallContext,
    session_id: Annotated[str | None, "For one lesson's cards."] = None,
    notebook: Annotated[str | None, "The learner's resume code, for all their cards."] = None,
    offset: Annotated[int, Field(ge=0), "A result's nextOffset, for later cards."] = 0,
) -> Reply:
    """Use when a learner returns: their review cards, soonest first, with how each last went."""
    if session_id:
        cards = await notebooks(call).cards_of(await shelf(call).open(key_of(session_id)))
    else:
        cards = (await notebooks(call).open(notebook)).cards
    views = [card.tutor_view() for card in soonest_first(cards)]
    page, due = tutor_view.first_page(views[offset:]), sum(view["due"] for view in views)
    later = offset + len(page)
    return reply(
        f"Due now: {due} of {len(views)}.",
        {"reviews": page, "dueCount": due, "nextOffset": later if later < len(views) else None},
        "Send the learner to Review in the panel, and do not give away a reference answer."
        if due
        else "Nothing is due. Carry on teaching, or add a card with tutor_schedule_review.",
    )

"""Spaced review: the tutor's two tools, and the learner's routes to their cards and their notebook."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated

from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response

from api.framework.context import CallContext, Reply
from api.framework.toolset import ADDS, READS
from api.routes.responses import json_response, read_model
from api.toolsets.lessons.routes import key_in
from api.toolsets.lessons.toolset import SessionId, notebooks, panel_url, reply, shelf, toolset
from tutor.lessons import learner_view, tutor_view
from tutor.lessons.cards import Card, Rating, new_card
from tutor.lessons.keys import key_of
from tutor.lessons.lesson import Lesson
from tutor.lessons.models import Long, Shape, Short
from tutor.lessons.notebooks import soonest_first


class NotebookWanted(Shape):
    notebook: str | None = None


class Recollection(Shape):
    answer: Long


class Verdict(Shape):
    rating: Rating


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


@toolset.route("POST", "/api/notebook")
async def view_notebook(call: CallContext, request: Request) -> Response:
    """A POST, to keep the notebook out of URLs and so out of a host's logs."""
    notebook = await notebooks(call).open((await read_model(request, NotebookWanted)).notebook)
    lessons, base_url = await notebooks(call).lessons(notebook), await panel_url(call)
    return json_response(
        {
            "lessons": [learner_view.listing(found, base_url) for found in lessons if isinstance(found, Lesson)],
            "reviews": [card.learner_view() for card in soonest_first(notebook.cards)],
        }
    )


@toolset.route("GET", "/api/sessions/{key}/reviews")
async def list_cards(call: CallContext, request: Request) -> Response:
    cards = await notebooks(call).cards_of(await shelf(call).open(key_in(request)))
    return json_response({"reviews": [card.learner_view() for card in soonest_first(cards)]})


@toolset.route("POST", "/api/sessions/{key}/reviews/{card}/answer")
async def answer_card(call: CallContext, request: Request) -> Response:
    answer = (await read_model(request, Recollection)).answer
    return await _practise(call, request, lambda card: card.write_answer(answer))


@toolset.route("POST", "/api/sessions/{key}/reviews/{card}/rate")
async def rate_card(call: CallContext, request: Request) -> Response:
    rating = (await read_model(request, Verdict)).rating
    return await _practise(call, request, lambda card: card.rate(rating))


async def _practise(call: CallContext, request: Request, step: Callable[[Card], None]) -> Response:
    lesson = await shelf(call).open(key_in(request))
    card = await notebooks(call).practise(lesson, request.path_params["card"], step)
    return json_response(card.learner_view())

"""The learner's routes to their review cards and their notebook."""

from collections.abc import Callable

from fastapi import Response

from api.framework.context import CallContext
from api.routes.responses import json_response
from api.routes.router import Call, json_router
from api.toolsets.lessons.routes import LessonKey
from api.toolsets.lessons.toolset import notebooks, panel_url, shelf
from tutor.lessons import learner_view
from tutor.lessons.cards import Card, Rating
from tutor.lessons.lesson import Lesson
from tutor.lessons.models import Long, Shape
from tutor.lessons.notebooks import soonest_first

router = json_router("lessons")


class NotebookWanted(Shape):
    notebook: str | None = None


class Recollection(Shape):
    answer: Long


class Verdict(Shape):
    rating: Rating


@router.post("/api/notebook")
async def view_notebook(call: Call, wanted: NotebookWanted) -> Response:
    """A POST, to keep the notebook out of URLs and so out of a host's logs."""
    notebook = await notebooks(call).open(wanted.notebook)
    lessons, base_url = await notebooks(call).lessons(notebook), await panel_url(call)
    return json_response(
        {
            "lessons": [learner_view.listing(found, base_url) for found in lessons if isinstance(found, Lesson)],
            "reviews": [card.learner_view() for card in soonest_first(notebook.cards)],
        }
    )


@router.get("/api/sessions/{key}/reviews")
async def list_cards(call: Call, key: LessonKey) -> Response:
    cards = await notebooks(call).cards_of(await shelf(call).open(key))
    return json_response({"reviews": [card.learner_view() for card in soonest_first(cards)]})


@router.post("/api/sessions/{key}/reviews/{card}/answer")
async def answer_card(call: Call, key: LessonKey, card: str, recalled: Recollection) -> Response:
    return await _practise(call, key, card, lambda found: found.write_answer(recalled.answer))


@router.post("/api/sessions/{key}/reviews/{card}/rate")
async def rate_card(call: Call, key: LessonKey, card: str, verdict: Verdict) -> Response:
    return await _practise(call, key, card, lambda found: found.rate(verdict.rating))


async def _practise(call: CallContext, key: str, card_id: str, step: Callable[[Card], None]) -> Response:
    lesson = await shelf(call).open(key)
    card = await notebooks(call).practise(lesson, card_id, step)
    return json_response(card.learner_view())

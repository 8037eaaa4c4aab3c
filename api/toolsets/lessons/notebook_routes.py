"""Serves the learner's notebook: its lessons, its review cards, and what tutors remember.

A resume code travels in a POST's body, which keeps it out of URLs and so out of a host's logs.
"""

from collections.abc import Callable
from typing import Literal

from fastapi import Response
from pydantic import Field

from api.framework.context import CallContext
from api.routes.responses import json_response
from api.routes.router import Call, json_router
from api.toolsets.lessons.lesson_routes import Deletion, LessonKey
from api.toolsets.lessons.toolset import lessons, notebooks, panel_url
from common.results import ResultModel
from tutor.lessons.errors import LessonError
from tutor.lessons.keys import key_of
from tutor.lessons.models import LessonModel, LongText
from tutor.lessons.notebook.anki import anki_text
from tutor.lessons.notebook.cards import Card, Rating, soonest_first
from tutor.lessons.notebook.memory import Memory, read_memory
from tutor.lessons.notebook.notebook import Notebook
from tutor.lessons.views.export import NotebookExport, export_notebook
from tutor.lessons.views.learner import CardView, LessonListing, card_view, listing

router = json_router("lessons")


class NotebookRequest(LessonModel):
    notebook: str | None = Field(None, description="The resume code. A local server has a default one")


class PageRequest(NotebookRequest):
    offset: int = Field(0, ge=0, description="A result's nextOffset, for older lessons")


class ListRequest(PageRequest):
    with_lessons: bool = Field(True, description="False leaves `lessons` empty, which saves a read for each")


class ExportRequest(PageRequest):
    format: Literal["anki", "json"]


class ForgetRequest(NotebookRequest):
    item: str = Field(description='"profile", a note\'s id, a lesson\'s key, or "all"')


class CardAnswer(LessonModel):
    answer: LongText


class CardRating(LessonModel):
    rating: Rating


class CardList(ResultModel):
    reviews: list[CardView]


class NotebookView(CardList):
    notebook: str | None = Field(description="Its resume code, in the usual spelling")
    lesson_keys: list[str] = Field(description="Of all its lessons, not only this page's")
    lessons: list[LessonListing]
    next_offset: int | None


@router.post("/api/notebook")
async def view_notebook(call: Call, wanted: ListRequest) -> NotebookView:
    """Returns a notebook's cards, and its lessons 50 at a time, latest first."""
    notebook = await notebooks(call).open(wanted.notebook)
    page = await notebooks(call).page(notebook, wanted.offset, read=wanted.with_lessons)
    base_url = await panel_url(call)
    return NotebookView(
        notebook=await notebooks(call).code_for(wanted.notebook),
        lesson_keys=[key_of(session_id) for session_id in notebook.sessions],
        lessons=[listing(lesson, base_url) for lesson in page.lessons],
        next_offset=page.next_offset,
        reviews=_card_views(notebook.cards),
    )


@router.post("/api/notebook/memory")
async def view_memory(call: Call, wanted: NotebookRequest) -> Memory:
    """Returns all that the next lesson's tutor may be told about the learner."""
    return await read_memory(notebooks(call), await notebooks(call).open(wanted.notebook))


@router.post("/api/notebook/forget")
async def forget(call: Call, wanted: ForgetRequest) -> Memory:
    """Takes one item, or all, out of what later tutors are told. Returns what is left."""

    def edit(notebook: Notebook) -> Notebook:
        notebook.forget(wanted.item)
        return notebook

    code = await notebooks(call).code_for(wanted.notebook)
    return await read_memory(notebooks(call), await notebooks(call).change(code, edit))


@router.post("/api/notebook/export", response_model=NotebookExport, responses={200: {"content": {"text/plain": {}}}})
async def export(call: Call, wanted: ExportRequest) -> Response:
    """Returns the cards as a text file for Anki, or everything as JSON. A large notebook's lessons come in pages."""
    notebook = await notebooks(call).open(wanted.notebook)
    if wanted.format == "anki":
        return Response(anki_text(notebook.cards), media_type="text/plain")
    exported = await export_notebook(notebooks(call), notebook, await panel_url(call), wanted.offset)
    return json_response(exported.to_json())


@router.get("/api/sessions/{key}/reviews")
async def list_cards(call: Call, key: LessonKey) -> CardList:
    """Returns one lesson's review cards, soonest first."""
    return CardList(reviews=_card_views(await notebooks(call).cards_of(await lessons(call).open(key))))


@router.post("/api/sessions/{key}/reviews/{card}/answer")
async def answer_card(call: Call, key: LessonKey, card: str, sent: CardAnswer) -> CardView:
    """Stores an answer from memory, and reveals the reference."""
    return await _change_card(call, key, card, lambda found: found.write_answer(sent.answer))


@router.post("/api/sessions/{key}/reviews/{card}/rate")
async def rate_card(call: Call, key: LessonKey, card: str, sent: CardRating) -> CardView:
    """Rates an answered card, which sets its next date."""
    return await _change_card(call, key, card, lambda found: found.rate(sent.rating))


@router.delete("/api/sessions/{key}/reviews/{card}")
async def delete_card(call: Call, key: LessonKey, card: str) -> Deletion:
    """Erases a review card."""
    lesson = await lessons(call).open(key)
    if card not in [known.id for known in await notebooks(call).cards_of(lesson)]:
        raise LessonError("not_found", "This lesson has no such review card. Load the list again.")
    await notebooks(call).change(lesson.notebook, lambda notebook: notebook.remove_card(lesson.id, card))
    return Deletion()


async def _change_card(call: CallContext, key: str, card_id: str, change: Callable[[Card], None]) -> CardView:
    lesson = await lessons(call).open(key)

    def edit(notebook: Notebook) -> Card:
        card = notebook.card(lesson.id, card_id)
        change(card)
        return card

    return card_view(await notebooks(call).change(lesson.notebook, edit))


def _card_views(cards: list[Card]) -> list[CardView]:
    return [card_view(card) for card in soonest_first(cards)]

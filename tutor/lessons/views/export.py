"""Exports a whole notebook as JSON, for its learner to keep. Lessons are as the learner sees them."""

from pydantic import Field

from common.results import ResultModel
from tutor.lessons.keys import key_of
from tutor.lessons.lesson import Lesson
from tutor.lessons.models import Time, json_size, now
from tutor.lessons.notebook.cards import Card, Recall
from tutor.lessons.notebook.memory import Memory, read_memory
from tutor.lessons.notebook.notebook import Notebook
from tutor.lessons.notebook.repository import NotebookRepository
from tutor.lessons.views import shared
from tutor.lessons.views.learner import CardView, LessonView, lesson_view

MAX_PAGE_BYTES = 4_000_000  # Vercel caps a reply at 4.5 MB.


class ExportedCard(CardView):
    recalls: list[Recall]


class NotebookExport(ResultModel):
    format: int = 1
    exported_at: Time
    memory: Memory | None = Field(description="On the first page")
    cards: list[ExportedCard] = Field(description="On the first page")
    lessons: list[LessonView] = Field(description="Latest first")
    unreadable_lessons: list[str] = Field(description="Why each damaged lesson was left out")
    next_offset: int | None


async def export_notebook(
    notebooks: NotebookRepository, notebook: Notebook, base_url: str, offset: int
) -> NotebookExport:
    page = await notebooks.page(notebook, offset)
    export = NotebookExport(
        exported_at=now(),
        memory=None if offset else await read_memory(notebooks, notebook),
        cards=[] if offset else [_exported_card(card) for card in notebook.cards],
        lessons=[],
        unreadable_lessons=[],
        next_offset=page.next_offset,
    )
    room = MAX_PAGE_BYTES - json_size(export)
    for entry in page.entries:
        if not isinstance(entry, Lesson):
            export.unreadable_lessons.append(entry.reason)
            continue
        view = lesson_view(entry, base_url)
        room -= json_size(view)
        if room < 0 and export.lessons:
            export.next_offset = notebook.sessions[::-1].index(entry.id)
            break
        export.lessons.append(view)
    return export


def _exported_card(card: Card) -> ExportedCard:
    return ExportedCard(
        **shared.card_fields(card),
        lesson_key=key_of(card.session_id),
        answer=card.answer,
        reference_answer=card.reference_answer,
        recalls=card.recalls,
    )

"""Notebooks in the private store, each under its resume code. The code is a random key, issued here.

An unknown code is refused rather than adopted: a typo would split a history, and a chosen code could be guessed.
"""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from store.documents import Json
from store.errors import StoreError
from tutor.lessons.errors import LessonError
from tutor.lessons.keys import key_of, new_notebook, read_notebook
from tutor.lessons.lesson import Lesson
from tutor.lessons.models import LessonModel, json_size, load
from tutor.lessons.notebook.cards import Card
from tutor.lessons.notebook.notebook import FORMAT, Notebook
from tutor.lessons.repository import MAX_BYTES, LessonRepository

T = TypeVar("T")

LESSONS_A_PAGE = 50
_DEFAULT = "notebooks/default"
_DEFAULT_FORMAT = 1


class _DefaultNotebook(LessonModel):
    format: int
    notebook: str


@dataclass(frozen=True)
class UnreadableLesson:
    session_id: str
    reason: str


@dataclass(frozen=True)
class LessonPage:
    entries: list[Lesson | UnreadableLesson]
    next_offset: int | None

    @property
    def lessons(self) -> list[Lesson]:
        return [entry for entry in self.entries if isinstance(entry, Lesson)]


@dataclass(frozen=True)
class NotebookRepository:
    lessons: LessonRepository
    has_default: bool
    """A local server has a default notebook; a hosted one must never guess whose lessons to show."""

    async def add_lesson(self, lesson: Lesson, given: str | None) -> Lesson:
        """Stores a new lesson in the given notebook, the default one, or one issued for it."""
        if given:
            lesson.notebook = read_notebook(given)
        else:
            lesson.notebook = await self._default_code() if self.has_default else new_notebook()
        # In this order, a failure leaves an id that listing skips, and never a lesson that nobody can find.
        await self.change(lesson.notebook, lambda notebook: notebook.add_lesson(lesson.id), create=not given)
        return await self.lessons.add(lesson)

    async def delete_lesson(self, lesson: Lesson) -> None:
        """Erases the lesson with its cards and notes. The lesson goes last, so that a failure can be tried again."""
        if lesson.notebook:
            await self.change(lesson.notebook, lambda notebook: notebook.remove_lesson(lesson.id), create=True)
        await self.lessons.delete(lesson.key)

    async def code_for(self, given: str | None) -> str | None:
        """Returns the given code in its usual spelling, or else the default notebook's, if that was ever used."""
        if given:
            return read_notebook(given)
        if not self.has_default:
            raise LessonError(
                "invalid",
                "Lessons here are private, so this needs a notebook. Ask the learner for their resume code (nb-…) "
                "and pass it as notebook. If they have none, start a new lesson.",
            )
        pointer = await self._find(_DEFAULT)
        return _code_in(pointer) if pointer else None

    async def open(self, given: str | None) -> Notebook:
        code = await self.code_for(given)
        return _read(await self._find(f"notebooks/{code}") if code else None, create=not given)

    async def page(self, notebook: Notebook, offset: int = 0, *, read: bool = True) -> LessonPage:
        """Returns one page of the notebook's lessons, latest first. Without `read`, only where the next starts."""
        end = offset + LESSONS_A_PAGE
        entries = await self.read_lessons(notebook.sessions[::-1][offset:end]) if read else []
        return LessonPage(entries, end if end < len(notebook.sessions) else None)

    async def read_lessons(self, session_ids: Sequence[str]) -> list[Lesson | UnreadableLesson]:
        """Returns those that exist. A damaged lesson does not hide the others."""

        async def read_one(session_id: str) -> Lesson | UnreadableLesson | None:
            try:
                return await self.lessons.find(key_of(session_id))
            except (LessonError, StoreError) as error:
                if error.code != "damaged":
                    raise
                return UnreadableLesson(session_id, str(error))

        return [found for found in await asyncio.gather(*map(read_one, session_ids)) if found]

    async def cards_of(self, lesson: Lesson) -> list[Card]:
        cards = (await self.open(lesson.notebook)).cards if lesson.notebook else []
        return [card for card in cards if card.session_id == lesson.id]

    async def change(self, code: str | None, edit: Callable[[Notebook], T], *, create: bool = False) -> T:
        if code is None:
            raise LessonError("not_found", "There is no notebook for this, so there are no review cards or notes.")

        def apply(stored: Json) -> tuple[Json, T]:
            notebook = _read(stored, create=create)
            card_count = len(notebook.cards)
            result = edit(notebook)
            notebook.format = FORMAT
            changed = notebook.to_json()
            # New cards stop at half, which leaves room for the answers to them and for more lessons.
            if json_size(changed) > MAX_BYTES * (1 if len(notebook.cards) > card_count else 2):
                raise LessonError("limit_reached", "This notebook is full. Delete some cards or lessons from it.")
            return changed, result

        return await self.lessons.documents.change(
            f"notebooks/{code}", apply, message="Update a notebook", priority=self.lessons.priority
        )

    async def _default_code(self) -> str:
        documents, priority = self.lessons.documents, self.lessons.priority
        pointer = (await documents.read(_DEFAULT, priority=priority)).value
        if pointer:
            return _code_in(pointer)
        fresh = _DefaultNotebook(format=_DEFAULT_FORMAT, notebook=new_notebook()).to_json()

        def keep_the_first(stored: Json) -> tuple[Json, str]:
            return stored or fresh, _code_in(stored or fresh)

        return await documents.change(_DEFAULT, keep_the_first, message="Start a notebook", priority=priority)

    async def _find(self, name: str) -> Json:
        return await self.lessons.documents.find(name, lambda value: value, priority=self.lessons.priority)


def _code_in(pointer: Json) -> str:
    return load(_DefaultNotebook, pointer, label="default notebook", newest_format=_DEFAULT_FORMAT).notebook


def _read(stored: Json, *, create: bool = False) -> Notebook:
    if stored is not None:
        return load(Notebook, stored, label="notebook", newest_format=FORMAT)
    if not create:
        raise LessonError(
            "not_found", "There is no such notebook here. Check the resume code, or start a lesson without one."
        )
    return Notebook(format=FORMAT, sessions=[])

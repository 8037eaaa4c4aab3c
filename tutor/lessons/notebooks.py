"""A notebook groups one person's lessons and holds their review cards. Its code is a random key, issued here.

An unknown code is refused rather than adopted: a typo would split a history, and a chosen code could be guessed.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from pydantic import Field

from store.documents import Json
from store.errors import StoreError
from tutor.lessons.cards import Card
from tutor.lessons.errors import LessonError
from tutor.lessons.keys import SessionId, key_of, new_notebook, read_notebook
from tutor.lessons.lesson import Lesson
from tutor.lessons.models import Shape, load, weight
from tutor.lessons.repository import MAX_BYTES, LessonRepository

T = TypeVar("T")

FORMAT = 1
LESSONS_A_PAGE = 50
_DEFAULT = "notebooks/default"


class Notebook(Shape):
    format: int
    sessions: list[SessionId]
    """Oldest first."""
    cards: list[Card] = Field(default_factory=list)

    def offset_after(self, offset: int) -> int | None:
        """Where the next page of lessons starts, if there is one."""
        return offset + LESSONS_A_PAGE if offset + LESSONS_A_PAGE < len(self.sessions) else None


class _Default(Shape):
    format: int
    notebook: str


@dataclass(frozen=True)
class Unreadable:
    session_id: str
    reason: str


@dataclass(frozen=True)
class Notebooks:
    shelf: LessonRepository
    one_user: bool
    """A local server has a default notebook; a hosted one must never guess whose lessons to show."""

    async def start(self, lesson: Lesson, given: str | None) -> None:
        """Stores a new lesson in the given notebook, the default one, or one issued for it."""
        code = read_notebook(given) if given else await self._default() if self.one_user else new_notebook()

        def enrol(notebook: Notebook) -> None:
            if lesson.id not in notebook.sessions:
                notebook.sessions.append(lesson.id)

        # In this order, a failure leaves an id that listing skips, and never a lesson that nobody can find.
        await self._change(code, enrol, create=not given)
        lesson.notebook = code
        await self.shelf.add(lesson)

    async def open(self, given: str | None) -> Notebook:
        if given:
            return _read(await self._find(f"notebooks/{read_notebook(given)}"))
        if not self.one_user:
            raise LessonError(
                "invalid",
                "Lessons here are private, so this needs a notebook. Ask the learner for their resume code (nb-…) "
                "and pass it as notebook. If they have none, start a new lesson.",
            )
        pointer = await self._find(_DEFAULT)
        return _read(await self._find(f"notebooks/{_code_in(pointer)}") if pointer else None, create=True)

    async def lessons(self, notebook: Notebook, offset: int = 0) -> list[Lesson | Unreadable]:
        """One page, latest first. A damaged lesson does not hide the others."""

        async def look_up(session_id: str) -> Lesson | Unreadable | None:
            try:
                return await self.shelf.find(key_of(session_id))
            except (LessonError, StoreError) as error:
                if error.code != "damaged":
                    raise
                return Unreadable(session_id, str(error))

        page = notebook.sessions[::-1][offset : offset + LESSONS_A_PAGE]
        return [found for found in await asyncio.gather(*map(look_up, page)) if found]

    async def cards_of(self, lesson: Lesson) -> list[Card]:
        cards = (await self.open(lesson.notebook)).cards if lesson.notebook else []
        return [card for card in cards if card.session_id == lesson.id]

    async def schedule(self, lesson: Lesson, card: Card) -> Card:
        """Asking the same question again in a lesson updates its card."""

        def keep(notebook: Notebook) -> Card:
            for known in notebook.cards:
                if (known.session_id, known.concept, known.prompt) == (card.session_id, card.concept, card.prompt):
                    known.reference_answer, known.due_at = card.reference_answer, card.due_at
                    return known
            notebook.cards.append(card)
            return card

        return await self._change(_notebook_of(lesson), keep)

    async def practise(self, lesson: Lesson, card_id: str, step: Callable[[Card], None]) -> Card:
        """A learner's key reaches only the cards of its own lesson."""

        def take_step(notebook: Notebook) -> Card:
            for card in notebook.cards:
                if (card.id, card.session_id) == (card_id, lesson.id):
                    step(card)
                    return card
            raise LessonError("not_found", "This lesson has no such review card. Load the list again.")

        return await self._change(_notebook_of(lesson), take_step)

    async def _default(self) -> str:
        if pointer := (await self.shelf.documents.read(_DEFAULT, priority=self.shelf.priority)).value:
            return _code_in(pointer)
        fresh = _Default(format=FORMAT, notebook=new_notebook()).as_json()
        return await self.shelf.documents.change(
            _DEFAULT,
            lambda stored: (fresh, _code_in(fresh)) if stored is None else (stored, _code_in(stored)),
            message="Start a notebook",
            priority=self.shelf.priority,
        )

    async def _find(self, name: str) -> Json:
        return await self.shelf.documents.find(name, lambda value: value, priority=self.shelf.priority)

    async def _change(self, code: str, edit: Callable[[Notebook], T], *, create: bool = False) -> T:
        def apply(stored: Json) -> tuple[Json, T]:
            notebook = _read(stored, create=create)
            cards = len(notebook.cards)
            result = edit(notebook)
            after = notebook.as_json()
            # New cards stop at half, which leaves room for the answers to them and for more lessons.
            if weight(after) > MAX_BYTES * (1 if len(notebook.cards) > cards else 2):
                raise LessonError("limit_reached", "This notebook is full. What it holds can still be opened.")
            return after, result

        return await self.shelf.documents.change(
            f"notebooks/{code}", apply, message="Update a notebook", priority=self.shelf.priority
        )


def soonest_first(cards: list[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: card.due_at)


def _notebook_of(lesson: Lesson) -> str:
    if lesson.notebook is None:
        raise LessonError("not_found", "This demo lesson is in no notebook, so it has no review cards.")
    return lesson.notebook


def _code_in(pointer: Json) -> str:
    return load(_Default, pointer, label="default notebook", newest_format=FORMAT).notebook


def _read(stored: Json, *, create: bool = False) -> Notebook:
    if stored is not None:
        return load(Notebook, stored, label="notebook", newest_format=FORMAT)
    if not create:
        raise LessonError(
            "not_found", "There is no such notebook here. Check the resume code, or start a lesson without one."
        )
    return Notebook(format=FORMAT, sessions=[])

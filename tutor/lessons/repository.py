"""Lessons in the private store, each under its learner's key.

The store may apply a change again after a write whose answer was lost. So each change leaves a receipt in the lesson,
and one that finds its own receipt has already succeeded.
"""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar, cast

from store.documents import Documents, Json
from tutor.lessons.errors import LessonError
from tutor.lessons.keys import new_id
from tutor.lessons.lesson import FORMAT, Lesson
from tutor.lessons.models import load, weight

T = TypeVar("T", bound=str | int | None)

MAX_BYTES = 2_000_000
_SPARE_BYTES = 250_000
"""A full lesson takes no more blocks or attempts, but what it holds can still be reviewed."""
_RECEIPTS_KEPT = 64
_PARSED_KEPT = 32
_parsed: dict[str, tuple[Json, Lesson]] = {}
"""The store hands back the same object while a document is unchanged, so a poll need not parse it again."""


@dataclass(frozen=True)
class LessonRepository:
    documents: Documents
    priority: bool = False

    @property
    def writes_are_scarce(self) -> bool:
        return self.documents.kind == "github"

    async def find(self, key: str) -> Lesson | None:
        """The lesson is shared with other readers: only `change` hands out one to edit."""
        stored = await self.documents.find(f"lessons/{key}", lambda value: value, priority=self.priority)
        if stored is None:
            return None
        known = _parsed.pop(key, None)
        _parsed[key] = known = known if known and known[0] is stored else (stored, _read(stored))
        if len(_parsed) > _PARSED_KEPT:
            del _parsed[next(iter(_parsed))]
        return known[1]

    async def open(self, key: str) -> Lesson:
        return await self.find(key) or _read(None)

    async def add(self, lesson: Lesson) -> None:
        await self.documents.change(
            f"lessons/{lesson.key}",
            lambda stored: (stored or lesson.as_json(), None),
            message="Start a lesson",
            priority=self.priority,
        )

    async def change(self, key: str, move: Callable[[Lesson], T]) -> tuple[Lesson, T]:
        """Makes one move in one write. Returns the lesson after it, and what the move returned."""
        receipt = new_id()[-12:]

        def apply(stored: Json) -> tuple[Json, tuple[Lesson, T]]:
            lesson = _read(stored)
            if receipt in (landed := dict(lesson.receipts)):
                return stored, (lesson, cast(T, landed[receipt]))
            before, cursor, held = lesson.as_json(), lesson.cursor, len(lesson.blocks) + len(lesson.attempts)
            result = move(lesson)
            if lesson.as_json() == before:
                return stored, (lesson, result)
            lesson.receipts = [*lesson.receipts, (receipt, result)][-_RECEIPTS_KEPT:]
            after = lesson.as_json()
            grew = len(lesson.blocks) + len(lesson.attempts) > held
            if lesson.cursor > cursor and weight(after) > MAX_BYTES + (0 if grew else _SPARE_BYTES):
                raise LessonError(
                    "limit_reached", f"A lesson holds up to {MAX_BYTES:,} bytes. Carry on in a new lesson."
                )
            return after, (lesson, result)

        return await self.documents.change(f"lessons/{key}", apply, message="Update a lesson", priority=self.priority)

    async def watch(self, key: str, until: Callable[[Lesson], bool], seconds: float) -> Lesson:
        """The lesson once `until` holds or the time is up. It polls, since the writer may be another instance."""
        deadline = time.monotonic() + seconds
        pause = 1.0 if self.writes_are_scarce else 0.25
        while True:
            lesson = await self.open(key)
            if until(lesson) or (left := deadline - time.monotonic()) <= 0:
                return lesson
            await asyncio.sleep(min(pause, left))


def _read(stored: Json) -> Lesson:
    if stored is None:
        raise LessonError("not_found", "There is no such lesson here. Check the link or the id, or start a new lesson.")
    return load(Lesson, stored, label="lesson", newest_format=FORMAT)

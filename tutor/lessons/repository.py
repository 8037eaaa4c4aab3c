"""Lessons in the private store, each under its learner's key.

The store recognises a write whose reply was lost only until someone else writes. After that it applies the change
again. So each change leaves a receipt in the lesson, and one that finds its own receipt has already succeeded.
"""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar, cast

from pydantic_core import to_json

from store.documents import Documents, Json
from tutor.lessons.errors import LessonError
from tutor.lessons.keys import new_id
from tutor.lessons.lesson import FORMAT, Lesson
from tutor.lessons.models import load

T = TypeVar("T", bound=str | int | None)

MAX_BYTES = 2_000_000
_SPARE_BYTES = 250_000
"""A full lesson takes no more blocks or attempts, but what it holds can still be reviewed."""
_WATCH_SECONDS = 0.25
# GitHub allows 900 reads a minute. A waiting tutor makes 20 and an open panel 12, which leaves room for 25 learners.
_WATCH_SECONDS_ON_GITHUB = 3
_PANEL_SECONDS_ON_GITHUB = 5
_RECEIPTS_KEPT = 64
_PARSED_KEPT = 32
_parsed: dict[str, tuple[Json, Lesson]] = {}
"""The latest lessons that were read or written, each with its document, so that no poll parses one again."""


@dataclass(frozen=True)
class LessonRepository:
    documents: Documents
    priority: bool = False

    @property
    def is_rate_limited(self) -> bool:
        return self.documents.kind == "github"

    @property
    def min_poll_seconds(self) -> int:
        """Returns how long a panel must wait between two reads of its lesson."""
        return _PANEL_SECONDS_ON_GITHUB if self.is_rate_limited else 0

    async def find(self, key: str) -> Lesson | None:
        """Returns the lesson, if it exists. Other readers share it: only `change` hands out one to edit."""
        stored = await self.documents.find(f"lessons/{key}", lambda value: value, priority=self.priority)
        if stored is None:
            return None
        document, lesson = _parsed.get(key, (None, None))
        if lesson is None or (document is not stored and document != stored):
            lesson = _read(stored)
        _keep_parsed(key, stored, lesson)
        return lesson

    async def open(self, key: str) -> Lesson:
        return await self.find(key) or _read(None)

    async def add(self, lesson: Lesson) -> Lesson:
        """Returns the lesson that is stored under this key, which is the earlier one if a request came twice."""

        def apply(stored: Json) -> tuple[Json, Lesson]:
            return (lesson.to_json(), lesson) if stored is None else (stored, _read(stored))

        return await self.documents.change(
            f"lessons/{lesson.key}", apply, message="Start a lesson", priority=self.priority
        )

    async def change(self, key: str, action: Callable[[Lesson], T]) -> tuple[Lesson, T]:
        """Applies one action in one write. Returns the lesson after it, and what the action returned."""
        receipt = new_id()[-12:]

        def apply(stored: Json) -> tuple[Json, tuple[Json, Lesson, T]]:
            document, lesson, result = _edit(stored, action, receipt)
            return document, (document, lesson, result)

        document, lesson, result = await self.documents.change(
            f"lessons/{key}", apply, message="Update a lesson", priority=self.priority
        )
        _keep_parsed(key, document, lesson)
        return lesson, result

    async def delete(self, key: str) -> None:
        await self.documents.delete(f"lessons/{key}", message="Delete a lesson", priority=self.priority)
        _parsed.pop(key, None)

    async def watch(self, key: str, until: Callable[[Lesson], bool], seconds: float) -> Lesson:
        """Returns the lesson once `until` holds or the time is up. It polls, as the writer may be another instance."""
        deadline = time.monotonic() + seconds
        pause = _WATCH_SECONDS_ON_GITHUB if self.is_rate_limited else _WATCH_SECONDS
        while True:
            lesson = await self.open(key)
            seconds_left = deadline - time.monotonic()
            if until(lesson) or seconds_left <= 0:
                return lesson
            await asyncio.sleep(min(pause, seconds_left))


def _edit(stored: Json, action: Callable[[Lesson], T], receipt: str) -> tuple[Json, Lesson, T]:
    """Returns the document after the action, the same as a lesson, and the action's result."""
    lesson = _read(stored)
    applied = dict(lesson.receipts)
    if receipt in applied:
        return stored, lesson, cast(T, applied[receipt])
    cursor = lesson.cursor
    chat = lesson.chat.model_copy(deep=True)
    entries = len(lesson.blocks) + len(lesson.attempts)
    result = action(lesson)
    # An action that changes anything but the built-in chat's state records an event.
    if (lesson.cursor, lesson.chat) == (cursor, chat):
        return stored, lesson, result
    lesson.format = FORMAT
    lesson.receipts = [*lesson.receipts, (receipt, result)][-_RECEIPTS_KEPT:]
    changed = lesson.to_json()
    if lesson.cursor > cursor:
        _check_size(changed, has_grown=len(lesson.blocks) + len(lesson.attempts) > entries)
    return changed, lesson, result


def _keep_parsed(key: str, document: Json, lesson: Lesson) -> None:
    _parsed.pop(key, None)
    _parsed[key] = (document, lesson)
    if len(_parsed) > _PARSED_KEPT:
        del _parsed[next(iter(_parsed))]


def _check_size(document: Json, *, has_grown: bool) -> None:
    if len(to_json(document)) > MAX_BYTES + (0 if has_grown else _SPARE_BYTES):
        raise LessonError("limit_reached", f"A lesson holds up to {MAX_BYTES:,} bytes. Carry on in a new lesson.")


def _read(stored: Json) -> Lesson:
    if stored is None:
        raise LessonError("not_found", "There is no such lesson here. Check the link or the id, or start a new lesson.")
    return load(Lesson, stored, label="lesson", newest_format=FORMAT)

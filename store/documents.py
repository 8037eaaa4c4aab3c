"""Versioned JSON documents, the same on every back end. What `change` returns from has been stored."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from typing import TypeVar, cast

from store.backends.base import Backend, Kind
from store.cache import Cache, Entry, Seed, Snapshot
from store.errors import Outage, StoreError
from store.json_text import Json
from store.names import check_name
from store.timing import ON_FILES, Timing
from store.writer import Change, ChangeOutcome, Writer

__all__ = ["Documents", "Json", "Snapshot"]

T = TypeVar("T")

_SECOND_LOOKS = (0.25, 0.75)
"""Pauses before reading again: after an outage, and before trusting a read that no write proved fresh."""


class Documents:
    """`priority=True` exempts a call from the allowance that anonymous callers have on GitHub."""

    def __init__(self, backend: Backend, timing: Timing = ON_FILES, seed: Seed | None = None) -> None:
        """`seed` gives the value of a document that was never stored."""
        self.backend = backend
        self._timing = timing
        self._cache = Cache(backend, self._timing, seed)
        self._writers: dict[tuple[asyncio.AbstractEventLoop, str], Writer] = {}

    @property
    def kind(self) -> Kind:
        return self.backend.kind

    def label(self, name: str) -> str:
        """Where the document is, for messages."""
        return self.backend.label(name)

    async def read(self, name: str, *, fresh: bool = False, priority: bool = False) -> Snapshot:
        """The same object for as long as the document is unchanged.

        A cached document outlives an outage, with a `warning`. `fresh` asks the back end however recent the cache is.
        """
        entry = None if fresh else self._cache.recent(name)
        if entry is None:
            entry = await self._read_or_fall_back(name, fresh, priority)
        snapshot = entry.edition.open()
        if entry.trouble:
            return replace(snapshot, warning=f"Using the last copy read of {self.label(name)}. {entry.trouble}")
        return snapshot

    async def find(self, name: str, look: Callable[[Json], T | None], *, priority: bool = False) -> T | None:
        """What `look` finds in the document. None never comes from a cache."""
        if self._timing.cache and (found := look((await self.read(name, priority=priority)).value)) is not None:
            return found
        if (found := look((await self._refresh(name, priority)).edition.open().value)) is not None:
            return found
        async for entry in self._second_looks(name, priority):
            if (found := look(entry.edition.open().value)) is not None:
                return found
        return None

    async def change(
        self, name: str, apply: Callable[[Json], tuple[Json, T]], *, message: str, priority: bool = False
    ) -> T:
        """Stores the value that `apply` makes of a private copy, and returns the result that comes with it.

        `apply` runs in a worker thread, perhaps several times and perhaps on a value that already holds its change.
        What it raises is raised here. That, and a change that changes nothing, must first hold on fresh content.
        """
        deadline = self._timing.now() + self._timing.deadline
        outcome = await self._submit(name, Change(apply, message, priority, deadline))
        if outcome.unproven:
            async for entry in self._second_looks(name, priority):
                if entry.possibly_stale or entry.edition.version != outcome.unproven.version:
                    outcome = await self._submit(name, Change(apply, message, priority, deadline))
                if not outcome.unproven:
                    break
        if outcome.error:
            raise outcome.error
        return cast("T", outcome.result)

    async def delete(self, name: str, *, message: str, priority: bool = False) -> None:
        """Deleting what is not there succeeds."""
        outcome = await self._submit(name, Change(None, message, priority, self._timing.now() + self._timing.deadline))
        if outcome.error:
            raise outcome.error

    async def names(self, prefix: str, *, priority: bool = False) -> list[str]:
        exists = dict.fromkeys(await self.backend.names(prefix, priority=priority), True) | self._cache.within_lag()
        return sorted(name for name in exists if exists[name] and name.startswith(prefix))

    async def _read_or_fall_back(self, name: str, fresh: bool, priority: bool) -> Entry:
        known = self._cache.peek(name) if self._timing.cache else None
        if known is None:
            return await self._refresh(name, priority or bool(self._timing.cache), or_recent=not fresh)
        try:
            # The cache bounds what routine refreshes cost, so they are not charged to whoever happens to cause one.
            return await self._cache.refresh(
                name, priority=priority or not fresh, timeout=self._timing.refresh_deadline, or_recent=not fresh
            )
        except StoreError as trouble:
            known = self._cache.peek(name) or known
            self._cache.fall_back(known, trouble)
            return known

    async def _refresh(self, name: str, priority: bool, *, or_recent: bool = False) -> Entry:
        check_name(name)
        timeout = self._timing.deadline * 0.3  # three tries and their pauses
        for pause in _SECOND_LOOKS:
            try:
                return await self._cache.refresh(name, priority=priority, timeout=timeout, or_recent=or_recent)
            except Outage:
                await self._timing.sleep(pause)
        return await self._cache.refresh(name, priority=priority, timeout=timeout, or_recent=or_recent)

    async def _second_looks(self, name: str, priority: bool) -> AsyncIterator[Entry]:
        """The first look was a fresh one, so if a later one fails, the first stands."""
        for pause in _SECOND_LOOKS if self._timing.lag else ():
            await self._timing.sleep(pause)
            try:
                entry = await self._cache.refresh(name, priority=priority, timeout=self._timing.refresh_deadline)
            except StoreError:
                return
            yield entry

    async def _submit(self, name: str, change: Change) -> ChangeOutcome:
        check_name(name)
        self._writers = {key: writer for key, writer in self._writers.items() if not writer.task.done()}
        key = (asyncio.get_running_loop(), name)
        if key not in self._writers:
            self._writers[key] = Writer(name, self.backend, self._cache, self._timing)
        self._writers[key].add(change)
        return await change.outcome

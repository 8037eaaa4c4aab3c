"""Reads and changes versioned JSON documents, in the same way on every back end."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar, cast

from store.backends.base import Backend, Claim, Kind
from store.cache import Cache, Entry, ParsedVersion, Seed, Snapshot
from store.errors import Outage, StoreError, not_stored
from store.json_text import Json
from store.names import check_name
from store.timing import ON_FILES, Timing
from store.writer import Change, ChangeOutcome, Writer

__all__ = ["Documents", "Json", "Snapshot"]

T = TypeVar("T")

_PAUSES_AFTER_AN_OUTAGE = (0.25, 0.75)
_MAX_RECHECKS = 3
_SECONDS_BETWEEN_WAITS_FOR_A_HUNG_BACKEND = 30


class Documents:
    """A store. `priority=True` exempts a call from the allowance that anonymous callers have on GitHub."""

    def __init__(self, backend: Backend, timing: Timing = ON_FILES, seed: Seed | None = None) -> None:
        """`seed` gives the value of a document that was never stored."""
        self.backend = backend
        self._timing = timing
        self._cache = Cache(backend, self._timing, seed)
        self._writers: dict[tuple[asyncio.AbstractEventLoop, str], Writer] = {}
        self._revalidations: set[asyncio.Task[Entry]] = set()
        self._hung_until = 0.0

    @property
    def kind(self) -> Kind:
        return self.backend.kind

    def label(self, name: str) -> str:
        """Says where the document is, for messages."""
        return self.backend.label(name)

    async def read(self, name: str, *, fresh: bool = False, priority: bool = False) -> Snapshot:
        """Returns the same object for as long as the document is unchanged.

        A cached document outlives an outage, with a `warning`. `fresh` asks the back end however recent the cache is.
        """
        is_cached = bool(self._timing.cache)
        if not is_cached or self._cache.peek(name) is None:
            entry = await self._refresh(name, priority or is_cached, or_recent=not fresh)
        elif fresh:
            entry = await self._revalidate(name, priority)
        else:
            entry = self._cache.recent(name) or await self._revalidate_briefly(name)
        snapshot = entry.parsed.open()
        if entry.refresh_error:
            return replace(snapshot, warning=f"Using the last copy read of {self.label(name)}. {entry.refresh_error}")
        return snapshot

    async def find(self, name: str, look: Callable[[Json], T | None], *, priority: bool = False) -> T | None:
        """Returns what `look` finds in the document. None never comes from a cache."""
        found = None
        if self._timing.cache:
            snapshot = await self.read(name, priority=priority)
            found = look(snapshot.value)
        for _ in range(_MAX_RECHECKS if found is None else 0):
            parsed = (await self._refresh(name, priority)).parsed
            found = look(parsed.open().value)
            if found is not None or await self._is_current(name, parsed, priority, "missing"):
                break
        return found

    async def change(
        self, name: str, apply: Callable[[Json], tuple[Json, T]], *, message: str, priority: bool = False
    ) -> T:
        """Stores the value that `apply` makes of a private copy, and returns the result that comes with it.

        When this returns, the change has been stored. `apply` runs in a worker thread, perhaps several times, and
        perhaps on a value that already holds its change. What it raises on fresh content is raised here.
        """
        return cast("T", await self._change(name, apply, message, priority))

    async def delete(self, name: str, *, message: str, priority: bool = False) -> None:
        """Deletes the document. Deleting what is not there succeeds."""
        await self._change(name, None, message, priority)

    async def names(self, prefix: str, *, priority: bool = False) -> list[str]:
        return sorted(await self.backend.names(prefix, priority=priority))

    async def _change(
        self, name: str, apply: Callable[[Json], tuple[Json, object]] | None, message: str, priority: bool
    ) -> object:
        check_name(name)
        deadline = self._timing.now() + self._timing.deadline
        for _ in range(_MAX_RECHECKS):
            outcome = await self._submit(name, Change(apply, message, priority, deadline))
            base = outcome.unwritten_base
            if base is None or await self._is_current(name, base, priority, "unchanged"):
                break
        if outcome.error:
            raise outcome.error
        return outcome.result

    async def _submit(self, name: str, change: Change) -> ChangeOutcome:
        self._writers = {key: writer for key, writer in self._writers.items() if not writer.task.done()}
        key = (asyncio.get_running_loop(), name)
        if key not in self._writers:
            self._writers[key] = Writer(name, self.backend, self._cache, self._timing)
        self._writers[key].add(change)
        return await change.outcome

    async def _is_current(self, name: str, parsed: ParsedVersion, priority: bool, claim: Claim) -> bool:
        try:
            return await self.backend.confirm_current(name, parsed.stored, priority=priority, claim=claim)
        except StoreError as error:
            raise not_stored(error) from error

    async def _refresh(self, name: str, priority: bool, *, or_recent: bool = False) -> Entry:
        check_name(name)
        timeout = self._timing.deadline * 0.3  # Three tries and their pauses fit in the deadline.
        for pause in _PAUSES_AFTER_AN_OUTAGE:
            try:
                return await self._cache.refresh(name, priority=priority, timeout=timeout, or_recent=or_recent)
            except Outage:
                await self._timing.sleep(pause)
        return await self._cache.refresh(name, priority=priority, timeout=timeout, or_recent=or_recent)

    async def _revalidate(self, name: str, priority: bool, *, or_recent: bool = False) -> Entry:
        """Refreshes a cached document, or else returns the cached copy with the error."""
        timeout = self._timing.refresh_deadline
        try:
            entry = await self._cache.refresh(name, priority=priority, timeout=timeout, or_recent=or_recent)
        except StoreError as error:
            return self._cache.keep_serving(name, error)
        if not entry.refresh_error:
            self._hung_until = 0
        return entry

    async def _revalidate_briefly(self, name: str) -> Entry:
        """Waits a moment for a refresh, or not at all if the back end hangs. The refresh goes on in the background.

        One reader waits again now and then, because a serverless host may never run background work to its end.
        """
        # The cache bounds what routine refreshes cost, so they are not charged to whoever happens to cause one.
        task = asyncio.create_task(self._revalidate(name, priority=True, or_recent=True))
        self._revalidations.add(task)
        task.add_done_callback(self._revalidations.discard)
        is_hung = self._timing.now() < self._hung_until
        await asyncio.wait([task], timeout=0 if is_hung else self._timing.patience)
        if task.done():
            return task.result()
        if not is_hung:
            self._hung_until = self._timing.now() + _SECONDS_BETWEEN_WAITS_FOR_A_HUNG_BACKEND
        return self._cache.keep_serving(name, Outage("The store is slow to answer."))

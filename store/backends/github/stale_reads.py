"""Hides GitHub's stale reads from the rest of the store.

For some seconds after a commit, GitHub may answer a read with an earlier version. A write is never fooled, because it
names the version that it replaces. So an answer that looks older than what this instance holds is set aside as possibly
stale. It may still be the truth, if somebody undid a change. When that matters, it is written over itself: such a
commit changes nothing, and lands only if that version is the current one.
"""

import asyncio
import math
from contextlib import suppress
from dataclasses import dataclass, field, replace

from store.backends.base import Backend, Claim, Commit, Kind, Stored, version_of
from store.backends.github.write_markers import WriteMarker, markers_found_in, markers_of
from store.errors import Conflict, StoreError
from store.json_text import Json, parse_json
from store.timing import Timing

LAG_SECONDS = 20
_PAUSES_BEFORE_READING_AGAIN = (0.25, 0.75)
_REMEMBERED_SECONDS = 60


@dataclass
class _History:
    """What this instance has lately seen of one document."""

    held: Stored | None
    held_since: float = -math.inf
    used_at: float = 0
    replaced_at: dict[str | None, float] = field(default_factory=dict)
    """When each earlier version was replaced."""
    markers: list[WriteMarker] = field(default_factory=list)
    last_sent: tuple[Stored | None, Stored] | None = None
    """The base and the content of our latest write, which may have landed without a reply."""
    possibly_stale: Stored | None = None
    is_proven: bool = False
    """Our latest write landed, and `held` is what it stored."""


class StaleReadGuard(Backend):
    def __init__(self, inner: Backend, timing: Timing) -> None:
        self.inner = inner
        self._timing = timing
        self._histories: dict[str, _History] = {}

    @property
    def kind(self) -> Kind:
        return self.inner.kind

    def label(self, name: str) -> str:
        return self.inner.label(name)

    async def read(self, name: str, known: Stored | None, *, priority: bool) -> Stored | None:
        history = self._history(name, known)
        answer = await self.inner.read(name, history.held, priority=priority)
        value = await _value_of(answer) if history.markers and answer is not history.held else None
        if version_of(answer) == version_of(history.held):
            history.held, history.possibly_stale = answer, None
        elif not self._looks_older(answer, value, history):
            self._hold(history, answer, value)
        elif history.held:  # Proving it would bring a deleted document back, as GitHub ignores a missing file's sha.
            history.possibly_stale = answer
        return history.held

    async def write(self, name: str, content: bytes, base: Stored | None, commit: Commit) -> Stored:
        history = self._history(name, base)
        history.last_sent, history.is_proven = (base, Stored(content, version="")), False
        try:
            stored = await self.inner.write(name, content, base, commit)
        except Conflict:
            await self._prove(name, history.possibly_stale, history, commit.priority)
            raise
        await self._record_write(history, base, stored)
        return stored

    async def delete(self, name: str, base: Stored, commit: Commit) -> None:
        history = self._history(name, base)
        history.is_proven = False
        try:
            await self.inner.delete(name, base, commit)
        except Conflict:
            await self._prove(name, history.possibly_stale, history, commit.priority)
            raise
        self._hold(history, None, None)

    async def names(self, prefix: str, *, priority: bool) -> list[str]:
        names = set(await self.inner.names(prefix, priority=priority))
        for name, history in self._histories.items():
            if self._is_recent(history.held_since) and history.held:
                names.add(name)
            elif self._is_recent(history.held_since):
                names.discard(name)
        return [name for name in names if name.startswith(prefix)]

    async def confirm_current(self, name: str, stored: Stored | None, *, priority: bool, claim: Claim) -> bool:
        history = self._history(name, stored)
        if version_of(stored) != version_of(history.held):
            return False
        if claim == "done" and history.is_proven:
            return True
        if claim != "missing" and await self._prove(name, history.possibly_stale, history, priority):
            return False
        if claim == "done" and stored:
            return await self._prove(name, stored, history, priority)
        if not await self._reads_the_same(name, stored, priority):
            return False
        # The first proof may have met a commit to another file, which conflicts too.
        return claim == "missing" or not await self._prove(name, history.possibly_stale, history, priority)

    async def _reads_the_same(self, name: str, stored: Stored | None, priority: bool) -> bool:
        """Reads twice more, over a second. If one of those reads fails, the first one stands."""
        with suppress(StoreError, TimeoutError):
            for pause in _PAUSES_BEFORE_READING_AGAIN:
                await self._timing.sleep(pause)
                async with asyncio.timeout(self._timing.refresh_deadline):
                    answer = await self.read(name, stored, priority=priority)
                if version_of(answer) != version_of(stored):
                    return False
        return True

    async def _prove(self, name: str, candidate: Stored | None, history: _History, priority: bool) -> bool:
        """Writes a version over itself, and says whether that landed."""
        if candidate is None:
            return False
        # Counting on from the revision that we hold makes every other instance accept it too.
        base = replace(candidate, revision=history.held.revision if history.held else 0)
        commit = Commit((f"Confirm the content of {name}",), priority)
        try:
            stored = await self.inner.write(name, candidate.content, base, commit)
        except Conflict:
            return False
        value = await _value_of(stored)
        sent_markers = await self._markers(*history.last_sent) if history.last_sent and not stored.revision else []
        self._hold(history, stored, value)
        history.markers += markers_found_in(value, sent_markers)
        history.is_proven = True
        return True

    async def _record_write(self, history: _History, base: Stored | None, stored: Stored) -> None:
        value = await _value_of(stored)
        markers = [] if stored.revision else await self._markers(base, stored)
        held = history.held
        if held and held.version != version_of(base):  # A read brought another version before our reply came.
            has_our_markers = bool(markers) and markers_found_in(await _value_of(held), markers) == markers
            if has_our_markers or held.revision >= stored.revision > 0:
                history.markers += markers
                return
        self._hold(history, stored, value)
        history.markers += markers
        history.is_proven = True

    async def _markers(self, base: Stored | None, written: Stored) -> list[WriteMarker]:
        return markers_of(await _value_of(base), await _value_of(written), self._timing.now())

    def _looks_older(self, answer: Stored | None, value: Json, history: _History) -> bool:
        if answer and history.held and 0 < answer.revision < history.held.revision:
            return True
        if not self._is_recent(history.held_since):
            return False
        if answer is None or self._is_recent(history.replaced_at.get(answer.version, -math.inf)):
            return True
        markers = [marker for marker in history.markers if self._is_recent(marker.written_at)]
        return markers_found_in(value, markers) != markers

    def _hold(self, history: _History, stored: Stored | None, value: Json) -> None:
        now = self._timing.now()
        replaced_at = history.replaced_at | {version_of(history.held): now}
        history.replaced_at = {version: at for version, at in replaced_at.items() if self._is_recent(at)}
        recent_markers = [marker for marker in history.markers if self._is_recent(marker.written_at)]
        history.markers = markers_found_in(value, recent_markers)
        history.held, history.held_since = stored, now
        history.possibly_stale, history.is_proven = None, False

    def _history(self, name: str, known: Stored | None) -> _History:
        """Returns the document's history, and forgets those that nobody has used for a minute."""
        now = self._timing.now()
        history = self._histories.pop(name, None) or _History(known)
        for oldest in list(self._histories):
            if now - self._histories[oldest].used_at < _REMEMBERED_SECONDS:
                break
            del self._histories[oldest]
        history.used_at = now
        self._histories[name] = history
        return history

    def _is_recent(self, moment: float) -> bool:
        return self._timing.now() - moment < LAG_SECONDS


async def _value_of(stored: Stored | None) -> Json:
    """Returns the value in which markers are looked for. A document with a revision needs none."""
    if stored is None or stored.revision:
        return None
    with suppress(StoreError):
        return await asyncio.to_thread(parse_json, stored.content, "A document")
    return None

"""What this instance knows of each document, which never goes backwards.

One read of a document is in flight at a time, and serves everyone who asked before it began. Where reads lag, an
answer that looks older than what we know is set aside as *doubted*: for good if its revision says so, else until the
lag has passed. It may be the truth (somebody undid a change), which a writer that is held up by it finds out with a
conditional write.
"""

import asyncio
import itertools
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeAlias
from weakref import WeakValueDictionary

from store.backends.base import Backend, Stored
from store.errors import Outage, StoreError
from store.json_text import Json, parse_json
from store.timing import Timing
from store.write_markers import WriteMarker, count_matches, traces_of

MAX_DOCUMENTS = 512
MAX_BYTES = 32_000_000
_PARSED_ON_THE_LOOP = 50_000
_MAX_ABSENCE_LENGTH = 60

Seed: TypeAlias = Callable[[str], Json]


@dataclass(frozen=True)
class Snapshot:
    value: Json
    """None when the document is missing, or public and empty. Shared between readers: never change it."""
    version: str | None
    warning: str | None = None


@dataclass(frozen=True)
class Edition:
    """One version of a document, parsed once."""

    stored: Stored | None
    snapshot: Snapshot
    damage: str | None = None

    @property
    def version(self) -> str | None:
        return self.snapshot.version

    @property
    def content(self) -> bytes | None:
        return self.stored.content if self.stored else None

    @property
    def revision(self) -> int:
        return self.stored.revision if self.stored else 0

    def open(self) -> Snapshot:
        if self.damage:
            raise StoreError("damaged", self.damage)
        return self.snapshot


@dataclass
class Entry:
    edition: Edition
    since: float
    checked: float
    turn: int
    """Orders reads and writes, which a coarse clock cannot."""
    superseded: dict[str | None, float] = field(default_factory=dict)
    traces: list[WriteMarker] = field(default_factory=list)
    """Of our own latest writes, where reads lag and there are no revisions."""
    possibly_stale: Edition | None = None
    trouble: str | None = None
    """Why the last attempt to refresh failed."""

    def showing(self, content: bytes | None) -> Edition | None:
        """The edition with this content, unless it is one that we saw replaced."""
        is_new = self.possibly_stale is not None and self.possibly_stale.version not in self.superseded
        editions = (self.edition, self.possibly_stale if is_new else None)
        return next((edition for edition in editions if edition and edition.content == content), None)


class Cache:
    def __init__(self, backend: Backend, timing: Timing, seed: Seed | None) -> None:
        self._backend, self._timing, self._seed = backend, timing, seed
        self._entries: OrderedDict[str, Entry] = OrderedDict()
        self._turns = itertools.count()
        self._locks: WeakValueDictionary[tuple[asyncio.AbstractEventLoop, str], asyncio.Lock] = WeakValueDictionary()

    def peek(self, name: str) -> Entry | None:
        return self._entries.get(name)

    def recent(self, name: str) -> Entry | None:
        """The entry, if it may be served without asking the back end."""
        if not self._timing.cache or (entry := self._entries.get(name)) is None:
            return None
        lifetime = self._timing.cache
        if entry.edition.stored is None:
            # GitHub charges for every 404, so what stays missing is asked for less and less often.
            lifetime = max(lifetime, min((entry.checked - entry.since) / 10, _MAX_ABSENCE_LENGTH))
        return entry if self._timing.now() - entry.checked < lifetime else None

    def within_lag(self) -> dict[str, bool]:
        """Whether each document exists, for those that a listing may still have wrong."""
        horizon = self._timing.now() - self._timing.lag
        return {
            name: entry.edition.stored is not None
            for name, entry in self._entries.items()
            if entry.since > horizon and (entry.edition.stored or entry.superseded)
        }

    async def refresh(self, name: str, *, priority: bool, timeout: float, or_recent: bool = False) -> Entry:
        asked = next(self._turns)
        try:
            async with asyncio.timeout(timeout), self._lock(name):
                entry = self._entries.get(name)
                if entry and ((entry.turn > asked and not entry.trouble) or (or_recent and self.recent(name))):
                    return entry
                return await self._fetch(name, entry.edition if entry else None, priority)
        except TimeoutError:
            raise Outage(f"Reading {self._backend.label(name)} took too long. Try again shortly.") from None

    def fall_back(self, entry: Entry, trouble: StoreError) -> None:
        """Keeps serving `entry` for another while, so that an outage does not slow every call."""
        entry.checked, entry.trouble = self._timing.now(), str(trouble)

    async def record_write(self, name: str, base: Edition, stored: Stored | None) -> None:
        edition, traces = await self._parse(name, stored), []
        if self._timing.lag and not edition.revision:
            traces = traces_of(base.snapshot.value, edition.snapshot.value, self._timing.now())
        entry = self._entries.get(name)
        if entry is None or not self._overtook(entry.edition, base, edition, traces):
            entry = self._adopt(name, edition, next(self._turns))
        entry.traces += traces

    def _overtook(self, known: Edition, base: Edition, written: Edition, traces: list[WriteMarker]) -> bool:
        """Whether a read brought our write, or a later one, before the reply to it came."""
        if known.version == base.version:
            return False
        if written.revision:
            return known.revision >= written.revision
        if not self._timing.lag and not self._timing.cache:  # then a wrong guess lasts only until the next read
            return True
        return bool(traces) and count_matches(known.snapshot.value, traces) == traces

    def _lock(self, name: str) -> asyncio.Lock:
        return self._locks.setdefault((asyncio.get_running_loop(), name), asyncio.Lock())

    async def _fetch(self, name: str, known: Edition | None, priority: bool) -> Entry:
        turn = next(self._turns)
        stored = await self._backend.read(name, known.stored if known else None, priority=priority)
        if known and known.version == (stored.version if stored else None):
            edition = known if stored is known.stored else replace(known, stored=stored)
        else:
            edition = await self._parse(name, stored)

        entry = self._entries.get(name)
        if entry is None:
            return self._adopt(name, edition, turn)
        if entry.turn > turn:  # our own write landed meanwhile
            return entry
        if edition.version == entry.edition.version:
            entry.edition, entry.possibly_stale = edition, None
        elif self._looks_older(edition, entry):
            # Proving it would bring a deleted document back, if GitHub ignores the sha of a missing file.
            entry.possibly_stale = edition if entry.edition.stored else None
        else:
            return self._adopt(name, edition, turn)
        entry.checked, entry.turn, entry.trouble = self._timing.now(), turn, None
        self._entries.move_to_end(name)
        return entry

    def _looks_older(self, edition: Edition, entry: Entry) -> bool:
        if 0 < edition.revision < entry.edition.revision:
            return True
        horizon = self._timing.now() - self._timing.lag
        if entry.since <= horizon:
            return False
        if edition.stored is None or entry.superseded.get(edition.version, horizon) > horizon:
            return True
        traces = [trace for trace in entry.traces if trace.at > horizon]
        return count_matches(edition.snapshot.value, traces) != traces

    async def _parse(self, name: str, stored: Stored | None) -> Edition:
        version, label = stored.version if stored else None, self._backend.label(name)
        try:
            if stored is None:
                value = self._seed(name) if self._seed else None
            elif len(stored.content) <= _PARSED_ON_THE_LOOP:
                value = parse_json(stored.content, label)
            else:
                value = await asyncio.to_thread(parse_json, stored.content, label)
            if stored and value is None and "/" in name:  # people empty a public file on purpose, but not this one
                raise StoreError("damaged", f"{label} is empty. It is left as it is: restore a backup, or delete it.")
        except StoreError as damage:
            return Edition(stored, Snapshot(None, version), str(damage))
        return Edition(stored, Snapshot(value, version))

    def _adopt(self, name: str, edition: Edition, turn: int) -> Entry:
        now = self._timing.now()
        entry = Entry(edition, since=now, checked=now, turn=turn)
        if before := self._entries.pop(name, None):
            history = before.superseded | {before.edition.version: now}
            entry.superseded = {version: at for version, at in history.items() if now - at < self._timing.lag}
            recent = [trace for trace in before.traces if now - trace.at < self._timing.lag]
            entry.traces = count_matches(edition.snapshot.value, recent)
        self._entries[name] = entry
        # The few public documents all stay, however large: they are what an outage is served from.
        size = 0 if self._timing.cache else sum(len(kept.edition.content or b"") for kept in self._entries.values())
        while len(self._entries) > MAX_DOCUMENTS or (size > MAX_BYTES and len(self._entries) > 1):
            size -= len(self._entries.pop(self._least_needed(name)).edition.content or b"")
        return entry

    def _least_needed(self, newest: str) -> str:
        """Misses go first, or a stranger guessing ids could make us forget our own writes."""
        misses = (
            name
            for name, entry in self._entries.items()
            if entry.edition.stored is None and not entry.superseded and name != newest
        )
        return next(misses, next(iter(self._entries)))

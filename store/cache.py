"""Keeps the latest version that this instance has seen of each document, parsed once.

One read of a document is in flight at a time, and it serves everyone who asked before it began.
"""

import asyncio
import itertools
import math
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias
from weakref import WeakValueDictionary

from store.backends.base import Backend, Stored, version_of
from store.errors import Outage, StoreError
from store.json_text import Json, parse_json
from store.timing import Timing

MAX_DOCUMENTS = 512
MAX_BYTES = 32_000_000
_MAX_BYTES_PARSED_ON_THE_LOOP = 50_000
_MAX_SECONDS_ASSUMED_MISSING = 60

Seed: TypeAlias = Callable[[str], Json]


@dataclass(frozen=True)
class Snapshot:
    value: Json
    """None when the document is missing, or public and empty. Readers share it, so it must never be changed."""
    version: str | None
    warning: str | None = None


@dataclass(frozen=True)
class ParsedVersion:
    stored: Stored | None
    snapshot: Snapshot
    parse_error: str | None = None

    @property
    def version(self) -> str | None:
        return self.snapshot.version

    @property
    def content(self) -> bytes | None:
        return self.stored.content if self.stored else None

    def open(self) -> Snapshot:
        if self.parse_error:
            raise StoreError("damaged", self.parse_error)
        return self.snapshot


@dataclass
class Entry:
    parsed: ParsedVersion
    first_seen: float
    checked: float
    sequence: int
    """Orders reads and writes, which a coarse clock cannot do."""
    refresh_error: str | None = None


class Cache:
    def __init__(self, backend: Backend, timing: Timing, seed: Seed | None) -> None:
        self._backend, self._timing, self._seed = backend, timing, seed
        self._entries: OrderedDict[str, Entry] = OrderedDict()
        self._sequence = itertools.count()
        self._locks: WeakValueDictionary[tuple[asyncio.AbstractEventLoop, str], asyncio.Lock] = WeakValueDictionary()

    def peek(self, name: str) -> Entry | None:
        return self._entries.get(name)

    def recent(self, name: str) -> Entry | None:
        """Returns the entry if it may be served without asking the back end."""
        entry = self._entries.get(name)
        lifetime = self._timing.cache
        if entry is None or not lifetime:
            return None
        if entry.parsed.stored is None:
            # GitHub charges for every 404, so what stays missing is asked for less and less often.
            missing_for = entry.checked - entry.first_seen
            lifetime = max(lifetime, min(missing_for / 10, _MAX_SECONDS_ASSUMED_MISSING))
        return entry if self._timing.now() - entry.checked < lifetime else None

    async def refresh(self, name: str, *, priority: bool, timeout: float, or_recent: bool = False) -> Entry:
        asked = next(self._sequence)
        lock = self._locks.setdefault((asyncio.get_running_loop(), name), asyncio.Lock())
        try:
            async with asyncio.timeout(timeout), lock:
                entry = self._entries.get(name)
                if entry and entry.sequence > asked and not entry.refresh_error:
                    return entry
                if entry and or_recent and self.recent(name):
                    return entry
                return await self._fetch(name, entry.parsed if entry else None, priority)
        except TimeoutError:
            raise Outage(f"Reading {self._backend.label(name)} took too long. Try again shortly.") from None

    def keep_serving(self, name: str, error: StoreError) -> Entry:
        """Counts the cached copy as checked although its refresh failed, so that an outage does not slow every call."""
        entry = self._entries[name]
        entry.checked, entry.refresh_error = self._timing.now(), str(error)
        return entry

    async def record_write(self, name: str, base: ParsedVersion, stored: Stored | None) -> None:
        written = await self._parse(name, stored)
        entry = self._entries.get(name)
        if entry is None or entry.parsed.version == base.version:
            self._put(name, written, next(self._sequence))
        else:  # A read brought another version before the reply to our write came. The next read will settle it.
            entry.checked = -math.inf

    async def _fetch(self, name: str, known: ParsedVersion | None, priority: bool) -> Entry:
        sequence = next(self._sequence)
        stored = await self._backend.read(name, known.stored if known else None, priority=priority)
        if known and known.version == version_of(stored):
            parsed = known if stored is known.stored else replace(known, stored=stored)
        else:
            parsed = await self._parse(name, stored)

        entry = self._entries.get(name)
        if entry and entry.sequence > sequence:  # Our own write landed meanwhile.
            return entry
        if entry is None or parsed.version != entry.parsed.version:
            return self._put(name, parsed, sequence)
        entry.parsed, entry.checked = parsed, self._timing.now()
        entry.sequence, entry.refresh_error = sequence, None
        self._entries.move_to_end(name)
        return entry

    async def _parse(self, name: str, stored: Stored | None) -> ParsedVersion:
        version, label = version_of(stored), self._backend.label(name)
        try:
            if stored is None:
                value = self._seed(name) if self._seed else None
            elif len(stored.content) <= _MAX_BYTES_PARSED_ON_THE_LOOP:
                value = parse_json(stored.content, label)
            else:
                value = await asyncio.to_thread(parse_json, stored.content, label)
            if stored and value is None and "/" in name:  # People empty a public file on purpose, but no private one.
                raise StoreError("damaged", f"{label} is empty. It is left as it is: restore a backup, or delete it.")
        except StoreError as error:
            return ParsedVersion(stored, Snapshot(None, version), str(error))
        return ParsedVersion(stored, Snapshot(value, version))

    def _put(self, name: str, parsed: ParsedVersion, sequence: int) -> Entry:
        now = self._timing.now()
        entry = self._entries[name] = Entry(parsed, first_seen=now, checked=now, sequence=sequence)
        self._entries.move_to_end(name)
        if not self._timing.cache:  # The few public documents all stay: an outage is served from them.
            self._evict()
        return entry

    def _evict(self) -> None:
        size = sum(len(entry.parsed.content or b"") for entry in self._entries.values())
        while len(self._entries) > MAX_DOCUMENTS or (size > MAX_BYTES and len(self._entries) > 1):
            _, evicted = self._entries.popitem(last=False)
            size -= len(evicted.parsed.content or b"")

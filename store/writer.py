"""Changes to one document: read, apply, write if unchanged, and on a conflict the same again.

All the changes that are waiting share each write. A write that lands proves that its base was fresh; a refusal, or a
change that changes nothing, proves nothing, so it stands only after a fresh read. A write whose reply was lost is
remembered, and if the document turns out to be what we sent, its changes are done and are not applied again.

A lagging read can look like success: a version from before a record was added is also what removing it leaves. So where
no revision orders the versions, a change that was sent is not called done on the word of a read alone.
"""

import asyncio
import json
import pickle
import random
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from store.backends.base import Backend, Commit
from store.cache import Cache, Edition, Entry
from store.errors import Conflict, Outage, StoreError, Throttled, not_stored
from store.json_text import Json, format_json
from store.timing import Timing
from store.write_markers import adds_a_record

_MAX_PAUSE = 3
_LAST_TRY = 0.2
"""The share of the deadline that must be left for another try to begin."""


@dataclass(frozen=True)
class ChangeOutcome:
    result: object = None
    error: Exception | None = None
    unproven: Edition | None = None
    """The edition that it rests on, if no write proved that edition fresh."""


@dataclass(eq=False)
class Change:
    apply: Callable[[Json], tuple[Json, object]] | None
    """None deletes the document."""
    message: str
    priority: bool
    deadline: float
    outcome: asyncio.Future[ChangeOutcome] = field(default_factory=asyncio.Future)
    was_sent: bool = False

    def settle(self, outcome: ChangeOutcome) -> None:
        if not self.outcome.done():
            self.outcome.set_result(outcome)


@dataclass
class Draft:
    """What some changes make of one edition."""

    base: Edition
    outcomes: dict[Change, ChangeOutcome] = field(default_factory=dict)
    authors: list[Change] = field(default_factory=list)
    """The changes that changed something. With none, there is nothing to write."""
    content: bytes | None = None

    def settle(self, *, proven: bool) -> None:
        for change, outcome in self.outcomes.items():
            change.settle(outcome if proven else ChangeOutcome(outcome.result, outcome.error, self.base))


class Writer:
    """Works through one document's changes on one event loop. It is its own task, so no caller can strand another."""

    def __init__(self, name: str, backend: Backend, cache: Cache, timing: Timing) -> None:
        self._name, self._backend, self._cache, self._timing = name, backend, cache, timing
        self._changes: list[Change] = []
        self._unanswered: list[Draft] = []
        self._failures = 0
        self._write_took = 0.0
        self.task = asyncio.create_task(self._run())

    def add(self, change: Change) -> None:
        self._changes.append(change)

    def _waiting(self) -> list[Change]:
        self._changes = [change for change in self._changes if not change.outcome.done()]
        return list(self._changes)

    async def _run(self) -> None:
        try:
            while batch := self._waiting():
                try:
                    await self._try(batch)
                    await self._give_way()
                except (Conflict, Outage, Throttled) as setback:
                    await self._pause(setback)
                except StoreError as error:
                    self._give_up(batch, error)
                except Exception as bug:
                    for change in batch:
                        change.settle(ChangeOutcome(error=bug))
        finally:
            for change in self._changes:
                change.outcome.cancel()

    async def _try(self, batch: list[Change]) -> None:
        cached = None if self._failures or self._unanswered else self._cache.recent(self._name)
        if cached and (draft := await _draft(cached.edition, batch)).authors:
            await self._write(draft)
            return

        priority = any(change.priority for change in batch)
        entry = await self._cache.refresh(self._name, priority=priority, timeout=self._time_left(batch))
        edition, possibly_stale = entry.edition, entry.possibly_stale
        if await self._recognise(entry):
            return
        draft = await _draft(edition, self._waiting())
        if not draft.authors:
            await self._conclude(draft, possibly_stale, priority)
            return
        try:
            await self._write(draft)
        except Conflict:
            if not await self._prove(possibly_stale, edition, priority):
                raise

    async def _conclude(self, draft: Draft, possibly_stale: Edition | None, priority: bool) -> None:
        """Settles changes that have nothing to write, unless the edition that they saw turns out to be old."""
        edition = draft.base
        would_write = possibly_stale and (await _draft(possibly_stale, self._waiting())).authors
        if would_write and await self._prove(possibly_stale, edition, priority):
            return
        seems_done = any(change.was_sent and not outcome.error for change, outcome in draft.outcomes.items())
        needs_proof = seems_done and self._may_be_old(edition)
        if needs_proof and not await self._prove(edition, edition, priority):
            raise Conflict(self._backend.label(self._name))
        draft.settle(proven=needs_proof)

    def _may_be_old(self, edition: Edition) -> bool:
        return bool(self._timing.lag and edition.stored and not edition.revision)

    async def _recognise(self, entry: Entry) -> bool:
        """Settles the write that the last read shows to have landed, if there is one."""
        self._unanswered = [sent for sent in self._unanswered if any(not c.outcome.done() for c in sent.outcomes)]
        for sent in self._unanswered:
            if edition := entry.showing(sent.content):
                if self._may_be_old(edition) and not adds_a_record(sent.base.snapshot.value, edition.snapshot.value):
                    with suppress(Conflict):  # which is what a write that did land meets
                        await self._write(sent)
                        return True
                await self._cache.record_write(self._name, sent.base, edition.stored)
                sent.settle(proven=True)
                return True
        return False

    async def _prove(self, edition: Edition | None, held: Edition, priority: bool) -> bool:
        """Writes an edition over itself, which lands only if it is no stale read."""
        if edition is None or edition.stored is None:
            return False
        commit = Commit((f"Confirm the content of {self._name}",), priority)
        # Counting on from the revision that we hold makes every other instance take it too.
        base = replace(edition, stored=replace(edition.stored, revision=held.revision))
        try:
            await self._send(edition.stored.content, base, commit)
        except Conflict:
            return False
        return True

    async def _write(self, draft: Draft) -> None:
        commit = Commit(tuple(c.message for c in draft.authors), priority=any(c.priority for c in draft.authors))
        for change in draft.authors:
            change.was_sent = True
        try:
            await self._send(draft.content, draft.base, commit)
        except Outage:
            self._unanswered.append(draft)
            raise
        draft.settle(proven=True)

    async def _send(self, content: bytes | None, base: Edition, commit: Commit) -> None:
        stored, began = None, self._timing.now()
        try:
            async with asyncio.timeout(self._time_left(self._changes)):
                if content is not None:
                    stored = await self._backend.write(self._name, content, base.stored, commit)
                elif base.stored:
                    await self._backend.delete(self._name, base.stored, commit)
        except TimeoutError:
            raise Outage(f"Writing {self._backend.label(self._name)} took too long. Run `gta7 doctor`.") from None
        self._write_took = self._timing.now() - began
        await self._cache.record_write(self._name, base, stored)

    async def _give_way(self) -> None:
        """Whoever just wrote knows the newest version and would win every race, so it sits out a turn or a few."""
        rest = min(self._write_took * (1.5 + self._failures), _MAX_PAUSE)
        self._failures, self._write_took = 0, 0
        if rest and self._waiting():
            await self._timing.sleep(rest)

    async def _pause(self, setback: StoreError) -> None:
        # Random, so that instances that collided once do not collide again. A conflict means that somebody is making
        # progress, and waiting ever longer would only hand them every turn.
        growth = min(self._failures, 1 if isinstance(setback, Conflict) else 10)
        pause = min(self._timing.first_pause * 2**growth, _MAX_PAUSE) * random.uniform(0.2, 1)
        if isinstance(setback, Throttled):
            pause += setback.seconds
        self._failures += 1
        too_late = self._timing.now() + pause + self._timing.deadline * _LAST_TRY
        if expired := [change for change in self._waiting() if change.deadline < too_late]:
            await self._look_once_more(expired)
            self._give_up(expired, setback)
        if self._waiting():
            await self._timing.sleep(pause)

    async def _look_once_more(self, expired: list[Change]) -> None:
        if self._unanswered:
            with suppress(StoreError):
                entry = await self._cache.refresh(self._name, priority=True, timeout=self._time_left(expired))
                await self._recognise(entry)

    def _give_up(self, changes: list[Change], cause: StoreError) -> None:
        for change in changes:
            in_doubt = any(change in sent.authors for sent in self._unanswered)
            change.settle(ChangeOutcome(error=not_stored(cause, in_doubt=in_doubt)))

    def _time_left(self, changes: list[Change]) -> float:
        return min((change.deadline for change in changes), default=0) - self._timing.now()


async def _draft(base: Edition, changes: list[Change]) -> Draft:
    return await asyncio.to_thread(_apply_all, base, changes)


def _apply_all(base: Edition, changes: list[Change]) -> Draft:
    draft = Draft(base)
    value, exists, damage = base.snapshot.value, base.stored is not None, base.damage
    spelling = _spell(value)
    for change in changes:
        if change.apply is None:
            draft.outcomes[change] = ChangeOutcome()
            if exists:
                draft.authors.append(change)
                value, spelling, exists, damage = None, _spell(None), False, None
        elif damage:
            draft.outcomes[change] = ChangeOutcome(error=not_stored(StoreError("damaged", damage)))
        else:
            try:
                changed, result = change.apply(pickle.loads(pickle.dumps(value)))  # a deep copy, at C's speed
                respelling = _spell(changed)
            except Exception as refusal:
                draft.outcomes[change] = ChangeOutcome(error=refusal)
                continue
            draft.outcomes[change] = ChangeOutcome(result)
            if respelling != spelling:
                draft.authors.append(change)
                value, spelling, exists = changed, respelling, True
    if draft.authors and exists:
        draft.content = format_json(value)
    return draft


def _spell(value: Json) -> str:
    """For comparing, where `==` would take 1 for true. It also fails the one change that JSON cannot hold."""
    try:
        return json.dumps(value, allow_nan=False)
    except ValueError:
        raise not_stored(StoreError("invalid", "JSON cannot hold NaN or infinity. Send a finite number.")) from None

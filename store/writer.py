"""Changes one document: read, apply, write if unchanged, and on a conflict the same again.

All the changes that are waiting share each write. A write whose reply was lost is remembered. If the document turns out
to hold what was sent, its changes are done, and are not applied again.
"""

import asyncio
import pickle
import random
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace

from store.backends.base import Backend, Commit
from store.cache import Cache, ParsedVersion
from store.errors import Conflict, Outage, StoreError, Throttled, not_stored
from store.json_text import Json, format_json
from store.timing import Timing

_MAX_PAUSE = 3
_DEADLINE_SHARE_FOR_A_TRY = 0.2


@dataclass(frozen=True)
class ChangeOutcome:
    result: object = None
    error: Exception | None = None
    unwritten_base: ParsedVersion | None = None
    """The version that the change saw, if nothing was written."""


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
    """The result of applying some changes to one version."""

    base: ParsedVersion
    outcomes: dict[Change, ChangeOutcome] = field(default_factory=dict)
    effective: list[Change] = field(default_factory=list)
    """The changes that changed something. With none, there is nothing to write."""
    content: bytes | None = None

    def settle(self, unwritten_base: ParsedVersion | None = None) -> None:
        for change, outcome in self.outcomes.items():
            change.settle(replace(outcome, unwritten_base=unwritten_base))


class Writer:
    """Works through one document's changes on one event loop. It is its own task, so no caller can strand another."""

    def __init__(self, name: str, backend: Backend, cache: Cache, timing: Timing) -> None:
        self._name, self._backend, self._cache, self._timing = name, backend, cache, timing
        self._changes: list[Change] = []
        self._unanswered: list[Draft] = []
        self._failures = 0
        self._last_write_seconds = 0.0
        self.task = asyncio.create_task(self._run())

    def add(self, change: Change) -> None:
        self._changes.append(change)

    def _waiting(self) -> list[Change]:
        self._changes = [change for change in self._changes if not change.outcome.done()]
        return list(self._changes)

    async def _run(self) -> None:
        try:
            while self._waiting():
                batch = self._waiting()
                try:
                    await self._try(batch)
                    await self._let_others_write()
                except (Conflict, Outage, Throttled) as error:
                    await self._back_off(error)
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
        if cached:
            # A write that lands proves that its base was fresh. Anything else needs a fresh read.
            draft = await asyncio.to_thread(_apply_all, cached.parsed, batch)
            if draft.effective:
                await self._write(draft)
                return

        priority = any(change.priority for change in batch)
        entry = await self._cache.refresh(self._name, priority=priority, timeout=self._time_left(batch))
        current = entry.parsed
        if await self._settle_lost_reply(current):
            return
        draft = await asyncio.to_thread(_apply_all, current, self._waiting())
        if draft.effective:
            await self._write(draft)
        elif any(change.was_sent and not outcome.error for change, outcome in draft.outcomes.items()):
            await self._confirm_done(current)
            draft.settle()
        else:
            draft.settle(unwritten_base=current)

    async def _settle_lost_reply(self, current: ParsedVersion) -> bool:
        """Settles the unanswered write that the document now shows, if there is one."""
        waiting = self._waiting()
        self._unanswered = [sent for sent in self._unanswered if any(change in sent.outcomes for change in waiting)]
        for sent in self._unanswered:
            if sent.content == current.content:
                await self._confirm_done(current)
                sent.settle()
                return True
        return False

    async def _confirm_done(self, current: ParsedVersion) -> None:
        priority = any(change.priority for change in self._changes)
        async with self._within_deadline():
            confirmed = await self._backend.confirm_current(self._name, current.stored, priority=priority, claim="done")
        if not confirmed:
            raise Conflict(self._backend.label(self._name))

    async def _write(self, draft: Draft) -> None:
        messages = tuple(change.message for change in draft.effective)
        commit = Commit(messages, priority=any(change.priority for change in draft.effective))
        for change in draft.effective:
            change.was_sent = True
        began = self._timing.now()
        stored = None
        try:
            async with self._within_deadline():
                if draft.content is not None:
                    stored = await self._backend.write(self._name, draft.content, draft.base.stored, commit)
                elif draft.base.stored:
                    await self._backend.delete(self._name, draft.base.stored, commit)
        except Outage:
            self._unanswered.append(draft)
            raise
        self._last_write_seconds = self._timing.now() - began
        await self._cache.record_write(self._name, draft.base, stored)
        draft.settle()

    @asynccontextmanager
    async def _within_deadline(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self._time_left(self._changes)):
                yield
        except TimeoutError:
            raise Outage(f"Writing {self._backend.label(self._name)} took too long. Run `gta7 doctor`.") from None

    async def _let_others_write(self) -> None:
        """Whoever just wrote knows the newest version and would win every race, so it waits a turn or a few."""
        pause = min(self._last_write_seconds * (1.5 + self._failures), _MAX_PAUSE)
        self._failures, self._last_write_seconds = 0, 0
        if pause and self._waiting():
            await self._timing.sleep(pause)

    async def _back_off(self, error: StoreError) -> None:
        # The pause is random, so that instances that collided once do not collide again. After a conflict it hardly
        # grows: somebody is making progress, and waiting ever longer would only hand them every turn.
        doublings = min(self._failures, 1 if isinstance(error, Conflict) else 10)
        pause = min(self._timing.first_pause * 2**doublings, _MAX_PAUSE) * random.uniform(0.2, 1)
        if isinstance(error, Throttled):
            pause += error.seconds
        self._failures += 1
        end_of_next_try = self._timing.now() + pause + self._timing.deadline * _DEADLINE_SHARE_FOR_A_TRY
        expired = [change for change in self._waiting() if change.deadline < end_of_next_try]
        if expired and self._unanswered:
            with suppress(StoreError):
                entry = await self._cache.refresh(self._name, priority=True, timeout=self._time_left(expired))
                await self._settle_lost_reply(entry.parsed)
        self._give_up(expired, error)
        if self._waiting():
            await self._timing.sleep(pause)

    def _give_up(self, changes: list[Change], cause: StoreError) -> None:
        for change in changes:
            in_doubt = any(change in sent.effective for sent in self._unanswered)
            change.settle(ChangeOutcome(error=not_stored(cause, in_doubt=in_doubt)))

    def _time_left(self, changes: list[Change]) -> float:
        return min((change.deadline for change in changes), default=0) - self._timing.now()


def _apply_all(base: ParsedVersion, changes: list[Change]) -> Draft:
    draft = Draft(base, content=base.content)
    value, parse_error = base.snapshot.value, base.parse_error
    for change in changes:
        if change.apply is None:
            draft.outcomes[change] = ChangeOutcome()
            if draft.content is not None:
                draft.effective.append(change)
                value, draft.content, parse_error = None, None, None
        elif parse_error:
            draft.outcomes[change] = ChangeOutcome(error=not_stored(StoreError("damaged", parse_error)))
        else:
            try:
                changed, result = change.apply(pickle.loads(pickle.dumps(value)))  # This is a fast deep copy.
                content = _formatted(changed)
            except Exception as refusal:
                draft.outcomes[change] = ChangeOutcome(error=refusal)
                continue
            draft.outcomes[change] = ChangeOutcome(result)
            # A file that was laid out by hand has other bytes for the same value, and `==` alone takes 1 for true.
            is_same = content == draft.content or (changed == value and content == _formatted(value))
            if not is_same:
                draft.effective.append(change)
                value, draft.content = changed, content
    return draft


def _formatted(value: Json) -> bytes:
    try:
        return format_json(value)
    except ValueError:
        raise not_stored(StoreError("invalid", "JSON cannot hold NaN or infinity. Send a finite number.")) from None

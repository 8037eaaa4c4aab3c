"""Counts the requests that no entity could serve, so that the keeper learns what the city lacks.

No sentence is kept. A word is counted under its hash, and is written out only once several requests have used it.
Counts are written in batches, because on GitHub every write is a commit. So they are a lower bound: an instance
that is stopped without warning loses its last batch.
"""

import asyncio
import datetime as dt
import hashlib
import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from pydantic import Field, ValidationError

from common.results import ResultModel
from lexicon.words.normalize import fold
from orchestrator.errors import CityError
from orchestrator.plan import Plan
from store.documents import Documents, Json
from store.errors import StoreError

DOCUMENT = "unmet/counts"
FORMAT_VERSION = 1
COMMON_WORD_COUNT = 3
PERIOD_DAYS = 90
WRITE_INTERVAL_S = 600
_MAX_WAIT_S = 1
_MAX_WORDS_STORED = 500
_MAX_WORDS_SHOWN = 30
_MAX_WORDS_PER_REQUEST = 4
_MAX_WORD_LENGTH = 24
_MAX_BATCH_REQUESTS = 1000
_BATCH_IDS_KEPT = 20


class Count(ResultModel):
    name: str
    count: int


class UnmetRequestsModel(ResultModel):
    """How many requests found nobody, and what they were about."""

    since: dt.date
    total: int
    tags: list[Count]
    words: list[Count]


@dataclass
class _Batch:
    """What this instance has counted and not yet written."""

    id: str = field(default_factory=lambda: secrets.token_hex(8))
    request_hashes: set[int] = field(default_factory=set)
    tags: Counter[str] = field(default_factory=Counter)
    words: Counter[str] = field(default_factory=Counter)


class _StoredCounts(ResultModel):
    format: int = FORMAT_VERSION
    since: dt.date
    total: int = 0
    tags: dict[str, int] = Field(default_factory=dict)
    words: dict[str, Count] = Field(default_factory=dict)
    """By the word's hash. Its name stays blank until it is common."""
    batch_ids: list[str] = Field(default_factory=list)
    """The latest batches, so that a write that is tried again counts once."""

    def add(self, batch: _Batch) -> None:
        if batch.id in self.batch_ids:
            return
        self.batch_ids = [batch.id, *self.batch_ids][:_BATCH_IDS_KEPT]
        self.total += len(batch.request_hashes)
        self.tags = dict(batch.tags + Counter(self.tags))
        for word, count in batch.words.items():
            key = hashlib.sha256(fold(word).encode()).hexdigest()[:16]
            earlier = self.words.pop(key, None)
            total = count + (earlier.count if earlier else 0)
            self.words[key] = Count(name=word if total >= COMMON_WORD_COUNT else "", count=total)
        # Among equally rare words, the one that was used longest ago makes room.
        rarest_first = sorted(self.words.items(), key=lambda entry: entry[1].count)
        self.words = dict(rarest_first[-_MAX_WORDS_STORED:])


class UnmetRequests:
    def __init__(
        self, documents: Documents, today: Callable[[], dt.date], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._documents = documents
        self._today = today
        self._clock = clock
        self._batch = _Batch()
        self._next_write_at = clock()
        self._writing: asyncio.Task[None] | None = None

    async def count(self, plan: Plan) -> None:
        """Counts the parts of a request for which no entity was chosen. It never fails, and waits a second at most."""
        request = plan.query.request
        served = {position for planned in plan.entities for position in planned.parts}
        unmet = [part for position, part in enumerate(request.parts) if position not in served]
        if plan.query.question.entity_id or request.cancels or (plan.entities and not unmet):
            return
        batch = self._batch
        # A visitor who changes the day or the budget sends the same sentence again.
        if hash(request.text) not in batch.request_hashes and len(batch.request_hashes) < _MAX_BATCH_REQUESTS:
            batch.request_hashes.add(hash(request.text))
            batch.tags.update({tag for part in unmet for tag in part.tags})
            batch.words.update(_plain_words(request.text, (word for part in unmet for word in part.words)))
        if self._clock() >= self._next_write_at:
            self._next_write_at = self._clock() + WRITE_INTERVAL_S
            self._writing = asyncio.create_task(self._write())
            await asyncio.wait([self._writing], timeout=_MAX_WAIT_S)

    async def summary(self) -> UnmetRequestsModel:
        """Returns the stored counts together with those that this instance has yet to write."""
        counts = self._parse((await self._documents.read(DOCUMENT, priority=True)).value)
        counts.add(self._batch)
        tags = [Count(name=name, count=count) for name, count in counts.tags.items()]
        words = [word for word in counts.words.values() if word.name]
        return UnmetRequestsModel(
            since=counts.since, total=counts.total, tags=_highest(tags), words=_highest(words)[:_MAX_WORDS_SHOWN]
        )

    async def aclose(self) -> None:
        await self._write()

    async def _write(self) -> None:
        batch, self._batch = self._batch, _Batch()
        if not batch.request_hashes:
            return

        def apply(value: Json) -> tuple[Json, None]:
            counts = self._parse(value)
            counts.add(batch)
            return counts.to_json(), None

        # Statistics are not worth a visitor's answer. The keeper hears of a damaged document when reading it.
        with suppress(StoreError, CityError):
            await self._documents.change(DOCUMENT, apply, message="Count unmet requests")

    def _parse(self, value: Json) -> _StoredCounts:
        today = self._today()
        if value is None:
            return _StoredCounts(since=today)
        label = self._documents.label(DOCUMENT)
        try:
            counts = _StoredCounts.model_validate(value)
        except ValidationError:
            raise CityError("damaged", f"{label} does not hold counts. Delete it to start again.") from None
        if counts.format > FORMAT_VERSION:
            raise CityError("damaged", f"{label} was written by a newer gta7-city. Upgrade this one.")
        return counts if (today - counts.since).days <= PERIOD_DAYS else _StoredCounts(since=today)


def _plain_words(sentence: str, subject_words: Iterable[str]) -> list[str]:
    """Returns the subject's words as they were spelled, without names, numbers or parts of an address."""
    wanted = set(subject_words)
    spellings = [word.strip(",.;:!?\"'()") for word in (sentence[:1].lower() + sentence[1:]).split()]
    plain = [word for word in spellings if word.isalpha() and word.islower() and len(word) <= _MAX_WORD_LENGTH]
    return [word for word in dict.fromkeys(plain) if fold(word) in wanted][:_MAX_WORDS_PER_REQUEST]


def _highest(counts: Iterable[Count]) -> list[Count]:
    return sorted(counts, key=lambda entry: (-entry.count, entry.name))

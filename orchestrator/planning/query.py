"""A sentence, plus what the calling model had already understood, as one `Request`. What it states wins."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from lexicon.replies.values import read_date, read_time
from lexicon.sentences.parse import read_request
from lexicon.sentences.request import Part, Request, Slots
from orchestrator.errors import CityError
from orchestrator.registry.index import EntityIndex

MAX_SENTENCE = 2000


@dataclass(frozen=True, slots=True)
class Question:
    sentence: str
    limit: int = 5
    tags: Sequence[str] = ()
    people: int | None = None
    max_price_per_person: float | None = None
    date: str | None = None
    time: str | None = None
    area: str | None = None
    today: dt.date | None = None
    entity_id: str | None = None
    resident_id: str | None = None
    facts: Mapping[str, object] = field(default_factory=dict)
    sort: Literal["best", "price", "rating", "time"] | None = None
    exclude: Sequence[str] = ()


def understand(question: Question, directory: EntityIndex, *, today: dt.date, currency: str) -> Request:
    if not question.sentence.strip():
        raise CityError("invalid", 'The request is empty. Say what is wanted, such as "jantar pra 6".')
    if (length := len(question.sentence)) > MAX_SENTENCE:
        raise CityError(
            "too_large", f"The request has {length:,} characters; the limit is {MAX_SENTENCE:,}. Shorten it."
        )
    request = read_request(question.sentence, directory.vocabulary, today=today, currency=currency)
    slots = _stated_slots(question, request.slots, today)
    if not question.tags:
        return replace(request, slots=slots)
    tags = list(dict.fromkeys(_known_tag(word, directory) for word in question.tags))
    return replace(request, slots=slots, parts=_parts_for(tags, request.parts))


def _stated_slots(question: Question, slots: Slots, today: dt.date) -> Slots:
    slots = replace(slots, people=question.people or slots.people, area=(question.area or "").strip() or slots.area)
    if (ceiling := question.max_price_per_person) is not None:
        slots = replace(slots, budget=ceiling, budget_per="person")
    if question.date:
        if (date := read_date(question.date, today)) is None:
            raise CityError("invalid", f"The date {question.date!r} is not one we can read. Write it as YYYY-MM-DD.")
        slots = replace(slots, date=date, last_date=None)
    if question.time:
        if (time := read_time(question.time)) is None:
            raise CityError("invalid", f"The time {question.time!r} is not one we can read. Write it as HH:MM.")
        slots = replace(slots, time=time)
    return slots


def _known_tag(word: str, directory: EntityIndex) -> str:
    vocabulary, name = directory.vocabulary, word.strip().lower()
    if tag := name if directory.has_tag(name) else vocabulary.tag_for(word):
        return tag
    raise CityError(
        "invalid",
        f"Unknown tag {word[:40]!r}; the nearest is {vocabulary.nearest_tag(word)!r}. "
        f"Leave tags out, or use: {', '.join(vocabulary.tags)}.",
    )


def _parts_for(tags: list[str], read: Sequence[Part]) -> tuple[Part, ...]:
    """One part a tag. Each keeps the words that the sentence had for it, or else the next words without a tag."""
    untagged = iter([part for part in read if not part.tags])
    parts = []
    for tag in tags:
        part = next((part for part in read if tag in part.tags), None) or next(untagged, Part())
        parts.append(replace(part, tags=(tag,)))
    return tuple(parts)

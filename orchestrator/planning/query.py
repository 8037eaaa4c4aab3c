"""Joins a sentence and what the calling model already knows into one `Request`."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from lexicon.replies.values import read_date, read_time
from lexicon.sentences.parse import read_request
from lexicon.sentences.request import Part, Request
from orchestrator.errors import CityError
from orchestrator.planning.facts import with_facts, with_stated
from orchestrator.registry.index import EntityIndex

MAX_SENTENCE = 2000
MAX_PARTS = 12
MAX_THINGS = 20
"""In one shopping list. Each is a call, so it is no more than an entity's steps."""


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


def understand(question: Question, index: EntityIndex, *, today: dt.date, currency: str) -> Request:
    """Reads the sentence. The facts win over it, and the named arguments over the facts."""
    _check_sentence(question.sentence)
    request = read_request(question.sentence, index.vocabulary, today=today, currency=currency)
    if len(request.parts) > MAX_PARTS:
        asked = f"The request asks for {len(request.parts)} things"
        raise CityError("too_large", f"{asked}; the limit is {MAX_PARTS}. Ask for fewer at a time.")
    longest = max((len(part.things) for part in request.parts), default=0)
    if longest > MAX_THINGS:
        raise CityError("too_large", f"The list has {longest} things; the limit is {MAX_THINGS}. Send it in parts.")
    request = with_facts(request, question.facts, today)
    request = replace(request, slots=with_stated(request.slots, **_stated_values(question, today)).completed())
    if not question.tags:
        return request
    tags = list(dict.fromkeys(_known_tag(word, index) for word in question.tags))
    return replace(request, parts=_parts_for(tags, request.parts))


def _check_sentence(sentence: str) -> None:
    if not sentence.strip():
        raise CityError("invalid", 'The request is empty. Say what is wanted, such as "jantar pra 6".')
    if len(sentence) > MAX_SENTENCE:
        length = f"The request has {len(sentence):,} characters"
        raise CityError("too_large", f"{length}; the limit is {MAX_SENTENCE:,}. Shorten it.")


def _stated_values(question: Question, today: dt.date) -> dict[str, object]:
    """Returns the slots that the question's own arguments set."""
    values: dict[str, object] = {"people": question.people, "area": (question.area or "").strip() or None}
    if question.max_price_per_person is not None:
        values |= {"budget": question.max_price_per_person, "budget_per": "person"}
    if question.date:
        values["date"] = read_date(question.date, today)
        if values["date"] is None:
            raise CityError("invalid", f"The date {question.date!r} is not one we can read. Write it as YYYY-MM-DD.")
    if question.time:
        values["time"] = read_time(question.time)
        if values["time"] is None:
            raise CityError("invalid", f"The time {question.time!r} is not one we can read. Write it as HH:MM.")
    return {slot: value for slot, value in values.items() if value is not None}


def _known_tag(word: str, index: EntityIndex) -> str:
    vocabulary, name = index.vocabulary, word.strip().lower()
    tag = name if index.has_tag(name) else vocabulary.tag_for(word)
    if tag:
        return tag
    raise CityError(
        "invalid",
        f"Unknown tag {word[:40]!r}; the nearest is {vocabulary.nearest_tag(word)!r}. "
        f"Leave tags out, or use: {', '.join(vocabulary.tags)}.",
    )


def _parts_for(tags: list[str], read: Sequence[Part]) -> tuple[Part, ...]:
    """Returns one part for each tag, with the words that the sentence had for it or else its next untagged words."""
    untagged = iter([part for part in read if not part.tags])
    parts = []
    for tag in tags:
        part = next((part for part in read if tag in part.tags), None) or next(untagged, Part())
        parts.append(replace(part, tags=(tag,)))
    return tuple(parts)

"""Which items fit a request, and which fit it best. What an item does not say never counts against it."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lexicon.request import Part, Request, Slots
from lexicon.text import content_words, words
from lexicon.vocabulary import Vocabulary
from orchestrator.entities import Entity
from orchestrator.items import Item
from orchestrator.residents import Resident
from orchestrator.wanted import Wanted

_MEAL = "food"


def fits(item: Item, slots: Slots) -> bool:
    ceiling = slots.max_price_per_person
    comparable = None in (item.currency, slots.currency) or item.currency == slots.currency
    return not (
        item.available is False
        or (item.capacity is not None and item.capacity < (slots.people or 1))
        or (comparable and item.price is not None and ceiling is not None and item.price > ceiling)
        or (
            item.date is not None
            and slots.date is not None
            and not slots.date <= item.date <= (slots.last_date or slots.date)
        )
    )


@dataclass(frozen=True, slots=True)
class Scored:
    item: Item
    score: tuple[int, ...]
    """Higher is better; comparable between entities."""
    narrowed: int
    """How many of the words that narrow the search it has."""
    suits: bool
    """Whether it is the kind of thing that the part asks for."""


class Ranking:
    """For one part: nothing refused, then the asked words, the right kind, area, time, and a resident's tastes."""

    def __init__(self, request: Request, at: int | None, resident: Resident | None, vocabulary: Vocabulary) -> None:
        part = Part() if at is None else request.parts[at]
        self._vocabulary = vocabulary
        self._served = {served for tag in part.tags for served in vocabulary.widen(tag)}
        self._wants_meal = part.tags == (_MEAL,) and vocabulary.is_meal(part.query)
        self._subject = Wanted(part.words, vocabulary)
        self._query = Wanted([part.query], vocabulary)
        self._refused, self._refused_tags = Wanted(request.refused, vocabulary), frozenset(request.refused_tags)
        self._area = words(request.slots.area or "")
        self._time = None if at else request.slots.time
        interests = resident.interesses[:50] if resident else ()
        self._home = words(resident.bairro) if resident else []
        self._interests = Wanted(interests, vocabulary)
        self._liked_tags = frozenset(tag for tag in interests if tag in vocabulary.tags)

    def best_first(self, entity: Entity, items: Iterable[Item]) -> list[Scored]:
        return sorted((self._scored(entity, item) for item in items), key=lambda scored: scored.score, reverse=True)

    def _scored(self, entity: Entity, item: Item) -> Scored:
        title = f"{item.category or ''} {item.name}"  # The category first, since the first telling word decides.
        named = set(content_words(title))
        told = named.union(content_words(f"{item.description or ''} {item.text}"))
        evoked = self._vocabulary.tags_in(title) if self._refused_tags or self._liked_tags else ()
        # "Sorvete sem lactose" has the refused word in its name, and is just what was asked.
        refused = self._refused.found_in(named) > self._subject.found_in(named) or self._refused_tags & set(evoked)
        narrowed, suits = self._query.found_in(told), self._suits(entity, title)
        score = (
            not refused,
            narrowed,
            suits,
            self._query.found_in(named),
            _is_in(item, self._area),
            self._subject.found_in(told) + self._subject.found_in(named),
            -_minutes_from(item, self._time),
            _is_in(item, self._home) + self._interests.found_in(told) + len(self._liked_tags.intersection(evoked)),
        )
        return Scored(item, score, narrowed, suits)

    def _suits(self, entity: Entity, kind: str) -> bool:
        if self._wants_meal:
            return self._vocabulary.is_meal(kind)
        if not self._served or self._served.issuperset(entity.tags):
            return True
        # An entity with several tags sells several kinds of thing: its films are not the show that was asked for.
        evoked = set(self._vocabulary.tags_in(kind))
        return not evoked.isdisjoint(self._served) or evoked.isdisjoint(entity.tags)


def _is_in(item: Item, area: Sequence[str]) -> bool:
    """Either name may hold the other, as with Marina and Marina Sul."""
    if not area or not (place := set(words(item.area or ""))):
        return False
    return place.issuperset(area) or place.issubset(area)


def _minutes_from(item: Item, time: dt.time | None) -> int:
    if time is None or item.time is None:
        return 0
    return abs((item.time.hour - time.hour) * 60 + item.time.minute - time.minute)

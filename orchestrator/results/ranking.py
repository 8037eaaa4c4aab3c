"""Which items fit a request best. What an item does not say never counts against it."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lexicon.replies.fields import is_listed
from lexicon.sentences.request import Part, Request
from lexicon.vocabulary.matcher import WordMatcher
from lexicon.words.normalize import content_words, words
from orchestrator.parsing.item import Item
from orchestrator.records.entity import Entity
from orchestrator.records.resident import Resident
from orchestrator.registry.index import EntityIndex

_MEAL = "food"


@dataclass(frozen=True, slots=True)
class Scored:
    item: Item
    score: tuple[int, ...]
    """Higher is better; comparable between entities."""
    mentions: int
    """How many of the words that narrow the search it has."""
    vouched: bool
    """It has none, but its entity's record does: a sushi bar's dishes seldom say "sushi"."""
    suits: bool
    """Whether it is the kind of thing that the part asks for."""

    @property
    def closeness(self) -> tuple[int, bool]:
        return self.mentions, self.vouched


class Ranking:
    """For one part: nothing refused, the asked words, the right kind, not past, area, time, a resident's tastes."""

    def __init__(
        self, request: Request, at: int | None, resident: Resident | None, directory: EntityIndex, today: dt.date
    ) -> None:
        part = Part() if at is None else request.parts[at]
        vocabulary = self._vocabulary = directory.vocabulary
        self._directory, self._today = directory, today
        self._served = {served for tag in part.tags for served in vocabulary.widen(tag)}
        self._wants_meal = part.tags == (_MEAL,) and vocabulary.is_meal(part.query)
        self._subject = WordMatcher(part.words, vocabulary)
        self._query = WordMatcher([part.query], vocabulary)
        self._refused, self._refused_tags = WordMatcher(request.refused, vocabulary), frozenset(request.refused_tags)
        self._area = words(request.slots.area or "")
        self._time = None if at else request.slots.time
        interests = resident.interesses[:50] if resident else ()
        self._home = words(resident.bairro) if resident else []
        self._interests = WordMatcher(interests, vocabulary)
        self._liked_tags = frozenset(tag for tag in interests if tag in vocabulary.tags)

    def best_first(self, entity: Entity, items: Iterable[Item]) -> list[Scored]:
        vouches = bool(self._query) and self._query.count_matches(self._directory.profile(entity).words) > 0
        scored = (self._scored(entity, item, vouches=vouches) for item in items)
        return sorted(scored, key=lambda each: each.score, reverse=True)

    def _scored(self, entity: Entity, item: Item, *, vouches: bool) -> Scored:
        title = f"{item.category or ''} {item.name}"  # The category first, since the first telling word decides.
        named = set(content_words(title))
        told = named.union(content_words(f"{item.description or ''} {item.text}"))
        implied_tags = self._vocabulary.tags_in(title) if self._refused_tags or self._liked_tags else ()
        # "Sorvete sem lactose" has the refused word in its name, and is just what was asked.
        refused = self._refused.count_matches(named) > self._subject.count_matches(named) or self._refused_tags & set(
            implied_tags
        )
        mentions, suits = self._query.count_matches(told), self._suits(entity, item, title)
        score = (
            not refused,
            mentions,
            suits,
            item.date is None or item.date >= self._today,
            self._query.count_matches(named),
            _is_in(item, self._area),
            self._subject.count_matches(told) + self._subject.count_matches(named),
            -_minutes_from(item, self._time),
            _is_in(item, self._home)
            + self._interests.count_matches(told)
            + len(self._liked_tags.intersection(implied_tags)),
        )
        return Scored(item, score, mentions, vouches and not mentions, suits)

    def _suits(self, entity: Entity, item: Item, title: str) -> bool:
        if self._wants_meal:
            return self._vocabulary.is_meal(title)
        if not self._served or self._served.issuperset(entity.tags):
            return True
        # An entity with several tags sells several kinds of thing: its films are not the show that was asked for.
        implied_tags = set(self._vocabulary.tags_in(title) or self._vocabulary.tags_in(_other_kinds(item)))
        return not implied_tags.isdisjoint(self._served) or implied_tags.isdisjoint(entity.tags)


def _other_kinds(item: Item) -> str:
    """Its type, where its genre was read as the category."""
    return " ".join(kind for key, kind in item.others.items() if isinstance(kind, str) and is_listed(key, "category"))


def _is_in(item: Item, area: Sequence[str]) -> bool:
    """Either name may hold the other, as with Marina and Marina Sul."""
    if not area or not (place := set(words(item.area or ""))):
        return False
    return place.issuperset(area) or place.issubset(area)


def _minutes_from(item: Item, time: dt.time | None) -> int:
    if time is None or item.time is None:
        return 0
    return abs((item.time.hour - time.hour) * 60 + item.time.minute - time.minute)

"""Finds which items fit a request best. What an item does not say never counts against it."""

import datetime as dt
import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from lexicon.replies.item_words import keys_of
from lexicon.sentences.request import Part, Sort
from lexicon.vocabulary.matcher import WordMatcher
from lexicon.vocabulary.vocabulary import Vocabulary
from lexicon.words.normalize import content_words, words
from orchestrator.parsing.item import Item
from orchestrator.plan import Query
from orchestrator.records.entity import Entity
from orchestrator.results.hours import Hours, Timing, hours_for
from orchestrator.results.kinds import Fit, KindMatcher

_MAX_INTERESTS = 50
_FIVE_STARS = 5


class Scored(NamedTuple):
    score: tuple[float, ...]
    """Higher is better. Scores can be compared between entities."""
    entity: Entity
    item: Item
    fit: Fit
    timing: Timing
    mentions: int
    """How many of the words that narrow the search it has."""
    entity_matches: bool
    """It has none, but its entity's record does: a sushi bar's dishes seldom say "sushi"."""


class _WordCounts(NamedTuple):
    query: int
    query_in_title: int
    subject: int
    interests: int


class Ranking:
    """Ranks items for one part of a request.

    The asked words count most, then the kind and the hour, the order that was asked for, the area, the nearness to a
    stated time, and a resident's tastes.
    """

    def __init__(self, query: Query, part: Part, position: int | None) -> None:
        request, resident = query.request, query.resident
        self._index, self._vocabulary, self._part = query.index, query.index.vocabulary, part
        self._hours = Hours() if position is None else hours_for(request, position, query.now)
        self._order = _order_by(request.preferences.sort, request.slots.currency or query.currency)
        interests = resident.interesses[:_MAX_INTERESTS] if resident else ()
        self._liked_tags = frozenset(tag for tag in interests if tag in self._vocabulary.tags)
        self._subject = WordMatcher(part.words, self._vocabulary)
        self._query = WordMatcher([part.query], self._vocabulary)
        self._interests = WordMatcher(interests, self._vocabulary)
        self._telling = _all_forms([*part.words, part.query, *interests], self._vocabulary)
        self._area = frozenset(words(request.slots.area or ""))
        self._home = frozenset(words(resident.bairro) if resident else ())
        # Most items have the same few of the asked words, or none.
        self._count_words = lru_cache(maxsize=1024)(self._word_counts)

    def best_first(self, entity: Entity, items: Sequence[Item]) -> list[Scored]:
        entity_matches = bool(self._query) and self._query.count_matches(self._index.profile(entity).words) > 0
        kinds = KindMatcher(self._part, entity, items, self._vocabulary)
        scored = [self._score(entity, item, kinds, entity_matches=entity_matches) for item in items]
        return sorted(scored, key=attrgetter("score"), reverse=True)

    def _score(self, entity: Entity, item: Item, kinds: KindMatcher, *, entity_matches: bool) -> Scored:
        # The category comes first, since the first telling word decides what kind of dish it is.
        title = f"{item.category} {item.name}" if item.category else item.name
        title_keys = keys_of(title)
        in_title = self._telling.intersection(title_keys)
        in_text = self._telling.intersection(keys_of(f"{item.description or ''} {item.text}"))
        counts = self._count_words(in_title, in_text)
        fit = kinds.fit(item, title_keys)
        timing = self._hours.timing(item.date, item.time)
        tastes = counts.interests + _is_in(item, self._home)
        if self._liked_tags:
            tastes += len(self._liked_tags.intersection(self._vocabulary.tags_in(title)))
        score = (
            fit is not Fit.OTHER_KIND,
            counts.query,
            fit,
            timing,
            self._order(item),
            counts.query_in_title,
            _is_in(item, self._area),
            counts.subject,
            -self._hours.distance(item.time),
            tastes,
        )
        return Scored(score, entity, item, fit, timing, counts.query, entity_matches and not counts.query)

    def _word_counts(self, in_title: frozenset[str], in_text: frozenset[str]) -> _WordCounts:
        anywhere = in_title | in_text
        return _WordCounts(
            query=self._query.count_matches(anywhere),
            query_in_title=self._query.count_matches(in_title),
            subject=self._subject.count_matches(anywhere) + self._subject.count_matches(in_title),
            interests=self._interests.count_matches(anywhere),
        )


def _all_forms(texts: Iterable[str], vocabulary: Vocabulary) -> frozenset[str]:
    """Returns every word that can count towards a match of these texts."""
    variants = (variant for word in content_words(" ".join(texts)) for variant in vocabulary.variants(word))
    return frozenset(content_words(" ".join(variants)))


def _order_by(sort: Sort, currency: str) -> Callable[[Item], float]:
    """Returns an item's merit in the order that was asked for. One that does not say comes last."""

    def cheapness(item: Item) -> float:
        is_comparable = item.currency in (None, currency) or item.price == 0
        if item.price_per_person is None:
            return -math.inf
        # Prices in other currencies follow, in their own order.
        return -item.price_per_person if is_comparable else -item.price_per_person - 10**13

    def rating(item: Item) -> float:
        stars = item.rating or 0
        return stars / 2 if stars > _FIVE_STARS else stars

    def earliness(item: Item) -> float:
        day, time = item.date or dt.date.max, item.time or dt.time.max
        return -(day.toordinal() * 1440 + time.hour * 60 + time.minute)

    return {"price": cheapness, "rating": rating, "time": earliness}.get(sort, lambda item: 0)


def _is_in(item: Item, area: frozenset[str]) -> bool:
    """Either name may hold the other, as with Marina and Marina Sul."""
    if not area:
        return False
    place = _words_of(item.area or "")
    return bool(place and (place >= area or place <= area)) or _words_of(item.address or "") >= area


@lru_cache(maxsize=1024)
def _words_of(place: str) -> frozenset[str]:
    return frozenset(words(place))

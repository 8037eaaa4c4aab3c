"""Tells whether an item is the kind of thing that a part asks for: a meal and not a drink, a show and not a dish."""

from collections.abc import Sequence, Set
from enum import IntEnum

from lexicon.replies.courses import is_meal
from lexicon.replies.fields import is_listed
from lexicon.sentences.request import Part
from lexicon.vocabulary.vocabulary import Vocabulary
from lexicon.words.normalize import keys
from orchestrator.parsing.item import Item
from orchestrator.parsing.values import MAX_NAME_LENGTH
from orchestrator.records.entity import Entity

_FOOD = "food"
_MAX_CATEGORIES = 3


class Fit(IntEnum):
    OTHER_KIND = 0
    """It belongs to another of its entity's tags, as a bar's show does when dinner is asked for."""
    NO_MEAL = 1
    SUITS = 2


class KindMatcher:
    """Judges the items of one reply, for one part."""

    def __init__(self, part: Part, entity: Entity, items: Sequence[Item], vocabulary: Vocabulary) -> None:
        self._vocabulary, self._tags = vocabulary, frozenset(entity.tags)
        self._served = {served for tag in part.tags for served in vocabulary.widen(tag)}
        self._wants_meal = part.tags == (_FOOD,) and is_meal(keys(part.query)) is not False
        self._sells_other_kinds = bool(self._served & self._tags) and bool(self._tags - self._served)
        self._staged = frozenset(tag for tag in self._tags if vocabulary.any_is([tag], "outing"))
        self._has_programme = self._sells_other_kinds and any(item.date or item.time for item in items)

    def fit(self, item: Item, title_keys: Sequence[str]) -> Fit:
        if self._sells_other_kinds:
            kinds = self._kinds_of(item, title_keys)
            if kinds and self._served.isdisjoint(kinds):
                return Fit.OTHER_KIND
        return Fit.NO_MEAL if self._wants_meal and is_meal(title_keys) is False else Fit.SUITS

    def _kinds_of(self, item: Item, title_keys: Sequence[str]) -> Set[str]:
        """Returns which of its entity's tags an item has: by its words, or else by whether it has a date or time."""
        tags_in = self._vocabulary.tags_in
        for text in (item.category, item.name, _other_categories(item)):
            named = self._tags.intersection(tags_in(text or ""))
            if len(named) > 1 and (item.date or item.time) and named & self._staged:
                return named & self._staged  # "Pizza & Jazz, 21:00"
            if named:
                return named
        if _FOOD in self._tags and is_meal(title_keys) is not None:
            return {_FOOD}
        if not self._has_programme:
            return set()
        return self._staged if item.date or item.time else self._tags - self._staged


def _other_categories(item: Item) -> str:
    """Returns its type, where its genre was read as the category."""
    others = {**item.group_others, **item.others}
    kinds = [kind for key, kind in others.items() if isinstance(kind, str) and is_listed(key, "category")]
    return " ".join(kind[:MAX_NAME_LENGTH] for kind in kinds[:_MAX_CATEGORIES])

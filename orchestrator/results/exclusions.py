"""Finds the items that a person refused, or that list something that they are allergic to."""

from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import chain
from typing import Literal, NamedTuple

from lexicon.replies.allergens import holds_allergen
from lexicon.replies.item_words import Statements
from lexicon.sentences.request import Request
from lexicon.vocabulary.allergens import allergens_named
from lexicon.vocabulary.vocabulary import Vocabulary
from lexicon.words.normalize import content_words, is_content, keys
from orchestrator.parsing.item import Item
from orchestrator.records.entity import Entity

Exclusion = Literal["allergen", "excluded"]


class _Unwanted(NamedTuple):
    reason: Exclusion
    spelling: str
    forms: list[list[frozenset[str]]]
    """For each of its words, the ways to say it: its plural, its other gender, the other language."""
    allergens: list[str]

    def is_among(self, words: Set[str]) -> bool:
        return bool(self.forms) and all(any(form <= words for form in forms) for forms in self.forms)


class Exclusions:
    def __init__(self, request: Request, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._tags = vocabulary, frozenset(request.refused_tags)
        self._unwanted = [self._read("allergen", text) for text in request.preferences.allergens]
        self._unwanted += [self._read("excluded", text) for text in request.preferences.excluded]
        self._unwanted.sort(key=lambda unwanted: unwanted.reason)
        self._last_group: tuple[object, Exclusion | None] = None, None

    def __bool__(self) -> bool:
        return bool(self._unwanted or self._tags)

    @property
    def allergens(self) -> list[str]:
        """Returns the allergens as the person spelled them, with those that they only refused: "sem glúten"."""
        return list(dict.fromkeys(each.spelling for each in self._unwanted if each.reason == "allergen"))

    def names_entity(self, entity: Entity) -> bool:
        """Tells whether the entity itself was refused, by its id or its whole name."""
        name = content_words(entity.name)
        refused = (each.spelling for each in self._unwanted if each.reason == "excluded")
        return any(text == entity.id or (name and content_words(text) == name) for text in refused)

    def reason_for(self, item: Item) -> Exclusion | None:
        # A session or a size inherits the first four from the group around it, so its own row does not hold them.
        own = self._reason_in([item.name, item.category, item.description, item.area, item.row])
        reason = own or self._group_reason(item.group_others)
        if reason:
            return reason
        if any(each.spelling == str(item.id) for each in self._unwanted):
            return "excluded"
        kinds = self._vocabulary.tags_in(f"{item.category or ''} {item.name}") if self._tags else ()
        return None if self._tags.isdisjoint(kinds) else "excluded"

    def lists_allergen(self, text: str) -> bool:
        return bool(self.allergens) and self._reason_in(text) == "allergen"

    def _group_reason(self, group: Mapping[str, object]) -> Exclusion | None:
        """Reads what a group says once for all its items, which come in a row."""
        if group is not self._last_group[0]:
            self._last_group = group, self._reason_in(group)
        return self._last_group[1]

    def _reason_in(self, value: object) -> Exclusion | None:
        statements = Statements()
        statements.add(value)
        words = set(chain.from_iterable(statements.affirmed))
        for unwanted in self._unwanted:
            if _is_stated(unwanted, statements, words):
                return unwanted.reason
        return None

    def _read(self, reason: Exclusion, text: str) -> _Unwanted:
        allergens = allergens_named(keys(text))
        forms = [self._forms_of(word) for word in _telling(keys(text))]
        return _Unwanted("allergen" if allergens else reason, text, forms, allergens)

    def _forms_of(self, word: str) -> list[frozenset[str]]:
        variants = (frozenset(_telling(variant.split())) for variant in self._vocabulary.variants(word))
        return [frozenset([word]), *filter(None, variants)]


def _is_stated(unwanted: _Unwanted, statements: Statements, words: Set[str]) -> bool:
    if unwanted.allergens:
        # "Dairy" names two, and the first is the wider one.
        return holds_allergen(statements, unwanted.allergens[0])
    if unwanted.reason == "allergen":
        words = {*words, *chain.from_iterable(statements.keys)}
    return unwanted.is_among(words)


def _telling(words: Iterable[str]) -> Sequence[str]:
    """Keeps the numbers too, since "Sala 2" is not every Sala."""
    return [word for word in words if is_content(word) or word.isdigit()]

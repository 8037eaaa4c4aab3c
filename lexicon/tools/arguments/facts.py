"""Matches values that come under the caller's own names with the parameters that have those names or meanings."""

import datetime as dt
import heapq
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from lexicon.sentences.request import Fact
from lexicon.tools.arguments.binding import NoValue, first_fitting
from lexicon.tools.arguments.choices import without_negation
from lexicon.tools.arguments.keys import SLOT_KEYS, key_of
from lexicon.tools.arguments.labels import Label, read_label
from lexicon.tools.arguments.likeness import likeness
from lexicon.tools.arguments.meaning import side_of
from lexicon.tools.arguments.moments import needs_time, write_moment
from lexicon.tools.arguments.parameter import Parameter, Signature
from lexicon.tools.arguments.schema import Path
from lexicon.tools.arguments.wording import read_name
from lexicon.vocabulary.topics import Topics, group, parents_of, topics_in
from lexicon.words.identifiers import spelled
from lexicon.words.normalize import fold
from lexicon.words.numbers import read_digits
from lexicon.words.wordlists import spellings

# A fact that fits a parameter beats any that does not, however alike their names.
_SAME_NAME, _FITS, _SAME_NAME_BUT_UNFIT = 200, 100, 99
_IS_A_VALUE, _IS_A_KIND_OF_IT = 12, 6
_MAX_FACTS_TRIED = 4
"""For one parameter, of those that are only like it in meaning."""
_PLACES = ("area", "origin", "destination")
_COUNTS = ("children", "rooms", "nights")
_MAX_OPTION_TEXT = 200


class _ReadFact(NamedTuple):
    fact: Fact
    spelling: str
    label: Label
    is_negated: bool
    """Its name has a negation, as `no_smoking` and `exclude_genres` do."""
    parents: Topics
    """What its value is a kind of."""


class _Pairing(NamedTuple):
    score: int
    recency: int
    is_required: bool
    earliness: int


def match_facts(facts: Sequence[Fact], signature: Signature) -> dict[Path, Fact]:
    """Returns the fact for each parameter that has one. A fact goes to one parameter, or to all that ask by its key."""
    if not facts:
        return {}
    read = [_read(fact) for fact in facts]
    pairings = [
        _Pairing(score, at, parameter.required, -place)
        for place, parameter in enumerate(signature.parameters)
        if parameter.shapes
        for at, score in _Scorer(parameter, signature, read).scores()
    ]
    matched: dict[Path, Fact] = {}
    used: set[int] = set()
    for score, at, is_required, earliness in sorted(pairings, reverse=True):
        path = signature.parameters[-earliness].path
        shares_key = is_required and score in (_SAME_NAME, _SAME_NAME_BUT_UNFIT)
        if path not in matched and (at not in used or shares_key):
            matched[path] = facts[at]
            used.add(at)
    return matched


def fit_fact(fact: Fact, parameter: Parameter) -> object:
    """Returns the fact's value in a form that the parameter takes: "4" as 4, "yes" as true, "Thai" as `thai`."""
    truth = as_boolean(fact.value) if parameter.concept == "flag" else None
    if truth is not None:
        has_its_name = spelled(fact.name) == spelled(parameter.name)
        is_inverted = not has_its_name and without_negation(fact.name)[1] != parameter.negated
        return first_fitting(list(value_forms(truth != is_inverted, parameter)), parameter)
    day = _as_day(fact.value) if parameter.concept in ("date", "end_date") else None
    if day and not needs_time(parameter.layouts):
        return first_fitting([*write_moment(parameter.layouts, day, None, dt.UTC), fact.value], parameter)
    values = fact.value if isinstance(fact.value, list) else [fact.value]
    forms = [list(value_forms(value, parameter)) for value in values]
    lists = [list(each) for each in zip(*forms, strict=False)]
    if len(values) == 1:
        return first_fitting([*forms[0], *lists], parameter)
    joined = [", ".join(map(str, values))] if all(isinstance(value, str) for value in values) else []
    return first_fitting([*lists, values, *joined], parameter)


def flatten(values: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    """Yields the members of nested objects under dotted names."""
    for name, value in values.items():
        if isinstance(value, dict) and value:
            yield from flatten(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def value_forms(value: object, parameter: Parameter) -> Iterator[object]:
    """Yields the ways to write one value, best first."""
    if isinstance(value, str):
        yield parameter.values.get(spelled(value)) or _option_for(value, parameter) or value
        number = read_digits(value) if value[:1].isdigit() else None
        if number is not None and math.isfinite(number):
            yield int(number) if number == int(number) else number
        if as_boolean(value) is not None:
            yield as_boolean(value)
    elif isinstance(value, bool):
        yield value
        yield next((text for text in parameter.values.values() if as_boolean(text) is value), value)
    elif isinstance(value, int | float):
        number = int(value) if isinstance(value, float) and value.is_integer() else value
        yield from (number, str(number))
    else:
        yield value


def as_boolean(value: object) -> bool | None:
    """Returns what "yes", "não" or 1 stands for, and None for any other value."""
    if isinstance(value, bool):
        return value
    return _answers().get(fold(str(value))) if isinstance(value, str | int) else None


def _as_day(value: object) -> dt.date | None:
    try:
        return dt.date.fromisoformat(value) if isinstance(value, str) else None
    except ValueError:
        return None


@cache
def _answers() -> dict[str, bool]:
    return {fold(word): heading == "yes" for heading in ("yes", "no") for word in spellings("answers", heading)}


def _option_for(text: str, parameter: Parameter) -> str | None:
    """Returns the one value of an enum that the text says in other words."""
    if not parameter.choices.options or len(text) > _MAX_OPTION_TEXT:
        return None
    words, absence = without_negation(text)
    topics, nothing = topics_in(words), frozenset[str]()
    is_refused = absence or parameter.choices.avoids
    options = parameter.choices.chosen(nothing, topics) if is_refused else parameter.choices.chosen(topics, nothing)
    is_whole = len(options) == 1 and (parameter.values or options[0].topics >= topics)
    return options[0].value if is_whole else None


def _read(fact: Fact) -> _ReadFact:
    name, is_negated = without_negation(fact.name)
    is_short_text = isinstance(fact.value, str) and len(fact.value) <= _MAX_OPTION_TEXT
    parents = parents_of(topics_in(str(fact.value))) if is_short_text else frozenset()
    return _ReadFact(fact, spelled(fact.name), read_label(name), is_negated, parents)


class _Scorer:
    """Scores the facts for one parameter."""

    def __init__(self, parameter: Parameter, signature: Signature, facts: Sequence[_ReadFact]) -> None:
        self._parameter, self._signature, self._facts = parameter, signature, facts
        self._key = key_of(parameter, signature)
        self._spellings = {spelled(parameter.name), spelled(str(parameter.path[-1]))} - {""}

    def scores(self) -> Iterator[tuple[int, int]]:
        """Yields the position and the score of each fact that may be for the parameter."""
        alike = []
        for at, read in enumerate(self._facts):
            score = self._by_name(read)
            if score:
                yield at, score
            elif self._may_mean(read.fact):
                alike.append((self._by_meaning(read), at))
        for score, at in heapq.nlargest(_MAX_FACTS_TRIED, alike):
            fact = self._facts[at].fact
            if score and self._fits(fact):
                yield at, _FITS + score
            elif score and isinstance(fact.value, bool) == (self._parameter.concept == "flag"):
                yield at, score

    def _by_name(self, read: _ReadFact) -> int:
        fact, parameter = read.fact, self._parameter
        if parameter.concept == "area":
            return self._as_place(read)
        if parameter.concept in SLOT_KEYS:
            return self._as_slot(read)
        is_whole_name = fact.name == self._key and parameter.concept not in ("first_name", "last_name")
        if is_whole_name or (read.spelling in self._spellings and self._may_take(fact)):
            return _SAME_NAME if self._fits(fact) else _SAME_NAME_BUT_UNFIT
        if parameter.is_personal:
            return self._as_personal(read)
        return _FITS * (fact.concept == parameter.concept == "query")

    def _may_mean(self, fact: Fact) -> bool:
        """Returns whether the fact could fill the parameter by its meaning, rather than through a slot."""
        concept = self._parameter.concept
        if self._parameter.is_personal or concept in ("area", "query") or (concept in SLOT_KEYS and concept != "rooms"):
            return False
        return fact.concept is None or (fact.concept in _COUNTS and concept == "count")

    def _as_slot(self, read: _ReadFact) -> int:
        """A fact with the parameter's name fills it directly, unless its slot is sure to hold that very fact."""
        fact = read.fact
        if read.spelling not in self._spellings or fact.name == self._key:
            return 0
        rivals = [other.fact for other in self._facts if other.fact.concept == self._key and other is not read]
        is_in_the_slot = fact.concept == self._key and not rivals
        is_answered = any(rival.name == self._key for rival in rivals) and fact.concept == self._key
        is_in_words = self._parameter.layouts and not any(map(str.isdigit, str(fact.value)))
        return 0 if is_in_the_slot or is_answered or is_in_words or not self._fits(fact) else _FITS

    def _may_take(self, fact: Fact) -> bool:
        """A bare `name` is the person's, and so is not for `hotel.name`."""
        return fact.concept != "customer_name" or self._parameter.is_personal or len(self._parameter.path) == 1

    def _as_place(self, read: _ReadFact) -> int:
        """Of `city` and `district`, each goes to its own parameter. Any other place comes from the slots."""
        fact, parameter = read.fact, self._parameter
        has_its_name = read.spelling in self._spellings and fact.concept in (*_PLACES, "address", None)
        is_its_address = (
            fact.concept == "address" and parameter.side and side_of(read_name(fact.name)) == parameter.side
        )
        is_its_country = read.label.named == {"country"} and "country" in parameter.label.topics
        is_meant = has_its_name or is_its_address or is_its_country
        is_usable = is_meant and not parameter.takes_code and self._fits(fact)
        return _FITS if is_usable and fact.name not in _PLACES else 0

    def _as_personal(self, read: _ReadFact) -> int:
        shared = len(read.label.topics & self._parameter.label.topics)
        if read.fact.concept != self._parameter.concept or (read.fact.concept == "personal" and not shared):
            return 0
        return 1 + shared

    def _by_meaning(self, read: _ReadFact) -> int:
        fact, parameter = read.fact, self._parameter
        is_flag = parameter.concept == "flag"
        is_to_avoid = read.is_negated or "allergen" in read.label.topics
        if not is_flag and is_to_avoid != (parameter.concept == "avoid" or parameter.choices.avoids):
            return 0
        score = likeness(read.label, parameter, self._signature)
        # The value itself shows where it belongs: "Business" is in one enum, and "thai" is a kind of food.
        if parameter.concept == "choice" and spelled(str(fact.value)) in parameter.values:
            is_unread = parameter.label.topics.isdisjoint(group("properties", "roles"))
            score += _IS_A_VALUE if score or parameter.required or is_unread else 0
        elif not parameter.values and parameter.concept in ("kind", "choice") and read.label.aspect != "name":
            score += _IS_A_KIND_OF_IT * (not read.parents.isdisjoint(parameter.label.topics))
        return score

    def _fits(self, fact: Fact) -> bool:
        try:
            fit_fact(fact, self._parameter)
        except NoValue:
            return False
        return True

"""Matches values that come under the caller's own names with the parameters that have those names or meanings."""

import math
from collections.abc import Iterator, Mapping, Sequence

from lexicon.sentences.request import Fact
from lexicon.tools.arguments.binding import NoValue, first_fitting
from lexicon.tools.arguments.choices import without_negation
from lexicon.tools.arguments.keys import key_of
from lexicon.tools.arguments.labels import Label, read_label
from lexicon.tools.arguments.parameter import Parameter, Signature
from lexicon.tools.arguments.schema import Path
from lexicon.vocabulary.topics import Topics, group, related, topics_in
from lexicon.words.identifiers import spelled
from lexicon.words.normalize import fold
from lexicon.words.numbers import read_digits
from lexicon.words.wordlists import spellings

SAME_NAME = 100
_FITS = 20
_IS_A_VALUE = 6
_IN_NAME, _IN_DESCRIPTION, _RELATED = 4, 3, 2
# These get their values from the slots, which facts have filled already.
_FILLED_BY_SLOTS = (
    "people",
    "children",
    "rooms",
    "nights",
    "max_price",
    "date",
    "end_date",
    "time",
    "end_time",
    "area",
)


def match_facts(facts: Sequence[Fact], signature: Signature) -> dict[Path, Fact]:
    """Returns the fact for each parameter that has one. A fact with a parameter's name or key goes nowhere else."""
    scored = []
    for age, fact in enumerate(reversed(facts)):
        for place, parameter in enumerate(signature.parameters):
            score = _score(fact, parameter, signature)
            if score:
                scored.append((-score, age, not parameter.required, place, fact, parameter))
    matched: dict[Path, Fact] = {}
    used: set[int] = set()
    for negated_score, age, _, _, fact, parameter in sorted(scored, key=lambda row: row[:4]):
        # One question stands for every parameter with its key.
        shares_key = -negated_score == SAME_NAME and parameter.required
        if parameter.path not in matched and (age not in used or shares_key):
            matched[parameter.path] = fact
            used.add(age)
    return matched


def fit_fact(fact: Fact, parameter: Parameter) -> object:
    """Returns the fact's value in a form that the parameter takes: "4" as 4, "yes" as true, "Thai" as `thai`."""
    if parameter.concept == "flag" and _as_boolean(fact.value) is not None:
        is_own_name = _has_name(fact, parameter)
        is_inverted = not is_own_name and without_negation(fact.name)[1] != parameter.negated
        return first_fitting([_as_boolean(fact.value) != is_inverted], parameter)
    values = fact.value if isinstance(fact.value, list) else [fact.value]
    forms = [list(_forms(value, parameter)) for value in values]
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


def _forms(value: object, parameter: Parameter) -> Iterator[object]:
    if isinstance(value, str):
        yield parameter.values.get(spelled(value)) or _option_for(value, parameter) or value
        number = read_digits(value) if value[:1].isdigit() else None
        if number is not None and math.isfinite(number):
            yield int(number) if number == int(number) else number
        if _as_boolean(value) is not None:
            yield _as_boolean(value)
    elif isinstance(value, bool):
        yield value
        yield next((text for text in parameter.values.values() if _as_boolean(text) is value), value)
    elif isinstance(value, int | float):
        number = int(value) if isinstance(value, float) and value.is_integer() else value
        yield from (number, str(number))
    else:
        yield value


def _option_for(text: str, parameter: Parameter) -> str | None:
    """Returns the one value of an enum that the text says in other words."""
    words, absence = without_negation(text)
    is_refused = absence or parameter.choices.avoids
    nothing: Topics = frozenset()
    topics = topics_in(words)
    options = parameter.choices.chosen(nothing, topics) if is_refused else parameter.choices.chosen(topics, nothing)
    is_whole = len(options) == 1 and (parameter.values or options[0].topics >= topics)
    return options[0].value if is_whole else None


def _as_boolean(value: object) -> bool | None:
    if isinstance(value, bool):
        return value
    for heading, truth in (("yes", True), ("no", False)):
        if isinstance(value, str | int) and fold(str(value)) in map(fold, spellings("answers", heading)):
            return truth
    return None


def _has_name(fact: Fact, parameter: Parameter) -> bool:
    return spelled(fact.name) == spelled(parameter.name) != ""


def _score(fact: Fact, parameter: Parameter, signature: Signature) -> int:
    if parameter.concept in _FILLED_BY_SLOTS:
        is_place = parameter.concept == "area" and fact.concept in ("area", "origin", "destination", None)
        return SAME_NAME if is_place and _has_name(fact, parameter) else 0
    if _has_name(fact, parameter) or (not parameter.is_personal and fact.name == key_of(parameter, signature)):
        return SAME_NAME
    if parameter.is_personal:
        return _personal_score(fact, parameter, signature)
    if fact.concept is not None or parameter.concept == "query":
        return SAME_NAME - 1 if fact.concept == parameter.concept else 0
    if len(parameter.path) > 1 and spelled(fact.name) == spelled(str(parameter.path[-1])):
        return SAME_NAME - 1
    return _score_by_meaning(fact, parameter, signature)


def _personal_score(fact: Fact, parameter: Parameter, signature: Signature) -> int:
    if fact.name == key_of(parameter, signature) and parameter.concept not in ("first_name", "last_name"):
        return SAME_NAME
    shared = len(read_label(fact.name).topics & parameter.label.topics)
    if fact.concept != parameter.concept or (fact.concept == "personal" and not shared):
        return 0
    return 1 + shared


def _score_by_meaning(fact: Fact, parameter: Parameter, signature: Signature) -> int:
    is_flag = parameter.concept == "flag"
    label = read_label(without_negation(fact.name)[0] if is_flag else fact.name)
    if parameter.concept == "avoid" or parameter.choices.avoids:
        if "allergen" not in label.topics and not without_negation(fact.name)[1]:
            return 0
    elif not is_flag and ("allergen" in label.topics or without_negation(fact.name)[1]):
        return 0
    try:
        fit_fact(fact, parameter)
        fits = True
    except NoValue:
        fits = False
    is_a_value = fits and bool(parameter.values) and parameter.concept == "choice"
    likeness = _likeness(label, parameter, signature) + _IS_A_VALUE * is_a_value
    is_plain = isinstance(fact.value, bool) == is_flag or fits
    return likeness + _FITS * fits if likeness and is_plain else 0


def _likeness(label: Label, parameter: Parameter, signature: Signature) -> int:
    """Returns how well a fact's name says what a parameter is about, or 0 if it says something else."""
    aspect = {"choice": "kind", "count": "count", "kind": "kind", "name": "name"}.get(parameter.concept or "")
    aspect = "id" if parameter.concept == "id" else aspect
    is_named_value = label.aspect == "name" and parameter.concept in ("choice", "kind")
    if label.aspect and aspect and label.aspect != aspect and not is_named_value:
        return 0
    if (label.aspect == "id") != (aspect == "id"):
        return 0
    if parameter.label.bound not in (None, label.bound or "min") and (
        label.bound or _has_minimum(parameter, signature)
    ):
        return 0
    shared_things = _closeness(label.things, parameter) if label.things else 0
    if label.own_terms:
        points = [_closeness(term, parameter) for term in label.own_terms]
        if 2 * sum(map(bool, points)) >= len(points):
            return 2 * sum(points) + shared_things - _unshared(parameter, label)
        # `genre` fits "Type of the movie", which names no property of its own.
        is_bare_kind = label.aspect == aspect == "kind" and not parameter.label.own_terms and not parameter.values
        return int(is_bare_kind and label.topics <= {"genre", "cuisine", "specialty", *label.things})
    return _bare_likeness(label, parameter, signature, aspect, shared_things)


def _has_minimum(parameter: Parameter, signature: Signature) -> bool:
    """Returns whether the lower limit of the same thing is a parameter too. A plain count goes there."""
    labels = (other.label for other in signature.parameters)
    return any(label.bound == "min" and label.named == parameter.label.named for label in labels)


def _bare_likeness(label: Label, parameter: Parameter, signature: Signature, aspect: str | None, things: int) -> int:
    """Scores a name such as `type` or `movie_name`, which has only an aspect and a thing."""
    if aspect is None or (label.aspect is None and not things):
        return 0
    has_own_property = not (parameter.label.named or parameter.label.topics) <= group("things")
    if aspect in ("name", "count") and has_own_property and not parameter.label.named & label.things:
        return 0
    is_about_the_same = things or not label.things or (not parameter.label.things and label.things & signature.subject)
    return 2 + 2 * things + (not has_own_property) if is_about_the_same else 0


def _closeness(topics: Topics, parameter: Parameter) -> int:
    if not topics.isdisjoint(parameter.label.named):
        return _IN_NAME
    if not topics.isdisjoint(parameter.label.topics):
        return _IN_DESCRIPTION
    return _RELATED * (not related(topics).isdisjoint(parameter.label.topics))


def _unshared(parameter: Parameter, label: Label) -> int:
    return int(any(term.isdisjoint(label.topics) for term in parameter.label.own_terms))

"""Works out everything that can be known of a tool's parameters before a request comes."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import cast

from lexicon.sentences.request import Language
from lexicon.tools.arguments.choices import (
    MAX_OPTION_LENGTH,
    MAX_OPTIONS,
    Choices,
    listed_in,
    read_options,
    without_negation,
)
from lexicon.tools.arguments.facts import as_boolean
from lexicon.tools.arguments.labels import Label, read_label
from lexicon.tools.arguments.meaning import Concept, Meaning, counts_tickets, read_meaning, side_of
from lexicon.tools.arguments.moments import date_layouts, shows_date, shows_date_and_time, time_layouts, zoned_layouts
from lexicon.tools.arguments.parameter import Parameter, PricedPer, Signature
from lexicon.tools.arguments.personal import personal_concept
from lexicon.tools.arguments.schema import Field, Path, Shape, describe, read_fields, read_object
from lexicon.tools.arguments.siblings import has_both_ends, has_window, read_together
from lexicon.tools.arguments.wording import Wording, first_sentence, read_description, read_name
from lexicon.vocabulary.topics import group, terms_in, topics_in
from lexicon.vocabulary.vocabulary import Vocabulary
from lexicon.words.identifiers import MAX_NAME_LENGTH, Unit, by_spelling, spelled, unit_in
from lexicon.words.normalize import content_words, fold, name_parts, stop_words, words

MAX_PARAMETERS = 100

_MONEY_WORD = re.compile(r"[a-z]+\$?|[€£]")
_COUNTED_SLOTS: dict[str, Concept] = {"child": "children", "room": "rooms", "night": "nights", "day": "nights"}
_MEASURES = frozenset({"rating", "stars", "year"})
_HAVE_KINDS = frozenset({"color", "flavor", "instrument", "breed", "species", "medicine"})
_MAX_DESCRIPTION_READ = 300


def read_signature(input_schema: object, vocabulary: Vocabulary, name: str = "", description: str = "") -> Signature:
    """Reads a tool's input schema, in the light of the tool's own name and description."""
    schema = read_object(input_schema)
    fields = list(read_fields(schema))
    aliases, tool = by_spelling(vocabulary.parameters), read_name(name)
    leaves = [field for field in fields if not field.has_members]
    parameters = [_parameter(field, tool, aliases, vocabulary) for field in leaves[:MAX_PARAMETERS]]
    unread = f"only the first {MAX_PARAMETERS} parameters are read"
    parameters += [Parameter(field.path, None, unread, (), field.required_in) for field in leaves[MAX_PARAMETERS:]]
    about = f"{name[:MAX_NAME_LENGTH]} {first_sentence(description[:_MAX_DESCRIPTION_READ])}"
    parameters = read_together(parameters, topics_in(about))
    offered = [each for each in parameters if each.concept == "choice" and not each.choices.avoids]
    values = {option.value for parameter in offered for option in parameter.choices.options}
    return Signature(
        parameters=tuple(parameters),
        required=schema.required,
        enum_words=frozenset(_enum_words(values, vocabulary)),
        objects=tuple(_required_objects(fields)),
        subject=topics_in(about) & group("things"),
        named=topics_in(name[:MAX_NAME_LENGTH]),
        topics=topics_in(about),
        language=_language([description[:_MAX_DESCRIPTION_READ], *(each.description for each in parameters[:10])]),
        has_window=has_window(parameters, about),
        has_both_ends=has_both_ends(parameters),
    )


def read_name_meaning(name: str, *, numeric: bool) -> Meaning:
    """Returns what a name means with no description to go by, as a fact's has none."""
    personal = personal_concept(name)
    if personal:
        return Meaning(personal, "it is a detail of the person who books")
    return _meaning(name, "", read_label(name), (), numeric=numeric)


def _parameter(field: Field, tool: Wording, aliases: Mapping[str, str], vocabulary: Vocabulary) -> Parameter:
    name, prose = _telling_name(field.path), describe(field.shapes)
    label = read_label(name, first_sentence(prose))
    parameter = Parameter(field.path, None, "its schema cannot be read", field.shapes, field.required_in, prose, label)
    types = {kind for shape in parameter.plain_shapes for kind in shape.types}
    values = _values(parameter.plain_shapes)
    parameter = replace(parameter, values={spelled(value): value for value in values})
    if types == {"boolean"} or (
        len(values) == 2 and set(map(as_boolean, values)) == {True, False} and "1" not in values
    ):
        return _as_flag(parameter, name)
    if types.isdisjoint(("string", "integer")):
        return replace(parameter, reason="it takes neither text nor a number") if field.shapes else parameter

    named, described = read_name(name), read_description(prose)
    if spelled(name) in aliases:
        meaning = Meaning(cast("Concept", aliases[spelled(name)]), "matched by the keeper's alias", strength=100)
    elif counts_tickets(named, described, tool):
        meaning = Meaning("people", "it counts the places that the tool sells")
    else:
        formats = [each for shape in parameter.plain_shapes for each in shape.said("format") if isinstance(each, str)]
        # An enum of numerals counts, whatever its type.
        numeric = "string" not in types or (bool(values) and all(map(str.isdigit, values)))
        meaning = _meaning(name, prose, label, formats, numeric=numeric)
    parameter = replace(
        parameter,
        concept=meaning.concept,
        reason=meaning.reason,
        strength=meaning.strength,
        side=meaning.side,
        is_town="town" in named.marks | described.head.marks,
        takes_code=_takes_code(meaning, named, described) and not _offers_a_name(prose),
    )
    if meaning.concept in (None, "query", "kind", "name"):
        return _with_choices(parameter, values, named, described, vocabulary)
    if meaning.concept == "max_price":
        return _with_unit(parameter, name, named, described)
    if meaning.concept in ("date", "end_date", "time", "end_time"):
        return _with_layouts(parameter, named, described)
    return parameter


def _takes_code(meaning: Meaning, named: Wording, described: Wording) -> bool:
    marks = named.marks | described.marks
    return "place code" in marks or (meaning.concept != "area" and "code" in marks)


def _offers_a_name(description: str) -> bool:
    """Tells "City or IATA code", which takes a name too, from "IATA code of the city"."""
    described = read_description(description)
    return any(word.text in ("or", "ou") for word in described.words) and bool(described.marks & {"town", "name"})


def _telling_name(path: Path) -> str:
    """Returns a member's name after that of its object, unless that says nothing: `price max`, but not `params q`."""
    names = [step[:MAX_NAME_LENGTH] for step in path if isinstance(step, str)]
    if len(names) == 1 or len(name_parts(names[-1])) > 1:
        return names[-1]
    is_telling = terms_in(names[-2]) or read_name(names[-2]).marks & {"price", "date", "time", "from", "to"}
    return " ".join(names[-2:]) if is_telling else names[-1]


def _meaning(name: str, prose: str, label: Label, formats: Sequence[str], *, numeric: bool) -> Meaning:
    named, described = read_name(name), read_description(prose)
    if "zone" in named.marks:
        return Meaning("time_zone", "it is the city's time zone")
    is_bare_end = bool(named.words) and all("range" in word.marks for word in named.words)
    is_unix_time = "unix" in named.marks and shows_date_and_time(prose) and "not date" not in named.marks
    if "date-time" in formats or is_unix_time or (is_bare_end and shows_date(prose)):
        formats = ["date"]
    is_timestamp = numeric and shows_date_and_time(prose)
    meaning = read_meaning(named, described, formats, numeric=numeric and not is_timestamp)
    personal = personal_concept(name, first_sentence(prose), formats)
    # A look-up's `address` is often only where to search.
    is_where_to_search = personal == "address" and not described.marks.isdisjoint(("town", "quarter", "searching"))
    side = side_of(named)
    if personal == "address" and side:
        return Meaning("area", "it is one end of the journey", side=side)
    if personal and not (is_where_to_search and meaning.concept == "area"):
        return Meaning(personal, "it is a detail of the person who books")
    if meaning.concept == "people" and ("child" in label.named or "parking" in label.topics):
        meaning = Meaning()
    if meaning.concept or ("setting" in named.head.marks and label.aspect not in ("kind", "count")):
        return meaning
    is_also_keywords = any("query" in word.marks and not word.is_weak for word in described.words)
    if is_also_keywords and not numeric and label.aspect == "name":  # "Job title or keywords"
        return Meaning("query", "matched by its description")
    return _by_label(label, numeric=numeric) or meaning


def _by_label(label: Label, *, numeric: bool) -> Meaning | None:
    """Returns the meaning of a parameter that takes no slot of the sentence."""
    if label.aspect == "id":
        return Meaning("id", "it takes an id, which only another tool's result has")
    is_measure = label.aspect is None and not label.named.isdisjoint(_MEASURES) and not _is_cast(label)
    if numeric or label.aspect == "count" or is_measure:
        return Meaning(_counted_slot(label) or "count", "matched by what it counts")
    has_role = any(term <= group("roles", "things") and term & group("roles") for term in label.name_terms)
    if label.aspect == "kind":
        return Meaning("kind", "the request names a kind of it")
    if label.aspect == "name" or has_role or (not label.named & group("properties") and label.topics & group("roles")):
        return Meaning("name", "the request names it")
    opens_with_a_kind = any(term & _HAVE_KINDS for term in label.description_terms[:1])
    if opens_with_a_kind or label.named & group("properties", "things"):
        return Meaning("kind", "the request names a kind of it")
    return None


def _is_cast(label: Label) -> bool:
    """Tells a film's `star` from a hotel's."""
    return "actor" in label.named and not label.topics.isdisjoint(("movie", "series", "show"))


def _counted_slot(label: Label) -> Concept | None:
    """Returns the slot of a count of children, rooms or nights. A "room rating" or a "child's age" counts none."""
    counted = (label.named & group("counted")) or (label.topics & group("counted"))
    if len(counted) != 1 or "bedroom" in label.topics or not label.topics.isdisjoint({*_MEASURES, "price", "age"}):
        return None
    slot = _COUNTED_SLOTS.get(min(counted))
    is_length = label.named <= {*_COUNTED_SLOTS, "duration", *group("things")}
    return slot if slot != "nights" or is_length else None


def _as_flag(parameter: Parameter, name: str) -> Parameter:
    text, negated = without_negation(name)
    label = read_label(text, first_sentence(parameter.description))
    # The description of `no_ticket_needed` says "free" outright.
    features = group("features", "diets")
    negated = negated and not (label.named.isdisjoint(features) and "free" in label.topics)
    return replace(parameter, concept="flag", reason="the request says so", label=label, negated=negated)


def _required_objects(fields: Sequence[Field]) -> Iterator[Path]:
    for field, first_member in itertools.pairwise(fields):
        if field.has_members and field.required_in == ():
            yield first_member.path[:-1]


def _language(descriptions: Sequence[str]) -> Language | None:
    said = words(" ".join(descriptions))
    english, portuguese = (sum(word in stop_words(language) for word in said) for language in ("en", "pt"))
    if english == portuguese:
        return None
    return "en" if english > portuguese else "pt"


def _enum_words(values: set[str], vocabulary: Vocabulary) -> Iterator[str]:
    for value in values:
        for variant in vocabulary.variants(without_negation(value)[0]):
            yield from content_words(variant)


def _values(shapes: list[Shape]) -> list[str]:
    listed = itertools.chain.from_iterable(enum for shape in shapes for enum in shape.enums[:1])
    values = itertools.islice(listed, MAX_OPTIONS)
    return [
        value for value in values if isinstance(value, str) and len(value) <= MAX_OPTION_LENGTH and value.isprintable()
    ]


def _with_choices(
    parameter: Parameter, values: list[str], named: Wording, described: Wording, vocabulary: Vocabulary
) -> Parameter:
    if not values and parameter.concept != "query" and "kind" in named.marks:
        values = listed_in(parameter.description)
    avoids = "avoid" in named.marks or _says_avoid(described)
    if parameter.concept == "query" and not values and "avoid" not in named.marks:
        return parameter
    is_setting = "setting" in named.marks or ("setting" in described.head.marks and parameter.label.aspect != "kind")
    if is_setting and "kind" not in named.marks and "way to go" not in named.marks | described.marks and values:
        return replace(parameter, concept=None, reason="it sets how to answer, not what to look for")
    if "unclear" in named.marks and not avoids:
        return replace(parameter, concept=None, reason="it does not say whether its values are wanted or avoided")
    if not values:
        return replace(parameter, concept="avoid", reason="the request refuses it") if avoids else parameter
    choices = Choices(read_options(values, vocabulary), avoids, broad="broad" in named.marks)
    # "Vegano" is a diet before it is a category.
    strength = int(not choices.broad)
    reason = "one of its values was asked for"
    return replace(parameter, concept="choice", reason=reason, choices=choices, strength=strength)


def _says_avoid(described: Wording) -> bool:
    """A weak word ("Cuisine, all if not given") counts only in a description of allergens."""
    return any("avoid" in word.marks and "weak" not in word.marks for word in described.words) or (
        "unclear" in described.marks and "avoid" in described.marks
    )


def _with_unit(parameter: Parameter, name: str, named: Wording, described: Wording) -> Parameter:
    by_name = unit_in(name_parts(name))
    # A later sentence may speak of a sibling: "In reais. Use max_price for cents."
    sentences = re.split(r"[.;]\s", fold(parameter.description))
    units = (unit_in(_MONEY_WORD.findall(sentence)) for sentence in sentences)
    by_prose = next((unit for unit in units if unit != Unit()), Unit())
    unit = Unit(by_name.currency or by_prose.currency, by_name.cents or by_prose.cents)
    marks = named.marks if named.marks & {"group", "each"} else described.marks
    per: PricedPer | None = "person" if "each" in marks else None
    if per is None and not parameter.label.topics.isdisjoint(("night", "day")):
        per = "night"
    elif per is None and ("group" in marks or "stay" in parameter.label.topics):
        per = "total"
    return replace(parameter, unit=unit, priced_per=per)


def _with_layouts(parameter: Parameter, named: Wording, described: Wording) -> Parameter:
    prose = " ".join([parameter.description, *_examples(parameter)[:1]])
    is_zoned = "date-time" in parameter.said("format")
    if parameter.concept in ("time", "end_time"):
        if "time" in parameter.said("format") or not shows_date_and_time(prose):
            return replace(parameter, layouts=time_layouts(prose))
        concept: Concept = "date" if parameter.concept == "time" else "end_date"
        return replace(parameter, concept=concept, layouts=date_layouts(prose, with_time=True))
    if _takes_weekday(named, described):
        return replace(parameter, values=parameter.values or {spelled(day): day for day in listed_in(prose)})
    if is_zoned:
        return replace(parameter, layouts=zoned_layouts(prose))
    with_time = "moment" in (named.marks if "date" in named.marks else described.marks)
    return replace(parameter, layouts=date_layouts(prose, with_time=with_time))


def _takes_weekday(named: Wording, described: Wording) -> bool:
    """Not `date`, "Day of the week and month", but `day`, "Day of the week"."""
    says_date = any(word.text in ("date", "data") for word in (*named.words, *described.words))
    return "weekday" in named.head.marks | described.head.marks and not says_date


def _examples(parameter: Parameter) -> list[str]:
    lists = (examples[:1] for examples in parameter.said("examples") if isinstance(examples, list))
    return [each[:40] for each in itertools.chain(parameter.said("example"), *lists) if isinstance(each, str)]

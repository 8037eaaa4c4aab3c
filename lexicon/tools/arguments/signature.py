"""Everything that can be known of a tool's parameters before a request comes: worked out once, and kept."""

import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import cast

from lexicon.tools.arguments.choices import MAX_OPTION_LENGTH, MAX_OPTIONS, Choices, listed_in, read_options
from lexicon.tools.arguments.meaning import ASKS_WHEN, Concept, Meaning, Side, counts_tickets, read_meaning
from lexicon.tools.arguments.moments import date_layouts, time_layouts
from lexicon.tools.arguments.schema import Shape, describe, read_object, read_shapes
from lexicon.tools.arguments.wording import Wording, read_description, read_name
from lexicon.vocabulary.vocabulary import Vocabulary
from lexicon.words.identifiers import Unit, by_spelling, spelled, unit_in
from lexicon.words.normalize import fold, name_parts

MAX_PARAMETERS = 100

_MONEY_WORD = re.compile(r"[a-z]+\$?|[€£]")


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    concept: Concept | None
    reason: str
    """How the concept was found, or why there is none."""
    shapes: tuple[Shape, ...] = ()
    values: Mapping[str, str] = field(default_factory=dict)
    """The text values that it allows, by their spelling."""
    choices: Choices = field(default_factory=Choices)
    strength: int = 0
    side: Side | None = None
    unit: Unit = field(default_factory=Unit)
    for_group: bool = False
    """A price for the whole party."""
    layouts: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Signature:
    parameters: tuple[Parameter, ...]
    required: tuple[str, ...]
    enum_words: frozenset[str]
    """The keys of the words in its parameters' values."""


def read_signature(input_schema: object, vocabulary: Vocabulary, tool_name: str = "") -> Signature:
    schema, aliases = read_object(input_schema), by_spelling(vocabulary.parameters)
    tool = read_name(tool_name)
    parameters = tuple(
        _parameter(name, shapes, tool, aliases, vocabulary)
        if place < MAX_PARAMETERS
        else Parameter(name, None, f"only the first {MAX_PARAMETERS} parameters are read")
        for place, (name, shapes) in enumerate(read_shapes(schema))
    )
    if any(each.concept == "date" and each.reason != ASKS_WHEN for each in parameters):
        parameters = tuple(_as_time(each) if each.reason == ASKS_WHEN else each for each in parameters)
    offered = (each.choices.options for each in parameters if each.concept == "choice" and not each.choices.avoids)
    enum_words = frozenset(key for options in offered for option in options for key in option.keys)
    return Signature(parameters, schema.required, enum_words)


def _parameter(
    name: str, shapes: tuple[Shape, ...], tool: Wording, aliases: Mapping[str, str], vocabulary: Vocabulary
) -> Parameter:
    plain = [each for shape in shapes for each in (shape.items if shape.types == {"array"} else [shape])]
    types = {kind for shape in plain for kind in shape.types}
    if types.isdisjoint(("string", "integer")):
        reason = "it takes neither text nor a number" if shapes else "its schema cannot be read"
        return Parameter(name, None, reason)

    prose, values = describe(shapes), _values(plain)
    named, described = read_name(name), read_description(prose)
    if alias := aliases.get(spelled(name)):
        meaning = Meaning(cast("Concept", alias), "matched by the keeper's alias", strength=100)
    elif counts_tickets(named, described, tool):
        meaning = Meaning("people", "it counts the places that the tool sells")
    else:
        formats = [each for shape in plain for each in shape.said("format") if isinstance(each, str)]
        # An enum of numerals counts, whatever its type.
        numeric = "string" not in types or (bool(values) and all(map(str.isdigit, values)))
        meaning = read_meaning(named, described, formats, numeric=numeric)
    parameter = Parameter(
        name,
        meaning.concept,
        meaning.reason,
        shapes,
        {spelled(value): value for value in values},
        strength=meaning.strength,
        side=meaning.side,
    )
    if meaning.concept in (None, "query"):
        return _with_choices(parameter, values, named, described, prose, vocabulary)
    if meaning.concept == "max_price":
        return _with_unit(parameter, named, described, prose)
    if meaning.concept == "date" and _takes_weekday(named, described):
        return replace(parameter, values=parameter.values or {spelled(day): day for day in listed_in(prose)})
    examples = [example for shape in shapes for example in _examples(shape)]
    with_time = "moment" in (named.marks if "date" in named.marks else described.marks)
    return _with_layouts(parameter, " ".join([prose, *examples[:1]]), with_time=with_time)


def _as_time(parameter: Parameter) -> Parameter:
    """Beside a parameter for the day, "When the show starts" asks for the hour."""
    return replace(parameter, concept="time", layouts=time_layouts(""))


def _takes_weekday(named: Wording, described: Wording) -> bool:
    """Not `date`, "Day of the week and month", but `day`, "Day of the week"."""
    says_date = any(word.text in ("date", "data") for word in (*named.words, *described.words))
    return "weekday" in named.head.marks | described.head.marks and not says_date


def _values(shapes: list[Shape]) -> list[str]:
    listed = itertools.chain.from_iterable(enum for shape in shapes for enum in shape.enums[:1])
    values = itertools.islice(listed, MAX_OPTIONS)
    return [
        value for value in values if isinstance(value, str) and len(value) <= MAX_OPTION_LENGTH and value.isprintable()
    ]


def _examples(shape: Shape) -> list[str]:
    lists = (examples[:1] for examples in shape.said("examples") if isinstance(examples, list))
    return [each[:40] for each in itertools.chain(shape.said("example"), *lists) if isinstance(each, str)][:1]


def _with_choices(
    parameter: Parameter, values: list[str], named: Wording, described: Wording, prose: str, vocabulary: Vocabulary
) -> Parameter:
    if not values and parameter.concept is None and "kind" in named.marks:
        values = listed_in(prose)
    if not values:
        return parameter
    avoids = "avoid" in named.marks or _says_avoid(described)
    if "setting" in named.marks | described.head.marks and "kind" not in named.marks:
        return replace(parameter, concept=None, reason="it sets how to answer, not what to look for")
    if "unclear" in named.marks and not avoids:
        return replace(parameter, concept=None, reason="it does not say whether its values are wanted or avoided")
    choices = Choices(read_options(values, vocabulary), avoids, broad="broad" in named.marks)
    # "Vegano" is a diet before it is a category.
    strength = int(not choices.broad)
    return replace(
        parameter, concept="choice", reason="one of its values was asked for", choices=choices, strength=strength
    )


def _says_avoid(described: Wording) -> bool:
    """A weak word ("Cuisine, all if not given") counts only in a description of allergens."""
    return any("avoid" in word.marks and "weak" not in word.marks for word in described.words) or (
        "unclear" in described.marks and "avoid" in described.marks
    )


def _with_unit(parameter: Parameter, named: Wording, described: Wording, prose: str) -> Parameter:
    by_name = unit_in(name_parts(parameter.name))
    # A later sentence may speak of a sibling: "In reais. Use max_price for cents."
    sentences = [unit_in(_MONEY_WORD.findall(sentence)) for sentence in re.split(r"[.;]\s", fold(prose))]
    by_prose = next((unit for unit in sentences if unit != Unit()), Unit())
    unit = Unit(by_name.currency or by_prose.currency, by_name.cents or by_prose.cents)
    marks = named.marks if named.marks & {"group", "each"} else described.marks
    return replace(parameter, unit=unit, for_group="group" in marks and "each" not in marks)


def _with_layouts(parameter: Parameter, prose: str, *, with_time: bool) -> Parameter:
    if parameter.concept == "date":
        return replace(parameter, layouts=date_layouts(prose, with_time=with_time))
    return replace(parameter, layouts=time_layouts(prose)) if parameter.concept == "time" else parameter

"""Holds a tool's parameters, as the city understands them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from lexicon.sentences.request import Language
from lexicon.tools.arguments.choices import Choices
from lexicon.tools.arguments.labels import Label
from lexicon.tools.arguments.meaning import Concept, Side
from lexicon.tools.arguments.moments import needs_time
from lexicon.tools.arguments.personal import PERSONAL_CONCEPTS
from lexicon.tools.arguments.schema import Path, Shape
from lexicon.vocabulary.topics import Topics
from lexicon.words.identifiers import Unit

PricedPer = Literal["person", "night", "total"]

JOURNEYS = frozenset({"flight", "bus", "train", "boat", "ride"})
TERMINALS = frozenset({"station", "airport"})
SHARED_THINGS = frozenset({"hotel", "home", "stay", "car", "rental"})
"""What a party takes together, for a span of days."""


@dataclass(frozen=True, slots=True)
class Parameter:
    """One value that a tool takes. Each member of a nested object is a parameter of its own."""

    path: Path
    concept: Concept | None
    reason: str
    """How the concept was found, or why there is none."""
    shapes: tuple[Shape, ...] = ()
    required_in: Path | None = None
    """The outermost object that cannot be sent without it: `()` for the call itself, and None if it is optional."""
    description: str = ""
    label: Label = field(default_factory=Label)
    values: Mapping[str, str] = field(default_factory=dict)
    """The text values that it allows, by their spelling."""
    choices: Choices = field(default_factory=Choices)
    strength: int = 0
    """Of several parameters with one concept, the strongest gets the value."""
    side: Side | None = None
    """Which end of a journey a place is."""
    is_town: bool = False
    takes_code: bool = False
    """It must be given by its code, as an airport, a country or a share often is."""
    unit: Unit = field(default_factory=Unit)
    priced_per: PricedPer | None = None
    """What a price is for, where the parameter says."""
    layouts: tuple[str, ...] = ()
    """How a date or a time is written, best first."""
    negated: bool = False
    """It is a boolean that is true for the lack of what it names: `non_smoking`."""

    @property
    def name(self) -> str:
        """Returns the dotted path: `filters.price.max`."""
        return ".".join(map(str, self.path))

    @property
    def required(self) -> bool:
        return self.required_in == ()

    @property
    def is_personal(self) -> bool:
        return self.concept in PERSONAL_CONCEPTS

    @property
    def takes_time(self) -> bool:
        return self.concept == "time" or (self.concept == "date" and needs_time(self.layouts))

    @property
    def types(self) -> frozenset[str]:
        return frozenset(kind for shape in self.shapes for kind in shape.types)

    @property
    def plain_shapes(self) -> list[Shape]:
        """Its shapes, with those of a list's entries in the place of the list."""
        return [each for shape in self.shapes for each in (shape.items if shape.types == {"array"} else [shape])]

    def said(self, keyword: str) -> list[Any]:
        """Returns what its schema gives for a keyword, wherever it does."""
        return [value for shape in self.shapes for value in shape.said(keyword)]


@dataclass(frozen=True, slots=True)
class Signature:
    parameters: tuple[Parameter, ...]
    required: tuple[str, ...]
    """The names that the schema requires at its top level."""
    enum_words: frozenset[str]
    """The keys of the words in its parameters' values."""
    objects: tuple[Path, ...] = ()
    """The required objects, which are sent even with no members."""
    subject: Topics = frozenset()
    """The things that the tool is about."""
    named: Topics = frozenset()
    """The topics of the tool's name, listed or not."""
    topics: Topics = frozenset()
    """Those, and the topics of the first sentence of its description."""
    language: Language | None = None
    """The language of its descriptions."""
    has_window: bool = False
    """Its two dates bound a search, rather than a stay, a hire or a round trip."""
    has_both_ends: bool = False
    """It takes an origin and a destination."""

    def has(self, *concepts: Concept) -> bool:
        return any(parameter.concept in concepts for parameter in self.parameters)

    @property
    def is_for_journeys(self) -> bool:
        return not self.subject.isdisjoint(JOURNEYS)

    @property
    def prices_a_unit(self) -> bool:
        """Tells whether it offers what a party shares, such as rooms, so that a price is not for each person."""
        return not self.subject.isdisjoint(SHARED_THINGS)

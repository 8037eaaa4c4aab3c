"""Holds what a sentence asks for."""

import datetime as dt
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from lexicon.vocabulary.domains import Domain

Language = Literal["en", "pt"]
Sort = Literal["best", "price", "rating", "time"]

_MAX_HOLIDAY_NIGHTS = 3
"""In nights. A longer span, such as "in December", says when a stay is but not how long."""


@dataclass(frozen=True, slots=True)
class Slots:
    people: int | None = None
    budget: float | None = None
    """The amount as said."""
    budget_per: Literal["person", "total"] | None = None
    currency: str | None = None
    """The budget's ISO 4217 code: the one that was said, else the city's."""
    date: dt.date | None = None
    time: dt.time | None = None
    area: str | None = None
    last_date: dt.date | None = None
    """Set when several days will do ("this weekend", "em dezembro"): `date` is then the first of them."""
    origin: str | None = None
    destination: str | None = None
    """A journey's ends fill only the parameters for them. Unlike the area, they do not rank items."""
    end_date: dt.date | None = None
    """The day on which a stay, a hire or a round trip ends."""
    end_time: dt.time | None = None
    nights: int | None = None
    children: int | None = None
    """They are counted in `people` too."""
    rooms: int | None = None
    stated: frozenset[str] = frozenset()
    """The names of the slots that the caller gave apart from the sentence."""

    def as_a_stay(self) -> "Slots":
        """Returns the slots with a weekend or a long holiday read as one stay, from its first day to its last."""
        if self.date is None or self.last_date is None:
            return self
        if self.end_date is None and (self.last_date - self.date).days > _MAX_HOLIDAY_NIGHTS:
            return self
        return replace(self, end_date=self.end_date or (None if self.nights else self.last_date), last_date=None)

    def completed(self) -> "Slots":
        """Returns the slots with the end of a stay worked out from its length, or its length from its end."""
        if self.date is None or (self.last_date and not self.end_date):
            return self
        is_length_newer = "nights" in self.stated and "end_date" not in self.stated
        if self.nights and (self.end_date is None or is_length_newer) and self.nights <= (dt.date.max - self.date).days:
            return replace(self, end_date=self.date + dt.timedelta(self.nights), last_date=None)
        if self.end_date and self.end_date > self.date:
            return replace(self, nights=(self.end_date - self.date).days)
        return self

    @property
    def max_price_per_person(self) -> float | None:
        if self.budget is None or self.budget_per == "person":
            return self.budget
        return round(self.budget / (self.people or 1), 2)


@dataclass(frozen=True, slots=True)
class Part:
    """One thing that is asked for: "jantar japonês e depois um show" has two."""

    tags: tuple[str, ...] = ()
    """Any of them will do ("cinema ou show"). Empty when no tag names the subject."""
    words: tuple[str, ...] = ()
    """The subject's words, folded and in order: no stop word, slot or refused word."""
    query: str = ""
    """Those that narrow a search, as they were spelled: "japonês", but not "jantar"."""
    things: tuple[str, ...] = ()
    """A shopping list's things, as they were spelled. Each is looked up by itself."""
    head: tuple[str, ...] = ()
    """The keys of the words for the thing asked for, where no tag or domain explains them."""
    domains: tuple[Domain, ...] = ()
    """What it names more finely than a tag, such as buses or the weather."""
    likely_domains: tuple[Domain, ...] = ()
    """Those that its words only suggest, when it names none."""
    is_guessed: bool = False
    """No word surely names its subject, so its tags come from hints alone."""


class Fact(NamedTuple):
    """Something that the caller knows, under the caller's own name for it."""

    name: str
    value: object
    concept: str | None = None
    """The slot that it fills or the personal detail that it is, if either."""
    unreadable: bool = False
    """It is meant for a slot but is no value of that slot, as "soon" is no date."""


class SaidTerm(NamedTuple):
    """A word or phrase of the sentence that may choose an enum's value or set a boolean."""

    topics: frozenset[str]
    words: tuple[str, ...]
    """Folded, as in a part."""
    text: str
    """As it was spelled."""
    wanted: bool | None = True
    """False for "no smoking", and None for "I don't need wifi"."""
    is_incidental: bool = False
    """It comes with the subject, as the dessert does in "dinner with dessert"."""
    is_verb: bool = False
    stretch: int = 0
    """Terms share it unless a full stop or the start of the asking parts them: "my couch broke, | so I need a sofa"."""
    opens_theme: bool = False
    """It follows a word such as "about": "papers about coral"."""
    start: int = 0
    end: int = 0
    """Its tokens in the sentence."""
    link: str = ""
    """The "of" or "de" just before it, as it was spelled."""


class Detail(NamedTuple):
    """A value in the sentence that fills no slot: a count ("2 bags"), a proper name or a kind ("a comedy")."""

    aspect: Literal["count", "name", "kind"]
    value: str | float
    roles: tuple[str, ...]
    """The topics of the parameters that it may fill, likeliest first."""
    words: tuple[str, ...] = ()
    """Folded, as in a part."""
    topic: str | None = None
    """For a listed kind, its entry in `data/topics.txt`."""
    is_ceiling: bool = False
    """For a count, whether it was said as the most that will do."""
    follows: frozenset[str] = frozenset()
    """The topics of "origin" in "the origin of quark". Such words are a name only to a tool that speaks of these."""


@dataclass(frozen=True, slots=True)
class Preferences:
    """What is said of the items that come back. Things and names are as they were spelled."""

    allergens: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    sort: Sort = "best"
    budget_is_nightly: bool = False
    """The budget is for one night of a stay, or one day of a hire."""


@dataclass(frozen=True, slots=True)
class Request:
    text: str
    language: Language = "en"
    parts: tuple[Part, ...] = ()
    slots: Slots = field(default_factory=Slots)
    refused: tuple[str, ...] = ()
    """Folded words that the person does not want: "lactose" in "sem lactose"."""
    refused_tags: tuple[str, ...] = ()
    cancels: bool = False
    """The person wants to cancel or change a booking, and not to find something."""
    terms: tuple[SaidTerm, ...] = ()
    details: tuple[Detail, ...] = ()
    facts: tuple[Fact, ...] = ()
    """Of two with one meaning, the later one holds."""
    preferences: Preferences = Preferences()

    @property
    def tags(self) -> tuple[str, ...]:
        """In the order asked."""
        return tuple(dict.fromkeys(tag for part in self.parts for tag in part.tags))

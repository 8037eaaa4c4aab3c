"""What a sentence asks for."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Literal

Language = Literal["en", "pt"]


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

    @property
    def tags(self) -> tuple[str, ...]:
        """In the order asked."""
        return tuple(dict.fromkeys(tag for part in self.parts for tag in part.tags))

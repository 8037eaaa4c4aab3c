"""Defines an item: one thing that an entity offers. What the entity did not say is None, never 0."""

import datetime as dt
import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from orchestrator.parsing.details import details_of

if TYPE_CHECKING:  # It would load the vocabulary, which a cold start must not.
    from lexicon.replies.price_units import PriceUnit

MAX_DETAILS_LENGTH = 240

# Control characters, lone surrogates, and the invisible marks that reorder or hide text.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\U000e0000-\U000e007f]"
)


@dataclass(slots=True)
class Item:
    """It is not frozen, because a reply may hold thousands and a frozen dataclass is slow to build."""

    id: str | int | None = None
    """As the entity wrote it, since its booking tool wants it back."""
    name: str = ""
    price: float | None = None
    currency: str | None = None
    price_unit: "PriceUnit" = "person"
    price_is_each: bool = True
    """Whether every person pays the price, rather than the party sharing it."""
    total_price: float | None = None
    """What the entity says that the whole party pays, beside a price by the night or the person."""
    price_per_person: float | None = None
    """One person's share of the whole stay or hire. It is set once the request is known."""
    area: str | None = None
    address: str | None = None
    capacity: int | None = None
    """The places that are left, if the entity says; else all that there are."""
    date: dt.date | None = None
    time: dt.time | None = None
    time_zone: dt.tzinfo | None = None
    description: str | None = None
    category: str | None = None
    rating: float | None = None
    url: str | None = None
    image: str | None = None
    available: bool | None = None
    text: str = ""
    """The item's other words, for ranking."""
    fictional: bool = False
    others: Mapping[str, object] = field(default_factory=dict, compare=False)
    """What else the entity said of it, as it came."""
    group_others: Mapping[str, object] = field(default_factory=dict, compare=False)
    """The same of the group that it is in, such as the film of a session. The group's items share one mapping."""
    row: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """The object that the item was read from, as the entity sent it."""
    holder_row: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """The object that the item was listed in, such as a showing's film."""

    @property
    def identity(self) -> Hashable:
        """Equal for two mentions of one item within an entity. An id alone may repeat across its lists and sessions."""
        return self.name, self.date, self.time, (self.area, self.address, self.price) if self.id is None else self.id

    @property
    def details(self) -> str:
        facts = {**self.group_others, **self.others}
        if self.category is not None and self.category not in facts.values():
            facts = {"category": self.category, **facts}
        known = (self.name, self.area, self.address, self.description)
        return clean_line(details_of(facts, known=known), MAX_DETAILS_LENGTH)

    def as_json(self) -> dict[str, object]:
        """Returns what was read, for a report on a server."""
        shown: dict[str, object] = {
            "id": self.id,
            "name": self.name,
            "price": self.price,
            "currency": self.currency,
            "area": self.area,
            "capacity": self.capacity,
            "date": self.date.isoformat() if self.date else None,
            "time": self.time.isoformat("minutes") if self.time else None,
            "description": self.description,
        }
        extras = {
            "priceUnit": self.price_unit != "person" and self.price_unit,
            "address": self.address,
            "rating": self.rating,
            "url": self.url,
            "image": self.image,
            "details": self.details,
            "fictional": self.fictional,
        }
        return shown | {key: value for key, value in extras.items() if value}


def side_lists(replies: Sequence[Sequence[Item]]) -> set[int]:
    """Returns the positions of an entity's replies that describe the shop: its card, sections or delivery areas.

    Beside a reply with prices, they have no price, and are one object or bare names.
    """
    unpriced = {at for at, items in enumerate(replies) if all(item.price is None for item in items)}
    if len(unpriced) == len(replies):
        return set()
    return {at for at in unpriced if replies[at] and _describes_the_shop(replies[at])}


def _describes_the_shop(items: Sequence[Item]) -> bool:
    if len(items) == 1:
        return items[0].date is None
    return not any(item.area or item.capacity or item.date or item.time or item.description for item in items)


def clean_prose(text: str, longest: int) -> str:
    """Returns a stranger's text, safe to encode and to show, with an ellipsis where it was cut."""
    if len(text) > longest:
        text = text[: longest - 1] + "…"
    return (text if text.isprintable() else _UNPRINTABLE.sub("", text)).strip()


def clean_line(text: str, longest: int) -> str:
    """Does the same on one line, so that the text cannot pass for a line of ours."""
    if len(text) <= longest and text.isprintable():
        return text.strip()
    text = clean_prose(text, longest)
    return text if text.isprintable() else " ".join(text.split())

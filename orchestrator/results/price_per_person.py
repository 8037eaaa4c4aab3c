"""Works out one person's share of an item's price, for the whole stay or hire."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from lexicon.sentences.request import Slots
from orchestrator.parsing.item import Item


@dataclass(frozen=True, slots=True)
class Stay:
    """Who shares a price, and for how long. What the request leaves open counts as one."""

    people: int = 1
    rooms: int = 1
    nights: int = 1
    """A hire has as many days."""

    @classmethod
    def of(cls, slots: Slots) -> Self:
        nights = slots.nights
        if slots.date and slots.end_date:
            nights = (slots.end_date - slots.date).days
        return cls(slots.people or 1, slots.rooms or 1, max(nights or 1, 1))

    def share_of(self, item: Item) -> float | None:
        if item.price is None or (item.price_unit == "person" and item.total_price is None):
            return item.price
        return round(self.total_of([item]) / self.people, 2)

    def total_of(self, items: Iterable[Item]) -> float:
        """Returns what the whole party pays, without the rounding of each share. An unknown price counts as none."""
        return round(sum(map(self._cost, items)), 2)

    def _cost(self, item: Item) -> float:
        if item.total_price is not None:
            return item.total_price
        periods = self.nights if item.price_unit in ("night", "day") else 1
        rooms = self.rooms if item.price_unit == "night" else 1
        return (item.price or 0) * periods * (self.people if item.price_is_each else rooms)

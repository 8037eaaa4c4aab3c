"""Finds which items cannot serve a request, and how near they came.

What an item does not say never counts against it.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from lexicon.replies.time_limit import OutOfTimeError
from orchestrator.parsing.item import Item
from orchestrator.plan import Query
from orchestrator.records.entity import Entity
from orchestrator.results.exclusions import Exclusions
from orchestrator.results.hours import SMALL_HOURS_END
from orchestrator.results.price_per_person import Stay

Reason = Literal["allergen", "excluded", "unavailable", "date", "past", "people", "budget", "kind"]


@dataclass(frozen=True, slots=True)
class Dropped:
    reason: Reason
    items: Sequence[Item]
    nearest: Item | None = None
    """The cheapest, the largest or the closest in date: it tells the user what to ask instead."""


class ItemFilter:
    def __init__(self, query: Query) -> None:
        self._slots, self._today, self._now = query.request.slots, query.today, query.now
        self._is_nightly = query.request.preferences.budget_is_nightly
        self._ceiling = self._slots.max_price_per_person
        days = (self._slots.date, self._slots.last_date or self._slots.end_date)
        self._last_date = max(filter(None, days), default=None)
        self._has_subject = bool(query.request.tags)
        self.stay = Stay.of(self._slots)
        self.exclusions = Exclusions(query.request, query.index.vocabulary)

    def split(self, entity: Entity, items: Iterable[Item]) -> tuple[list[Item], list[Dropped]]:
        """Returns the items that fit and those that do not. It also sets each one's price per person.

        Those that there was no time to search for allergens are in neither list.
        """
        by_reason: dict[Reason | None, list[Item]] = defaultdict(list)
        has_exclusions = bool(self.exclusions)
        entity_reason: Reason | None = "excluded" if self.exclusions.names_entity(entity) else None
        with suppress(OutOfTimeError):
            for item in items:
                item.price_per_person = self.stay.share_of(item)
                exclusion = (entity_reason or self.exclusions.reason_for(item)) if has_exclusions else None
                by_reason[exclusion or self._drop_reason(item)].append(item)
        dropped = [
            Dropped(reason, unfit, self._nearest(reason, unfit)) for reason, unfit in by_reason.items() if reason
        ]
        return by_reason[None], dropped

    def _drop_reason(self, item: Item) -> Reason | None:
        """The budget comes last, so that the cheapest item over it fits in every other way."""
        slots = self._slots
        if item.available is False or item.capacity == 0:
            return "unavailable"
        if item.date and slots.date and self._last_date and not slots.date <= item.date <= self._last_date:
            return "date"
        if (item.date or item.time) and self._is_past(item):
            return "past"
        if item.capacity is not None and item.capacity * self.stay.rooms < self.stay.people:
            return "people"
        return "budget" if self._ceiling is not None and self._costs_over(item, self._ceiling) else None

    def _is_past(self, item: Item) -> bool:
        """Whoever asks about an earlier day gets it, and an article's or a record's date is no start."""
        asked = self._slots.date
        is_offer = self._has_subject or item.price is not None or item.capacity is not None
        if not is_offer or (asked and asked < self._today):
            return False
        day = item.date or (asked if asked == self._last_date else None)
        if day is None:
            return False
        # A set at 00:30 is often listed under the evening before it.
        if self._now is None or item.time is None or item.time < SMALL_HOURS_END:
            return day < self._today
        return dt.datetime.combine(day, item.time, item.time_zone or self._now.tzinfo) < self._now

    def _costs_over(self, item: Item, ceiling: float) -> bool:
        is_comparable = None in (item.currency, self._slots.currency) or item.currency == self._slots.currency
        if not is_comparable or item.price_per_person is None:
            return False
        if self._is_nightly and item.price_unit != "person":
            return round(item.price_per_person / self.stay.nights, 2) > ceiling
        return item.price_per_person > ceiling

    def _nearest(self, reason: Reason, items: list[Item]) -> Item | None:
        if reason == "date":
            asked = self._slots.date or self._today
            # A day that is still to come goes before one that is over.
            return min(items, key=lambda item: ((item.date or asked) < asked, abs((item.date or asked) - asked)))
        if reason == "people":
            return max(items, key=lambda item: item.capacity or 0)
        if reason == "budget":
            return min(items, key=lambda item: item.price_per_person or 0)
        return None

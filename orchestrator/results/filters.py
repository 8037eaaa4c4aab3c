"""Which items cannot serve a request, and how near they came. What an item does not say never counts against it."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from lexicon.sentences.request import Slots
from orchestrator.parsing.item import Item

Reason = Literal["unavailable", "date", "people", "budget"]


@dataclass(frozen=True, slots=True)
class Dropped:
    reason: Reason
    count: int
    nearest: Item
    """The cheapest, the largest or the closest in date: it tells the user what to ask instead."""


def filter_items(items: Iterable[Item], slots: Slots) -> tuple[list[Item], list[Dropped]]:
    by_reason: dict[Reason | None, list[Item]] = defaultdict(list)
    for item in items:
        by_reason[_drop_reason(item, slots)].append(item)
    dropped = [
        Dropped(reason, len(misfits), _nearest(reason, misfits, slots))
        for reason, misfits in by_reason.items()
        if reason
    ]
    return by_reason[None], dropped


def _drop_reason(item: Item, slots: Slots) -> Reason | None:
    """The budget comes last, so that the cheapest item over it fits in every other way."""
    if item.available is False or item.capacity == 0:
        return "unavailable"
    if item.date and slots.date and not slots.date <= item.date <= (slots.last_date or slots.date):
        return "date"
    if item.capacity is not None and item.capacity < (slots.people or 1):
        return "people"
    ceiling = slots.max_price_per_person
    comparable = None in (item.currency, slots.currency) or item.currency == slots.currency
    return "budget" if comparable and item.price is not None and ceiling is not None and item.price > ceiling else None


def _nearest(reason: Reason, items: list[Item], slots: Slots) -> Item:
    if reason == "date":  # A later day first, since an earlier one may be over.
        asked = slots.date or dt.date.min
        return min(items, key=lambda item: ((day := item.date or asked) < asked, abs(day - asked)))
    if reason == "people":
        return max(items, key=lambda item: item.capacity or 0)
    return min(items, key=lambda item: item.price or 0)

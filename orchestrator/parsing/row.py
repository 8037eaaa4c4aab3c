"""One object of a reply becomes an `Item`: from its own keys, the objects inside it, and the entity's hints."""

import dataclasses
import datetime as dt
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from operator import attrgetter
from typing import Any

from lexicon.replies.fields import Fields
from lexicon.replies.price_units import PriceBasis, read_price_basis
from orchestrator.parsing.facts import FactReader, Facts
from orchestrator.parsing.inner_objects import complete
from orchestrator.parsing.item import Item, clean_line
from orchestrator.parsing.moments import MomentReader
from orchestrator.parsing.prices import Price
from orchestrator.parsing.values import MAX_NAME_LENGTH, Row
from orchestrator.records.hints import ToolHints

MAX_TEXT_LENGTH = 400

_MAX_LISTED_WORDS = 20
_FIELDS = tuple(field.name for field in dataclasses.fields(Item))
_field_values = attrgetter(*_FIELDS)
_KEPT_IF_UNREAD = (("price", "price"), ("price", "price ranges"), ("date", "date"), ("rating", "rating"))
_PER_PERSON, _FOR_ALL = PriceBasis(), PriceBasis("total", is_each=False)


class RowReader:
    def __init__(self, fields: Fields, today: dt.date, asked: dt.date | None, hints: ToolHints | None = None) -> None:
        self._fields, self._layout, self._today = fields, fields.layout, today
        in_cents = hints.price_in == "cents" if hints and hints.price_in else None
        self.moments, self._facts = _shared_readers(fields, today, asked, in_cents)
        self._paths = {fact: path.split(".") for fact, path in hints.fields.items()} if hints else {}
        self._hinted_basis = read_price_basis(hints.price_unit) if hints and hints.price_unit else None
        # The rows of a list have one envelope, so its values are laid out once.
        self._around: Item | None = None
        self._inherited: tuple[Any, ...] = ()

    def read(self, row: Row, around: Item, *, with_inner_objects: bool) -> Item:
        """Reads a row. What it does not say comes from the envelope or group around it. The name may be empty.

        The objects inside a row of a list may complete it, whereas those in an envelope are items of their own.
        """
        layout = self._layout(row)
        facts = self._facts.read(row, layout)
        others = {key: row[key] for key in layout.others}
        words = words_in(others) if others else ""
        if with_inner_objects:
            complete(facts, row, self._fields, self._facts)
        if self._paths:
            facts |= self._hinted(row)
        for fact, heading in _KEPT_IF_UNREAD:  # "a combinar", "every other week", "PG-13"
            if heading in layout.fields and fact not in facts:
                key = layout.fields[heading][0].key
                others[key] = row[key]

        if around is not self._around:
            self._around, self._inherited = around, _field_values(replace(around, id=None, name="", price=None))
        values: Iterator[Any] = map(facts.get, _FIELDS, self._inherited)
        item = Item(*values)
        item.row = row
        if others:
            item.others = others
            item.text = clean_line(f"{words} {around.text}", MAX_TEXT_LENGTH)
        if "price" in facts or "total" in facts:
            self._set_price(item, facts)
        if "instant" in facts or "until" in facts:
            self._adjust_date(item, facts)
        return item

    def has_hinted_name(self, row: Row) -> bool:
        return "name" in self._paths and _at_path(row, self._paths["name"]) is not None

    def _set_price(self, item: Item, facts: Facts) -> None:
        total: Price | None = facts.get("total")
        price: Price = facts.get("price") or facts["total"]
        unstated = _PER_PERSON if "price" in facts else _FOR_ALL
        item.price = item.price_per_person = price.amount
        item.currency = price.currency or item.currency
        item.price_unit, item.price_is_each = self._hinted_basis or price.basis or facts.get("basis", unstated)
        if total and total is not price:
            item.total_price = total.amount

    def _adjust_date(self, item: Item, facts: Facts) -> None:
        """Moves a time in UTC to the venue's own clock, and takes the date off a season that is still running."""
        if "instant" in facts and item.time_zone:
            local = facts["instant"].astimezone(item.time_zone)
            item.date, item.time = local.date(), local.time().replace(second=0, microsecond=0)
        until: dt.date | None = facts.get("until")
        # A night out may end on the next day.
        if "date" in facts and until and (until - facts["date"]).days > 1:
            item.date = until if until < self._today else None

    def _hinted(self, row: Row) -> Facts:
        found = {fact: _at_path(row, path) for fact, path in self._paths.items()}
        facts = self._facts.read(found, self._layout(found))
        if "price" in facts and facts["price"].basis is None:
            facts["price"] = facts["price"]._replace(basis=read_price_basis(" ".join(self._paths["price"])))
        return facts


@lru_cache(maxsize=16)
def _shared_readers(
    fields: Fields, today: dt.date, asked: dt.date | None, in_cents: bool | None
) -> tuple[MomentReader, FactReader]:
    """Returns readers that outlive a reply, so that a shape is understood once for all the replies that have it."""
    moments = MomentReader(fields, today, asked)
    return moments, FactReader(fields, moments, in_cents=in_cents)


def _at_path(value: object, path: list[str]) -> object:
    """Follows a dotted path. In a list, a number is a position, and a key is looked for in the first member."""
    for step in path:
        if isinstance(value, list):
            position = int(step) if step.isdecimal() else 0
            value = value[position] if position < len(value) else None
            if step.isdecimal():
                continue
        value = value.get(step) if isinstance(value, dict) else None
    return value


def words_in(others: Mapping[str, object]) -> str:
    """Returns the words of a row's other values, for ranking."""
    found = []
    for key, value in others.items():
        if isinstance(value, str):
            if not value.startswith("http"):
                found.append(value[:MAX_TEXT_LENGTH])
        elif isinstance(value, list):
            found += filter(None, map(_short_text, value[:_MAX_LISTED_WORDS]))
        elif isinstance(value, dict):
            found += filter(None, [_short_text(value)])
        elif value is True:  # "vegan": true
            found.append(key[:MAX_NAME_LENGTH])
    return " ".join(found)


def _short_text(value: object) -> str | None:
    """Returns a word of a list such as `tags`, or the name of an object such as `{"id": 3, "name": "Jazz"}`."""
    text = value.get("name") or value.get("title") or value.get("nome") if isinstance(value, dict) else value
    return text[:MAX_NAME_LENGTH] if isinstance(text, str) and not text.startswith("http") else None

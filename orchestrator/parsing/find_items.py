"""Finds the items in JSON of any shape.

The objects in lists are items, at any depth and in every sibling list. An object with no price of its own that holds
priced or scheduled things is a group: it is opened, and lends them its area, date and currency. Other lists inside an
item are only its details. Where no list has items, a lone object is one; failing that, names or descriptions will do.
"""

import json
from collections.abc import Container, Hashable
from dataclasses import replace
from itertools import islice

from lexicon.replies.fields import MAX_FIELDS, Fields, Layout, is_listed
from lexicon.replies.time_limit import OutOfTimeError, check_time
from orchestrator.parsing.item import Item, clean_line
from orchestrator.parsing.row import MAX_TEXT_LENGTH, RowReader, words_in
from orchestrator.parsing.tables import as_rows
from orchestrator.parsing.unnamed_rows import name_for, name_from_any_text
from orchestrator.parsing.values import MAX_NAME_LENGTH, Row

MAX_DEPTH = 64

_SAMPLE = 3  # the rows that tell what a list holds
_MAX_FACET_KEYS = 4
_CONTAINERS = frozenset({dict, list})


class _OutOfValuesError(Exception):
    """As many objects and lists have been read as were allowed."""


class ItemFinder:
    def __init__(self, fields: Fields, rows: RowReader, currency: str, max_values: int) -> None:
        self.has_empty_list = self.cut = False
        self.visits, self._max_values = 0, max_values
        self._fields, self._layout = fields, fields.layout
        self._rows, self._currency = rows, currency
        self._listed: list[Item] = []
        self._alone: list[Item] = []
        self._unnamed: list[Item] = []
        self._names: list[Item] = []

    def add(self, payload: object) -> None:
        """Reads a payload until the values or the time run out. Raises RecursionError past `MAX_DEPTH` levels."""
        try:
            self._visit(as_rows(payload, self._fields), Item(currency=self._currency), depth=0, listed=False)
        except (_OutOfValuesError, OutOfTimeError):
            self.cut = True
            _release_unread_rows(self._listed + self._alone + self._unnamed + self._names)

    def items(self) -> tuple[Item, ...]:
        distinct: dict[Hashable, Item] = {}
        # Beside an empty list, a lone object with no price is the shop itself.
        alone = [item for item in self._alone if item.price is not None or not self.has_empty_list]
        for item in self._listed or alone or self._unnamed or (() if self.has_empty_list else self._names):
            if item.name:
                distinct.setdefault(item.identity, item)
        return tuple(distinct.values())

    def _visit(self, value: object, around: Item, depth: int, *, listed: bool) -> None:
        if depth > MAX_DEPTH:
            raise RecursionError
        self.visits += 1
        if self.visits > self._max_values:
            raise _OutOfValuesError
        check_time()
        if isinstance(value, dict):
            self._visit_object(value, around, depth, listed=listed)
        elif isinstance(value, list):
            self.has_empty_list |= not value
            for each in value[: self._max_values]:
                if not isinstance(each, str) or each.startswith("{"):
                    self._visit(each, around, depth + 1, listed=True)
                elif not listed and not each.startswith("http") and len(self._names) < self._max_values:
                    self._names.append(replace(around, id=None, name=clean_line(each, MAX_NAME_LENGTH)))
        elif isinstance(value, str) and value.startswith(("[", "{")):
            self._visit(_decoded(value), around, depth + 1, listed=listed)

    def _visit_object(self, row: Row, around: Item, depth: int, *, listed: bool) -> None:
        has_objects = listed and not _CONTAINERS.isdisjoint(map(type, row.values()))
        if has_objects and not self._rows.has_hinted_name(row):
            row = self._unwrapped(row)
        item = self._rows.read(row, around, with_inner_objects=has_objects)
        if listed and item.name and item.price is not None:
            self._listed.append(item)
            return
        layout = self._layout(row)
        if listed and _is_facet(row, layout):
            return
        containers = (key for key in layout.containers if _may_hold_items(row[key]))
        nested = {key: as_rows(row[key], self._fields, key) for key in containers}
        signs = _signs_of_items(item, around, listed=listed)
        groups = {key: value for key, value in nested.items() if self._holds_items(key, value, signs)}
        named = self._named(item, row, around, listed=listed)
        before = len(self._listed)
        if groups or (nested and not named):
            inside = _surroundings(item, around, groups, listed=listed)
            for key, value in islice((groups if item.name else nested).items(), self._max_values):
                self._visit(value, self._under(key, inside) if len(groups) > 1 else inside, depth + 1, listed=False)
        is_empty_group = bool(groups) and not any(groups.values())
        if len(self._listed) > before or is_empty_group:
            return
        if named:
            (self._listed if listed else self._alone).append(named)
        elif listed:
            self._unnamed += filter(None, [name_from_any_text(item, row, layout, around)])

    def _unwrapped(self, row: Row) -> Row:
        """Flattens {"id": 1, "attributes": {"name": …}} and {"event": {"name": …}, "score": 1} into one row."""
        fields = self._layout(row).fields
        for field in (*fields.get("wrapper", ())[:2], *fields.get("name", ())[:1]):
            inner = row.get(field.key)
            if isinstance(inner, dict) and (is_listed(field.key, "wrapper") or "name" in self._layout(inner).fields):
                row = {key: value for key, value in row.items() if key != field.key}
                row |= {key: value for key, value in inner.items() if key not in row}
        return row

    def _holds_items(self, key: str, value: object, signs: tuple[str, ...], depth: int = 0) -> bool:
        if isinstance(value, dict):
            inner = self._layout(value).containers if depth < _SAMPLE else ()
            return any(
                self._holds_items(each, as_rows(value[each], self._fields, each), signs, depth + 1)
                for each in inner
                if isinstance(value[each], dict | list)
            )
        if not isinstance(value, list):
            return False
        rows = [row for row in value[:_SAMPLE] if isinstance(row, dict)]
        if "item lists" in signs and (rows or not value) and is_listed(key, "item lists"):
            return True
        has_sign = any(sign in self._layout(row).fields for row in rows for sign in signs)
        return has_sign or any(map(self._rows.has_hinted_name, rows))

    def _named(self, item: Item, row: Row, around: Item, *, listed: bool) -> Item | None:
        if item.name:
            return None if "href" in row and "rel" in row else item
        return name_for(item, row, self._layout(row), around) if listed else None

    def _under(self, key: str, around: Item) -> Item:
        """Adds what a list's key, such as "bebidas", "sábado" or "2026-11-07", says of the items in it."""
        date = self._rows.moments.full_date(key) or self._rows.moments.weekday(key)
        if date:
            return replace(around, date=date)
        return around if is_listed(key, "item lists") else replace(around, category=clean_line(key, MAX_NAME_LENGTH))


def _signs_of_items(holder: Item, around: Item, *, listed: bool) -> tuple[str, ...]:
    """Returns what would show that a nested list holds items. A holder that looks like an item takes more."""
    if holder.price is not None or (listed and holder.name and holder.date and holder.time):
        return ("price",)
    if not listed:
        return "price", "date", "time", "item lists", "name"
    if holder.name and (holder.area, holder.capacity) != (around.area, around.capacity):
        return "price", "date", "time"
    return "price", "date", "time", "item lists"


def _surroundings(holder: Item, around: Item, item_keys: Container[str], *, listed: bool) -> Item:
    """Returns what an envelope or a group lends to the items under its `item_keys`. They never lend to each other."""
    lent = replace(around, currency=holder.currency, area=holder.area, fictional=holder.fictional)
    lent = replace(lent, address=holder.address, time_zone=holder.time_zone, holder_row=holder.row)
    if not listed:
        # An envelope's time is mostly when the reply was made, and so is a date that comes with one.
        return replace(lent, name=holder.name or around.name, date=around.date if holder.time else holder.date)
    lent = replace(lent, id=holder.id, name=holder.name, date=holder.date, time=holder.time, capacity=holder.capacity)
    lent = replace(lent, url=holder.url, image=holder.image, rating=holder.rating, available=holder.available)
    others = {key: value for key, value in holder.others.items() if key not in item_keys}
    lent = replace(lent, group_others={**dict(islice(around.group_others.items(), MAX_FIELDS)), **others})
    if holder.area == around.area and holder.category == around.category:
        return replace(lent, category=holder.name or holder.category)
    text = clean_line(f"{words_in(others)} {around.text}", MAX_TEXT_LENGTH)
    return replace(lent, category=holder.category, description=holder.name or None, text=text)


def _release_unread_rows(items: list[Item]) -> None:
    """Takes the lists out of the items' holders, which would keep the whole of a long reply in memory."""
    slimmed: dict[int, Row] = {}
    holders = [item.holder_row for item in items]
    for item, holder in zip(items, holders, strict=True):
        if id(holder) not in slimmed:
            slimmed[id(holder)] = {key: value for key, value in holder.items() if type(value) not in _CONTAINERS}
        item.holder_row = slimmed[id(holder)]


def _is_facet(row: Row, layout: Layout) -> bool:
    """Tells whether a row only counts the items of some kind, as {"name": "Italian", "count": 12} does."""
    return "facet counts" in layout.fields and len(row) <= _MAX_FACET_KEYS


def _may_hold_items(value: object) -> bool:
    return isinstance(value, list | dict) or (isinstance(value, str) and value.startswith(("[", "{")))


def _decoded(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None

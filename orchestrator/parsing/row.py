"""One object of a reply becomes an `Item`: from its own keys, the objects inside it, and the entity's hints."""

import datetime as dt
from collections import deque
from collections.abc import Iterator
from functools import lru_cache

from lexicon.replies.fields import MAX_FIELDS, Fields, Layout, is_listed
from lexicon.replies.price_units import PriceBasis, read_price_basis
from lexicon.words.normalize import name_parts
from orchestrator.parsing.facts import FactReader, Facts
from orchestrator.parsing.item import Item, clean_line
from orchestrator.parsing.moments import MomentReader
from orchestrator.parsing.prices import Price
from orchestrator.parsing.values import MAX_NAME_LENGTH, Row
from orchestrator.records.hints import ToolHints

MAX_TEXT_LENGTH = 400

_MAX_INNER_OBJECTS, _MAX_LISTED_WORDS = 12, 20
_PLACE_FACTS = frozenset({"area", "address", "time_zone"})
# An object under one of these keys has been read whole, and its `name`, `value` or `url` is not the row's.
_SINGLE_FACTS = (
    "price", "prices", "price ranges", "maybe price", "total", "currency", "category", "capacity", "available",
    "rating", "image", "url", "area", "town", "until",
)  # fmt: skip
_KEPT_IF_UNREAD = (("price", "price"), ("price", "price ranges"), ("date", "date"), ("rating", "rating"))
_PER_PERSON, _FOR_ALL = PriceBasis(), PriceBasis("total", is_each=False)


class RowReader:
    def __init__(self, fields: Fields, today: dt.date, asked: dt.date | None, hints: ToolHints | None = None) -> None:
        self.moments = MomentReader(fields, today, asked)
        self._layout, self._today = fields.layout, today
        in_cents = hints.price_in == "cents" if hints and hints.price_in else None
        self._facts = FactReader(fields, self.moments, in_cents=in_cents)
        self._paths = {fact: path.split(".") for fact, path in hints.fields.items()} if hints else {}
        self._hinted_basis = read_price_basis(hints.price_unit) if hints and hints.price_unit else None

    def read(self, row: Row, around: Item, *, with_inner_objects: bool) -> Item:
        """Reads a row. What it does not say comes from the envelope or group around it. The name may be empty.

        The objects inside a row of a list may complete it, whereas those in an envelope are items of their own.
        """
        layout = self._layout(row)
        facts = self._facts.read(row, layout)
        others = {key: row[key] for key in layout.others}
        words = _other_words(others)
        if with_inner_objects:
            self._complete(facts, row, layout)
        if self._paths:
            facts |= self._hinted(row)
        for fact, heading in _KEPT_IF_UNREAD:  # "a combinar", "every other week", "PG-13"
            if heading in layout.fields and fact not in facts:
                key = layout.fields[heading][0].key
                others[key] = row[key]

        get = facts.get
        item = Item(
            id=get("id"),
            name=get("name", ""),
            currency=get("currency", around.currency),
            area=get("area", around.area),
            address=get("address", around.address),
            capacity=get("capacity", around.capacity),
            date=get("date", around.date),
            time=get("time", around.time),
            time_zone=get("time_zone", around.time_zone),
            description=get("description", around.description),
            category=get("category", around.category),
            rating=get("rating", around.rating),
            url=get("url", around.url),
            image=get("image", around.image),
            available=get("available", around.available),
            text=clean_line(f"{words} {around.text}", MAX_TEXT_LENGTH) if words else around.text,
            fictional=get("fictional") or around.fictional,
            others={**around.others, **others} if around.others else others,
            row=row,
        )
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

    def _complete(self, facts: Facts, row: Row, layout: Layout) -> None:
        """Adds what the row lacks from the objects inside it. One with a name of its own is another thing."""
        for key, inner in self._inner_objects(row, layout):
            found = self._facts.read(inner, self._layout(inner))
            is_place = is_listed(key, "place")
            if "name" in found and found["name"] != facts.get("name", found["name"]):
                found = {fact: found[fact] for fact in _PLACE_FACTS.intersection(found)} if is_place else {}
            elif "name" not in found or "id" in facts:
                found.pop("id", None)
            if "date" in facts:
                found.pop("instant", None)
            for fact, value in found.items():
                facts.setdefault(fact, value)

    def _inner_objects(self, row: Row, layout: Layout) -> Iterator[tuple[str, Row]]:
        """Yields the nearest objects first, and places last, so that a venue names only what has no other name."""
        waiting = deque([(row, layout)])
        places: list[tuple[str, Row]] = []
        for _ in range(_MAX_INNER_OBJECTS):
            if not waiting:
                break
            holder, layout = waiting.popleft()
            for key in layout.containers[:MAX_FIELDS]:
                inner = holder[key]
                if isinstance(inner, list) and inner and is_listed(key, "place"):
                    inner = inner[0]
                if type(inner) is not dict or not _describes_its_row(key):
                    continue
                if is_listed(key, "place"):
                    places.append((key, inner))
                else:
                    yield key, inner
                    waiting.append((inner, self._layout(inner)))
        yield from places

    def _hinted(self, row: Row) -> Facts:
        found = {fact: _at_path(row, path) for fact, path in self._paths.items()}
        facts = self._facts.read(found, self._layout(found))
        if "price" in facts and facts["price"].basis is None:
            facts["price"] = facts["price"]._replace(basis=read_price_basis(" ".join(self._paths["price"])))
        return facts


@lru_cache(maxsize=4096)
def _describes_its_row(key: str) -> bool:
    """Tells whether an object under this key may hold facts of the row, as `schedule` does and `return` does not."""
    is_one_fact = any(is_listed(key, heading) for heading in _SINGLE_FACTS)
    is_other = any(is_listed(word, "other subjects") for word in name_parts(key[:MAX_NAME_LENGTH]))
    return not is_one_fact and not is_other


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


def _other_words(others: Row) -> str:
    found = []
    for key, value in others.items():
        if isinstance(value, str):
            if not value.startswith("http"):
                found.append(value[:MAX_TEXT_LENGTH])
        elif isinstance(value, list):
            texts = (each for each in value[:_MAX_LISTED_WORDS] if isinstance(each, str))
            found += [text[:MAX_NAME_LENGTH] for text in texts if not text.startswith("http")]
        elif value is True:  # "vegan": true
            found.append(key[:MAX_NAME_LENGTH])
    return " ".join(found)

"""Reads the facts of one object: its name, price, date and so on.

Rows of one shape have their keys understood once, as a list of which key to read for which fact, and how. Of the keys
that may hold a fact, the best one that can be read wins.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from lexicon.replies.fields import Field, Fields, Layout
from lexicon.replies.price_units import read_price_basis
from lexicon.words.identifiers import Unit
from orchestrator.parsing import prices, values
from orchestrator.parsing.moments import MomentReader, offset, zone
from orchestrator.parsing.prices import Price, PriceReader
from orchestrator.parsing.values import Row, ValueReader

Facts = dict[str, Any]
"""By name: the fields of `Item`, a `Price` under "price" and "total", and "basis", "until" and "instant"."""

_Read = Callable[[object], object]
_ReadPrice = Callable[[str, Unit, object], Price | None]
_MAX_SHAPES = 256


class _KeyReader(NamedTuple):
    fact: str
    key: str
    read: _Read


class FactReader:
    def __init__(self, fields: Fields, moments: MomentReader, *, in_cents: bool | None) -> None:
        """`in_cents` is a hint on all prices. Without one, each key says for itself."""
        self._prices, self._moments, self._in_cents = PriceReader(fields), moments, in_cents
        self._by_shape: dict[Layout, list[_KeyReader]] = {}
        nested = ValueReader(fields)
        self._sources: tuple[tuple[str, str, _Read], ...] = (
            ("id", "id", values.identifier),
            ("name", "name", nested.label),
            ("name", "name", values.numeral),
            ("currency", "currency", prices.currency),
            ("basis", "price label", prices.price_basis),
            ("area", "area", nested.area),
            ("area", "place", nested.area_within),
            ("area", "town", nested.label),
            ("address", "address", nested.address),
            ("address", "area", nested.address_within),
            ("address", "place", nested.address_within),
            ("capacity", "capacity", values.capacity),
            ("date", "date", moments.date),
            ("date", "time", moments.full_date),
            ("time", "time", moments.time),
            ("time", "date", moments.time_beside_date),
            ("until", "until", moments.full_date),
            ("time_zone", "time zone", zone),
            ("time_zone", "date", moments.zone_within),
            ("time_zone", "place", moments.zone_within),
            ("time_zone", "date", offset),
            ("description", "description", nested.description),
            ("category", "category", nested.label),
            ("rating", "rating", nested.rating),
            ("url", "url", nested.link),
            ("image", "image", nested.link),
            # One sign that it cannot be had outweighs any that it can.
            ("available", "unavailable", lambda value: False if values.flag(value) else None),
            ("available", "available", lambda value: False if nested.availability(value) is False else None),
            ("fictional", "fictional", lambda value: values.flag(value) or None),
        )

    def read(self, row: Row, layout: Layout) -> Facts:
        readers = self._by_shape.get(layout)
        if readers is None:
            readers = self._understand(layout)
        facts: Facts = {}
        for fact, key, read in readers:
            if fact not in facts:
                value = read(row[key])
                if value is not None:
                    facts[fact] = value
        return facts

    def _understand(self, layout: Layout) -> list[_KeyReader]:
        readers = [
            _KeyReader(fact, field.key, read)
            for fact, heading, read in self._sources
            for field in layout.fields.get(heading, ())
        ]
        readers += self._price_readers(layout)
        readers += [_KeyReader("price", field.key, prices.free) for field in layout.fields.get("free", ())]
        starts = layout.fields.get("date") or layout.fields.get("time") or ()
        readers += [_KeyReader("instant", field.key, self._moments.instant) for field in starts[:1]]
        if len(self._by_shape) >= _MAX_SHAPES:
            self._by_shape.clear()
        self._by_shape[layout] = readers
        return readers

    def _price_readers(self, layout: Layout) -> Iterator[_KeyReader]:
        reader = self._prices
        sources: tuple[tuple[str, str, _ReadPrice], ...] = (
            ("price", "price", reader.price),
            ("price", "prices", reader.lowest),
            ("price", "price ranges", reader.evident),
            ("price", "maybe price", reader.price if "currency" in layout.fields else reader.evident),
            ("total", "total", reader.price),
        )
        for fact, heading, read in sources:
            for field in layout.fields.get(heading, ()):
                yield _KeyReader(fact, field.key, self._price_reader(field, read))

    def _price_reader(self, field: Field, read: _ReadPrice) -> _Read:
        unit = field.unit if self._in_cents is None else field.unit._replace(cents=self._in_cents)
        read_value = partial(read, field.key, unit)
        basis = read_price_basis(field.key)
        if basis is None:
            return read_value

        def read_with_basis(value: object) -> Price | None:
            price = read_value(value)
            return price and Price(price.amount, price.currency, price.basis or basis)

        return read_with_basis

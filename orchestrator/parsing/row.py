"""One object of a reply becomes an `Item`. Of the keys that may hold a fact, the best one that can be read wins."""

import datetime as dt
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

from lexicon.replies.fields import MAX_FIELDS, Fields, Layout, is_listed
from lexicon.replies.values import Money, read_date, read_money, read_time
from lexicon.tools.arguments.moments import weekday_names
from lexicon.words.identifiers import Unit, spelled, unit_in
from lexicon.words.normalize import fold, singular
from orchestrator.parsing.item import Item, clean_line

MAX_NAME_LENGTH, MAX_DESCRIPTION_LENGTH, MAX_TEXT_LENGTH, MAX_VALUE_LENGTH = 120, 300, 400, 80
LARGEST_NUMBER = 10**12

Row = dict[str, Any]
T = TypeVar("T")

_NO_UNIT = Unit()
_COUNT = re.compile(r"[0-9]{1,3}(?:[.,][0-9]{3})+|[0-9]+")
_CLOCK = re.compile(r"(?<![0-9:+-])[0-9]{1,2}(?::[0-9]{2}|h(?:[0-9]{2})?)(?: ?[ap]m)?", re.IGNORECASE)


class RowReader:
    def __init__(self, fields: Fields, today: dt.date, asked: dt.date | None) -> None:
        """A bare weekday comes round every week, so it is read as the first one from the `asked` day on."""
        self._layout, self._today, self._week = fields.layout, today, _week_from(asked or today)

    def read(self, row: Row, around: Item) -> Item:
        """What the row does not say comes from the envelope or group around it. The name may be empty."""
        layout = self._layout(row)
        money = self._price(row, layout)
        capacity = _first(row, layout, "capacity", self._capacity)
        date, time = self._moment(row, layout)
        others = {key: row[key] for key in layout.others}
        for heading, value in (("price", money), ("date", date)):
            if value is None and heading in layout.fields:  # "a combinar", "every other week"
                others |= {field.key: row[field.key] for field in layout.fields[heading][:1]}
        return Item(
            _first(row, layout, "id", _id),
            _first(row, layout, "name", self._label) or _first(row, layout, "name", _numeral) or "",
            money.amount if money else None,
            (money and money.currency) or _first(row, layout, "currency", _currency) or around.currency,
            self._area_in(row, layout) or around.area,
            around.capacity if capacity is None else capacity,
            date or around.date,
            time or around.time,
            _first(row, layout, "description", _description) or around.description,
            _first(row, layout, "category", self._label) or around.category,
            False if _first(row, layout, "unavailable", _flag) else _first(row, layout, "available", _flag),
            clean_line(" ".join([*_other_words(row, layout), around.text]), MAX_TEXT_LENGTH),
            _first(row, layout, "fictional", _flag) or around.fictional,
            {**around.others, **others} if around.others else others,
            price_per_person=money.amount if money else None,
            row=row,
        )

    def _label(self, value: object) -> str | None:
        """Text, or what stands for it: {"name": …}, translations such as {"pt": …, "en": …}, or a list of one."""
        if isinstance(value, list) and len(value) == 1:
            value = value[0]
        if isinstance(value, dict):
            translations = (text for key, text in value.items() if key[:2] in ("pt", "en") and len(key) in (2, 5))
            return _first(value, self._layout(value), "name", _line) or _line(next(translations, None))
        return _line(value)

    def _area_in(self, row: Row, layout: Layout) -> str | None:
        return (
            _first(row, layout, "area", self._area)
            or _first(row, layout, "place", self._area_within)
            or _first(row, layout, "town", self._label)
        )

    def _area(self, value: object) -> str | None:
        return self._area_within(value) or self._label(value)

    def _area_within(self, value: object) -> str | None:
        return self._area_in(value, self._layout(value)) if isinstance(value, dict) else None

    def _capacity(self, value: object) -> int | None:
        if isinstance(value, dict):
            value = next((value[key] for key in ("available", "remaining", "max", "total") if key in value), None)
        if isinstance(value, str):  # "até 8 pessoas", "2-8"
            counts = _COUNT.findall(value[:MAX_VALUE_LENGTH])
            value = max((int(re.sub("[.,]", "", count)) for count in counts), default=None)
        number = _number(value)
        return None if number is None else int(number)

    def _price(
        self, row: Row, layout: Layout, headings: tuple[str, ...] = ("price", "prices"), around: Unit = _NO_UNIT
    ) -> Money | None:
        for heading in headings:
            for field in layout.fields.get(heading, ()):
                value = row[field.key]
                unit = Unit(field.unit.currency or around.currency, field.unit.cents or around.cents)
                if isinstance(value, dict):
                    money = self._price_within(value, unit) or _cheapest_size(field.key, value, unit)
                elif isinstance(value, list):
                    money = _lowest(self._price_within(each, unit) for each in value if isinstance(each, dict))
                else:  # A bare number under `tickets` or `sizes` is a count.
                    money = None if heading == "prices" else _money(value, unit)
                if money:
                    return money
        return None

    def _price_within(self, price: Row, unit: Unit) -> Money | None:
        """{"amount": 4590, "currency": "BRL", "unit": "cents"}"""
        layout = self._layout(price)
        said = unit_in(fold(word[:MAX_VALUE_LENGTH]) for key in layout.others if isinstance(word := price[key], str))
        money = self._price(price, layout, ("price", "amount"), Unit(unit.currency, unit.cents or said.cents))
        return money and Money(money.amount, _first(price, layout, "currency", _currency) or money.currency)

    def _moment(self, row: Row, layout: Layout) -> tuple[dt.date | None, dt.time | None]:
        date = _first(row, layout, "date", self._date) or _first(row, layout, "time", self.full_date)
        time = _first(row, layout, "time", self._time) or _first(row, layout, "date", self._time_beside_date)
        until = _first(row, layout, "until", self.full_date) if date else None
        # A season is on no one date, but a night out may end on the next.
        return None if date and until and (until - date).days > 1 else date, time

    def _date(self, value: object) -> dt.date | None:
        if isinstance(value, dict):
            if all(isinstance(value.get(key), int) for key in ("year", "month", "day")):
                return self._date("{year:04}-{month:02}-{day:02}".format_map(value))
            return _first(value, self._layout(value), "date", self._plain_date)
        return self._plain_date(value)

    def _plain_date(self, value: object) -> dt.date | None:
        if not isinstance(value, str):
            return None
        return self.weekday(value) or read_date(value[:MAX_VALUE_LENGTH], self._today)

    def weekday(self, text: str) -> dt.date | None:
        return self._week.get(spelled(text)) if text[:1].isalpha() else None

    def full_date(self, value: object) -> dt.date | None:
        return self._date(value) if isinstance(value, str) and value[:4].isdigit() and len(value) >= 10 else None

    def _time(self, value: object) -> dt.time | None:
        if isinstance(value, dict):
            if isinstance(value.get("hour"), int):
                return self._time(f"{value['hour']}:{value.get('minute', 0)!s:0>2}")
            return self._time_beside_date(value)
        if not isinstance(value, str):
            return None
        return self._time_beside_date(value) if self.full_date(value) else read_time(value[:MAX_VALUE_LENGTH])

    def _time_beside_date(self, value: object) -> dt.time | None:
        if isinstance(value, dict):
            layout = self._layout(value)
            return _first(value, layout, "time", _plain_time) or _first(value, layout, "date", _clock_in)
        return _clock_in(value)


def says_price(key: str) -> bool:
    return is_listed(key, "price") or is_listed(singular(fold(key[:MAX_VALUE_LENGTH])), "price words")


def is_price(value: object) -> bool:
    return _money(value, _NO_UNIT) is not None


def _money(value: object, unit: Unit) -> Money | None:
    currency = None
    if isinstance(value, str):
        value, currency = read_money(value[:MAX_VALUE_LENGTH]) or (None, None)
    if (amount := _number(value)) is None:
        return None
    return Money(round(amount / 100 if unit.cents else amount, 2), currency or unit.currency)


def _cheapest_size(key: str, prices: Row, unit: Unit) -> Money | None:
    """{"broto": 32, "grande": 62}. Under `sizes` or `tickets`, such numbers are as likely to be counts."""
    if not says_price(key):
        return None
    sizes = (price for size, price in islice(prices.items(), MAX_FIELDS) if not is_listed(size, "other subjects"))
    amounts = [money for price in sizes if (money := _money(price, unit))]
    return _lowest(amounts) if len(amounts) > 1 else None


@lru_cache(maxsize=64)
def _week_from(first: dt.date) -> dict[str, dt.date]:
    days = (first + dt.timedelta(days=count) for count in range(7) if count <= (dt.date.max - first).days)
    return {name: day for day in days for name in weekday_names(day)}


def _lowest(prices: Iterable[Money | None]) -> Money | None:
    return min(filter(None, prices), key=lambda money: money.amount, default=None)


def _first(row: Row, layout: Layout, heading: str, read: Callable[[object], T | None]) -> T | None:
    for field in layout.fields.get(heading, ()):
        if (found := read(row[field.key])) is not None:
            return found
    return None


def _other_words(row: Row, layout: Layout) -> list[str]:
    found = []
    for key in layout.others:
        value = row[key]
        if isinstance(value, str):
            if not value.startswith("http"):
                found.append(value[:MAX_TEXT_LENGTH])
        elif isinstance(value, list):
            found += [each[:MAX_NAME_LENGTH] for each in value[:20] if isinstance(each, str) and each[:4] != "http"]
        elif value is True:  # "vegan": true
            found.append(key[:MAX_NAME_LENGTH])
    return found


def _plain_time(value: object) -> dt.time | None:
    return read_time(value[:MAX_VALUE_LENGTH]) if isinstance(value, str) else None


def _clock_in(value: object) -> dt.time | None:
    clock = _CLOCK.search(value[:MAX_VALUE_LENGTH]) if isinstance(value, str) else None
    time = read_time(clock[0]) if clock else None
    # A timestamp at midnight is how many servers write a bare date.
    return None if time == dt.time() else time


def _line(value: object) -> str | None:
    return clean_line(value, MAX_NAME_LENGTH) or None if isinstance(value, str) else None


def _numeral(value: object) -> str | None:
    """A spreadsheet makes a number of the film 1917."""
    return _line(str(value)) if type(value) is int else None


def _description(value: object) -> str | None:
    return clean_line(value, MAX_DESCRIPTION_LENGTH) or None if isinstance(value, str) else None


def _id(value: object) -> str | int | None:
    return value if type(value) is int and abs(value) < 2**63 else _line(value)


def _number(value: object) -> float | None:
    """NaN fails the comparison too."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return value if 0 <= value < LARGEST_NUMBER else None


def _currency(value: object) -> str | None:
    if isinstance(value, dict):
        value = value.get("currency") or value.get("code")
    if not isinstance(value, str):
        return None
    text = value[:MAX_VALUE_LENGTH].strip()
    if len(text) == 3 and text.isascii() and text.isalpha():
        return text.upper()
    return unit_in([fold(text)]).currency


def _flag(value: object) -> bool | None:
    if not isinstance(value, str):
        return value > 0 if isinstance(value, int) else None
    if is_listed(value, "no") or is_listed(value, "unavailable"):
        return False
    return is_listed(value, "yes") or None

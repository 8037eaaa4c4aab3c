"""Reads a price in any form: a number, a text, an object, or a list of which the lowest stands for the item."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from lexicon.replies.fields import MAX_FIELDS, Field, Fields, is_listed
from lexicon.replies.price_units import PriceBasis, read_price_basis
from lexicon.replies.values import read_money
from lexicon.words.identifiers import Unit, unit_in
from lexicon.words.normalize import fold, name_parts, singular
from orchestrator.parsing.values import MAX_VALUE_LENGTH, Row, ValueReader, number

_NO_UNIT = Unit()
_MAX_PRICES_LISTED = 50
_LABEL_DEPTH = 2


class Price(NamedTuple):
    amount: float
    currency: str | None = None
    basis: PriceBasis | None = None


class PriceReader:
    def __init__(self, fields: Fields) -> None:
        self._layout = fields.layout
        self._first = ValueReader(fields).first

    def price(self, key: str, unit: Unit, value: object) -> Price | None:
        """Reads the value of a key that names a price."""
        if isinstance(value, dict):
            return self._in_object(value, unit) or _cheapest_size(key, value, unit) or _in_labels(value, unit)
        if isinstance(value, list):
            return self.lowest(key, unit, value)
        return _plain(value, unit)

    def lowest(self, key: str, unit: Unit, value: object) -> Price | None:
        """Reads the value of a key such as `tickets` or `sizes`, where a bare number is a count."""
        if isinstance(value, dict):
            return self._in_object(value, unit) or _cheapest_size(key, value, unit)
        if isinstance(value, list):
            rows = (each for each in value[:_MAX_PRICES_LISTED] if isinstance(each, dict))
            return _lowest(self._in_object(row, unit) for row in rows)
        return None

    def evident(self, key: str, unit: Unit, value: object) -> Price | None:
        """Reads the value of a key such as `priceRange`, which is money only if it names a currency."""
        price = self.price(key, unit, value)
        return price if price and price.currency else None

    def _in_object(self, holder: Row, unit: Unit) -> Price | None:
        """Reads an object such as {"amount": 4590, "currency": "BRL", "unit": "cents", "per": "night"}."""
        layout = self._layout(holder)
        texts = (holder[key] for key in layout.others if isinstance(holder[key], str))
        in_cents = unit.cents or unit_in(fold(text[:MAX_VALUE_LENGTH]) for text in texts).cents
        for heading in ("price", "amount", "total"):
            for field in layout.fields.get(heading, ()):
                inner_unit = Unit(field.unit.currency or unit.currency, field.unit.cents or in_cents)
                price = self.price(field.key, inner_unit, holder[field.key])
                if price:
                    return self._described(price, field, holder)
        return None

    def _described(self, price: Price, field: Field, holder: Row) -> Price:
        """Adds the currency and the basis that stand beside an amount, and finds out whether it is in cents."""
        displayed = self._first(holder, "displayed amount", _displayed)
        if displayed and round(displayed.amount * 100) == price.amount:
            price = displayed
        basis = price.basis or self._first(holder, "price label", price_basis) or read_price_basis(field.key)
        return Price(price.amount, self._first(holder, "currency", currency) or price.currency, basis)


def price_basis(value: object) -> PriceBasis | None:
    return read_price_basis(value) if isinstance(value, str) else None


def currency(value: object) -> str | None:
    if isinstance(value, dict):
        value = value.get("currency") or value.get("code")
    if not isinstance(value, str):
        return None
    text = value[:MAX_VALUE_LENGTH].strip()
    if len(text) == 3 and text.isascii() and text.isalpha():
        return text.upper()
    return unit_in([fold(text)]).currency


def says_price(key: str) -> bool:
    return is_listed(key, "price") or is_listed(singular(fold(key[:MAX_VALUE_LENGTH])), "price words")


def is_price(value: object) -> bool:
    return _plain(value, _NO_UNIT) is not None


def free(value: object) -> Price | None:
    """Reads the flag in `"is_free": true`."""
    return Price(0) if value is True else None


def _displayed(value: object) -> Price | None:
    return _plain(value, _NO_UNIT) if isinstance(value, str) else None


def _plain(value: object, unit: Unit) -> Price | None:
    if isinstance(value, str):
        return _in_text(value[:MAX_VALUE_LENGTH], unit)
    amount = number(value)
    if amount is None:
        return None
    if unit.cents:
        amount /= 100
    return Price(amount if isinstance(amount, int) else round(amount, 2), unit.currency)


def _in_text(text: str, unit: Unit) -> Price | None:
    money = read_money(text)
    if money is None or number(money.amount) is None:
        return None
    in_cents = unit.cents and text.strip().isdigit()  # "R$ 45,90" is written for people, whatever the key says.
    amount = money.amount / 100 if in_cents else money.amount
    return Price(round(amount, 2), money.currency or unit.currency, read_price_basis(text))


def _cheapest_size(key: str, prices: Row, unit: Unit) -> Price | None:
    """Reads {"broto": 32, "grande": 62}. Under `sizes` or `tickets`, such numbers are as likely to be counts."""
    if not says_price(key):
        return None
    sizes = (price for size, price in islice(prices.items(), MAX_FIELDS) if not is_listed(size, "other subjects"))
    amounts = list(filter(None, (_plain(price, unit) for price in sizes)))
    return _lowest(amounts) if len(amounts) > 1 else None


def _in_labels(holder: Row, unit: Unit) -> Price | None:
    """Reads a price that is given only as it would be displayed: {"line": {"label": "$240 for 2 nights"}}."""
    texts = (text for text in _texts_in(holder, _LABEL_DEPTH) if not text.replace(".", "").isdigit())
    return next(filter(None, (_plain(text, unit) for text in texts)), None)


def _texts_in(holder: Row, depth: int) -> Iterator[str]:
    for key, value in islice(holder.items(), MAX_FIELDS):
        if any(is_listed(word, "other subjects") for word in name_parts(key[:MAX_VALUE_LENGTH])):
            continue
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict) and depth:
            yield from _texts_in(value, depth - 1)


def _lowest(prices: Iterable[Price | None]) -> Price | None:
    return min(filter(None, prices), key=lambda price: price.amount, default=None)

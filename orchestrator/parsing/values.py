"""Reads one value of a row as a name, a place, a link, a rating or a flag. None means that it is no such thing."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from lexicon.replies.fields import Fields, is_listed
from orchestrator.parsing.item import clean_line

MAX_NAME_LENGTH, MAX_DESCRIPTION_LENGTH, MAX_VALUE_LENGTH = 120, 300, 80

Row = dict[str, Any]
T = TypeVar("T")

_MAX_NUMBER, _MAX_RATING, _MAX_URL_LENGTH = 10**12, 10, 1000
_LIST_VALUES_TRIED = 3
_COUNT = re.compile(r"[0-9]{1,3}(?:[.,][0-9]{3})+|[0-9]+")
_WEB_ADDRESS = re.compile(r'https?://[^\s/?#@<>"\\]+(?:[/?#][^\s<>"]*)?', re.IGNORECASE)
# A figure alone, with decimals, or out of a scale. "12 anos" and "16+" are age limits.
_RATING = re.compile(r"\W*([0-9]{1,2}[.,][0-9]{1,2}|[0-9]{1,2}(?=\s*(?:$|[/★⭐]|\D{2,8}(?:5|10)\b)))")


class ValueReader:
    """Reads the values that may be objects, whose own keys must be understood too."""

    def __init__(self, fields: Fields) -> None:
        self._layout = fields.layout

    def first(self, row: Row, heading: str, read: Callable[[object], T | None]) -> T | None:
        """Returns the value of the best key under this heading that `read` can read."""
        for field in self._layout(row).fields.get(heading, ()):
            found = read(row[field.key])
            if found is not None:
                return found
        return None

    def label(self, value: object) -> str | None:
        """Reads text, or what stands for it: {"name": …}, {"text": …}, translations, or a list of one."""
        if isinstance(value, str):
            return clean_line(value, MAX_NAME_LENGTH) or None
        if isinstance(value, list) and len(value) == 1:
            return self.label(value[0])
        if isinstance(value, dict):
            return self.first(value, "name", line) or line(self._text_in(value))
        return None

    def description(self, value: object) -> str | None:
        text = self._text_in(value) if isinstance(value, dict) else value
        return clean_line(text, MAX_DESCRIPTION_LENGTH) or None if isinstance(text, str) else None

    def _text_in(self, holder: Row) -> object:
        translations = [text for key, text in holder.items() if key[:2] in ("pt", "en") and len(key) in (2, 5)]
        only = list(holder.values()) if len(holder) == 1 else []
        return self.first(holder, "plain text", _text) or next(iter(translations + only), None)

    def area(self, value: object) -> str | None:
        return self.area_within(value) or self.label(value)

    def area_within(self, value: object) -> str | None:
        """Reads the area of a place that is an object. As plain text, a venue or an address names none."""
        place = _only_or_first(value)
        if not isinstance(place, dict):
            return None
        return (
            self.first(place, "area", self.area)
            or self.first(place, "place", self.area_within)
            or self.first(place, "town", self.label)
        )

    def address(self, value: object) -> str | None:
        if isinstance(value, list):
            return line(", ".join(each for each in value[:_LIST_VALUES_TRIED] if isinstance(each, str)))
        if not isinstance(value, dict):
            return line(value)
        street = self.first(value, "address", self.address)
        house = value.get("number", value.get("numero"))
        return line(f"{street}, {house}") if street and isinstance(house, str | int) else street

    def address_within(self, value: object) -> str | None:
        place = _only_or_first(value)
        if not isinstance(place, dict):
            return None
        return self.first(place, "address", self.address) or self.first(place, "area", self.address_within)

    def link(self, value: object) -> str | None:
        """Reads an http or https address, also from an object or a list that holds one."""
        if isinstance(value, str):
            text = value.strip()
            is_safe = len(text) <= _MAX_URL_LENGTH and text.isprintable() and _WEB_ADDRESS.fullmatch(text)
            return text if is_safe else None
        if isinstance(value, dict):
            return self.first(value, "url", self.link) or self.first(value, "image", self.link)
        if isinstance(value, list):
            return next(filter(None, map(self.link, value[:_LIST_VALUES_TRIED])), None)
        return None

    def rating(self, value: object) -> float | None:
        """Reads a rating of up to 10. Zero is how servers write that nobody has rated it."""
        if isinstance(value, dict):
            return self.first(value, "rating value", self.rating) or self.first(value, "rating", self.rating)
        if isinstance(value, str):
            figure = _RATING.match(value[:MAX_VALUE_LENGTH])
            value = float(figure[1].replace(",", ".")) if figure else None
        rating = number(value)
        return rating if rating and rating <= _MAX_RATING else None

    def availability(self, value: object) -> bool | None:
        if not isinstance(value, dict):
            return flag(value)
        is_available = self.first(value, "available", flag)
        return self.first(value, "status value", _flag_in_words) if is_available is None else is_available


def line(value: object) -> str | None:
    return clean_line(value, MAX_NAME_LENGTH) or None if isinstance(value, str) else None


def numeral(value: object) -> str | None:
    """Reads a name that is a number, as a spreadsheet makes of the film 1917."""
    return str(value) if type(value) is int and abs(value) < _MAX_NUMBER else None


def identifier(value: object) -> str | int | None:
    if isinstance(value, str):
        return clean_line(value, MAX_NAME_LENGTH) or None
    return value if type(value) is int and abs(value) < 2**63 else None


def number(value: object) -> float | None:
    """Reads a number that is neither negative nor absurd. NaN fails the comparison too."""
    if isinstance(value, bool) or not isinstance(value, (int, float)):
        return None
    return value if 0 <= value < _MAX_NUMBER else None


def capacity(value: object) -> int | None:
    if isinstance(value, dict):
        value = next((value[key] for key in ("available", "remaining", "max", "total") if key in value), None)
    if isinstance(value, str):  # "até 8 pessoas", "2-8"
        counts = _COUNT.findall(value[:MAX_VALUE_LENGTH])
        value = max((int(re.sub("[.,]", "", count)) for count in counts), default=None)
    count = number(value)
    return None if count is None else int(count)


def flag(value: object) -> bool | None:
    return value > 0 if isinstance(value, int) else _flag_in_words(value)


def _flag_in_words(value: object) -> bool | None:
    if not isinstance(value, str):
        return None
    word = value.removeprefix("https://schema.org/")
    if is_listed(word, "no") or is_listed(word, "unavailable"):
        return False
    return is_listed(word, "yes") or None


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None


def _only_or_first(value: object) -> object:
    return value[0] if isinstance(value, list) and value else value

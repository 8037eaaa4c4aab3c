"""Numbers as both languages write them, in digits or in words. The separators decide, never the language."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

_MAX_IN_DIGITS_LENGTH = 18
_MAX_IN_WORDS_LENGTH = 12
_GROUPED = re.compile(r"([1-9][0-9]{0,2}(?:([.,'’\s])[0-9]{3})(?:\2[0-9]{3})*)(?:(?!\2)[.,]([0-9]+))?")
_PLAIN = re.compile(r"([0-9]+)(?:[.,]([0-9]+))?")
_CONVERTED = re.compile(r"([0-9]+)(st|nd|rd|th)?")
_JOINERS = ("and", "e")
_ARTICLES = ("uns", "umas")


class SpelledNumber(NamedTuple):
    value: float
    is_ordinal: bool
    end: int


def read_digits(digits: str) -> float | None:
    """Reads a number. Three digits after the only kind of separator are thousands: 1.200 is 1,200."""
    if len(digits) > _MAX_IN_DIGITS_LENGTH:
        return None
    grouped = _GROUPED.fullmatch(digits)
    if grouped:
        return float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
    plain = _PLAIN.fullmatch(digits)
    return float(f"{plain[1]}.{plain[2] or 0}") if plain else None


def read_spelled(words: Sequence[str], start: int) -> SpelledNumber | None:
    """Returns the longest number that the folded words spell from `start` on."""
    longest = None
    for end in range(start + 1, min(start + _MAX_IN_WORDS_LENGTH, len(words)) + 1):
        if longest and words[end - 1] in _JOINERS:
            continue
        number = _convert(words[end - 1]) and _convert(" ".join(words[start:end]))
        if not number:
            break
        longest = SpelledNumber(*number, end)
    return longest


@lru_cache(maxsize=4096)
def _convert(phrase: str) -> tuple[float, bool] | None:
    """Converts a spelled number. Portuguese ordinals stay words: most are weekdays, and "quarto" is a room."""
    if len(phrase) < 2 or not (phrase.isascii() and phrase[0].isalpha()) or phrase in _ARTICLES:
        return None
    from text_to_num import alpha2digit  # type: ignore[import-untyped]

    english = None if phrase.endswith("s") else _CONVERTED.fullmatch(alpha2digit(phrase, "en", threshold=0))
    if english:
        return float(english[1]), bool(english[2])
    portuguese = _CONVERTED.fullmatch(alpha2digit(phrase, "pt", threshold=0))
    return (float(portuguese[1]), False) if portuguese else None

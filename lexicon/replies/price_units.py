"""Reads what a price is for: a person, a night, a day, an item, or all of it."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from lexicon.replies.fields import is_listed
from lexicon.words.normalize import fold, name_parts, singular

PriceUnit = Literal["person", "night", "day", "item", "total"]

_PERIODS: tuple[PriceUnit, ...] = ("night", "day")
_UNITS: tuple[PriceUnit, ...] = (*_PERIODS, "person", "total", "item")
_MAX_LABEL_LENGTH = 120
_COUNT_AND_WORD = re.compile(r"(?:^|[^\W\d_]{2}\s+|[(/]\s*)([0-9]{1,3})\s+([^\W\d_]+)(?!\w|\s*[x×])")


class PriceBasis(NamedTuple):
    unit: PriceUnit = "person"
    is_each: bool = True
    """Whether every person pays it. A room's nightly price is shared, and a hostel bed's is not."""


@lru_cache(maxsize=4096)
def read_price_basis(label: str) -> PriceBasis | None:
    """Reads a key such as `price_per_night`, or a text such as "$240 for 2 nights". None means that it says nothing."""
    label = label[:_MAX_LABEL_LENGTH]
    words = name_parts(label)
    counted = [word for count, word in _COUNT_AND_WORD.findall(label) if int(count) > 1]
    said = [unit for unit in _UNITS if any(_names(word, unit) for word in words)]
    several = [unit for unit in said if any(_names(word, unit) for word in counted)]
    # "For 2 nights" and "for 4 people" tell how much the price covers, and not what to multiply it by.
    single = [unit for unit in said if unit not in several]
    if single:
        return PriceBasis(single[0], is_each="person" in single)
    return PriceBasis("total", is_each=False) if several else None


def _names(word: str, unit: PriceUnit) -> bool:
    return is_listed(singular(fold(word)), f"per {unit}")

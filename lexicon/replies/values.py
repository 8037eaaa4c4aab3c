"""Amounts, dates and times that stand alone: in an entity's reply, or in a model's override.

They are read as in a sentence. No time zone is converted here.
"""

import datetime as dt
import re
from functools import lru_cache
from typing import NamedTuple

from lexicon.replies.fields import is_listed
from lexicon.replies.time_limit import check_time
from lexicon.sentences.sentence import Sentence
from lexicon.sentences.slots.budget import amount_of, read_amounts
from lexicon.sentences.slots.dates import names_several_days, read_days
from lexicon.sentences.slots.times import read_time_of_day
from lexicon.words.numbers import read_digits

_MAX_VALUE_LENGTH = 200
_THOUSANDS_GAP = re.compile(r"(?<=[0-9]) (?=[0-9]{3}(?![0-9]))")
_ISO_DATETIME = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})(?:[T ]([0-9]{2}:[0-9]{2})(?![0-9:]* ?[AaPp]).*)?")
_24_HOUR_CLOCK = re.compile(r"([01]?[0-9]|2[0-3])(?::([0-5][0-9])(?::[0-9.]+)?(?:Z|[+-][0-9:]+)?)?")


class Money(NamedTuple):
    amount: float
    currency: str | None


# Catalogues repeat their prices, dates and times, within a reply and from one reply to the next.
@lru_cache(maxsize=4096)
def read_money(text: str) -> Money | None:
    """Reads the first amount, which is the lower end of a range. Words around a number must show that it is money."""
    text = text.strip()
    if len(text) > _MAX_VALUE_LENGTH or text.startswith("-"):
        return None
    text = _THOUSANDS_GAP.sub("\u00a0", text)  # In a sentence, a plain space there parts two numbers.
    plain = read_digits(text)
    return _money_in_words(text) if plain is None else Money(plain, None)


@lru_cache(maxsize=4096)
def read_date(text: str, today: dt.date) -> dt.date | None:
    """Reads a text that names exactly one day."""
    text = text.strip()
    iso = _ISO_DATETIME.fullmatch(text)
    if iso:
        try:
            return dt.date.fromisoformat(iso[1])
        except ValueError:
            return None
    return _date_in_words(text, today) if len(text) <= _MAX_VALUE_LENGTH else None


@lru_cache(maxsize=4096)
def read_time(text: str) -> dt.time | None:
    text = text.strip()
    iso = _ISO_DATETIME.fullmatch(text)
    clock = _24_HOUR_CLOCK.fullmatch((iso[2] or "") if iso else text)
    if clock:
        return dt.time(int(clock[1]), int(clock[2] or 0))
    return _time_in_words(text) if not iso and len(text) <= _MAX_VALUE_LENGTH else None


def _money_in_words(text: str) -> Money | None:
    sentence = _sentence(text)
    reduced = _reduced_price(sentence)
    if reduced:
        return reduced
    bare = sentence.match(0, "floor|between|about? number scale?")
    opens_range = bare and sentence.match(bare.end, "to|and symbol? number")
    stands_alone = bare and (bare.end == len(sentence) or sentence.at(bare.end, "each", "in_total", "slash"))
    amounts = read_amounts(sentence)
    if bare and (opens_range or stands_alone):
        return Money(amount_of(bare).value, amounts[0].currency if amounts else None)
    if amounts:
        return Money(amounts[0].value, amounts[0].currency)
    return Money(0, None) if sentence.marks("free") else None


def _reduced_price(sentence: Sentence) -> Money | None:
    """Returns the second of two amounts where it replaces the first, as in "de R$ 100 por R$ 80"."""
    matches = (
        sentence.match(number.start - 1, "symbol number") or sentence.match(number.start, "number currency?")
        for number in sentence.marks("number")
    )
    amounts = [amount_of(match) for match in matches if match]
    if len(amounts) < 2:
        return None
    old, new = amounts[:2]
    between = [token.word for token in sentence.tokens[old.end : new.start] if token.is_word]
    is_money = new.currency is not None or (old.currency is None and new.end == len(sentence))
    if between and is_money and new.value < old.value and all(is_listed(word, "new price") for word in between):
        return Money(new.value, new.currency)
    return None


def _date_in_words(text: str, today: dt.date) -> dt.date | None:
    sentence = _sentence(text)
    days = None if names_several_days(sentence) else read_days(sentence, today)
    return days.first if days and not days.last else None


def _time_in_words(text: str) -> dt.time | None:
    return read_time_of_day(_sentence(f"at {text}"), "timetable")


def _sentence(text: str) -> Sentence:
    check_time()
    return Sentence(text)

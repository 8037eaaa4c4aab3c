"""Reads the day that a sentence asks for.

What is left unsaid (the year, the month, the week) is the next one to come.
"""

import calendar
import datetime as dt
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lexicon.sentences.sentence import Match, Sentence

_SATURDAY, _SUNDAY = 5, 6
_YEARS_BETWEEN_LEAP_DAYS = 8


class Days(NamedTuple):
    first: dt.date
    last: dt.date | None = None


class Dated(NamedTuple):
    """A stretch of the sentence that names a day, or several."""

    start: int
    end: int
    days: Days
    vagueness: int
    match: Match

    def counted_from(self, day: dt.date) -> dt.date:
        """Returns the first such day from this one on. "Tomorrow" and "in a week" always count from today."""
        resolve = _WORDINGS[self.vagueness][1]
        try:
            return self.days.first if resolve in (_from_today, _ahead) else resolve(self.match, day).first
        except (ValueError, OverflowError):
            return self.days.first


def find_days(sentence: Sentence, today: dt.date) -> list[Dated]:
    """Claims and returns the days that the sentence names and does not refuse, in order.

    Of two wordings of one day, the more exact is kept: "sábado, dia 14" is the 14th.
    """
    found = []
    for vagueness, (pattern, resolve) in enumerate(_WORDINGS):
        for match in sentence.find(pattern):
            if resolve is _bare_ordinal and not _is_a_day(sentence, match):
                continue
            start = _claim(sentence, match)
            try:
                days = resolve(match, today)
            except (ValueError, OverflowError):  # There is no such day.
                continue
            if not _is_refused(sentence, match):
                found.append(Dated(start, match.end, days, vagueness, match))
    merged: list[Dated] = []
    for dated in sorted(found, key=lambda dated: dated.start):
        if merged and _restates(sentence, merged[-1], dated):
            exact = min(merged[-1], dated, key=lambda dated: dated.vagueness)
            merged[-1] = exact._replace(start=merged[-1].start, end=dated.end)
        else:
            merged.append(dated)
    return merged


def read_days(sentence: Sentence, today: dt.date) -> Days | None:
    """Returns the first single day that a text names, or else its first span of days."""
    return first_days(find_days(sentence, today))


def first_days(found: Sequence[Dated]) -> Days | None:
    return min((dated.days for dated in found), key=lambda days: days.last is not None, default=None)


def names_several_days(sentence: Sentence) -> bool:
    """As a timetable does: "terça a quinta", "seg, qua e sex", "7 a 9 de novembro"."""
    weekdays = {mark.value for name in ("weekday", "short_weekday") for mark in sentence.marks(name)}
    dates = [*sentence.marks("numeric_date"), *sentence.marks("month")]
    spans = ("day|nth to|and day|nth of? month|short_month", "month dot? day|nth to|and day|nth !meridiem|hours|oclock")
    return len(weekdays) > 1 or len(dates) > 1 or any(next(sentence.find(span), None) for span in spans)


def _claim(sentence: Sentence, match: Match) -> int:
    """Claims a date and returns where it starts.

    Its "dia" goes with it, or "pra 4 dia 15/11" would be four days. The "de" of "dia 20 de graça" does not.
    """
    start, last = match.start, match.marks[-1]
    if sentence.before(start, "day_word") and not (sentence.is_plural(start - 1) or sentence.before(start, "noon")):
        start -= 1
    sentence.claim(start, last.start if last.name == "of" else last.end)
    return start


def _is_a_day(sentence: Sentence, match: Match) -> bool:
    """Tells "on the 20th downtown" from "the 2nd show": before another word, an ordinal needs a word such as "on"."""
    has_lead = sentence.before(match.start, "before_a_day") and sentence.tokens[match.end - 1].word[0].isdigit()
    return bool(has_lead or not sentence.at(match.end, "content") or sentence.at(match.end, "always_place"))


def _is_refused(sentence: Sentence, match: Match) -> bool:
    return bool(sentence.before(match.start, "not", over="on") or sentence.match(match.end, "not comma|stop|but"))


def _restates(sentence: Sentence, first: Dated, second: Dated) -> bool:
    is_joined = sentence.at(first.end, "to", "or", "and", "until", "returning", "handing_back")
    return 0 <= second.start - first.end <= 1 and not is_joined and not (first.days.last or second.days.last)


def _numeric(match: Match, today: dt.date) -> Days:
    fields = re.split(r"[/.-]", match.text("numeric_date"))
    numbers = [int(field) for field in fields]
    if len(fields[0]) == 4:
        return Days(dt.date(*numbers))
    day, month = numbers[:2] if numbers[1] <= 12 else (numbers[1], numbers[0])
    if len(numbers) == 2:
        return _yearly(month, day, today)
    if len(fields[2]) not in (2, 4):
        raise ValueError("not a year")
    return Days(dt.date(numbers[2] + (2000 if len(fields[2]) == 2 else 0), month, day))


def _written(match: Match, today: dt.date) -> Days:
    month, day = match.whole("month", "short_month"), match.whole("day", "nth", "first")
    return Days(dt.date(match.whole("year"), month, day)) if match.get("year") else _yearly(month, day, today)


def _holiday(match: Match, today: dt.date) -> Days:
    month, day = match.text("holiday").split("-")
    return _yearly(int(month), int(day), today)


def _moving_holiday(match: Match, today: dt.date) -> Days:
    month, nth, weekday = map(int, match.text("moving_holiday").split("-"))
    firsts = (dt.date(year, month, 1) for year in (today.year, today.year + 1))
    days = (first + dt.timedelta((weekday - first.weekday()) % 7 + 7 * (nth - 1)) for first in firsts)
    return Days(next(day for day in days if day >= today))


def _by_easter(match: Match, today: dt.date) -> Days:
    offsets = [dt.timedelta(int(days)) for days in match.text("by_easter").split()]
    easter = next(day for day in map(_easter, (today.year, today.year + 1)) if day + offsets[-1] >= today)
    return _stretch(easter + offsets[0], easter + offsets[-1], today)


def _easter(year: int) -> dt.date:
    """Returns the Sunday after the Church's full moon, which repeats every 19 years. Holds from 1900 to 2199."""
    days = (19 * (year % 19) + 24) % 30
    moon = dt.date(year, 3, 21) + dt.timedelta(days - (days >= 28))
    return moon + dt.timedelta(7 - moon.isoweekday() % 7)


def _yearly(month: int, day: int, today: dt.date) -> Days:
    for year in range(today.year, today.year + _YEARS_BETWEEN_LEAP_DAYS + 1):
        if day <= calendar.monthrange(year, month)[1] and dt.date(year, month, day) >= today:
            return Days(dt.date(year, month, day))
    raise ValueError("no such day")


def _day_of_month(match: Match, today: dt.date) -> Days:
    day = match.whole("day", "nth", "first")
    month = _month_after(today, match.whole("which_month"))
    while day > _last_of(month).day or month.replace(day=day) < today:
        month = _month_after(month, 1)
    return Days(month.replace(day=day))


def _bare_ordinal(match: Match, today: dt.date) -> Days:
    return _day_of_month(match, today)


def _from_today(match: Match, today: dt.date) -> Days:
    return Days(today + dt.timedelta(match.whole("named_day")))


def _ahead(match: Match, today: dt.date) -> Days:
    count = match.whole("count") or 1
    if match.get("days"):
        return Days(today + dt.timedelta(count * match.whole("days")))
    month = _month_after(today, count * match.whole("months"))
    return Days(month.replace(day=min(today.day, _last_of(month).day)))


def _weekday(match: Match, today: dt.date) -> Days:
    weekday = match.whole("weekday", "short_weekday")
    if match.whole("which_week"):
        return Days(today + dt.timedelta(7 - today.weekday() + weekday))
    ahead = (weekday - today.weekday()) % 7
    return Days(today + dt.timedelta(ahead or (7 if match.get("next", "coming") else 0)))


def _weekend(match: Match, today: dt.date) -> Days:
    is_next = match.get("next", "coming") and today.weekday() >= _SATURDAY
    sunday = today + dt.timedelta(_SUNDAY - today.weekday() + (7 if is_next or match.whole("which_week") else 0))
    return _stretch(sunday - dt.timedelta(1), sunday, today)


def _week(match: Match, today: dt.date) -> Days:
    monday = today + dt.timedelta(7 * match.whole("which_week") - today.weekday())
    return _stretch(monday, monday + dt.timedelta(_SUNDAY), today)


def _month(match: Match, today: dt.date) -> Days:
    ahead = (match.whole("month") - today.month) % 12 if match.get("month") else match.whole("which_month")
    first = dt.date(match.whole("year"), match.whole("month"), 1) if match.get("year") else _month_after(today, ahead)
    return _stretch(first, _last_of(first), today)


def _stretch(first: dt.date, last: dt.date, today: dt.date) -> Days:
    first = today if first < today <= last else first
    return Days(first, last if last > first else None)


def _month_after(date: dt.date, months: int) -> dt.date:
    year, month = divmod(date.year * 12 + date.month - 1 + months, 12)
    return dt.date(year, month + 1, 1)


def _last_of(month: dt.date) -> dt.date:
    return month.replace(day=calendar.monthrange(month.year, month.month)[1])


_YEAR = "comma|of|slash? year"
_COUNTED = "!person|kin|ticket|meridiem|hours"

# From the most exact wording to the vaguest.
_WORDINGS: tuple[tuple[str, Callable[[Match, dt.date], Days]], ...] = (
    ("numeric_date !unit", _numeric),
    (f"day|nth|first of|slash month|short_month dot? {_YEAR}", _written),
    ("day|nth|first of|slash month|short_month", _written),
    (f"month dot? the? day|nth {_YEAR}", _written),
    ("nth month year?", _written),
    (f"month dot? the? day|nth {_COUNTED}", _written),
    (f"day month|short_month dot? {_YEAR}", _written),
    ("day month", _written),
    ("holiday", _holiday),
    ("moving_holiday", _moving_holiday),
    ("by_easter", _by_easter),
    ("nth of? which_month", _day_of_month),
    ("which_month on? the? nth", _day_of_month),
    (f"day_word day|nth|first {_COUNTED} of? which_month?", _day_of_month),
    ("the nth !ranked|weekday|weekend", _bare_ordinal),
    ("on nth !ranked !content", _day_of_month),
    ("count|a days|months from_now", _ahead),
    ("within count|a days|months", _ahead),
    ("named_day", _from_today),
    ("which_week comma? on? weekday", _weekday),
    ("next weekday|short_weekday of? which_week?", _weekday),
    ("weekday comma|of? which_week", _weekday),
    ("weekday coming?", _weekday),
    ("on|this short_weekday", _weekday),
    ("next weekend", _weekend),
    ("weekend of? coming|which_week?", _weekend),
    ("which_week", _week),
    (f"during month {_YEAR}", _month),
    ("during month", _month),
    ("which_month", _month),
)

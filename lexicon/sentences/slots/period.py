"""Reads when something starts and ends: "from November 6 to 8", "sexta a domingo", "returning on the 12th"."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from lexicon.sentences.clauses import preamble_end
from lexicon.sentences.sentence import Mark, Sentence
from lexicon.sentences.slots.dates import Dated, find_days, first_days

_CUE_REACH = 3
_NOT_A_DAY = "!person|kin|ticket|meridiem|hours|oclock|period|unit|currency|each"


class Period(NamedTuple):
    first: dt.date | None = None
    last: dt.date | None = None
    """Set when any day from the first to this one will do."""
    end: dt.date | None = None
    """Set when the sentence says when it is over."""


def read_period(sentence: Sentence, today: dt.date, *, is_trip: bool) -> Period:
    """Claims the sentence's dates. A range is the length of a trip, and in any other request the days that will do."""
    found = find_days(sentence, today)
    for place, dated in enumerate(found):
        earlier = found[place - 1] if place else None
        if earlier and _are_joined(sentence, earlier, dated):
            sentence.add(Mark("end_day", dated.start, dated.end, ""))
            return _range(earlier.days.first, _end_after(earlier.days.first, dated), is_trip=is_trip)
        start = _bare_start(sentence, dated)
        if start:
            return _range(start, dated.days.first, is_trip=is_trip)
        if _is_the_way_back(sentence, dated, has_start=bool(earlier), is_trip=is_trip):
            sentence.add(Mark("way_back", dated.start, dated.end, ""))
            return _round_trip([*found[:place], *found[place + 1 :]], dated)
        end = _bare_end(sentence, dated)
        if end:
            return _range(dated.days.first, end, is_trip=is_trip)
    days = first_days(_asked_for(sentence, found) or found)
    return Period(days.first, days.last) if days else Period()


def _asked_for(sentence: Sentence, found: Sequence[Dated]) -> list[Dated]:
    """Leaves out the day of what is already arranged: "I have a meeting on Monday, so I need a flight on Sunday"."""
    start = preamble_end(sentence)
    return [dated for dated in found if dated.start >= start or not sentence.holds(0, dated.start, "settled")]


def _range(first: dt.date, end: dt.date, *, is_trip: bool) -> Period:
    return Period(first, None if is_trip or end <= first else end, end)


def _round_trip(others: Sequence[Dated], way_back: Dated) -> Period:
    days = first_days(others)
    if days is None:
        return Period(end=way_back.days.first)
    return Period(days.first, None, _end_after(days.first, way_back))


def _end_after(start: dt.date, end: Dated) -> dt.date:
    """Counts the end from the start: "Friday to Sunday", said on a Saturday, ends after that Friday."""
    return end.days.first if end.days.first >= start else end.counted_from(start)


def _are_joined(sentence: Sentence, first: Dated, second: Dated) -> bool:
    """A time of day may stand between them: "Friday at 9 to Sunday"."""
    joiner = sentence.before(second.start, "to", "until", "and", over="on")
    if joiner is None or not 0 <= joiner.start - first.end <= _CUE_REACH + 1:
        return False
    if joiner.name == "and":
        return joiner.start == first.end and _opens_with_between(sentence, first.start)
    return joiner.start == first.end or sentence.holds(first.end, joiner.start, "hour", "clock", "noon")


def _opens_with_between(sentence: Sentence, start: int) -> bool:
    return sentence.before(start, "only_between", over="the") is not None


def _is_the_way_back(sentence: Sentence, dated: Dated, *, has_start: bool, is_trip: bool) -> bool:
    cues = ["returning", *["handing_back"] * (has_start or is_trip), *["going_away"] * has_start]
    marks = (sentence.lately(dated.start, cue, _CUE_REACH) for cue in cues)
    # In "até Santos amanhã" and "a return ticket for Friday", the cue is about something else.
    return any(mark and not sentence.holds(mark.end, dated.start, "name", "ticket", "number") for mark in marks)


def _bare_start(sentence: Sentence, end: Dated) -> dt.date | None:
    """Reads the 6 of "de 6 a 8 de novembro", whose month is the end's."""
    joiner = sentence.before(end.start, "to", "until", "and", over="the")
    day = joiner and sentence.before(joiner.start, "day", "nth")
    if not joiner or not day or sentence.claimed[day.start] or not _has_a_number(end):
        return None
    if sentence.before(day.start, "for", "party_of", "at") and not sentence.before(day.start, "between"):
        return None
    if joiner.name == "and" and not _opens_with_between(sentence, day.start):
        return None
    number = int(float(day.value))
    month = end.days.first if number < end.days.first.day else end.days.first.replace(day=1) - dt.timedelta(1)
    sentence.claim(day.start, day.end)
    return _on_day(month, number)


def _bare_end(sentence: Sentence, start: Dated) -> dt.date | None:
    """Reads the 8 of "November 6 to 8", whose month is the start's or the next."""
    joiners = "to|until|and" if _opens_with_between(sentence, start.start) else "to|until"
    match = sentence.match(start.end, f"{joiners} the? day|nth {_NOT_A_DAY}")
    if match is None or not _has_a_number(start):
        return None
    number, first = match.whole("day", "nth"), start.days.first
    month = first if number > first.day else first.replace(day=28) + dt.timedelta(4)
    sentence.claim(match.start, match.end)
    return _on_day(month, number)


def _has_a_number(dated: Dated) -> bool:
    return dated.match.get("day", "nth", "first", "numeric_date") is not None and 1 < dated.days.first.year < 9999


def _on_day(month: dt.date, day: int) -> dt.date | None:
    try:
        return month.replace(day=day)
    except ValueError:
        return None

"""Reads the time of day that a sentence asks for.

Without "pm" or "da noite", the rest of the sentence decides: dinner at 8 is at 20:00, and breakfast at 8 is not.
A length of time and a deadline are not times of day.
"""

import datetime as dt
from typing import Literal, NamedTuple

from lexicon.sentences.sentence import Mark, Match, Sentence

_TAIL = "hours? oclock? meridiem? period?"
_COUNTED = "!person|kin|ticket"
_LATEST_AFTERNOON_HOUR = 6
# The hours that are after noon when said of each period: "2 at night" is not.
_AFTER_NOON = {"pm": range(1, 12), "afternoon": range(1, 9), "evening": range(4, 12), "evening out": range(1, 10)}

Occasion = Literal["any", "evening out", "timetable"]
"""In a timetable, 6:00 is in the morning."""

_WORDINGS = (
    "between hour and|to hour hours|meridiem|period",
    f"fraction past|to|short_of hour|noon {_TAIL}",
    f"minute minutes? past|short_of hour|noon {_TAIL}",
    f"minute minutes to hour|noon {_TAIL}",
    f"clock|dotted_clock {_TAIL}",
    f"hour|noon hours? and fraction|minute {_COUNTED} minutes? {_TAIL}",
    f"hour hours? minute {_COUNTED} minutes? {_TAIL}",
    f"hour|noon {_TAIL}",
)


class Times(NamedTuple):
    start: dt.time | None
    end: dt.time | None
    """A deadline, the close of a range, or when something is handed back."""


def read_time_of_day(sentence: Sentence, occasion: Occasion) -> dt.time | None:
    """Returns the first time that is said, other than an end."""
    return read_times(sentence, occasion).start


def read_times(sentence: Sentence, occasion: Occasion) -> Times:
    starts: list[tuple[int, dt.time]] = []
    ends: list[tuple[int, dt.time]] = []
    usual = _usual_period(sentence) or occasion
    for pattern in _WORDINGS:
        for match in sentence.find(pattern):
            if not (_is_well_formed(sentence, match) and _is_time_of_day(sentence, match)):
                continue
            sentence.claim(match.start, match.end)
            sentence.add(Mark("time_of_day", match.start, match.end, ""))
            time = _resolve(sentence, match, usual)
            (ends if _is_an_end(sentence, match) else starts).append((match.start, time))
            if match.get("between"):
                ends.append((match.end, _end_of_range(match, time)))
    starts.sort()
    ends += [(at, time) for at, time in starts[1:2] if _closes_a_range(sentence, at)]
    return Times(starts[0][1] if starts else None, min(ends)[1] if ends else None)


def _end_of_range(match: Match, start: dt.time) -> dt.time:
    """Returns the second hour of "from 2 to 5 pm"."""
    hour = int(float([mark.value for mark in match.marks if mark.name == "hour"][-1]))
    return dt.time((hour + 12 if hour < start.hour < hour + 12 else hour) % 24)


def _closes_a_range(sentence: Sentence, at: int) -> bool:
    """Tells the second time of "9:00 to 17:00" and of "Friday at 9 to Sunday at 5"."""
    joiner = sentence.before(at, "to", "at")
    is_after_a_time = joiner and sentence.before(joiner.start, "time_of_day")
    return bool(is_after_a_time or sentence.before(at, "end_day", over="at"))


def _is_well_formed(sentence: Sentence, match: Match) -> bool:
    minute = match.get("minute")
    if minute is None:
        return True
    token = sentence.tokens[minute.start]
    if minute.start == match.start:  # "quinze pras oito", but not "mesa pra dez pras oito"
        return match.whole("minute") % 5 == 0 and not sentence.before(match.start, "for", "party_of")
    if minute.start == match.marks[0].end:  # "seven thirty", but not "for 2 10 am" or "pra 4 20h"
        return token.is_word and match.whole("minute") >= 10
    return len(token.word) > 1 and not sentence.counts_things(minute.start)


def _is_time_of_day(sentence: Sentence, match: Match) -> bool:
    if match.get("meridiem", "oclock", "noon", "clock", "past", "short_of", "fraction"):
        return True
    hour = match.whole("hour")
    period = match.text("period")
    if period:  # "for 2 in the evening" is a party
        return not (period == "evening" and 0 < hour < 4 and sentence.before(match.start, "for"))
    if sentence.before(match.start, "at", over="about") or sentence.tokens[match.start - 1].text.lower() == "à":
        return len(match.marks) > 1 or not (sentence.counts_things(match.start) or _is_quantity(sentence, match))
    if match.get("hours"):
        return hour < 24 and (hour > 12 or not _is_length(sentence, match))
    is_roughly = sentence.before(match.start, "around", "daypart") and 0 < hour <= 12
    return bool(is_roughly) and not (sentence.counts_things(match.start) or _is_quantity(sentence, match))


def _is_length(sentence: Sentence, match: Match) -> bool:
    """As in "por 8 horas" and "2h de massagem", but not "amanhã 6h"."""
    follows_day = match.start > 0 and sentence.claimed[match.start - 1]
    is_few = match.whole("hour") <= _LATEST_AFTERNOON_HOUR and not (match.get("minute") or follows_day)
    return is_few or bool(sentence.before(match.start, "lasting", "within", over="about"))


def _is_quantity(sentence: Sentence, match: Match) -> bool:
    return bool(sentence.at(match.end, "person", "kin", "ticket", "unit", "each", "of_us"))


def _is_an_end(sentence: Sentence, match: Match) -> bool:
    until = sentence.before(match.start, "until", over="at")
    is_deadline = until and not sentence.before(until.start, "open")
    is_way_back = sentence.lately(match.start, "returning", 2) or sentence.before(match.start, "way_back", over="at")
    return bool(is_deadline or is_way_back)


def _usual_period(sentence: Sentence) -> str:
    """Returns what the sentence says of the time of day in words, or failing that by its subject."""
    marks = sentence.marks("daypart") or sentence.marks("usually")
    return marks[0].value if marks else ""


def _resolve(sentence: Sentence, match: Match, usual: str) -> dt.time:
    face = match.text("clock", "dotted_clock").split(":")
    if len(face) > 1:
        hour, minute = int(face[0]), int(face[1])
    else:
        hour, minute = match.whole("hour", "noon"), match.whole("minute", "fraction")
    if match.get("to", "short_of") and not match.get("between"):
        minute = -minute
    period = match.text("meridiem", "period")
    if not period and hour != 12 and not sentence.tokens[match.start].word.startswith("0"):
        is_24_hour_style = match.get("hours") is not None
        period = "pm" if usual == "any" and hour <= _LATEST_AFTERNOON_HOUR and not is_24_hour_style else usual
    return dt.time(*divmod((_on_24_hours(hour, period) * 60 + minute) % (24 * 60), 60))


def _on_24_hours(hour: int, period: str) -> int:
    if hour == 12:
        return 0 if period in ("am", "evening") else 12
    return hour + 12 if hour in _AFTER_NOON.get(period, ()) else hour

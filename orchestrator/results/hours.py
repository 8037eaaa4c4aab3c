"""Works out the hours in which each part of a request can start.

A meal implies its hour, so what follows dinner is in the evening.
"""

import datetime as dt
from dataclasses import dataclass
from enum import IntEnum

from lexicon.replies.courses import meal_time
from lexicon.sentences.request import Request

SMALL_HOURS_END = dt.time(4)

_DAY = 24 * 60
_MEAL_LENGTH = 60
_EARLY_MEAL, _LATE_MEAL = 90, 180
"""How many minutes before and after its usual hour a meal can start."""


class Timing(IntEnum):
    IMPOSSIBLE = 0
    TIGHT = 1
    COMFORTABLE = 2


@dataclass(frozen=True, slots=True)
class Hours:
    """In minutes from midnight."""

    earliest: int = 0
    comfortable_from: int = 0
    latest: int = 2 * _DAY
    preferred: int | None = None
    ready_at: dt.datetime | None = None
    """When the parts before this one could be over, if they began now."""

    def timing(self, date: dt.date | None, time: dt.time | None) -> Timing:
        if time is None:
            return Timing.COMFORTABLE
        start = _minutes(time)
        if time < SMALL_HOURS_END and self.earliest > _DAY / 2:  # A set at 00:30 follows the evening before.
            start += _DAY
        if not self.earliest <= start <= self.latest:
            return Timing.IMPOSSIBLE
        is_too_soon = date and self.ready_at and dt.datetime.combine(date, time, self.ready_at.tzinfo) < self.ready_at
        return Timing.TIGHT if is_too_soon or start < self.comfortable_from else Timing.COMFORTABLE

    def distance(self, time: dt.time | None) -> int:
        return 0 if time is None or self.preferred is None else abs(_minutes(time) - self.preferred)


def hours_for(request: Request, position: int, now: dt.datetime | None) -> Hours:
    """Returns the hours of the part at this position. A stated time is when the first part starts."""
    usual = [meal_time(part.words) for part in request.parts]
    meals = [None if time is None else _minutes(time) for time in usual]
    stated = None if request.slots.time is None else _minutes(request.slots.time)
    if request.slots.end_date:  # The parts of a trip may be on different days.
        return Hours(preferred=stated if position == 0 else None)
    earliest = comfortable = 0
    latest = 2 * _DAY
    if stated is not None:
        if position > 0:
            earliest, comfortable = stated, stated + (0 if meals[0] is None else _MEAL_LENGTH)
        meals[0] = None
    for at, meal in enumerate(meals):
        if meal is None:
            continue
        if at < position:
            earliest = max(earliest, meal - _EARLY_MEAL + _MEAL_LENGTH)
            comfortable = max(comfortable, meal + _MEAL_LENGTH)
        elif at == position:
            earliest, latest = max(earliest, meal - _EARLY_MEAL), min(latest, meal + _LATE_MEAL + _MEAL_LENGTH)
        else:
            latest = min(latest, meal + _LATE_MEAL - _MEAL_LENGTH)
    ready_at = now + dt.timedelta(minutes=_MEAL_LENGTH * position) if now and position else None
    return Hours(earliest, comfortable, latest, stated if position == 0 else None, ready_at)


def _minutes(time: dt.time) -> int:
    return time.hour * 60 + time.minute

"""Reads when an item takes place, on the clock of the venue itself."""

import datetime as dt
import re
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from lexicon.replies.fields import Fields
from lexicon.replies.values import read_date, read_time
from lexicon.tools.arguments.moments import weekday_names
from lexicon.words.identifiers import spelled
from orchestrator.parsing.values import MAX_VALUE_LENGTH, ValueReader

_CLOCK = re.compile(r"(?<![0-9:+-])[0-9]{1,2}(?::[0-9]{2}|h(?:[0-9]{2})?)(?: ?[ap]m)?", re.IGNORECASE)
_EPOCH_SECONDS = range(10**9, 5 * 10**9)  # from 2001 to 2128
_OFFSET = re.compile(r"T[0-9:.]+([+-])([01][0-9]):?([0-5][0-9])$")
_ZONE_NAME = re.compile(r"[A-Z][A-Za-z]+(?:/[A-Za-z_-]+){1,2}")


class MomentReader:
    def __init__(self, fields: Fields, today: dt.date, asked: dt.date | None) -> None:
        """A bare weekday comes round every week, so it is read as the first one from the `asked` day on."""
        self._first = ValueReader(fields).first
        self._today, self._week = today, _week_from(asked or today)

    def date(self, value: object) -> dt.date | None:
        if isinstance(value, str):
            return self.weekday(value) or read_date(value[:MAX_VALUE_LENGTH], self._today)
        if not isinstance(value, dict):
            return None
        if all(isinstance(value.get(key), int) for key in ("year", "month", "day")):
            return self.date("{year:04}-{month:02}-{day:02}".format_map(value))
        return self.full_date(value.get("local")) or self._first(value, "date", self.date)

    def weekday(self, text: str) -> dt.date | None:
        return self._week.get(spelled(text)) if text[:1].isalpha() else None

    def full_date(self, value: object) -> dt.date | None:
        """Reads only a date that starts with its year, which cannot be mistaken for a time."""
        is_full = isinstance(value, str) and len(value) >= 10 and value[:4].isdigit()
        return self.date(value) if is_full else None

    def time(self, value: object) -> dt.time | None:
        if isinstance(value, str):
            return _clock_in(value) if self.full_date(value) else read_time(value[:MAX_VALUE_LENGTH])
        if isinstance(value, dict) and isinstance(value.get("hour"), int):
            return self.time(f"{value['hour']}:{value.get('minute', 0)!s:0>2}")
        return self.time_beside_date(value)

    def time_beside_date(self, value: object) -> dt.time | None:
        if not isinstance(value, dict):
            return _clock_in(value)
        local = _clock_in(value.get("local"))
        return local or self._first(value, "time", self.time) or self._first(value, "date", self.time_beside_date)

    def instant(self, value: object) -> dt.datetime | None:
        """Reads a timestamp in UTC, or in seconds or milliseconds. An object that has the local time gives none."""
        if isinstance(value, dict):
            best = self._first(value, "date", lambda inner: inner)
            return None if "local" in value else self.instant(best or value.get("utc"))
        if type(value) is int:
            seconds = value // 1000 if value > _EPOCH_SECONDS.stop else value
            return dt.datetime.fromtimestamp(seconds, dt.UTC) if seconds in _EPOCH_SECONDS else None
        if not isinstance(value, str) or not value.endswith(("Z", "+00:00")):
            return None
        try:
            instant = dt.datetime.fromisoformat(value)
        except ValueError:
            return None
        return instant if dt.MINYEAR < instant.year < dt.MAXYEAR and instant.tzinfo else None

    def zone_within(self, value: object) -> dt.tzinfo | None:
        holder = value[0] if isinstance(value, list) and value else value
        return self._first(holder, "time zone", zone) if isinstance(holder, dict) else None


def zone(value: object) -> dt.tzinfo | None:
    is_name = isinstance(value, str) and len(value) <= MAX_VALUE_LENGTH and _ZONE_NAME.fullmatch(value)
    return _zone_named(str(value)) if is_name else None


def offset(value: object) -> dt.tzinfo | None:
    """Reads the zone of a timestamp such as 2026-11-07T20:00-06:00. UTC says nothing of where the venue is."""
    written = _OFFSET.search(value[-MAX_VALUE_LENGTH:]) if isinstance(value, str) else None
    shift = written and dt.timedelta(hours=int(written[2]), minutes=int(written[3]))
    return dt.timezone(shift if written[1] == "+" else -shift) if written and shift else None


@lru_cache(maxsize=256)
def _zone_named(name: str) -> dt.tzinfo | None:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, OSError, ValueError):
        return None


def _clock_in(value: object) -> dt.time | None:
    clock = _CLOCK.search(value[:MAX_VALUE_LENGTH]) if isinstance(value, str) else None
    time = read_time(clock[0]) if clock else None
    # A timestamp at midnight is how many servers write a bare date.
    return None if time == dt.time() else time


@lru_cache(maxsize=64)
def _week_from(first: dt.date) -> dict[str, dt.date]:
    days = (first + dt.timedelta(days=count) for count in range(7) if count <= (dt.date.max - first).days)
    return {name: day for day in days for name in weekday_names(day)}

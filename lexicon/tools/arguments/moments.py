"""Dates and times, written the way a parameter asks: ISO unless its description, example or pattern shows another."""

import datetime as dt
import re

from lexicon.words.identifiers import spelled
from lexicon.words.wordlists import read_lists

_FIELD = r"(?:yyyy|aaaa|yy|aa|mm|dd)"
_DATE_LAYOUT = re.compile(rf"\b({_FIELD}[-/.]?{_FIELD}(?:[-/.]?{_FIELD})?)(?:([t ])hh:mm(:ss)?(z|[+±])?|\b)")
_DATE_EXAMPLE = re.compile(r"\b([0-9]{1,2})([/.-])([0-9]{1,2})\2[0-9]{4}\b")
_CODES = {"yyyy": "%Y", "aaaa": "%Y", "yy": "%y", "aa": "%y", "mm": "%m", "dd": "%d"}
_TWELVE_HOURS = re.compile(r"am/pm|\b12.?hour|[0-9] ?[ap]m\b")


def date_layouts(description: str, *, with_time: bool) -> tuple[str, ...]:
    """Layouts for `strftime`, to be tried in order against the schema. Empty if it wants a time zone or a timestamp."""
    text = description.lower()
    if found := _DATE_LAYOUT.search(text):
        date, separator, seconds, zone = found.groups()
        clock = f"{separator.upper()}%H:%M{':%S' if seconds else ''}" if separator else ""
        return () if zone else (re.sub(_FIELD, lambda field: _CODES[field[0]], date) + clock,)
    if re.search("unix|epoch|rfc ?3339|utc", text):
        return ()
    if found := _DATE_EXAMPLE.search(text):
        return (found[2].join(("%m", "%d", "%Y") if int(found[3]) > 12 else ("%d", "%m", "%Y")),)
    return ("%Y-%m-%dT%H:%M:%S",) if with_time else ("%Y-%m-%d", "%d/%m/%Y", "%Y%m%d")


def time_layouts(description: str) -> tuple[str, ...]:
    text = description.lower()
    if "hh:mm:ss" in text:
        return ("%H:%M:%S",)
    if _TWELVE_HOURS.search(text) and not re.search("24.?h", text):
        return ("%I:%M %p",)
    return ("%H%M",) if "hhmm" in text else ("%H:%M", "%H:%M:%S")


def written(layouts: tuple[str, ...], date: dt.date | None, time: dt.time | None) -> list[str]:
    moment = dt.datetime.combine(date or dt.date(2000, 1, 1), time or dt.time())
    half = "AM" if moment.hour < 12 else "PM"  # strftime's own follows the locale
    return [moment.strftime(layout.replace("%p", half)) for layout in layouts if time or "%H" not in layout]


def weekday_names(date: dt.date) -> set[str]:
    return set(map(spelled, read_lists("parameters")["weekdays"][date.weekday()]))

"""Writes dates and times as a parameter asks: ISO, unless its description, example or pattern shows another layout."""

import datetime as dt
import re

from lexicon.words.identifiers import spelled
from lexicon.words.wordlists import read_lists

# Beside the codes of `strftime`, a layout may be one of these.
WITH_OFFSET, IN_UTC, UNIX_SECONDS, UNIX_MILLISECONDS = "%H with offset", "%H in UTC", "%H seconds", "%H milliseconds"

_FIELD = r"(?:yyyy|aaaa|yy|aa|mm|dd)"
_DATE_LAYOUT = re.compile(rf"\b({_FIELD}[-/.]?{_FIELD}(?:[-/.]?{_FIELD})?)(?:([t ])hh:mm(:ss)?(z|[+±])?|\b)")
_DATE_EXAMPLE = re.compile(r"\b([0-9]{1,2})([/.-])([0-9]{1,2})\2[0-9]{4}\b")
_ISO_EXAMPLE = re.compile(r"\b[0-9]{4}-[0-9]{2}-[0-9]{2}(t[0-9:.]+(z|[+-])?)?")
_CODES = {"yyyy": "%Y", "aaaa": "%Y", "yy": "%y", "aa": "%y", "mm": "%m", "dd": "%d"}
_TWELVE_HOURS = re.compile(r"am/pm|\b12.?hour|[0-9] ?[ap]m\b")
_LOCAL = "%Y-%m-%dT%H:%M:%S"
_ZONED = {"z": (IN_UTC, WITH_OFFSET), "+": (WITH_OFFSET, IN_UTC), "-": (WITH_OFFSET, IN_UTC), "±": (WITH_OFFSET,)}


def date_layouts(description: str, *, with_time: bool) -> tuple[str, ...]:
    """Returns the layouts to try against the schema, best first."""
    text = description.lower()
    layout = _DATE_LAYOUT.search(text)
    if layout:
        date, separator, seconds, zone = layout.groups()
        clock = f"{separator.upper()}%H:%M{':%S' if seconds else ''}" if separator else ""
        return _ZONED.get(zone) or (re.sub(_FIELD, lambda field: _CODES[field[0]], date) + clock,)
    if re.search("unix|epoch", text):
        return (UNIX_MILLISECONDS if re.search(r"milli|\bms\b", text) else UNIX_SECONDS,)
    iso = _ISO_EXAMPLE.search(text)
    if iso:
        return _ZONED.get(iso[2]) or ((_LOCAL,) if iso[1] else ("%Y-%m-%d",))
    if re.search(r"\butc\b|rfc ?3339", text):
        return IN_UTC, WITH_OFFSET
    example = _DATE_EXAMPLE.search(text)
    if example:
        return (example[2].join(("%m", "%d", "%Y") if int(example[3]) > 12 else ("%d", "%m", "%Y")),)
    return (_LOCAL, WITH_OFFSET) if with_time else ("%Y-%m-%d", "%d/%m/%Y", "%Y%m%d")


def zoned_layouts(description: str) -> tuple[str, ...]:
    """Returns the layouts of the format `date-time`, which always has a zone."""
    return _ZONED["z" if re.search(r"\bUTC\b|[0-9sS]Z\b", description) else "+"]


def time_layouts(description: str) -> tuple[str, ...]:
    text = description.lower()
    if "hh:mm:ss" in text:
        return ("%H:%M:%S",)
    if _TWELVE_HOURS.search(text) and not re.search("24.?h", text):
        return ("%I:%M %p",)
    return ("%H%M",) if "hhmm" in text else ("%H:%M", "%H:%M:%S")


def shows_date(description: str) -> bool:
    """Returns whether the text has a date's layout or example."""
    text = description.lower()
    return any(pattern.search(text) for pattern in (_DATE_LAYOUT, _ISO_EXAMPLE)) or shows_date_and_time(text)


def shows_date_and_time(description: str) -> bool:
    """Returns whether the text shows a value with both, as "Start time, such as 2026-08-13T09:00:00Z" does."""
    text = description.lower()
    layout, iso = _DATE_LAYOUT.search(text), _ISO_EXAMPLE.search(text)
    return bool((layout and layout[2]) or (iso and iso[1]) or re.search("iso.?8601|rfc ?3339|unix|epoch", text))


def needs_time(layouts: tuple[str, ...]) -> bool:
    return bool(layouts) and all("%H" in layout for layout in layouts)


def write_moment(
    layouts: tuple[str, ...], date: dt.date | None, time: dt.time | None, zone: dt.tzinfo
) -> list[str | int]:
    """Returns the moment in each layout that it has the parts for."""
    moment = dt.datetime.combine(date or dt.date(2000, 1, 1), time or dt.time(), zone)
    usable = (layout for layout in layouts if time or "%H" not in layout)
    return [form for layout in usable for form in _forms(moment, layout)]


def weekday_names(date: dt.date) -> set[str]:
    return set(map(spelled, read_lists("parameters")["weekdays"][date.weekday()]))


def _forms(moment: dt.datetime, layout: str) -> list[str | int]:
    if layout == WITH_OFFSET:
        return [moment.isoformat(timespec="seconds")]
    if not dt.MINYEAR < moment.year < dt.MAXYEAR:  # In another zone it could fall off the calendar.
        return []
    if layout == IN_UTC:
        return [moment.astimezone(dt.UTC).strftime(f"{_LOCAL}Z")]
    if layout in (UNIX_SECONDS, UNIX_MILLISECONDS):
        count = int(moment.timestamp()) * (1000 if layout == UNIX_MILLISECONDS else 1)
        return [count, str(count)]
    half = "AM" if moment.hour < 12 else "PM"  # That of `strftime` follows the locale.
    return [moment.strftime(layout.replace("%p", half))]

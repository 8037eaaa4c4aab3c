"""Reads what is left to choose once an item is picked: a free slot, a variant, a size.

The choices come from a look-up's reply, or from a list inside the item.
"""

import datetime as dt
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

from lexicon.replies.values import read_date, read_money, read_time
from lexicon.tools.arguments import Parameter
from lexicon.tools.arguments.facts import as_boolean
from lexicon.tools.arguments.moments import write_moment
from lexicon.words.normalize import fold, keys
from orchestrator.booking.fields import Fields, Scalar, flatten, has_same_named, is_id, last_key, same_named
from orchestrator.booking.tool_form import first_fitted, takes_id
from orchestrator.booking.words import is_listed, mentions, name_words, subject_words, text_words
from orchestrator.parsing.item import Item, clean_line
from orchestrator.parsing.payloads import json_payloads, texts_of
from orchestrator.parsing.text_lists import rows_in_text

_MAX_ENTRIES = 2000
_MAX_DEPTH = 6
_MAX_LABEL_LENGTH = 80
_MAX_PROSE_READ = 4000

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_FULL_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4}")
_CLOCK = re.compile(r"(?<![\d:])\d{1,2}(?::\d\d(?: ?[ap]m)?|h(?:\d\d)?\b| ?[ap]m)", re.IGNORECASE)
_SENTENCE_END = re.compile(r"\n|[.;!] ")
_CLOCK_RANGE = re.compile(r"\d ?(?:-|–|to|às|as|até) ?\d{1,2}[:h]")


@dataclass(frozen=True)
class Choice:
    fields: Fields
    """Its own values. A choice that is a bare text or number has one field, named ""."""
    date: dt.date | None = None
    time: dt.time | None = None
    zone: dt.tzinfo = dt.UTC
    offer: Item | None = None
    """The choice read as an item, if a look-up gave it a price of its own."""

    @cached_property
    def label(self) -> str:
        names = [str(value) for path, value in self.fields.items() if is_listed(name_words(path), "label keys")]
        others = [str(value) for path, value in self.fields.items() if _describes(path, value)]
        names = [name for name in names or self._named_things() if not _CLOCK.fullmatch(name)]
        parts = (
            [f"{self.time:%H:%M}", *names[:1]] if self.time else names[:1] or others or map(str, self.fields.values())
        )
        return clean_line(" ".join(parts), _MAX_LABEL_LENGTH)

    def label_among(self, choices: Sequence["Choice"]) -> str:
        """Returns the label, with a value that tells the choice from another of the same label and day."""
        twins = (each for each in choices if each is not self and (each.date, each.label) == (self.date, self.label))
        twin = next(twins, self)
        own = [str(value) for path, value in self.fields.items() if value != twin.fields.get(path) and not is_id(path)]
        return clean_line(" ".join([self.label, *own[:1]]), _MAX_LABEL_LENGTH)

    @property
    def price(self) -> float | None:
        prices = (value for path, value in self.fields.items() if _is_price_key(path))
        return next((money.amount for money in map(read_money, map(str, prices)) if money), None)

    def covers(self, start: dt.time, end: dt.time) -> bool:
        """Tells whether the choice is a free period that these hours lie in."""
        ends = (read_time(str(value)) for path, value in self.fields.items() if mentions(name_words(path), "ends"))
        return self.time is not None and any(self.time <= start < end <= each for each in ends if each)

    def has_room_for(self, people: int) -> bool:
        """Tells whether the party fits into a slot, as far as the slot says."""
        left = (value for path, value in self.fields.items() if mentions(name_words(path), "places left"))
        return self.time is None or all(count >= people for count in left if type(count) is int)

    def value_for(self, parameter: Parameter) -> object | None:
        """Returns what the parameter gets if this is chosen."""
        candidates: list[object] = []
        if parameter.takes_time:
            if self.time is not None and (self.date is not None or parameter.concept == "time"):
                candidates += write_moment(parameter.layouts, self.date, self.time, self.zone)
        else:
            candidates += [*same_named(parameter.name, self.fields), *self._own_values(parameter)]
        return first_fitted(candidates, parameter)

    def entry_for(self, parameter: Parameter) -> object | None:
        """Returns the choice's own value, without the list that the parameter may want around it."""
        value = self.value_for(parameter)
        return value[0] if isinstance(value, list) and value else value

    def is_called(self, answer: object, parameter: Parameter) -> bool:
        """Tells whether an answer is the choice's value or its label."""
        names = (self.entry_for(parameter), self.label)
        return fold(str(answer)).strip() in (fold(str(name)) for name in names)

    def is_at(self, answer: object) -> bool:
        """Tells whether an answer, such as "9 pm", is the choice's time."""
        text = str(answer)
        return self.time is not None and _CLOCK.search(text) is not None and read_time(text) == self.time

    def is_mentioned_in(self, text: str, parameter: Parameter) -> bool:
        """Tells whether the text has the choice's label. A short one counts only after its name, as in "size S"."""
        label = self.label if len(self.label) > 2 else f"{last_key(parameter.name)} {self.label}"
        return f" {' '.join(keys(label))} " in f" {' '.join(keys(text))} "

    def has_field_for(self, parameter: Parameter) -> bool:
        is_there = parameter.takes_time or has_same_named(parameter.name, self.fields)
        return is_there and self.value_for(parameter) is not None

    def _named_things(self) -> list[str]:
        return [str(value) for path, value in self.fields.items() if mentions(name_words(path), "name words")]

    def _own_values(self, parameter: Parameter) -> Iterator[Scalar]:
        own = {path: value for path, value in self.fields.items() if "." not in path}
        if "" in own and not (self.time and takes_id(parameter)):
            yield own[""]
        if takes_id(parameter):
            ids = [path for path in own if is_id(path) and subject_words(path) <= subject_words(parameter.name)]
            yield from (own[path] for path in sorted(ids, key=lambda path: name_words(path)[-1:] != ("id",)))
        else:
            for heading in ("numbers", "codes", "label keys"):
                yield from (value for path, value in own.items() if is_listed(name_words(path), heading))


def choices_in_item(
    row: Mapping[str, object], parameter: Parameter, day: dt.date | None, zone: dt.tzinfo
) -> list[Choice] | None:
    """Returns the free entries of the item's list that the parameter is named after, or None if it has no such list."""
    subject = subject_words(last_key(parameter.name))
    is_line_id = takes_id(parameter) and all(is_listed([word], "item nouns") for word in subject)
    telling = {word for word in subject if not is_listed([word], "item nouns")}
    wants_variant = is_line_id and (len(parameter.path) > 1 or "variant" in parameter.description.lower())
    for key, entries in row.items():
        words = name_words(key)
        is_named_so = bool(subject) and (telling or subject) <= set(words)
        is_variants = wants_variant and mentions(words, "variant nouns")
        is_slots = parameter.takes_time and mentions(words, "slot nouns")
        if isinstance(entries, list) and entries and (is_named_so or is_variants or is_slots):
            found = [entry for entry in _entries(entries, day, zone, 0) if entry.value_for(parameter) is not None]
            if found:
                return _free_on(day, found)
    return None


def choices_in_details(
    result: Mapping[str, Any], parameter: Parameter, day: dt.date | None, zone: dt.tzinfo
) -> list[Choice] | None:
    """Returns a reply's free entries that are plainly the parameter's, by their list's name or their own key."""
    payloads = _payloads(result)
    for payload in payloads[:1]:
        for holder in _objects(payload, 0):
            choices = choices_in_item(holder, parameter, day, zone)
            if choices is not None:
                return choices
    entries = _free_on(day, _entries_of(payloads, day, zone)) if takes_id(parameter) else []
    return [entry for entry in entries if has_same_named(parameter.name, entry.fields)] or None


def choices_in_reply(
    result: Mapping[str, Any], day: dt.date | None, zone: dt.tzinfo, today: dt.date
) -> list[Choice] | None:
    """Returns the free entries in an availability look-up's reply, or None if it does not tell."""
    payloads = _payloads(result)
    if not payloads:
        return _choices_in_prose("\n".join(texts_of(result))[:_MAX_PROSE_READ], day, zone, today)
    found = _entries_of(payloads, day, zone)
    if found:
        return _free_on(day, found)
    says_none = _has_empty_slots(payloads[0]) or not _is_free(flatten(payloads[0]))
    return [] if says_none else None


def _payloads(result: Mapping[str, Any]) -> list[object]:
    """Returns a reply's JSON, or else the rows of its Markdown list. A list of bare times is read as prose."""
    payloads = json_payloads(result)
    if payloads:
        return payloads
    text = "\n".join(texts_of(result))
    rows = rows_in_text(text)
    has_ids = any(is_id(key) for row in rows for key in row)
    return [rows] if rows and (has_ids or not _CLOCK.search(text)) else []


def _objects(value: object, depth: int) -> Iterator[Mapping[str, object]]:
    """Yields an object and the objects that it wraps."""
    if isinstance(value, dict) and depth < _MAX_DEPTH:
        yield value
        for key, inner in value.items():
            if not mentions(name_words(key), "taken") and not _date_in(key):
                yield from _objects(inner, depth + 1)


def _entries_of(payloads: Sequence[object], day: dt.date | None, zone: dt.tzinfo) -> list[Choice]:
    return list(islice((entry for payload in payloads for entry in _entries(payload, day, zone, 0)), _MAX_ENTRIES))


def _entries(value: object, day: dt.date | None, zone: dt.tzinfo, depth: int) -> Iterator[Choice]:
    """Yields the entries of every list in the value. A key may be their day, or may itself be a slot."""
    if depth > _MAX_DEPTH:
        return
    if isinstance(value, list):
        for entry in value[:_MAX_ENTRIES]:
            choice = _choice(entry, day, zone)
            inner = [] if choice.time else islice(_entries(entry, choice.date, zone, depth + 1), _MAX_ENTRIES)
            timed = [replace(each, fields={**choice.fields, **each.fields}) for each in inner if each.time]
            yield from timed or [choice]
    elif isinstance(value, dict):
        for key, inner_value in list(value.items())[:_MAX_ENTRIES]:
            if isinstance(inner_value, bool | str | int) and _CLOCK.fullmatch(key):
                yield _choice({"time": key, "available": inner_value}, day, zone)
            elif not mentions(name_words(key), "taken"):
                yield from _entries(inner_value, _date_in(key) or day, zone, depth + 1)


def _choice(entry: object, day: dt.date | None, zone: dt.tzinfo) -> Choice:
    fields = flatten(entry)
    starts = [
        value
        for path, value in fields.items()
        if isinstance(value, str) and not mentions(name_words(path), "ends") and not is_id(path) and not _in_list(path)
    ]
    date = next(filter(None, map(_date_in, starts)), day)
    for text in starts:
        if _ISO_DATE.match(text) and ":" in text:
            moment = _moment(text, zone)
            if moment:
                return Choice(fields, moment.date(), moment.time(), moment.tzinfo or zone)
        clock = _CLOCK.search(text) if _FULL_DATE.match(text) else _CLOCK.match(text)
        if clock and read_time(clock[0]):
            return Choice(fields, date, read_time(clock[0]), zone)
    return Choice(fields, date, None, zone)


def _moment(text: str, zone: dt.tzinfo) -> dt.datetime | None:
    """Reads an ISO date and time. UTC is shown in the city's zone, and any other offset is the venue's own."""
    try:
        moment = dt.datetime.fromisoformat(text)
        return moment.astimezone(zone) if moment.utcoffset() == dt.timedelta(0) else moment
    except (ValueError, OverflowError):
        return None


def _date_in(text: str) -> dt.date | None:
    date = _FULL_DATE.match(text)
    return read_date(date[0], dt.date.min) if date else None


def _describes(path: str, value: Scalar) -> bool:
    """Tells whether a field belongs in a label, as an id, a price, a flag and a stock do not."""
    is_stock = isinstance(value, int) and mentions(name_words(path), "counts", "places left")
    return not (is_stock or isinstance(value, bool) or is_id(path) or _is_price_key(path))


def _is_price_key(path: str) -> bool:
    words = name_words(path)
    return mentions(words, "price keys") and not is_id(path) and not mentions(words, "label keys")


def _in_list(path: str) -> bool:
    return any(key.isdigit() for key in path.split("."))


def _free_on(day: dt.date | None, choices: Sequence[Choice]) -> list[Choice]:
    return [choice for choice in choices if _is_free(choice.fields) and (day is None or choice.date in (None, day))]


def _is_free(fields: Fields) -> bool:
    for path, value in fields.items():
        words = name_words(last_key(path))
        if isinstance(value, str):
            is_remark = is_listed(words, "customer's fields") and len(value.split()) <= 2
            is_status = is_remark or is_listed(words, "status keys") or mentions(words, "free", "slot nouns")
            is_taken = (is_status and _says_taken(value)) or (mentions(words, "free") and as_boolean(value) is False)
        elif value is True:
            is_taken = mentions(words, "taken")
        else:
            is_taken = not value and mentions(words, "free", "places left") and not mentions(words, "taken")
        if is_taken and not _in_list(path):
            return False
    return True


def _says_taken(status: str) -> bool:
    words = name_words(status)
    return mentions(words, "taken") or (mentions(words, "free") and mentions(words, "negations")) or "❌" in status


def _has_empty_slots(payload: object, depth: int = 0) -> bool:
    if not isinstance(payload, dict) or depth > _MAX_DEPTH:
        return payload == [] and depth == 0
    for key, value in payload.items():
        is_about_slots = _date_in(key) or mentions(name_words(key), "slot nouns", "free", "wrappers")
        if is_about_slots and not mentions(name_words(key), "taken") and value in ([], {}):
            return True
    return any(_has_empty_slots(value, depth + 1) for value in payload.values())


def _choices_in_prose(text: str, day: dt.date | None, zone: dt.tzinfo, today: dt.date) -> list[Choice] | None:
    """Reads "Free times: 9:00, 10:30" line by line. A day, or a heading such as "Booked:", holds for later lines.

    Opening hours do not tell what is free, and nor does a list of only the times that are taken.
    """
    choices, date, is_under_taken = [], day, False
    week_start = max(today, (day or today) - dt.timedelta(days=6))  # "Friday" is that of the asked week.
    for line in _SENTENCE_END.split(text):
        clocks, rest = _CLOCK.findall(line), _CLOCK.sub("", line)
        is_taken = _says_taken(line) or mentions(text_words(line), "negations")
        date = read_date(rest.strip("*#-•:, "), week_start) or date
        if not clocks:
            is_under_taken = is_taken if line.rstrip("* ").endswith(":") else is_under_taken
        elif _CLOCK_RANGE.search(line):
            return None
        elif not is_taken and not is_under_taken:
            choices += [_choice(clock, date, zone) for clock in clocks]
    tells = len(choices) > 1 or (bool(choices) and mentions(text_words(text), "free"))
    on_the_day = _free_on(day, choices)
    return on_the_day if tells and (on_the_day or len({choice.date for choice in choices}) > 1) else None

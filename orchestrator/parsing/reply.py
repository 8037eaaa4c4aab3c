"""A tool's result becomes items, prose or an error, whatever its shape.

Structured content is tried first, then JSON in the text. Prose is kept only if there is no list, even an empty one.
Prose that is itself a list of things with prices or ids gives items too.
"""

import datetime as dt
import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from lexicon.replies.fields import Fields, fields_for, is_listed
from lexicon.replies.time_limit import OutOfTimeError, time_limit
from lexicon.vocabulary.vocabulary import Vocabulary
from orchestrator.parsing.find_items import MAX_DEPTH, ItemFinder
from orchestrator.parsing.item import Item, clean_line, clean_prose
from orchestrator.parsing.payloads import attachments_of, contents_of, payload_sources
from orchestrator.parsing.row import RowReader
from orchestrator.parsing.text_lists import rows_in_text
from orchestrator.records.hints import ToolHints

MAX_PROSE_LENGTH, MAX_ERROR_LENGTH = 2000, 300
MAX_VALUES = 30_000
"""The objects and lists that are read of one reply."""
MAX_SECONDS = 1.5
"""The processor time that they may take. Ordinary rows need less than half of it."""

_WRAPPERS = ("result", "data", "response", "body")


@dataclass(frozen=True, slots=True)
class ParsedReply:
    items: tuple[Item, ...] = ()
    text: str | None = None
    error: str | None = None
    cut: bool = False
    """The reply held more items than were read."""
    values_read: int = field(default=0, compare=False)


def read_reply(
    result: Mapping[str, object],
    vocabulary: Vocabulary,
    *,
    today: dt.date,
    currency: str,
    asked: dt.date | None = None,
    hints: ToolHints | None = None,
    max_values: int = MAX_VALUES,
    max_seconds: float = MAX_SECONDS,
) -> ParsedReply:
    """Reads a result. `currency` is that of a price that names none, and `asked` is the request's first day."""
    if result.get("isError"):
        return ParsedReply(error=reply_failure(result, vocabulary))
    fields = fields_for(vocabulary)
    structured, texts = contents_of(result)
    rows = RowReader(fields, today, asked, hints)
    has_list, values_read = False, 0
    for payloads in payload_sources(structured, texts):
        sound = [payload for payload in payloads if _failure(payload, fields) is None]
        finder = ItemFinder(fields, rows, currency, max_values)
        try:
            with time_limit(max_seconds):
                finder.add(sound[0] if len(sound) == 1 else sound or None)
        except RecursionError:
            return ParsedReply(error=f"The reply nests deeper than {MAX_DEPTH} levels.")
        values_read += finder.visits
        items = finder.items()
        if items or finder.cut:
            return ParsedReply(items, cut=finder.cut, values_read=values_read)
        failure = _first_failure(payloads, fields)
        if failure is not None:
            return ParsedReply(error=_error_text(failure, texts))
        has_list = has_list or finder.has_empty_list
    if has_list:
        return ParsedReply(values_read=values_read)
    finder = ItemFinder(fields, rows, currency, max_values)
    with time_limit(max_seconds):
        items = _items_in_prose("\n".join(texts), finder)
    text = _prose(structured, texts + attachments_of(result))
    return ParsedReply(items, text, cut=bool(items) and finder.cut, values_read=values_read + finder.visits)


def _items_in_prose(text: str, finder: ItemFinder) -> tuple[Item, ...]:
    """A list is a catalogue if most of it has a price or an id, which the steps of a recipe or a route have not."""
    try:
        rows = rows_in_text(text)
    except OutOfTimeError:
        return ()
    finder.add(rows)
    items = finder.items()
    on_offer = [item for item in items if item.price is not None or item.id is not None]
    return items if len(on_offer) * 2 > min(len(rows), finder.visits) else ()


def reply_failure(result: Mapping[str, object], vocabulary: Vocabulary) -> str | None:
    """Returns what a result says of its failure, by `isError` or in its JSON. None means that it did not fail."""
    structured, texts = contents_of(result)
    payloads = [payload for payloads in payload_sources(structured, texts) for payload in payloads]
    failure = _first_failure(payloads, fields_for(vocabulary))
    return None if failure is None and not result.get("isError") else _error_text(failure, texts)


def _first_failure(payloads: list[object], fields: Fields) -> str | None:
    failures = (find(payload, fields) for payload in payloads for find in (_failure, _listed_failure))
    return next((failure for failure in failures if failure is not None), None)


def _failure(payload: object, fields: Fields) -> str | None:
    """Returns what a payload says of its failure, which may be nothing. None means that it admits to none."""
    for _ in _WRAPPERS:
        if not isinstance(payload, dict):
            break
        found = fields.layout(payload).fields
        for each in found.get("failure", ()):
            if payload[each.key]:
                return _message(payload[each.key], fields, beside=payload)
        status = payload.get("status")
        if any(payload[each.key] is False for each in found.get("success", ())) or (
            isinstance(status, str) and is_listed(status, "failed statuses")
        ):
            return _listed_failure(payload, fields) or _message(payload, fields)
        payload = next((payload[key] for key in _WRAPPERS if key in payload), None)
    return None


def _listed_failure(payload: object, fields: Fields) -> str | None:
    """Returns the first of a list of errors. Such a list fails only a reply that has no items."""
    if isinstance(payload, dict):
        for each in fields.layout(payload).fields.get("failures", ()):
            errors = payload[each.key]
            if isinstance(errors, list) and errors:
                return _message(errors[0], fields)
    return None


def _message(error: object, fields: Fields, beside: object = None) -> str:
    said = [error] if isinstance(error, str) else []
    for holder in (error, beside):
        if isinstance(holder, dict):
            values = (holder[each.key] for each in fields.layout(holder).fields.get("message", ()))
            said += [value for value in values if isinstance(value, str)][:1]
    return ": ".join(dict.fromkeys(said))


def _error_text(message: str | None, texts: list[str]) -> str:
    said = clean_line(message or " ".join(texts), MAX_ERROR_LENGTH)
    return said or "The entity reported an error and gave no reason."


def _prose(structured: object, texts: list[str]) -> str | None:
    if not texts and structured:
        try:
            texts = [json.dumps(structured, ensure_ascii=False)]
        except (ValueError, RecursionError):
            return None
    prose = clean_prose("\n".join(texts), MAX_PROSE_LENGTH)
    return None if prose in ("", "{}", "null") else prose

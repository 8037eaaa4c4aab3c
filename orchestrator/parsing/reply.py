"""A tool's result becomes items, prose or an error, whatever its shape.

Structured content is tried first, then JSON in the text. Prose is kept only if there is no list, even an empty one.
"""

import datetime as dt
import itertools
import json
from collections.abc import Mapping
from dataclasses import dataclass

from lexicon.replies.fields import Fields, fields_for, is_listed
from lexicon.vocabulary.vocabulary import Vocabulary
from orchestrator.parsing.find_items import DEEPEST, Catalogue
from orchestrator.parsing.item import Item, clean_line, clean_prose
from orchestrator.parsing.payloads import contents_of, json_payloads, payload_sources, texts_of
from orchestrator.parsing.row import RowReader

MAX_PROSE_LENGTH, MAX_ERROR_LENGTH = 2000, 300

_WRAPPERS = ("result", "data", "response", "body")


@dataclass(frozen=True, slots=True)
class ParsedReply:
    items: tuple[Item, ...] = ()
    text: str | None = None
    error: str | None = None
    cut: bool = False
    """The reply held more items than were read."""


def read_reply(
    result: Mapping[str, object], vocabulary: Vocabulary, *, today: dt.date, currency: str, asked: dt.date | None = None
) -> ParsedReply:
    """`currency` is that of a price that names none, and `asked` the request's first day."""
    fields = fields_for(vocabulary)
    structured, texts = contents_of(result)
    if result.get("isError"):
        failures = (
            _failure(payload, fields) for payloads in payload_sources(structured, texts) for payload in payloads
        )
        return _error(next(filter(None, failures), None), texts)

    has_list = False
    for payloads in payload_sources(structured, texts):
        sound = [payload for payload in payloads if _failure(payload, fields) is None]
        catalogue = Catalogue(fields, RowReader(fields, today, asked), currency)
        try:
            catalogue.add(sound[0] if len(sound) == 1 else sound or None)
        except RecursionError:
            return ParsedReply(error=f"The reply nests deeper than {DEEPEST} levels.")
        if items := catalogue.items():
            return ParsedReply(items, cut=catalogue.cut)
        for payload, find in itertools.product(payloads, (_failure, _listed_failure)):
            if (failure := find(payload, fields)) is not None:
                return _error(failure, texts)
        has_list = has_list or catalogue.has_empty_list
    return ParsedReply() if has_list else ParsedReply(text=_prose(structured, texts))


def reply_failure(result: Mapping[str, object], vocabulary: Vocabulary) -> str | None:
    """Returns what a result says of its failure, by `isError` or in its JSON. None means that it did not fail."""
    fields = fields_for(vocabulary)
    payloads = json_payloads(result)
    failures = (find(payload, fields) for payload in payloads for find in (_failure, _listed_failure))
    failure = next((failure for failure in failures if failure is not None), None)
    if failure is None and not result.get("isError"):
        return None
    return _error(failure, texts_of(result)).error


def _failure(payload: object, fields: Fields) -> str | None:
    """What a payload that admits to failing says of it, which may be nothing. None if it does not."""
    for _ in _WRAPPERS:
        if not isinstance(payload, dict):
            break
        found = fields.layout(payload).fields
        for field in found.get("failure", ()):
            if payload[field.key]:
                return _message(payload[field.key], fields, beside=payload)
        status = payload.get("status")
        if any(payload[field.key] is False for field in found.get("success", ())) or (
            isinstance(status, str) and is_listed(status, "failed statuses")
        ):
            return _listed_failure(payload, fields) or _message(payload, fields)
        payload = next((payload[key] for key in _WRAPPERS if key in payload), None)
    return None


def _listed_failure(payload: object, fields: Fields) -> str | None:
    """A list of errors fails only a reply that has no items."""
    if isinstance(payload, dict):
        for field in fields.layout(payload).fields.get("failures", ()):
            if isinstance(errors := payload[field.key], list) and errors:
                return _message(errors[0], fields)
    return None


def _message(error: object, fields: Fields, beside: object = None) -> str:
    said = [error] if isinstance(error, str) else []
    for holder in (error, beside):
        if isinstance(holder, dict):
            values = (holder[field.key] for field in fields.layout(holder).fields.get("message", ()))
            said += [value for value in values if isinstance(value, str)][:1]
    return ": ".join(dict.fromkeys(said))


def _error(message: str | None, texts: list[str]) -> ParsedReply:
    said = clean_line(message or " ".join(texts), MAX_ERROR_LENGTH)
    return ParsedReply(error=said or "The entity reported an error and gave no reason.")


def _prose(structured: object, texts: list[str]) -> str | None:
    if not texts and structured:
        try:
            texts = [json.dumps(structured, ensure_ascii=False)]
        except (ValueError, RecursionError):
            return None
    prose = clean_prose("\n".join(texts), MAX_PROSE_LENGTH)
    return None if prose in ("", "{}", "null") else prose

"""Finds the code that a customer would quote, and the link that they should follow, in an entity's reply."""

import re
from collections.abc import Mapping, Set
from typing import Any

from orchestrator.booking.fields import Fields, Scalar, is_id, last_key, names_a_booking, own_words, web_link
from orchestrator.booking.words import Words, is_listed, mentions, name_words, rank_in, subject_words, text_words

_MAX_REFERENCE_LENGTH = 120
_MAX_LINK_DEPTH = 3
_LABEL_REACH = 4
_UNRANKED = 100

_LINK = re.compile(r"https?://[^\s<>\"')\]]+")
_SENTENCE_END = re.compile(r"[.!?;]\s|\n")
_ABBREVIATION = re.compile(r"\b(no|nr|ref|c[oó]d)\.(?= \S{0,20}\d)", re.IGNORECASE)
_CODE = re.compile(r"(?<![\w/.-])(?<!\d:)(?:(?=[\w-]{0,60}\d)\w[\w-]{0,60}|[A-Z]{5,12})(?![\w/-]|[:.,]\d)")
_DATE_OR_TIME = re.compile(r"\d{4}-\d\d-\d\d.*|\d{1,2}(h\d{0,2}|[ap]m)", re.IGNORECASE)


def find_reference(fields: Fields, message: str, echoes: Set[str], tools: str) -> str | None:
    """Returns the booking's own code. `echoes` are the values that the `tools` were sent, which are no such code."""
    return _in_fields(fields, echoes, name_words(tools)) or _in_prose(message, echoes)


def find_link(result: Mapping[str, Any], fields: Fields, message: str) -> str | None:
    """Returns the link to pay or to see the booking."""
    paths = [path for path in fields if web_link(fields[path]) and not mentions(name_words(path), "other links")]
    paths.sort(key=lambda path: not mentions(name_words(last_key(path)), "payment links"))
    content = result.get("content")
    blocks = [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []
    in_prose = [link.rstrip(".,;!*") for link in _LINK.findall(message)]
    candidates = [
        *(fields[path] for path in paths if len(own_words(path)) <= _MAX_LINK_DEPTH),
        *(block.get("uri") for block in blocks if block.get("type") == "resource_link"),
        *sorted(in_prose, key=lambda link: not mentions(text_words(link), "payment links")),
    ]
    return next(filter(None, map(web_link, candidates)), None)


def _in_fields(fields: Fields, echoes: Set[str], tool_words: Words) -> str | None:
    """Takes a confirmation number before an id, and never the venue's id. `book_lesson` may give a `lesson_id`."""
    ranks: dict[str, tuple[bool, int, bool]] = {}
    for path, value in fields.items():
        words = own_words(path)
        is_plainly_so = len(words) <= 3 and mentions(name_words(last_key(path)), "booking codes")
        subjects = subject_words(last_key(path) if is_plainly_so else " ".join(words))
        others = [word for word in subjects if not is_listed([word], "booking nouns")]
        is_own = bool(words) and (not others or (is_id(path) and set(others) <= set(tool_words)))
        if is_own and _is_a_code(path, value) and (names_a_booking(path) or str(value) not in echoes):
            listed = [rank_in(word, "id words") for word in words]
            ranks[path] = (
                bool(others),
                min((rank for rank in listed if rank is not None), default=_UNRANKED),
                not subjects,
            )
    return str(fields[min(ranks, key=ranks.__getitem__)]) if ranks else None


def _is_a_code(path: str, value: Scalar) -> bool:
    """Tells a code from a count such as `{"tickets": 4}`, and from a status such as `{"code": "SOLD_OUT"}`."""
    if isinstance(value, bool | float) or web_link(value) or len(str(value)) > _MAX_REFERENCE_LENGTH:
        return False
    may_be_a_status = is_listed(own_words(path), "status keys")
    if isinstance(value, int):
        return is_id(path) and not (may_be_a_status and value < 600)
    if any(map(str.isdigit, value)):
        return value.count(" ") <= int(is_id(path))
    return is_id(path) and " " not in value and not (may_be_a_status and ("_" in value or _is_a_verdict(value)))


def _in_prose(message: str, echoes: Set[str]) -> str | None:
    """Returns a code that follows a label, as in "Confirmation number: 8841" or "Reserva AB-12 confirmada"."""
    message = _ABBREVIATION.sub(r"\1", message)
    for match in _CODE.finditer(message):
        code, before = match[0], _SENTENCE_END.split(message[: match.start()])[-1]
        label = text_words(before[-60:])[-_LABEL_REACH:]
        if code in echoes or _DATE_OR_TIME.fullmatch(code) or mentions(label, "not ids") or _is_a_verdict(code):
            continue
        is_named_outright = is_listed(label[-1:], "id words") or before.endswith("#")
        if len(code) == 1 and not (is_named_outright and mentions(label[-2:], "booking nouns")):
            continue
        is_introduced = before.rstrip(" *`").endswith((":", "#"))
        is_mixed = not code.isdigit() and not code.isalpha()
        if mentions(label, "id words") and (is_introduced or is_mixed or mentions(label[-2:], "id words")):
            return code
        if mentions(label[-2:], "booking nouns", "accepted") and (is_mixed or before.endswith("#")):
            return code
        after = text_words(_SENTENCE_END.split(message[match.end() :][:40])[0])[:1]
        counts_nothing = not after or mentions(after, "accepted", "accepting phrases")
        if is_listed(label[-1:], "booking nouns") and code.isdigit() and len(code) > 2 and counts_nothing:
            return code
    return None


def _is_a_verdict(code: str) -> bool:
    has_digits = any(map(str.isdigit, code))
    return not has_digits and mentions(name_words(code), "accepted", "refused", "pending", "cancelled")

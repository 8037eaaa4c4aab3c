"""Reads an entity's reply to a booking or a cancellation. It never claims more than the entity said.

JSON is judged by its errors, flags and statuses, and prose by its words. A reply that says neither yes nor no is
`unknown`. For a cancellation, `booked` means that the entity accepted it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any, Literal

from lexicon.words.normalize import fold, keys
from orchestrator.booking.fields import Fields, Scalar, flatten, is_id, last_key, own_words, web_link
from orchestrator.booking.state import Outcome
from orchestrator.booking.words import Words, is_listed, mentions, name_words, rank_in, scan, subject_words
from orchestrator.parsing.item import clean_line
from orchestrator.parsing.payloads import attachments_of, json_payloads, texts_of

Verdict = Literal["refused", "undecided", "pending", "accepted"]

_WORST_FIRST: tuple[Verdict, ...] = ("refused", "undecided", "pending", "accepted")
_MAX_TEXT_LENGTH = 500
_MAX_PROSE_READ = 4000
_MAX_REFERENCE_LENGTH = 120
_NEGATION_REACH = 4
_LABEL_REACH = 4
_UNRANKED = 100

_LINK = re.compile(r"https?://[^\s<>\"')\]]+")
_SENTENCE_END = re.compile(r"[.!?;]\s|\n")
_CLAUSE_END = re.compile(r"[,:—–]| - ")
_CODE = re.compile(r"(?<![\w/.-])(?<!\d:)(?:(?=[\w-]{0,60}\d)\w[\w-]{1,60}|[A-Z]{5,12})(?![\w/-]|[:.,]\d)")
_DATE_OR_TIME = re.compile(r"\d{4}-\d\d-\d\d.*|\d{1,2}(h\d{0,2}|[ap]m)", re.IGNORECASE)


def read_outcome(result: Mapping[str, Any], *, known: Sequence[Scalar] = (), cancelling: bool = False) -> Outcome:
    """`known` holds the values that were sent or are the item's. Their echo is no reference and no verdict."""
    payloads = json_payloads(result)
    fields = flatten(payloads[0]) if payloads else {}
    prose = _prose(result, has_json=bool(payloads))
    message = " ".join(_messages(fields))[:_MAX_PROSE_READ] or prose
    echoes = {str(value) for value in known}
    said = _without_names(message, echoes)

    reference = _reference_in_fields(fields, echoes) or _reference_in_prose(said, echoes)
    verdict = _judge(result, fields, said, has_reference=reference is not None, cancelling=cancelling)
    if verdict in ("refused", "undecided"):
        reason = message or _listed(fields, set())
        return Outcome(status="failed" if verdict == "refused" else "unknown", text=_shortened(reason))

    url = _link(result, fields, message)
    said_beside = [message or _listed(fields, {*echoes, reference, url}), *attachments_of(result)]
    is_only_a_link = url is not None and reference is None and verdict == "pending"
    return Outcome(
        status="handoff" if is_only_a_link and not cancelling else "booked",
        text=_shortened("; ".join(filter(None, said_beside))),
        reference=reference,
        url=url,
        pending=verdict == "pending",
        final=verdict == "accepted" and any(_is_confirmation(path, value) for path, value in fields.items()),
        fields=fields,
    )


def _judge(result: Mapping[str, Any], fields: Fields, said: str, *, has_reference: bool, cancelling: bool) -> Verdict:
    words = keys(said)
    if cancelling and mentions(words, "already") and mentions(words, "cancelled"):
        return "accepted"
    stated = {verdict for path, value in fields.items() for verdict in _verdicts(path, value, cancelling)}
    is_full = not cancelling and any(_says_full(path, value) for path, value in fields.items())
    if is_full and not has_reference and "accepted" not in stated:  # A booking may itself take the last place.
        stated.add("refused")
    if result.get("isError") or "refused" in stated:
        return "undecided" if mentions(words, "lost replies") else "refused"

    spoken = _judge_prose(said, has_reference=has_reference, cancelling=cancelling)
    if spoken == "refused" and not has_reference:
        return "undecided" if "accepted" in stated else "refused"
    if spoken in ("undecided", "pending"):
        stated.add(spoken)
    if stated <= {"accepted"} and not has_reference and spoken != "accepted" and _link(result, fields, said):
        return "pending"  # "success" beside nothing but a link says that the link was made.
    if stated:
        return min(stated, key=_WORST_FIRST.index)
    if has_reference and (spoken is None or any(map(_names_a_booking, fields))):
        return "accepted"
    says_more_than_a_message = len(fields) > len(list(_messages(fields)))
    return spoken or ("accepted" if says_more_than_a_message or not said.strip() else "undecided")


def _verdicts(path: str, value: Scalar, cancelling: bool) -> Iterator[Verdict]:
    """Yields what one field says of the booking. The status of something else, such as the venue, says nothing."""
    words = [word for word in own_words(path) if not is_listed([word], "booking nouns")] or name_words(path)[-1:]
    is_error = is_listed(words[:1], "error keys") or is_listed(name_words(path), "validation keys")
    if is_error and value and fold(str(value)) not in ("none", "null", "false", "0"):
        yield "refused"
    elif str(value).lower() in ("true", "false"):
        yield from _flag_verdicts(words, str(value).lower() == "true", cancelling)
    elif is_listed(words, "status keys"):
        yield from _status_verdicts(value, cancelling)
    elif mentions(words, "paying words") and mentions(words, "status keys") and not cancelling:
        is_unpaid = any(verdict != "accepted" for verdict in _status_verdicts(value, cancelling))
        if is_unpaid:
            yield "pending"


def _flag_verdicts(words: Sequence[str], value: bool, cancelling: bool) -> Iterator[Verdict]:
    if is_listed(words, "later steps"):
        if not cancelling:
            yield "accepted" if value else "pending"
    elif is_listed(words, "accepted") or (cancelling and is_listed(words, "cancelled")):
        yield "accepted" if value else "refused"
    elif value and len(words) <= 2 and not is_listed(words, "full flags"):
        yield from (verdict for verdict in _status_verdicts(" ".join(words), cancelling) if verdict != "accepted")


def _says_full(path: str, value: Scalar) -> bool:
    words = own_words(path)
    return (value is False and is_listed(words, "free")) or (value is True and is_listed(words, "full flags"))


def _status_verdicts(status: Scalar, cancelling: bool) -> Iterator[Verdict]:
    if isinstance(status, int) and 400 <= status < 600:
        yield "refused" if status < 500 else "undecided"
    yield from _signals(name_words(str(status)), cancelling)


def _signals(words: Words, cancelling: bool) -> Iterator[Verdict]:
    """Yields the meaning of each phrase that accepts, refuses or puts off."""
    for at, heading in scan(words, "refusing phrases", "refused", "undecided", "pending", "cancelled", "accepted"):
        is_negated = mentions(words[max(at - _NEGATION_REACH, 0) : at], "negations")
        if is_negated and is_listed(words[at : at + 1], "paid"):
            yield "pending"
        elif heading == "accepted" or (heading == "cancelled" and cancelling):
            yield "refused" if is_negated else "accepted"
        elif is_negated and heading != "refusing phrases":
            continue
        elif heading == "pending":
            yield "pending"
        else:
            yield "undecided" if heading == "undecided" else "refused"


def _judge_prose(said: str, *, has_reference: bool, cancelling: bool) -> Verdict | None:
    """Returns what the first sentence that takes a side says. A later one can only put the booking off."""
    texts = [text for text in _SENTENCE_END.split(said) if not _is_conditional(keys(text))]
    sentences = [keys(text) for text in texts]
    by_sentence = [
        {verdict for clause in _CLAUSE_END.split(text) for verdict in _signals(keys(clause), cancelling)}
        for text in texts
    ]
    verdicts = set[Verdict]().union(*by_sentence)
    first = next((found for found in by_sentence if found & {"accepted", "refused"}), set())
    if "undecided" in verdicts:
        return "undecided"
    if "refused" in first and "accepted" not in first:
        return "undecided" if "accepted" in verdicts and has_reference else "refused"
    if "refused" in first and not has_reference:
        return "undecided"
    if any(mentions(words, "pending phrases") for words in sentences):
        return "pending"
    if first or any(mentions(words, "accepting phrases") for words in sentences):
        return "accepted"
    return "pending" if "pending" in verdicts and has_reference else None


def _is_conditional(words: Words) -> bool:
    return any(at == 0 for at, _ in scan(words[:2], "conditions"))


def _is_confirmation(path: str, value: Scalar) -> bool:
    return is_listed(name_words(last_key(path)), "status keys") and is_listed(name_words(str(value)), "final statuses")


def _names_a_booking(path: str) -> bool:
    return is_id(path) and mentions(name_words(path), "booking nouns", "booking codes")


def _reference_in_fields(fields: Fields, echoes: set[str]) -> str | None:
    """Returns the code that a customer would quote: a confirmation number before an id, and never the venue's id."""
    ranked = []
    for path, value in fields.items():
        words = own_words(path)
        subjects = subject_words(" ".join(words))
        max_spaces = int(is_id(path) and any(map(str.isdigit, str(value))))
        is_code = not isinstance(value, bool | float) and str(value).count(" ") <= max_spaces and not web_link(value)
        if not is_code or len(str(value)) > _MAX_REFERENCE_LENGTH or not words:
            continue
        is_own = all(is_listed([word], "booking nouns") for word in subjects)
        looks_like_a_code = is_id(path) or any(map(str.isdigit, str(value)))
        if is_own and looks_like_a_code and _is_new(path, value, echoes):
            ranks = [rank_in(word, "id words") for word in words]
            best_rank = min((rank for rank in ranks if rank is not None), default=_UNRANKED)
            ranked.append((best_rank, not subjects, str(value)))
    return min(ranked, key=lambda entry: entry[:2])[2] if ranked else None


def _is_new(path: str, value: Scalar, echoes: set[str]) -> bool:
    """Tells a booking's id from an echo of the item's, and `{"tickets": 4}` or `{"code": 200}` from a code."""
    if isinstance(value, int) and (not is_id(path) or (is_listed(name_words(path), "status keys") and value < 600)):
        return False
    return _names_a_booking(path) or str(value) not in echoes


def _reference_in_prose(said: str, echoes: set[str]) -> str | None:
    """Returns a code that follows a label, as in "Confirmation number: 8841" or "Reserva AB-12 confirmada"."""
    for match in _CODE.finditer(said):
        code, before = match[0], _SENTENCE_END.split(said[: match.start()])[-1]
        label = keys(before[-60:])[-_LABEL_REACH:]
        if code in echoes or _DATE_OR_TIME.fullmatch(code) or mentions(label, "not ids"):
            continue
        is_introduced = before.rstrip(" *`").endswith((":", "#"))
        is_mixed = not code.isdigit() and not code.isalpha()
        if code.isalpha() and mentions(keys(code), "accepted", "refused", "pending", "cancelled"):
            continue
        if mentions(label, "id words") and (is_introduced or is_mixed or mentions(label[-2:], "id words")):
            return code
        if mentions(label[-2:], "booking nouns", "accepted") and (is_mixed or before.endswith("#")):
            return code
    return None


def _link(result: Mapping[str, Any], fields: Fields, message: str) -> str | None:
    """Returns the link to pay or to see the booking."""
    links = {path: value for path, value in fields.items() if web_link(value)}
    paths = [path for path in links if not mentions(name_words(path), "other links")]
    paths.sort(key=lambda path: not mentions(name_words(last_key(path)), "payment links"))
    content = result.get("content")
    blocks = [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []
    candidates = [
        *(links[path] for path in paths if len(own_words(path)) <= 3),
        *(block.get("uri") for block in blocks if block.get("type") == "resource_link"),
        *(link.rstrip(".,;!") for link in _LINK.findall(message)),
    ]
    return next(filter(None, map(web_link, candidates)), None)


def _messages(fields: Fields) -> Iterator[str]:
    for path, value in fields.items():
        words = [word for word in own_words(path) if not is_listed([word], "booking nouns")]
        is_message = is_listed(words[-1:], "message keys") and all(is_listed([word], "message keys") for word in words)
        if is_message and isinstance(value, str):
            yield value


def _prose(result: Mapping[str, Any], *, has_json: bool) -> str:
    """Returns the reply's text, up to where its JSON starts."""
    texts = texts_of(result)
    if has_json:
        texts = [re.split(r"[\[{`]", text, maxsplit=1)[0].strip('" \n') for text in texts]
    return "\n".join(filter(None, texts))[:_MAX_PROSE_READ]


def _without_names(message: str, echoes: set[str]) -> str:
    """Takes out what could be misread, such as a bar that is called "Full House"."""
    for name in sorted(echoes, key=len, reverse=True):
        is_a_name = not name.islower() and not any(map(str.isdigit, name))
        if is_a_name and len(name) > 3 and not is_listed(keys(name), "accepted"):
            message = message.replace(name, "…")
    return message


def _listed(fields: Fields, shown_elsewhere: Set[str | None]) -> str:
    return ", ".join(f"{path}: {value}" for path, value in fields.items() if str(value) not in shown_elsewhere)


def _shortened(text: str) -> str | None:
    return clean_line(text, _MAX_TEXT_LENGTH) or None

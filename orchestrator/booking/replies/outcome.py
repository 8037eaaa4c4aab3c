"""Reads an entity's reply to a booking or a cancellation. It never claims more than the entity said.

JSON is judged by its errors, flags and statuses, and prose by its words. A reply that says neither yes nor no is
`unknown`. For a cancellation, `booked` means that the entity accepted it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

from orchestrator.booking.fields import Fields, Scalar, flatten, last_key, names_a_booking, own_words
from orchestrator.booking.replies.reference import find_link, find_reference
from orchestrator.booking.replies.verdicts import WORST_FIRST, Verdict, judge_field, judge_prose
from orchestrator.booking.state import Outcome
from orchestrator.booking.words import is_listed, mentions, name_words, text_words
from orchestrator.parsing.item import clean_line
from orchestrator.parsing.payloads import attachments_of, json_payloads, texts_of

_MAX_TEXT_LENGTH = 500
_MAX_PROSE_READ = 4000

_LABELLED_LINE = re.compile(r"^[-*|• ]{0,6}(\w[\w ]{0,30}?)[*` ]{0,4}[:|](?!//)(.*)$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class _Reply:
    is_error: bool
    payload: object
    """Its JSON, or None if it has only prose."""
    fields: Fields
    said: str
    """Its prose or its message, without the names that it was sent."""
    reference: str | None
    url: str | None


def read_outcome(
    result: Mapping[str, Any], *, known: Sequence[Scalar] = (), tools: str = "", cancelling: bool = False
) -> Outcome:
    """`known` holds the values that were sent or are the item's. Their echo is no reference and no verdict.

    `tools` holds the names of the tools that book and cancel, which tell what the entity calls a booking.
    """
    payload = next(iter(json_payloads(result)), None)
    prose = _prose(result, has_json=payload is not None)
    fields = flatten(_labelled_lines(prose) if payload is None else payload)
    message = prose if payload is None else " ".join(_messages(fields))[:_MAX_PROSE_READ] or prose
    echoes = {str(value) for value in known}
    said = _without_names(message, echoes)
    reference, url = find_reference(fields, said, echoes, tools), find_link(result, fields, message)

    verdict = _judge(_Reply(bool(result.get("isError")), payload, fields, said, reference, url), cancelling)
    if verdict == "refused":
        return Outcome(status="failed", text=_shortened(message or _listed(fields, set())))
    if verdict == "undecided" or (verdict == "pending" and cancelling):
        return Outcome(status="unknown", text=_shortened(message or _listed(fields, set())))

    said_beside = [message or _listed(fields, {*echoes, reference, url}), *attachments_of(result)]
    is_only_a_link = url is not None and reference is None and verdict == "pending"
    return Outcome(
        status="handoff" if is_only_a_link else "booked",
        text=_shortened("; ".join(filter(None, said_beside))),
        reference=reference,
        url=url,
        pending=verdict == "pending",
        final=verdict == "accepted" and any(_is_confirmation(path, value) for path, value in fields.items()),
        fields=fields,
    )


def _judge(reply: _Reply, cancelling: bool) -> Verdict:
    words, has_reference = text_words(reply.said), reply.reference is not None
    if cancelling and mentions(words, "already cancelled"):
        return "accepted"
    stated = _stated_verdicts(reply, cancelling)
    if reply.is_error or "refused" in stated:
        return "undecided" if mentions(words, "lost replies") else "refused"

    spoken = judge_prose(reply.said, has_reference=has_reference, cancelling=cancelling)
    is_surely_made = not cancelling and has_reference and ("accepted" in stated or _names_a_booking(reply))
    if spoken == "refused" and not is_surely_made:
        return "undecided" if "accepted" in stated else "refused"
    if spoken in ("undecided", "pending"):
        stated.add(spoken)
    if stated <= {"accepted"} and reply.url and not has_reference and spoken != "accepted" and not cancelling:
        return "pending"  # "success" beside nothing but a link says that the link was made.
    if stated:
        return min(stated, key=WORST_FIRST.index)
    if spoken == "accepted" or (has_reference and not (cancelling and words)):
        return "accepted"
    # A result that is no error accepts, unless it has words that do not say so, or only nulls and noes.
    is_blank = bool(reply.payload) and all(value is False for value in reply.fields.values())
    return "undecided" if words or is_blank else "accepted"


def _stated_verdicts(reply: _Reply, cancelling: bool) -> set[Verdict]:
    has_reference = reply.reference is not None
    stated: set[Verdict] = set()
    for path, value in reply.fields.items():
        stated.update(judge_field(path, value, has_reference=has_reference, cancelling=cancelling))
    is_full = any(_says_full(path, value) for path, value in reply.fields.items())
    if is_full and not (cancelling or has_reference or "accepted" in stated):  # A booking may take the last place.
        stated.add("refused")
    return stated


def _names_a_booking(reply: _Reply) -> bool:
    return reply.payload is not None and any(map(names_a_booking, reply.fields))


def _says_full(path: str, value: Scalar) -> bool:
    words = own_words(path)
    return (value is False and is_listed(words, "free")) or (value is True and is_listed(words, "full flags"))


def _is_confirmation(path: str, value: Scalar) -> bool:
    return is_listed(name_words(last_key(path)), "status keys") and is_listed(name_words(str(value)), "final statuses")


def _messages(fields: Fields) -> Iterator[str]:
    for path, value in fields.items():
        words = [word for word in own_words(path) if not is_listed([word], "booking nouns")] or name_words(path)[-1:]
        if words and isinstance(value, str) and all(is_listed([word], "message keys") for word in words):
            yield value


def _prose(result: Mapping[str, Any], *, has_json: bool) -> str:
    """Returns the reply's text, up to where its JSON starts."""
    texts = texts_of(result)
    if has_json:
        texts = [re.split(r"[\[{`]", text, maxsplit=1)[0].strip('" \n') for text in texts]
    return "\n".join(filter(None, texts))[:_MAX_PROSE_READ]


def _labelled_lines(prose: str) -> dict[str, str]:
    """Reads lines such as "Hold ID: H-7", and the rows of a table of two columns, as an object."""
    return {label: value.strip(" *`|.\r") for label, value in _LABELLED_LINE.findall(prose)}


def _without_names(message: str, echoes: Set[str]) -> str:
    """Takes out what could be misread, such as a bar that is called "Full House"."""
    for name in sorted(echoes, key=len, reverse=True):
        is_a_name = not name.islower() and not any(map(str.isdigit, name))
        if is_a_name and len(name) > 3 and not is_listed(text_words(name), "accepted"):
            message = message.replace(name, "…")
    return message


def _listed(fields: Fields, shown_elsewhere: Set[str | None]) -> str:
    return ", ".join(f"{path}: {value}" for path, value in fields.items() if str(value) not in shown_elsewhere)


def _shortened(text: str) -> str | None:
    return clean_line(text, _MAX_TEXT_LENGTH) or None

"""Says whether a reply's fields, and its prose, accept, refuse or put off what was asked."""

import re
from collections.abc import Iterator
from typing import Literal

from lexicon.tools.arguments.facts import as_boolean
from orchestrator.booking.fields import Scalar, own_words, web_link
from orchestrator.booking.words import Words, is_listed, mentions, name_words, scan, text_words

Verdict = Literal["refused", "undecided", "pending", "accepted"]

WORST_FIRST: tuple[Verdict, ...] = ("refused", "undecided", "pending", "accepted")

_NEGATION_REACH = 4
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s|\n")
_CLAUSE_END = re.compile(r"[,:—–]| - ")


def judge_field(path: str, value: Scalar, *, has_reference: bool, cancelling: bool) -> Iterator[Verdict]:
    """Yields what one field says of the booking. The status of something else, such as the venue, says nothing."""
    words = tuple(word for word in own_words(path) if not is_listed([word], "booking nouns")) or name_words(path)[-1:]
    truth = as_boolean(value)
    # Beside a reference, `email_error` is not the booking's error.
    is_error = mentions(words[:1] if has_reference else words, "error keys")
    if is_error or is_listed(name_words(path), "validation keys"):
        if truth is not False and not web_link(value) and not is_listed(text_words(str(value)), "no error"):
            yield "refused"
    elif mentions(words, "not booked keys"):
        if truth is not False and not has_reference:
            yield "refused"
    elif isinstance(value, str | int) and not isinstance(value, bool) and is_listed(words, "status keys"):
        yield from _judge_status(path, value, has_reference=has_reference, cancelling=cancelling)
    elif truth is not None:
        yield from _judge_flag(words, value, cancelling)
    elif mentions(words, "paying words", "later stages") and mentions(words, "status keys") and not cancelling:
        is_open = any(verdict != "accepted" for verdict in _signals(name_words(str(value)), cancelling))
        if is_open:
            yield "pending"


def judge_prose(said: str, *, has_reference: bool, cancelling: bool) -> Verdict | None:
    """Returns what the first sentence that takes a side says. A later one can only put the booking off."""
    sentences = [text for text in _SENTENCE_END.split(said) if _is_a_statement(text)]
    by_sentence = [_signals_of_sentence(text, cancelling) for text in sentences]
    verdicts = set[Verdict]().union(*by_sentence)
    first = next((found for found in by_sentence if found & {"accepted", "refused"}), set())
    words = [text_words(text) for text in sentences]
    if "undecided" in verdicts:
        return "undecided"
    if "refused" in first and "accepted" not in first:
        return "undecided" if "accepted" in verdicts and has_reference else "refused"
    if "refused" in first and not has_reference:
        return "undecided"
    if cancelling and "accepted" in first and mentions(words[by_sentence.index(first)], "cancelled"):
        return "accepted"  # What is still pending is the refund.
    if any(mentions(each, "pending phrases") for each in words):
        return "pending"
    if first:
        return "accepted"
    hints = [_is_negated(each, at) for each in words for at, _ in scan(each, "accepting phrases")]
    if hints:
        return "refused" if hints[0] else "accepted"
    return "pending" if "pending" in verdicts and has_reference else None


def _judge_status(path: str, status: str | int, *, has_reference: bool, cancelling: bool) -> Iterator[Verdict]:
    """A word that is in no list counts only beside a reference, which shows that something was made."""
    if isinstance(status, int) or status.isdecimal():
        if str(status)[0] in "45" and len(str(status)) == 3:
            yield "refused" if str(status)[0] == "4" else "undecided"
        return
    words = name_words(status)
    if cancelling and not mentions(name_words(path), "cancellations") and _still_stands(words):
        yield "undecided"
        return
    found = list(_signals(words, cancelling))
    if cancelling and "accepted" in found and mentions(words, "cancelled"):
        yield "accepted"
    elif found:
        yield from found
    elif mentions(words[:1], "negations"):
        yield "refused"
    elif mentions(words, "accepting phrases") or as_boolean(status):
        yield "accepted"
    elif not any(map(str.isdigit, status)) and (cancelling or not has_reference):
        yield "undecided"


def _judge_flag(words: Words, value: Scalar, cancelling: bool) -> Iterator[Verdict]:
    """A flag may be written as 0 or "yes" too, but only under a key that is known to be one."""
    is_set = as_boolean(value)
    if is_listed(words, "later steps"):
        if not cancelling:
            yield "accepted" if is_set else "pending"
    elif any(is_listed(words, heading) for heading in ("accepted", "accepting phrases", "status keys")):
        if not (cancelling and is_listed(words, "still standing")):
            yield "accepted" if is_set else "refused"
    elif cancelling and is_listed(words[:1], "cancelled"):
        yield "accepted" if is_set else "refused"
    elif cancelling and is_listed(words, "cancellable") and not is_set:
        yield "refused"
    elif value is True and not is_listed(words, "full flags"):
        is_about_paying = mentions(words, "paying words") and not cancelling
        if len(words) <= 2 or is_about_paying:
            yield from (verdict for verdict in _signals(words, cancelling) if verdict != "accepted")


def _signals_of_sentence(text: str, cancelling: bool) -> set[Verdict]:
    found = {verdict for clause in _CLAUSE_END.split(text) for verdict in _signals(text_words(clause), cancelling)}
    if cancelling and "refused" not in found and _still_stands(text_words(text)):
        return {"undecided"}
    return found


def _signals(words: Words, cancelling: bool) -> Iterator[Verdict]:
    """Yields the meaning of each phrase that accepts, refuses or puts off."""
    lists = ("courtesies", "refusing phrases", "refused", "undecided", "pending", "cancelled", "accepted")
    for at, heading in scan(words, *lists):
        is_negated = _is_negated(words, at)
        if is_negated and is_listed(words[at : at + 1], "paid"):
            yield "pending"
        elif heading == "accepted" or (heading == "cancelled" and cancelling):
            yield "refused" if is_negated else "accepted"
        elif heading == "courtesies" or (is_negated and heading != "refusing phrases"):
            continue
        elif heading == "pending":
            yield "pending"
        else:
            yield "undecided" if heading == "undecided" else "refused"


def _still_stands(words: Words) -> bool:
    """Tells whether an answer to a cancellation says that the booking is there, and not that it was cancelled."""
    return mentions(words, "still standing") and not mentions(words, "cancelled", "cancellations")


def _is_negated(words: Words, at: int) -> bool:
    """Tells whether a negation comes shortly before the word. In "order no 19", "no" only numbers."""
    near = range(max(at - _NEGATION_REACH, 0), at)
    return any(is_listed([words[each]], "negations") and not _numbers(words, each) for each in near)


def _numbers(words: Words, at: int) -> bool:
    follows_a_booking = mentions(words[max(at - 1, 0) : at], "booking nouns")
    has_digits = any(map(str.isdigit, "".join(words[at + 1 : at + 3])))
    return is_listed([words[at]], "numbers") and follows_a_booking and has_digits


def _is_a_statement(sentence: str) -> bool:
    """A question, or a sentence that opens with "if", tells what might happen and not what did."""
    is_conditional = any(at == 0 for at, _ in scan(text_words(sentence)[:2], "conditions"))
    return not is_conditional and not sentence.rstrip().endswith("?")

"""Finds a person's own name, e-mail, phone and address in a sentence, so that they reach a booking and no search."""

import re
from collections.abc import Iterator

from lexicon.sentences.request import Fact
from lexicon.sentences.sentence import Sentence

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}")
_PHONE = re.compile(
    r"""
    (?<![\w/.-]) (?:\+\d{1,3}[ ]?)? (?:\(\d{2,3}\)[ ]? | \d{2,3}[ .-]?)?  # the country and the area
    (?!(?:19|20)\d\d-(?:19|20)\d\d)                                       # not a span of years
    \d{3,5} [ .-]? \d{4} (?![\w/])
    """,
    re.VERBOSE,
)
_MIN_PHONE_DIGITS = 9
_MAX_NAME_LENGTH = 6
_MAX_ADDRESS_LENGTH = 12


def read_person(sentence: Sentence) -> tuple[Fact, ...]:
    """Claims the personal details, with the words that lead up to them, and returns them as facts."""
    return (*_contacts(sentence), *_names(sentence), *_addresses(sentence))


def _contacts(sentence: Sentence) -> Iterator[Fact]:
    for concept, pattern in (("email", _EMAIL), ("phone", _PHONE)):
        for found in pattern.finditer(sentence.text):
            start, end = sentence.span_of(*found.span())
            lead = sentence.before(start, "contact")
            # With nothing to announce it, "1500-2000" is a range of prices.
            is_short = concept == "phone" and sum(map(str.isdigit, found[0])) < _MIN_PHONE_DIGITS - 2 * bool(lead)
            if is_short or start == end or sentence.claimed[start] or sentence.before(start, "symbol"):
                continue
            lead = (lead and sentence.before(lead.start, "contact")) or lead
            sentence.claim(lead.start if lead else start, end)
            yield Fact(concept, found[0], concept)


def _names(sentence: Sentence) -> Iterator[Fact]:
    for match in sentence.find("own_name|introducing"):
        is_sure = match.get("own_name") is not None
        end = match.end
        while end < match.end + _MAX_NAME_LENGTH:
            at = end + 1 if end > match.end and sentence.at(end, "name_link") else end
            is_plain_word = is_sure and at == end < match.end + 2 and sentence.is_content(at)
            is_surname = at < len(sentence) and end > match.end and sentence.tokens[at].text.istitle()
            if not (sentence.is_titled(at) or is_plain_word or (is_surname and sentence.keys[at] != "i")):
                break
            end = at + 1
        # "I'm Italian" gives no name, and "I'm Ana Souza" does.
        if end > match.end + (not is_sure):
            sentence.claim(match.start, end)
            yield Fact("customerName", sentence.spelling(match.end, end), "customer_name")


def _addresses(sentence: Sentence) -> Iterator[Fact]:
    """An address has a house number. Without one, "moro na Lapa" only names a neighbourhood."""
    for match in sentence.find("own_address"):
        end, limit = match.end, min(match.end + _MAX_ADDRESS_LENGTH, len(sentence))
        while end < limit and not sentence.claimed[end] and not _ends_address(sentence, end):
            end += 1
        if any(token.word.isdigit() for token in sentence.tokens[match.end : end]):
            sentence.claim(match.start, end)
            yield Fact("address", sentence.spelling(match.end, end), "address")


def _ends_address(sentence: Sentence, at: int) -> bool:
    if sentence.at(at, "comma"):
        return not sentence.at(at + 1, "number")
    is_abbreviated = sentence.at(at, "dot") and sentence.before(at, "shortened")
    ends = ("stop", "and", "but", "ask", "for", "at", "in", "on", "named_day", "weekday", "until", "please")
    return bool(sentence.at(at, *ends)) and not is_abbreviated

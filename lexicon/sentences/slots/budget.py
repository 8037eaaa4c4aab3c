"""Reads the most that a person will spend.

A floor is not a ceiling, and money to send, borrow or invest is no budget.
"""

from collections.abc import Container, Sequence
from typing import Literal, NamedTuple

from lexicon.sentences.sentence import Match, Sentence

_WITH_CURRENCY = (
    "symbol number scale and hundreds currency?",
    "symbol number scale? currency?",
    "number scale and hundreds currency?",
    "number scale? of? currency and number cents",
    "number scale? of? currency",
    "number scale? symbol !number",
    "number cents",
)
_SMALLEST_BARE_AMOUNT = 5
_MAX_LIKELY_PARTY = 20
_REACH = 5


class Amount(NamedTuple):
    start: int
    end: int
    value: float
    currency: str | None


class Budget(NamedTuple):
    amount: float
    per: Literal["person", "total"] | None
    currency: str | None


def read_amounts(sentence: Sentence) -> list[Amount]:
    """Returns the amounts that name their currency, in order."""
    amounts = []
    for pattern in _WITH_CURRENCY:
        for match in sentence.find(pattern):
            sentence.claim(match.start, match.end)
            amounts.append(amount_of(match))
    return sorted(amounts, key=lambda amount: amount.start)


def amount_of(match: Match) -> Amount:
    numbers = [float(mark.value) for mark in match.marks if mark.name == "number"]
    cents = numbers.pop() if match.get("cents") else 0
    value = sum(numbers) * (match.whole("scale") or 1) + match.whole("hundreds") + cents / 100
    return Amount(match.start, match.end, round(value, 2), match.text("currency") or match.text("symbol") or None)


def read_bare_amounts(sentence: Sentence) -> list[Amount]:
    """Numbers that only their neighbours show to be money: "até 70", "50 each", "entre 40 e 60"."""
    amounts = []
    for match in sentence.find("number scale?"):
        amount = amount_of(match)
        is_party = amount.value <= _MAX_LIKELY_PARTY and sentence.before(match.start, "for", over="up_to")
        if amount.value < _SMALLEST_BARE_AMOUNT or is_party or sentence.counts_things(match.end - 1):
            continue
        is_bounded = sentence.before(match.start, "ceiling", "floor", over="about") or _closes_range(sentence, amount)
        if is_bounded or sentence.at(match.end, "each", "in_total", "at_most"):
            sentence.claim(match.start, match.end)
            amounts.append(amount)
    return amounts


def choose_budget(sentence: Sentence, amounts: Sequence[Amount]) -> Budget | None:
    """Returns the first ceiling, or else the first plain amount, or else zero if it must be free."""
    starts = {amount.start for amount in amounts}
    tops = [one for one in amounts if not (_is_floor(sentence, one) or _opens_range(sentence, one, starts))]
    ceilings = [amount for amount in tops if sentence.before(amount.start, "ceiling", over="about")]
    if tops:
        chosen = min(ceilings or tops, key=lambda amount: amount.start)
        return Budget(chosen.value, _per(sentence, chosen), chosen.currency)
    return Budget(0, None, None) if _must_be_free(sentence) else None


def _closes_range(sentence: Sentence, amount: Amount) -> bool:
    joiner = sentence.before(amount.start, "and", "to")
    low = joiner and sentence.before(joiner.start, "number", over="currency")
    return bool(low and sentence.before(low.start, "between", "ceiling", "symbol"))


def _opens_range(sentence: Sentence, amount: Amount, starts: Container[int]) -> bool:
    is_between = sentence.at(amount.end, "and") and sentence.before(amount.start, "between")
    return amount.end + 1 in starts and bool(is_between or sentence.at(amount.end, "to"))


def _is_floor(sentence: Sentence, amount: Amount) -> bool:
    floor = sentence.before(amount.start, "floor", over="about")
    if floor is None:
        return bool(sentence.at(amount.end, "or_more"))
    is_no_more = sentence.before(floor.start, "no", "without", over="ceiling")
    return not (floor.value == "over" and (is_no_more or sentence.lately(floor.start, "not", _REACH)))


def _per(sentence: Sentence, amount: Amount) -> Literal["person", "total"] | None:
    after = sentence.match(amount.end, "at_most? comma? each|in_total")
    before = sentence.lately(amount.start, "each", _REACH) or sentence.lately(amount.start, "in_total", _REACH)
    mark = after.marks[-1] if after else before
    if mark is None:
        return None
    sentence.claim(mark.start, mark.end)
    return "person" if mark.name == "each" else "total"


def _must_be_free(sentence: Sentence) -> bool:
    """Unless what is free is a perk, a diet or the person's own time."""
    for match in sentence.find("free !perk"):
        if not sentence.before(match.start, "perk", "diet", "not", "i_am"):
            sentence.claim(match.start, match.end)
            return True
    return False

"""Reads a sentence's slots, from the surest wording to the loosest.

Each claims its tokens: by the time "pra 4" is read as a party, "R$ 4", "dia 4", "às 4" and "4 noites" are gone.
"""

import datetime as dt
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from lexicon.sentences.mentions import Mention, with_transfers
from lexicon.sentences.request import Detail, Slots
from lexicon.sentences.sentence import Mark, Sentence
from lexicon.sentences.slots.area import Span, read_area, read_ends
from lexicon.sentences.slots.budget import Amount, choose_budget, read_amounts, read_bare_amounts
from lexicon.sentences.slots.counts import count_of, length_in_nights, read_counts
from lexicon.sentences.slots.party_size import read_party, read_stated_party
from lexicon.sentences.slots.period import read_period
from lexicon.sentences.slots.times import read_times
from lexicon.sentences.terms import locate_terms
from lexicon.vocabulary.topics import Term
from lexicon.vocabulary.vocabulary import Vocabulary


class SlotReading(NamedTuple):
    slots: Slots
    mentions: list[Mention]
    """Those that still stand: the park in "Menlo Park" is none."""
    terms: list[Term]
    """Those outside the dates, times, amounts and places."""
    counts: list[Detail]
    hidden: set[int]
    """The tokens of the dates, times, amounts and places."""


class _Places(NamedTuple):
    area: Span | None
    origin: Span | None
    destination: Span | None


def read_slots(
    sentence: Sentence, mentions: list[Mention], vocabulary: Vocabulary, today: dt.date, currency: str
) -> SlotReading:
    amounts = read_amounts(sentence)
    tags = {tag for subject in _likely_subjects(mentions) for tag in subject.tags}
    is_stay = "lodging" in tags
    period = read_period(sentence, today, is_trip=is_stay or vocabulary.any_is(tags, "journey"))
    times = read_times(sentence, "evening out" if vocabulary.any_is(tags, "evening") else "any")
    mentions = [mention for mention in mentions if not all(sentence.claimed[mention.start : mention.end])]
    hidden = sentence.claimed_tokens()
    terms = locate_terms(sentence, mentions, hidden)
    counts = read_counts(sentence, terms)
    for measure in sentence.find("number dash? unit"):
        sentence.claim(measure.start, measure.start + 1)

    stated_party = read_stated_party(sentence)
    amounts += read_bare_amounts(sentence)
    people = read_party(sentence, stated_party, is_errand=vocabulary.any_is(tags, "errand"))
    mentions = with_transfers(sentence, mentions, amounts)
    subjects = _likely_subjects(mentions)
    moves_money = bool(amounts or sentence.marks("sending"))
    names_payees = moves_money and bool(subjects) and vocabulary.any_is(subjects[0].tags, "money")
    budget = choose_budget(sentence, _to_spend(amounts, subjects, vocabulary))

    places = _read_places(sentence, subjects, vocabulary)
    for span in filter(None, places):
        hidden.update(range(*span))
        sentence.add(Mark("place", *span, ""))
    if places.area:
        mentions = [mention for mention in mentions if mention.start not in range(*places.area)]
    area, origin, destination = (sentence.spelling(*span) if span else None for span in places)
    slots = Slots(
        people=None if names_payees else people,
        budget=budget.amount if budget else None,
        budget_per=budget.per if budget else None,
        currency=(budget and budget.currency) or currency,
        date=period.first,
        last_date=period.last,
        end_date=period.end,
        time=times.start,
        end_time=times.end,
        nights=length_in_nights(counts) if is_stay or _says_how_long(sentence) else None,
        children=count_of("child", counts),
        rooms=count_of("room", counts) or None,
        area=area,
        origin=origin,
        destination=destination,
    )
    terms = [term for term in terms if hidden.isdisjoint(range(term.start, term.end))]
    return SlotReading(slots.as_a_stay() if is_stay else slots, mentions, terms, counts, hidden)


def _says_how_long(sentence: Sentence) -> bool:
    """Tells "for 3 days" from "a 3 day festival"."""
    return any(
        sentence.lately(mark.start, "lasting", 1) for name in ("days", "nights") for mark in sentence.marks(name)
    )


def _read_places(sentence: Sentence, subjects: Sequence[Mention], vocabulary: Vocabulary) -> _Places:
    travels = any(vocabulary.any_is(subject.tags, "journey") for subject in subjects)
    origin, destination = read_ends(sentence, vocabulary, is_journey=travels)
    is_journey = _is_only_a_journey(sentence, subjects, vocabulary) if subjects else origin is not None
    # Beside a journey, its destination is where the other things are.
    elsewhere = (origin, destination) if is_journey else (origin if destination else None,)
    area = read_area(sentence, vocabulary, is_journey=is_journey, but=elsewhere)
    return _Places(area, origin, destination)


def _likely_subjects(mentions: Sequence[Mention]) -> list[Mention]:
    tagged = [mention for mention in mentions if mention.tags]
    return [mention for mention in tagged if mention.kind.is_sure] or tagged


def _is_only_a_journey(sentence: Sentence, subjects: Sequence[Mention], vocabulary: Vocabulary) -> bool:
    """In "voo e hotel pra Recife" the journey's end is the hotel's area."""
    others = [subject for subject in subjects if not vocabulary.any_is(subject.tags, "journey")]
    is_joined = any(sentence.before(other.start, "and", "ask", over="determiner") for other in others)
    return len(others) < len(subjects) and not is_joined


def _to_spend(amounts: Sequence[Amount], subjects: Sequence[Mention], vocabulary: Vocabulary) -> list[Amount]:
    """An amount belongs to the subject before it, or to the first. At a bank it is what is moved, not a price."""
    if not subjects:
        return list(amounts)
    starts = [subject.start for subject in subjects]
    owners = (subjects[max(bisect_right(starts, amount.start) - 1, 0)] for amount in amounts)
    return [one for one, owner in zip(amounts, owners, strict=True) if not vocabulary.any_is(owner.tags, "money")]

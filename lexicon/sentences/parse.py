"""A sentence becomes a `Request`.

The slots are read from the surest wording to the loosest, and each claims its tokens: by the time "pra 4" is read as
a party, "R$ 4", "dia 4", "às 4" and "4 noites" are gone. What is left says what is asked for.
"""

import datetime as dt
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from lexicon.sentences.cancelling import read_cancelling
from lexicon.sentences.language import guess_language
from lexicon.sentences.mentions import Mention, find_mentions, with_transfers
from lexicon.sentences.negation import read_refusal
from lexicon.sentences.parts import read_parts
from lexicon.sentences.preferences import read_preferences, read_sort
from lexicon.sentences.request import Request, Slots
from lexicon.sentences.sentence import Sentence
from lexicon.sentences.slots.area import read_area, read_ends
from lexicon.sentences.slots.budget import Amount, choose_budget, read_amounts, read_bare_amounts
from lexicon.sentences.slots.corrections import corrected
from lexicon.sentences.slots.dates import read_days
from lexicon.sentences.slots.party_size import read_party, read_stated_party
from lexicon.sentences.slots.times import read_time_of_day
from lexicon.sentences.terms import locate_terms, read_terms
from lexicon.vocabulary.vocabulary import Kind, Vocabulary


def read_request(text: str, vocabulary: Vocabulary, *, today: dt.date, currency: str) -> Request:
    sentence = corrected(Sentence(text))
    language = guess_language(sentence.tokens, default="pt" if currency == "BRL" else "en")
    mentions = find_mentions(sentence, vocabulary, language)
    preferences = read_preferences(sentence, language)
    slots, mentions, hidden = _read_slots(sentence, mentions, vocabulary, today, currency)
    terms = read_terms(sentence, locate_terms(sentence, mentions, hidden), mentions, language)
    sort = read_sort(sentence)
    refusal = read_refusal(sentence, mentions, language)
    preferences = replace(preferences, sort=sort, excluded=preferences.excluded + refusal.phrases)
    cancels, wanted = read_cancelling(sentence, refusal.still_wanted)
    parts = read_parts(sentence, wanted, slots, vocabulary, language)
    asked = {tag for part in parts for tag in part.tags}
    if not asked and any(mention.kind is Kind.UNSERVED for mention in mentions):  # "an alarm for 7" is no party
        slots = replace(slots, people=None, budget=None, budget_per=None)
    refused_tags = tuple(tag for tag in refusal.tags if tag not in asked)
    return Request(
        text, language, parts, slots, refusal.words, refused_tags, cancels, terms=terms, preferences=preferences
    )


def _read_slots(
    sentence: Sentence, mentions: list[Mention], vocabulary: Vocabulary, today: dt.date, currency: str
) -> tuple[Slots, list[Mention], set[int]]:
    """Also the mentions that still stand: the park in "Menlo Park" is none."""
    amounts = read_amounts(sentence)
    days = read_days(sentence, today)
    tags = {tag for subject in _likely_subjects(mentions) for tag in subject.tags}
    time = read_time_of_day(sentence, "evening out" if vocabulary.any_is(tags, "evening") else "any")
    mentions = [mention for mention in mentions if not all(sentence.claimed[mention.start : mention.end])]
    hidden = {at for at, is_claimed in enumerate(sentence.claimed) if is_claimed}
    for measure in sentence.find("number dash? unit"):
        sentence.claim(measure.start, measure.start + 1)
    stated_party = read_stated_party(sentence)
    amounts += read_bare_amounts(sentence)
    people = read_party(sentence, stated_party, is_errand=vocabulary.any_is(tags, "errand"))
    mentions = with_transfers(sentence, mentions, amounts)
    subjects = _likely_subjects(mentions)
    if subjects and vocabulary.any_is(subjects[0].tags, "money"):  # those named are payees
        people = None
    budget = choose_budget(sentence, _to_spend(amounts, subjects, vocabulary))
    travels = any(vocabulary.any_is(subject.tags, "journey") for subject in subjects)
    origin, destination = read_ends(sentence, vocabulary) if travels else (None, None)
    is_journey = _is_only_a_journey(sentence, subjects, vocabulary)
    area = read_area(sentence, vocabulary, is_journey=is_journey, but=(origin, destination) if is_journey else ())
    if area:
        mentions = [mention for mention in mentions if not area[0] <= mention.start < area[1]]
    slots = Slots(
        people=people,
        budget=budget.amount if budget else None,
        budget_per=budget.per if budget else None,
        currency=(budget and budget.currency) or currency,
        date=days.first if days else None,
        last_date=days.last if days else None,
        time=time,
        area=sentence.spelling(*area) if area else None,
        origin=sentence.spelling(*origin) if origin else None,
        destination=sentence.spelling(*destination) if destination else None,
    )
    hidden.update(at for span in (area, origin, destination) if span for at in range(*span))
    return slots, mentions, hidden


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

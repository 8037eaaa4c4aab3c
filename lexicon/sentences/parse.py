"""Reads a sentence as a `Request`: first the person and the slots, then what is refused, and last what is asked for."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace

from lexicon.sentences.asides import claim_asides
from lexicon.sentences.cancelling import read_cancelling
from lexicon.sentences.clauses import preamble_end
from lexicon.sentences.exchange import read_exchange
from lexicon.sentences.kinds import read_kinds
from lexicon.sentences.language import guess_language
from lexicon.sentences.mentions import find_mentions
from lexicon.sentences.names import read_names
from lexicon.sentences.negation import read_refusal
from lexicon.sentences.parts import read_parts
from lexicon.sentences.person import read_person
from lexicon.sentences.preferences import read_preferences, read_sort
from lexicon.sentences.request import Detail, Part, Request, SaidTerm
from lexicon.sentences.sentence import Sentence
from lexicon.sentences.slots.corrections import corrected
from lexicon.sentences.slots.counts import zero_counts
from lexicon.sentences.slots.read_slots import SlotReading, read_slots
from lexicon.sentences.terms import read_terms
from lexicon.vocabulary.domains import named_domains
from lexicon.vocabulary.vocabulary import Kind, Vocabulary


def read_request(text: str, vocabulary: Vocabulary, *, today: dt.date, currency: str) -> Request:
    sentence = corrected(Sentence(text))
    language = guess_language(sentence.tokens, default="pt" if currency == "BRL" else "en")
    facts = read_person(sentence)
    exchange = read_exchange(sentence)
    mentions = find_mentions(sentence, vocabulary, language)
    preferences = read_preferences(sentence, language)
    claim_asides(sentence, mentions)
    reading = read_slots(sentence, mentions, vocabulary, today, currency)
    slots, mentions = reading.slots, reading.mentions
    sort = read_sort(sentence)

    claimed_by_slots = sentence.claimed_tokens()
    refusal = read_refusal(sentence, mentions, language)
    terms = read_terms(sentence, reading.terms, mentions, language, sentence.claimed_tokens() - claimed_by_slots)
    details = (*exchange, *_read_details(sentence, reading, terms))

    cancels, wanted = read_cancelling(sentence, refusal.still_wanted)
    parts = read_parts(sentence, wanted, slots, vocabulary, language)
    if exchange and not any(part.tags and not part.is_guessed for part in parts):
        parts = (_exchange_part(),)
    asked = {tag for part in parts for tag in part.tags}
    if not asked and any(mention.kind is Kind.UNSERVED for mention in mentions):  # "An alarm for 7" has no party.
        slots = replace(slots, people=None, budget=None, budget_per=None)
    refused_phrases = refusal.phrases if parts or not cancels else ()
    return Request(
        text=text,
        language=language,
        parts=parts,
        slots=slots,
        refused=refusal.words,
        refused_tags=tuple(tag for tag in refusal.tags if tag not in asked),
        cancels=cancels,
        terms=terms,
        details=details,
        facts=facts,
        preferences=replace(preferences, sort=sort, excluded=preferences.excluded + refused_phrases),
    )


def _exchange_part() -> Part:
    domain = named_domains(["currency"])[0].domain
    return Part(domain.tags, ("convert",), domains=(domain,))


def _read_details(sentence: Sentence, reading: SlotReading, said: Sequence[SaidTerm]) -> tuple[Detail, ...]:
    has_subject = any(mention.tags and mention.kind.is_sure for mention in reading.mentions)
    names = read_names(sentence, reading.terms, reading.hidden, has_subject=has_subject)
    wanted = [term for term, meaning in zip(reading.terms, said, strict=True) if meaning.wanted]
    asking_from = preamble_end(sentence)
    wanted.sort(key=lambda term: term.start < asking_from)  # "My wife is French, but she wants Indian food"
    return (*reading.counts, *zero_counts(said), *names, *read_kinds(sentence, wanted, reading.mentions, names))

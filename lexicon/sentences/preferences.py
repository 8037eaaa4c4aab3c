"""Reads what a sentence says of the items themselves: which to leave out by name, what to avoid, and their order."""

from collections.abc import Iterator
from typing import cast

from lexicon.sentences.allergies import read_allergens
from lexicon.sentences.negation import negations_in, skip_lead
from lexicon.sentences.request import Language, Preferences, Sort
from lexicon.sentences.sentence import Sentence

_RATE_REACH = 4


def read_preferences(sentence: Sentence, language: Language) -> Preferences:
    """Reads what must be claimed before the slots, so that the Beco in "other than Cantina do Beco" is no area."""
    return Preferences(
        allergens=read_allergens(sentence),
        excluded=tuple(_read_refused_names(sentence, language)),
        budget_is_nightly=_read_nightly_budget(sentence),
    )


def _read_refused_names(sentence: Sentence, language: Language) -> Iterator[str]:
    for negation in negations_in(sentence, language):
        start = skip_lead(sentence, negation.end)
        end = _name_end(sentence, start)
        known = sentence.at(start, "known")
        if known and known.end >= end:  # One listed word is a kind, as in "no Thai food".
            continue
        while end > start:
            yield sentence.spelling(start, end)
            sentence.claim(negation.start, end)
            joiner = sentence.match(end, "or|and determiner?")
            start = joiner.end if joiner else end
            end = _name_end(sentence, start)


def _name_end(sentence: Sentence, start: int) -> int:
    """Returns the end of the proper name that starts here. A day or a month is none."""
    end = start
    while _is_name_word(sentence, end):
        end += 1
        link = sentence.at(end, "name_link")
        if link and _is_name_word(sentence, link.end):
            end = link.end
    return end


def _is_name_word(sentence: Sentence, at: int) -> bool:
    return sentence.is_titled(at) and not sentence.at(at, "weekday", "month", "named_day", "holiday")


def read_sort(sentence: Sentence) -> Sort:
    """Returns the last order that is asked for and not negated, as "não precisa ser o mais barato" is."""
    order = "best"
    for cue in sentence.marks("sort") or sentence.marks("mild_sort"):
        if not sentence.before(cue.start, "not", over="wanting"):
            order = cue.value
        if cue.name == "sort":
            sentence.claim(cue.start, cue.end)
    return cast(Sort, order)


def _read_nightly_budget(sentence: Sentence) -> bool:
    """Tells whether an amount is for one night or day: "under $200 a night", "diária de até 300"."""
    after_amount = [*sentence.find("symbol|ceiling number per_night"), *sentence.find("number currency per_night")]
    for match in after_amount:
        sentence.claim(match.marks[-1].start, match.end)
    amounts = sentence.find("symbol|ceiling number")
    rates = (sentence.lately(match.start, "nightly_rate", _RATE_REACH) for match in amounts)
    return bool(after_amount) or any(rate and not sentence.is_plural(rate.end - 1) for rate in rates)

"""Allergens in both languages, with the foods that hold them, from `data/allergens.txt`."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from lexicon.replies.item_words import Statements
from lexicon.words.normalize import keys
from lexicon.words.phrase_matcher import PhraseBook
from lexicon.words.wordlists import read_lists, spellings


class _Meaning(NamedTuple):
    allergen: str
    is_name: bool


def allergens_named(words: Sequence[str]) -> list[str]:
    """Returns the allergens that these keys are a name of. "Dairy" names both milk and lactose."""
    return [meaning.allergen for meaning in _foods().meanings(tuple(words)) if meaning.is_name]


def food_end(words: Sequence[str], start: int) -> int | None:
    """Returns where the longest listed allergen or source that starts here ends."""
    return max((end for end, _ in _foods().starting_at(words, start)), default=None)


def holds_allergen(statements: Statements, allergen: str) -> bool:
    """Tells whether an item names the allergen, or a source of it without declaring that it has none."""
    affirmed = _meanings_in([*statements.affirmed, *statements.keys])
    if _Meaning(allergen, is_name=True) in affirmed:
        return True
    is_declared_free = _Meaning(allergen, is_name=True) in _meanings_in(statements.denied)
    return _Meaning(allergen, is_name=False) in affirmed and not is_declared_free


def _meanings_in(runs: Iterable[Sequence[str]]) -> set[_Meaning]:
    foods = _foods()
    telling = (run for run in runs if not foods.words.isdisjoint(run))
    return {meaning for run in telling for _, _, meanings in foods.scan(run) for meaning in meanings}


@cache
def _foods() -> PhraseBook[_Meaning]:
    foods = PhraseBook[_Meaning]()
    for heading in read_lists("allergens"):
        allergen = heading.removesuffix(" sources")
        for spelling in spellings("allergens", heading):
            foods.add(keys(spelling), _Meaning(allergen, is_name=heading == allergen != "lookalikes"))
    return foods

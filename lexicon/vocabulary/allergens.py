"""Allergens in both languages, with the foods that hold them, from `data/allergens.txt`."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from lexicon.words.normalize import keys
from lexicon.words.phrase_matcher import PhraseBook
from lexicon.words.wordlists import read_lists, spellings


class Food(NamedTuple):
    allergen: str
    is_name: bool
    """It is a name of the allergen, rather than a food that holds it."""


def allergens_named(words: Sequence[str]) -> list[str]:
    """Returns the allergens that these keys are a name of. "Dairy" names both milk and lactose."""
    return [food.allergen for food in foods().meanings(tuple(words)) if food.is_name]


def food_end(words: Sequence[str], start: int) -> int | None:
    """Returns where the longest listed allergen or source that starts here ends."""
    return max((end for end, _ in foods().starting_at(words, start)), default=None)


@cache
def foods() -> PhraseBook[Food]:
    book = PhraseBook[Food]()
    for heading in read_lists("allergens"):
        allergen = heading.removesuffix(" sources")
        for spelling in spellings("allergens", heading):
            book.add(keys(spelling), Food(allergen, is_name=heading == allergen != "lookalikes"))
    return book

"""Reduces words to what they share with their relatives, so that a request's words find an entity's own."""

from collections.abc import Sequence
from functools import cache, lru_cache

from lexicon.words.normalize import is_content, keys
from lexicon.words.phrase_matcher import PhraseBook
from lexicon.words.wordlists import read_lists, spellings

_MIN_STEM_LENGTH = 4


def is_light(word_stem: str) -> bool:
    """Tells whether a word, such as "service" or "ticket", is too common to choose an entity by."""
    return word_stem in _light_words()


def same_meanings(text_keys: Sequence[str], *headings: str) -> set[str]:
    """Returns one spelling for each listed phrase of a text: "ida e volta" and "round trip" give "=roundtrip"."""
    found = _same(headings or ("ways to travel", "same")).scan(text_keys)
    return {f"={meaning}" for _, _, meanings in found for meaning in meanings}


def stems(text_keys: Sequence[str]) -> list[str]:
    """Returns the stems of the words that say what a text is about."""
    return [stem(key) for key in text_keys if is_content(key)]


@lru_cache(maxsize=65536)
def stem(key: str) -> str:
    """Returns what a word shares with its relatives: "groomer" and "grooming" give "groom"."""
    for ending in _endings():
        if key.endswith(ending) and len(key) - len(ending) >= _MIN_STEM_LENGTH:
            return key.removesuffix(ending)
    return key


@cache
def _same(headings: tuple[str, ...]) -> PhraseBook[str]:
    book = PhraseBook[str]()
    for entry in (entry for heading in headings for entry in read_lists("stems")[heading]):
        for spelling in entry:
            book.add(keys(spelling), entry[0])
    return book


@cache
def _light_words() -> frozenset[str]:
    return frozenset(stem(key) for word in spellings("stems", "light words") for key in keys(word))


@cache
def _endings() -> list[str]:
    return sorted((keys(ending)[0] for ending in spellings("stems", "endings")), key=len, reverse=True)

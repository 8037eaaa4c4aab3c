"""Looks words up in the lists of `lexicon/data/booking.txt`."""

from collections.abc import Iterator, Sequence
from functools import cache

from lexicon.words.normalize import keys, name_parts, singular
from lexicon.words.phrase_matcher import PhraseBook
from lexicon.words.wordlists import spellings

Words = tuple[str, ...]

_MAX_NAME_LENGTH = 200
_LINKING_WORDS = frozenset({"of", "the", "de", "do", "da"})
_SMALL_WORDS = frozenset({"a", "an", "to", "for", "by", "from", "o", "ao", "por", "para", "um", "uma"})


def name_words(name: str) -> Words:
    """Returns the words of a name in any style: `lineItems.0.itemId` gives line, item, item, id."""
    parts = name_parts(name[:_MAX_NAME_LENGTH])
    return tuple(singular(part) for part in parts if not part.isdigit() and part not in _LINKING_WORDS)


def text_words(text: str) -> Words:
    """Returns the words of prose, in the form that the lists are looked up by."""
    return tuple(word for word in keys(text) if word not in _LINKING_WORDS)


def telling_words(name: str) -> list[str]:
    """Returns a name's words without its articles and prepositions."""
    return [word for word in name_words(name) if word not in _SMALL_WORDS]


def subject_words(name: str) -> frozenset[str]:
    """Returns what a name is about, without the words that only make it an id: `restaurant_id` gives restaurant."""
    return frozenset(word for word in telling_words(name) if not is_listed([word], "id words"))


def is_listed(words: Sequence[str], heading: str) -> bool:
    """Tells whether the words, taken together, are an entry of the list."""
    return bool(_phrases(heading).meanings(tuple(words)))


def mentions(words: Sequence[str], *headings: str) -> bool:
    """Tells whether an entry of one of the lists occurs among the words."""
    return next(scan(words, *headings), None) is not None


def scan(words: Sequence[str], *headings: str) -> Iterator[tuple[int, str]]:
    """Yields the position and the list of each entry among the words. The longest entry wins."""
    for start, _, found in _phrases(*headings).scan(words):
        yield start, found[0]


def rank_in(word: str, heading: str) -> int | None:
    """Returns the word's position in a list that is ordered from best to worst."""
    return _ranks(heading).get(word)


@cache
def _phrases(*headings: str) -> PhraseBook[str]:
    book = PhraseBook[str]()
    for heading in headings:
        for spelling in spellings("booking", heading):
            book.add(text_words(spelling), heading)
    return book


@cache
def _ranks(heading: str) -> dict[str, int]:
    return {" ".join(keys(spelling)): rank for rank, spelling in enumerate(spellings("booking", heading))}

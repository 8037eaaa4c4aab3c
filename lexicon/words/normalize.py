"""Takes case, accents, naming style and grammatical number off words, so that spelling does not matter."""

import re
import unicodedata
from functools import cache, lru_cache

from lexicon.words.wordlists import read_lists, spellings

_MARKS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\ufe0f\ufeff]")
_WORD = re.compile(r"[^\W_]+")
_PHRASE_PIECE = re.compile(r"[^\W\d_]+|\d+|[&\u2600-\u27bf\U0001f300-\U0001faff]")
_NAME_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W_A-Za-z0-9]+")

# (plural ending, singular ending, shortest word it holds for); the first that fits is used.
_ENDINGS = (
    ("sses", "ss", 5), ("ches", "ch", 6), ("shes", "sh", 6), ("xes", "x", 5), ("ies", "y", 5),
    ("oes", "ao", 5), ("aes", "ao", 4), ("ais", "al", 5), ("eis", "el", 5), ("ois", "ol", 5), ("gens", "gem", 6),
    ("eses", "e", 7), ("ores", "or", 5), ("ares", "ar", 5), ("eres", "er", 7), ("ss", "ss", 2), ("s", "", 4),
)  # fmt: skip
_TAIL_LENGTH = max(shortest for _, _, shortest in _ENDINGS)


def fold(text: str) -> str:
    """Returns the text in lower case and without accents."""
    return (text if text.isascii() else _unaccented(text)).lower()


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def name_parts(identifier: str) -> list[str]:
    """Returns the folded words of a name in any style: `maxPriceBRL2` gives max, price, brl, 2."""
    return [part.lower() for part in _NAME_PART.findall(_unaccented(identifier))]


def singular(word: str) -> str:
    """Returns the key that a folded word shares with its plural. It may be no word: compare keys with keys."""
    listed = _word_forms().get(word)
    if listed:
        return listed
    if not word.endswith("s"):
        return word
    return word[:-_TAIL_LENGTH] + _singular_tail(word[-_TAIL_LENGTH:])


@lru_cache(maxsize=8192)
def _singular_tail(tail: str) -> str:
    for plural, ending, shortest in _ENDINGS:
        if tail.endswith(plural) and len(tail) >= shortest:
            return tail.removesuffix(plural) + ending
    return tail


def keys(text: str) -> tuple[str, ...]:
    """Returns the keys of a phrase, with digits and emoji apart from letters as in a sentence's tokens."""
    folded = fold(text)
    if folded.isascii() and folded.isalpha():  # Most of the thousands of listed phrases are one plain word.
        return (singular(folded),)
    return tuple(map(singular, _PHRASE_PIECE.findall(folded)))


def content_words(text: str) -> list[str]:
    """Returns the keys of the words that say what a text is about."""
    return [singular(word) for word in words(text) if is_content(word)]


def is_content(word: str) -> bool:
    return len(word) > 1 and not word.isdigit() and word not in _stop_words()


@cache
def stop_words(language: str) -> frozenset[str]:
    return frozenset(words(" ".join(spellings("stop_words", language))))


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    # Letter by letter, since normalising a long run of combining marks at once takes quadratic time.
    return "".join(map(_unaccented_letter, text))


@lru_cache(maxsize=1024)
def _unaccented_letter(letter: str) -> str:
    return _MARKS.sub("", unicodedata.normalize("NFKD", letter))


@cache
def _word_forms() -> dict[str, str]:
    entries = [entry for entries in read_lists("word_forms").values() for entry in entries]
    return {fold(form): fold(entry[0]) for entry in entries for form in entry}


@cache
def _stop_words() -> frozenset[str]:
    return stop_words("en") | stop_words("pt")

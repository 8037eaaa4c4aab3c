"""Finds the words of an item's texts, and what a row says that the item has and has not."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import chain

from lexicon.replies.fields import is_listed
from lexicon.replies.time_limit import check_time
from lexicon.words.normalize import keys, name_parts
from lexicon.words.phrase_matcher import Phrase, PhraseBook
from lexicon.words.wordlists import spellings

_CLAUSE_END = re.compile(r"[.,;:!?()\[\]|\n•·]| [-–—] ")
_MAX_CACHED_LENGTH, _MAX_KEY_LENGTH = 750, 60


def keys_of(text: str) -> list[str]:
    """Returns the same keys as `keys`, faster where texts repeat their words, as a catalogue's do."""
    if len(text) > _MAX_CACHED_LENGTH:
        return list(keys(text))
    return list(chain.from_iterable(map(_token_keys, text.split())))


_token_keys = lru_cache(maxsize=1 << 14)(keys)


@dataclass(slots=True)
class Statements:
    """Runs of words from an item: those that it affirms, and those that it denies, as in "sem lactose"."""

    affirmed: list[Sequence[str]] = field(default_factory=list)
    denied: list[Sequence[str]] = field(default_factory=list)
    keys: list[Sequence[str]] = field(default_factory=list)
    """The words of the keys that have a value and are no flags, as in `"peanuts": "traces"`."""

    def add(self, value: object) -> None:
        """Adds every text in a JSON value, and the keys that are flags: `"contains_nuts": true`."""
        waiting = [(value, False)]
        while waiting:
            check_time()
            value, is_denied = waiting.pop()
            if isinstance(value, str):
                self._add_text(value, is_denied=is_denied)
            elif isinstance(value, list | tuple):
                waiting += [(each, is_denied) for each in value]
            elif isinstance(value, dict):
                waiting += self._read_keys(value, is_denied=is_denied)

    def _read_keys(self, row: dict[str, object], *, is_denied: bool) -> Iterator[tuple[object, bool]]:
        for key, value in row.items():
            phrase = _key_phrase(key[:_MAX_KEY_LENGTH])
            says_yes = _yes_or_no(value)
            if says_yes is None:
                self.keys += _split(phrase)[0] if value and not is_denied else []
                yield value, is_denied or _is_absence(phrase)
                continue
            affirmed, denied = _split(phrase)
            if says_yes == is_denied:  # `"gluten_free": false` affirms the gluten.
                affirmed, denied = denied, [] if denied else affirmed
            self.affirmed += affirmed
            self.denied += denied

    def _add_text(self, text: str, *, is_denied: bool) -> None:
        if text.startswith(("http://", "https://", "data:")):
            return
        for clause in _CLAUSE_END.split(text):
            check_time()
            words = keys_of(clause)
            affirmed, denied = ([], [words]) if is_denied else _split(words)
            self.affirmed += affirmed
            self.denied += denied


def _split(words: Sequence[str]) -> tuple[list[Sequence[str]], list[Sequence[str]]]:
    """Returns the affirmed and the denied runs of a clause. In doubt a word is affirmed, which is the safe side."""
    book = _absence_words()
    if book.words.isdisjoint(words):
        return [words], []
    affirmed: list[Sequence[str]] = []
    denied: list[Sequence[str]] = []
    resume = 0
    for start, end, (role, *_) in book.scan(words):
        if role == "not":  # "not nut-free"
            break
        if start < resume:
            continue
        if _denies_next(role, words, start, end) or (role == "nor" and denied and start == resume):
            affirmed.append(words[resume:start])
            denied.append(words[end : end + 1])
            resume = end + 1
        elif role == "none of previous" and start > resume:
            affirmed.append(words[resume : start - 1])
            denied.append(words[start - 1 : start])
            resume = end
    return [*affirmed, words[resume:]], denied


def _denies_next(role: str, words: Sequence[str], start: int, end: int) -> bool:
    if role == "zero":  # In "Zero Morango", it is the sugar that is missing.
        return "after zero" in _absence_words().meanings(tuple(words[end : end + 1]))
    return role == "none of next" or (role == "none of next, opening" and start == 0)


def _yes_or_no(value: object) -> bool | None:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and len(value) <= len("false"):
        return False if is_listed(value, "no") else is_listed(value, "yes") or None
    return bool(value) if type(value) is int and value in (0, 1) else None


@lru_cache(maxsize=4096)
def _key_phrase(key: str) -> Phrase:
    return keys(" ".join(name_parts(key)))


def _is_absence(phrase: Phrase) -> bool:
    """Tells whether a key such as `free_from` lists what the item does not have."""
    return "none of next" in _absence_words().meanings(phrase)


@cache
def _absence_words() -> PhraseBook[str]:
    book = PhraseBook[str]()
    for role in ("none of next", "none of next, opening", "none of previous", "nor", "not", "zero", "after zero"):
        for spelling in spellings("absence", role):
            book.add(keys(spelling), role)
    return book

"""Reads what a parameter's name or description is about: its head noun, and the words that qualify it.

The head is in the first phrase that has a noun, so `number_of_guests` is about guests and "Date of the party" about a
date. Within a phrase, a property outranks what it is a property of: `ticket_price`, `city_id`, `arrival_city`.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from lexicon.words.identifiers import MAX_NAME_LENGTH
from lexicon.words.normalize import name_parts, singular
from lexicon.words.phrase_matcher import PhraseBook
from lexicon.words.wordlists import read_lists, spellings

NOUNS = ("other", "price", "time", "date", "area", "query", "people", "thing")
"""In order of precedence."""

_SENTENCE_END = re.compile(r"(?<!\b[Nn]o)[.;:!?](?:\s|$)|[(\n]|\s[-–—]\s")
_LABEL = re.compile(r"^\W*(?:optional|opcional|required|obrigat.rio)\W+", re.IGNORECASE)
_QUALIFYING_REACH = 4


class Word(NamedTuple):
    text: str
    marks: frozenset[str]
    plural: bool

    @property
    def noun(self) -> str | None:
        return next((noun for noun in NOUNS if noun in self.marks), None)

    @property
    def is_weak(self) -> bool:
        return "weak" in self.marks


_NO_WORD = Word("", frozenset(), plural=False)


@dataclass(frozen=True, slots=True)
class Wording:
    words: tuple[Word, ...]
    """All of a name, or the first sentence of a description."""
    head: Word
    sure: bool
    """No unknown word stands where the head should, as one does in `city_mayor`."""
    qualifiers: frozenset[str]
    """The marks of the words around the head."""
    marks: frozenset[str]
    """The marks of every word."""

    @property
    def counts(self) -> bool:
        plural = self.head.plural or "weak" in self.head.marks or not self.head.text
        return "count" in self.qualifiers or "whole" in self.head.marks or ("number" in self.qualifiers and plural)


@lru_cache(maxsize=1024)
def read_name(name: str) -> Wording:
    words = marked(piece for part in name_parts(name[:MAX_NAME_LENGTH]) for piece in _unglued(part))
    head, sure, _ = _head(words, prose=False)
    return Wording(words, head, sure, _marks(words), _marks(words))


@lru_cache(maxsize=1024)
def read_description(description: str) -> Wording:
    description = description.replace("#", " number ").replace(",", " or ")
    words = marked(name_parts(first_sentence(description)))
    head, sure, end = _head(words, prose=True)
    if words and "other question" in words[0].marks:
        head = words[0]._replace(marks=frozenset({"other", "weak"}))
    near = words[: end if head.noun == "people" else end + _QUALIFYING_REACH]
    return Wording(words, head, sure, _marks(near), marks_in(description))


def first_sentence(description: str) -> str:
    """Returns the first sentence, less a label such as "Optional:" before it."""
    return _SENTENCE_END.split(_LABEL.sub("", description), maxsplit=1)[0]


def marks_in(text: str) -> frozenset[str]:
    """Returns the marks of all the words of a name or of prose."""
    return _marks(marked(name_parts(text)))


def marked(parts: Iterable[str]) -> tuple[Word, ...]:
    """Folded words with their marks from `data/parameters.txt`. A listed phrase becomes one word."""
    book, known = _lexicon()
    spelled = list(parts)
    keys = [part if part in known else singular(part) for part in spelled]
    phrases = {start: (end, marks) for start, end, marks in book.scan(keys)}
    words, start = [], 0
    while start < len(keys):
        end, marks = phrases.get(start, (start + 1, ()))
        last = spelled[end - 1]
        words.append(Word(" ".join(spelled[start:end]), frozenset(marks), singular(last) != last))
        start = end
    return tuple(words)


def _head(words: Sequence[Word], *, prose: bool) -> tuple[Word, bool, int]:
    """The head, whether it is sure, and where its phrase ends."""
    phrases = _phrases(words, prose=prose)
    heads = (_phrase_head(words[start:end], end) for start, end in phrases)
    head, sure, end = next(filter(None, heads), (_NO_WORD, False, len(words)))
    before = _marks(words[:end])
    if head.noun in (None, "thing", "other", "people") and before.isdisjoint(("name", "count", "number", "whole")):
        # "Events in this city" and "The event is in this city" filter by city, but "The event in this city" does not.
        is_filter = (head.plural and head.noun) or not sure or any(map(_is_verb, words[: end + 1]))
        for start, stop in phrases[1:]:
            pointer, pointed = words[start - 1].marks, _best_noun(words[start:stop])
            is_pointed = "which" in pointer or ("this" in pointer and is_filter)
            if pointed.noun not in (None, "thing", "other") and is_pointed:
                return pointed, True, stop
            if prose and pointed.noun == "people" and head.noun != "other" and "count" in _marks(words[start:stop]):
                return pointed, True, stop
    return head, sure, end


def _phrase_head(phrase: Sequence[Word], end: int) -> tuple[Word, bool, int] | None:
    telling = [word for word in phrase if word.noun or not _is_filler(word)]
    head = _best_noun(phrase)
    if not head.text:
        return (telling[-1], False, end) if telling else None
    telling = [word for word in telling if word is head or word.marks.isdisjoint(("query", "implied"))]
    if head.noun == "people" and telling[0].noun != "people" and telling[0].plural:  # "bags passengers check"
        return telling[0], True, end
    if head is telling[0 if "pt" in head.marks else -1] or ("implied" in head.marks and not telling[-1].noun):
        return head, True, end
    if head.noun == "people" and telling[-1].noun == "thing":  # "guest rooms"
        return telling[-1], True, end
    return head, False, end


def _phrases(words: Sequence[Word], *, prose: bool) -> list[tuple[int, int]]:
    spans, start, has_noun = [], 0, False
    for place, word in enumerate(words):
        # "People attending events" is about people.
        if "link" in word.marks or (prose and has_noun and _is_participle(word) and word.noun != "other"):
            spans.append((start, place))
            start, has_noun = place + 1, False
        else:
            has_noun = has_noun or word.noun not in (None, "thing")
    return [(start, end) for start, end in (*spans, (start, len(words))) if start < end]


def _best_noun(phrase: Sequence[Word]) -> Word:
    def precedence(word: Word) -> tuple[bool, bool, int, bool]:
        return word.noun == "thing", "implied" in word.marks, NOUNS.index(word.noun), "weak" in word.marks

    return min((word for word in reversed(phrase) if word.noun), key=precedence, default=_NO_WORD)


def _is_filler(word: Word) -> bool:
    return bool(word.marks) or word.text.isdigit() or _is_participle(word)


def _is_verb(word: Word) -> bool:
    return "verb" in word.marks or (_is_participle(word) and word.text.endswith("ed"))


def _is_participle(word: Word) -> bool:
    return len(word.text) > 4 and word.text.endswith(("ed", "ing"))


def _marks(words: Iterable[Word]) -> frozenset[str]:
    return frozenset().union(*(word.marks for word in words))


def _unglued(part: str, most_pieces: int = 3) -> list[str]:
    """`showdate` and `numguests` are two words each. Every piece must be known, so `velocity` is one."""
    known = _lexicon()[1]
    if part in known or singular(part) in known or most_pieces == 1:
        return [part]
    for cut in range(min(len(part) - 3, 12), 2, -1):
        if part[:cut] in known:
            rest = _unglued(part[cut:], most_pieces - 1)
            if rest[-1] in known or singular(rest[-1]) in known:
                return [part[:cut], *rest]
    return [part]


@cache
def _lexicon() -> tuple[PhraseBook[str], frozenset[str]]:
    book, known = PhraseBook[str](), set[str]()
    for heading in read_lists("parameters").keys() - {"weekdays"}:
        for spelling in spellings("parameters", heading):
            phrase = tuple(name_parts(spelling))
            known.update(phrase)
            for mark in heading.split(","):
                book.add(phrase, mark.strip())
    return book, frozenset(known)

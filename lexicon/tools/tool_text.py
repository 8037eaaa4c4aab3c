"""Reads a tool's name and description as words, and the lists in `data/storefront.txt` to compare them with."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from lexicon.words.normalize import fold, keys, name_parts, singular, words
from lexicon.words.phrase_matcher import PhraseBook
from lexicon.words.wordlists import spellings

MAX_DESCRIPTION_LENGTH = 600

_MAX_PHRASE_LENGTH = 4
_SENTENCE_END = re.compile(r"[.!?;:]\s|\n")
# An inflected ending, and the ending of the listed form: English first, then Portuguese.
_INFLECTIONS = (
    ("s", ""), ("es", ""), ("ies", "y"), ("ing", ""), ("ing", "e"), ("tting", "t"),
    ("a", "ar"), ("e", "er"), ("e", "ir"),
)  # fmt: skip
_VERB_LISTS = (
    "catalogue verbs", "opening catalogue verbs", "describing verbs", "getting verbs", "booking verbs",
    "booking verbs or nouns", "making verbs", "cancelling verbs", "removing verbs", "writing verbs",
    "writing verbs or nouns",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class ToolText:
    name: tuple[str, ...]
    sentences: tuple[tuple[str, ...], ...]
    """The description's sentences, each from its verb on: "Use this tool to find inns" gives "find inns"."""
    description_keys: tuple[str, ...]

    @property
    def summary(self) -> tuple[str, ...]:
        """Returns the description's first sentence."""
        return self.sentences[0] if self.sentences else ()

    @property
    def opens_with_verb(self) -> bool:
        return bool(self.summary) and base_form(self.summary[0]) in listed(*_VERB_LISTS)

    @property
    def direct_object(self) -> tuple[str, ...]:
        """Returns what the description's verb acts on: "Search for cheap inns in a city" gives "cheap inns"."""
        rest = self.summary[1:]
        if rest and rest[0] in ("for", "por", "up", "out", "down", "between", "entre"):
            rest = rest[1:]
        return before_preposition(rest)


def read_tool_text(name: str, description: str) -> ToolText:
    description = description[:MAX_DESCRIPTION_LENGTH]
    sentences = (_with_plain_verb(_from_verb(words(sentence))) for sentence in _SENTENCE_END.split(description))
    return ToolText(_with_plain_verb(tuple(name_parts(name))), tuple(filter(None, sentences)), keys(description))


def is_plural(word: str) -> bool:
    return singular(word) != word


def before_preposition(phrase: Sequence[str]) -> tuple[str, ...]:
    return tuple(takewhile(lambda word: word not in listed("prepositions"), phrase))


def base_form(word: str) -> str:
    """Returns the listed verb that a word is a form of ("searches", "reserva"), or else the word."""
    verbs = listed(*_VERB_LISTS)
    if word in verbs:
        return word
    forms = (word.removesuffix(ending) + base for ending, base in _INFLECTIONS if word.endswith(ending))
    return next((form for form in forms if form in verbs), word)


def find_phrase(heading: str, text_keys: Sequence[str]) -> str | None:
    """Returns the first phrase of a list that a text holds."""
    return next((found[0] for _, _, found in phrases(heading).scan(text_keys)), None)


@cache
def listed(*headings: str) -> frozenset[str]:
    """Returns the folded words of some lists."""
    return frozenset(fold(word) for heading in headings for word in spellings("storefront", heading))


@cache
def nouns(*headings: str) -> frozenset[str]:
    """Returns the keys of some lists' words, which a plural shares."""
    return frozenset(map(singular, listed(*headings)))


@cache
def phrases(heading: str) -> PhraseBook[str]:
    book = PhraseBook[str]()
    for phrase in spellings("storefront", heading):
        book.add(keys(phrase), phrase)
    return book


def _with_plain_verb(said: tuple[str, ...]) -> tuple[str, ...]:
    """Reads "Weigh up the plans" and "Runs a search for plans" as "search"."""
    opening = [singular(word) for word in said[:_MAX_PHRASE_LENGTH]]
    ends = [end for end, _ in phrases("look-up phrases").starting_at(opening, 0)] if said else []
    return ("search", *said[max(ends) :]) if ends and max(ends) < len(said) else said


def _from_verb(sentence: list[str]) -> tuple[str, ...]:
    for position, word in enumerate(sentence):
        is_adverb = word.endswith(("ly", "mente")) and word not in listed("describing openings", *_VERB_LISTS)
        if word not in listed("openings") and not is_adverb:
            return tuple(sentence[position:])
    return ()

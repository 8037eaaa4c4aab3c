"""Reads words as topics, so that "film", "movie" and "filme" compare as equal. The groups are in `data/topics.txt`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from lexicon.words.normalize import is_content, name_parts, singular
from lexicon.words.phrase_matcher import PhraseBook
from lexicon.words.wordlists import read_lists, spellings

Topics = frozenset[str]
Group = Literal["aspects", "things", "roles", "properties", "counted", "features", "diets", "values"]

_UNLISTED = "?"
"""Opens the topic of an unlisted word, so that no stem is mistaken for a listed topic."""
_KINDS_HEADING = "kinds of "
_OTHER_HEADINGS = ("filler", "related", "opposites", "optional in values")
_ENDINGS = ("ing", "able", "ed", "ado", "ada", "e", "o", "a")
_MIN_STEM_LENGTH = 4


class Term(NamedTuple):
    """A word or a listed phrase, with every topic that it can mean."""

    start: int
    end: int
    topics: Topics


class KindOf(NamedTuple):
    """A kind of something, such as a film genre or a cuisine."""

    english: str
    portuguese: str
    parents: tuple[str, ...]
    """The topics that it is a kind of."""
    suggested_by: frozenset[tuple[str, ...]]
    """The phrases that suggest it without naming it, such as "funny" for comedy."""


@dataclass(slots=True)
class _Tables:
    phrases: PhraseBook[str] = field(default_factory=PhraseBook)
    groups: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    kinds: dict[str, KindOf] = field(default_factory=dict)
    translations: dict[tuple[tuple[str, ...], str], str] = field(default_factory=dict)


def find_terms(keys: Sequence[str]) -> Iterator[Term]:
    """Yields the terms in a run of folded, singular words. Stop words and filler that are in no topic are left out."""
    listed = {start: Term(start, end, frozenset(topics)) for start, end, topics in _tables().phrases.scan(keys)}
    start = 0
    while start < len(keys):
        if start in listed:
            yield listed[start]
            start = listed[start].end
            continue
        if keys[start].isdigit() or (is_content(keys[start]) and keys[start] not in _filler()):
            yield Term(start, start + 1, frozenset({f"{_UNLISTED}{_stem(keys[start])}"}))
        start += 1


@lru_cache(maxsize=4096)
def terms_in(text: str) -> tuple[Topics, ...]:
    """Returns the topics of each term in a name of any style, or in prose."""
    return tuple(term.topics for term in find_terms(_phrase(text)))


def topics_in(text: str) -> Topics:
    return frozenset().union(*terms_in(text))


@cache
def group(*names: Group) -> Topics:
    """Returns the topics that are listed under these headings."""
    return frozenset().union(*(_tables().groups[name] for name in names))


def is_listed(topics: Topics) -> bool:
    """Returns whether a term is in `data/topics.txt`, rather than a topic of its own."""
    return not min(topics).startswith(_UNLISTED)


def kind_of(topic: str) -> KindOf | None:
    return _tables().kinds.get(topic)


def parents_of(topics: Topics) -> Topics:
    """Returns what these topics are kinds of: jazz is a kind of music."""
    return frozenset(parent for kind in map(kind_of, topics) if kind for parent in kind.parents)


def opposites(topics: Topics) -> Topics:
    """Returns the topics that say the contrary: what is free has no fee."""
    pairs = read_lists("topics")["opposites"]
    return frozenset(other for pair in pairs for one, other in (pair, pair[::-1]) if one in topics)


def translate(text: str, language: Literal["en", "pt"]) -> str | None:
    """Returns a topic's name in this language, if the text is its name in the other."""
    return _tables().translations.get((_phrase(text), language))


@lru_cache(maxsize=1024)
def related(topics: Topics) -> Topics:
    """Returns the topics that may stand for these when nothing is closer."""
    pairs = read_lists("topics")["related"]
    return frozenset(topic for pair in pairs if not topics.isdisjoint(pair) for topic in pair) - topics


@cache
def optional_in_values() -> Topics:
    return frozenset().union(*map(topics_in, spellings("topics", "optional in values")))


def _phrase(text: str) -> tuple[str, ...]:
    return tuple(singular(part) for part in name_parts(text))


def _stem(key: str) -> str:
    """Cuts one ending off an unlisted word, so that "heated" and "heating" are one topic."""
    for ending in _ENDINGS:
        if key.endswith(ending) and len(key) - len(ending) >= _MIN_STEM_LENGTH:
            return key.removesuffix(ending)
    return key


@cache
def _filler() -> frozenset[str]:
    return frozenset(" ".join(_phrase(word)) for word in spellings("topics", "filler"))


@cache
def _tables() -> _Tables:
    tables = _Tables()
    for heading, entries in read_lists("topics").items():
        if heading in _OTHER_HEADINGS:
            continue
        for entry in entries:
            tables.groups[heading].add(entry[0])
            for spelling in entry:
                tables.phrases.add(_phrase(spelling), entry[0])
            if len(entry) > 1 and heading != "aspects":
                tables.translations.setdefault((_phrase(entry[0]), "pt"), entry[1])
                tables.translations.setdefault((_phrase(entry[1]), "en"), entry[0])
            if heading.startswith(_KINDS_HEADING):
                _add_kind(tables.kinds, entry, heading.removeprefix(_KINDS_HEADING).split(", "))
    return tables


def _add_kind(kinds: dict[str, KindOf], entry: tuple[str, ...], parents: list[str]) -> None:
    english, portuguese = (*entry, entry[0])[:2]
    suggested_by = frozenset(_phrase(spelling) for spelling in entry if spelling.startswith("~"))
    known = kinds.get(english, KindOf(english, portuguese, (), suggested_by))
    kinds[english] = known._replace(parents=(*known.parents, *parents))

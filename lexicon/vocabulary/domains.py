"""Finds domains: subjects that are finer than tags, or have none. They are listed in `data/domains.txt`."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from lexicon.words.normalize import keys
from lexicon.words.phrase_matcher import PhraseBook
from lexicon.words.wordlists import Entry, read_lists, spellings


class Domain(NamedTuple):
    name: str
    tags: tuple[str, ...]
    is_narrow: bool
    """An entity with only narrow domains offers nothing else of their tags."""


class DomainMention(NamedTuple):
    start: int
    end: int
    domain: Domain
    is_ambiguous: bool
    """The word, such as "house" or "game", often means something else."""

    def is_hidden_by(self, start: int, end: int, tags: Collection[str]) -> bool:
        """Tells whether it is an ambiguous word inside a phrase of other tags."""
        has_other_tags = bool(self.domain.tags) and set(self.domain.tags).isdisjoint(tags)
        return self.is_ambiguous and has_other_tags and start <= self.start < end


def named_domains(text_keys: Sequence[str]) -> list[DomainMention]:
    """Returns the domains that a text names, in order."""
    return _scan(_names(), text_keys)


def suggested_domains(text_keys: Sequence[str]) -> list[DomainMention]:
    """Returns the domains that a request has clues to, in order."""
    return _scan(_clues("clues"), text_keys)


def settling_domains(text_keys: Sequence[str]) -> set[Domain]:
    """Returns the domains that a request's words choose where an ambiguous word could mean them."""
    return {found.domain for found in _scan(_clues("settling clues"), text_keys)}


@cache
def listed_keys(heading: Literal["ambiguous", "vague"]) -> frozenset[tuple[str, ...]]:
    return frozenset(map(keys, spellings("domains", heading)))


@cache
def tags_of_trades() -> frozenset[str]:
    """Returns the tags that nobody offers as a whole, since each of their specific words is a trade of its own."""
    return frozenset(spellings("domains", "tags of domains"))


def are_rivals(domain: Domain, other: Domain) -> bool:
    return any(domain.name in entry and other.name in entry for entry in read_lists("domains")["rivals"])


def are_interchangeable(tags: Iterable[str]) -> bool:
    """Tells whether any narrow domain may answer a request for one of these tags as a whole."""
    return not set(spellings("domains", "interchangeable")).isdisjoint(tags)


def _scan(book: PhraseBook[Domain], text_keys: Sequence[str]) -> list[DomainMention]:
    return [
        DomainMention(start, end, domain, tuple(text_keys[start:end]) in listed_keys("ambiguous"))
        for start, end, domains in book.scan(text_keys)
        for domain in domains
    ]


def _entries() -> Iterator[tuple[Domain, Entry]]:
    for heading, entries in read_lists("domains").items():
        reach, _, tags = heading.partition(":")
        if reach in ("narrow", "broad"):
            for entry in entries:
                yield Domain(entry[0], tuple(tags.replace(",", " ").split()), reach == "narrow"), entry
    for tag in sorted(tags_of_trades()):
        for entry in read_lists(f"tags/{tag}")["specific"]:
            yield Domain(entry[0], (tag,), is_narrow=True), entry


@cache
def _names() -> PhraseBook[Domain]:
    book = PhraseBook[Domain]()
    for domain, entry in _entries():
        for spelling in entry:
            book.add(keys(spelling), domain)
    return book


@cache
def _clues(heading: str) -> PhraseBook[Domain]:
    domains = {domain.name: domain for domain, _ in _entries()}
    book = PhraseBook[Domain]()
    for name, *clues in read_lists("domains")[heading]:
        for clue in clues:
            book.add(keys(clue), domains[name])
    return book

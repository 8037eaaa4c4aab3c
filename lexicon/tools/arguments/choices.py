"""The words of a request that are among a parameter's values, whether an enum or the description lists them.

What is refused never fills a list of what is wanted. It fills a list of what to avoid, or a value like `sem_lactose`.
"""

import itertools
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lexicon.sentences.request import Part, Request
from lexicon.tools.arguments.wording import marked
from lexicon.vocabulary.vocabulary import Vocabulary
from lexicon.words.normalize import is_content, keys, name_parts, singular

MAX_OPTIONS = 500
MAX_OPTION_LENGTH = 60

_LIST_OPENING = re.compile(r":|\(|\b(?:e\.g\.|ex\.|such as|like|one of|como)", re.IGNORECASE)
_LIST_SEPARATOR = re.compile(r"[,|/]|\b(?:or|ou)\b")


class Option(NamedTuple):
    value: str
    keys: frozenset[str]
    """A request must have all of them."""
    absence: bool
    """It stands for the lack of what its keys name."""


@dataclass(frozen=True, slots=True)
class Choices:
    options: tuple[Option, ...] = ()
    avoids: bool = False
    broad: bool = False
    """It picks a whole category."""

    def chosen(self, request: Request, part: Part) -> list[Option]:
        """Without those that a fuller one covers: "hard rock" does not also choose "rock"."""
        refused = {key for word in request.refused for key in keys(word)}
        wanted = {key for word in part.words for key in keys(word)} - refused
        if self.broad:  # "jantar com sobremesa" asks for more than desserts
            wanted -= _beside(request.text, before=("com", "with"))
        lacking = refused
        if any(option.absence for option in self.options):
            lacking = refused | _beside(request.text, before=("zero",), after=("free",))
        area = keys(request.slots.area or "")
        found: dict[str, Option] = {}
        for option in self.options:
            if option.absence or self.avoids:
                asked = option.absence != self.avoids and option.keys <= lacking
            else:
                is_area = option.keys.issubset(area) and keys(option.value) == area
                asked = is_area or (option.keys <= wanted and option.keys.isdisjoint(lacking))
            if asked:
                found.setdefault(option.value, option)
        return [option for option in found.values() if not any(option.keys < other.keys for other in found.values())]


def read_options(values: Iterable[str], vocabulary: Vocabulary) -> tuple[Option, ...]:
    """Each value under its own words, then under their synonyms."""
    own, synonyms = [], []
    for value in values:
        parts = name_parts(value)
        negations = [part for part in parts if len(parts) > 1 and "absence" in marked([part])[0].marks]
        telling = [singular(part) for part in parts if part not in negations and (is_content(part) or part.isdigit())]
        if not all(map(str.isdigit, telling)):
            own.append(Option(value, frozenset(telling), bool(negations)))
            variants = (filter(is_content, variant.split()) for variant in vocabulary.variants(" ".join(telling))[1:])
            synonyms += [Option(value, each, bool(negations)) for each in map(frozenset, variants) if each]
    taken = {(option.keys, option.absence) for option in own}
    return (*own, *(option for option in synonyms if (option.keys, option.absence) not in taken))


def listed_in(description: str) -> list[str]:
    """The values in "Level: beginner, advanced" or "Modality (e.g. yoga, spinning)"."""
    for stretch in _LIST_OPENING.split(description):
        entries = [entry.strip(" \t'\"`“”") for entry in _LIST_SEPARATOR.split(re.split(r"[).;\n]", stretch)[0])]
        entries = [entry for entry in entries if entry and entry != "etc"]
        if len(entries) > 1 and all(len(entry.split()) <= 2 for entry in entries):
            return [entry for entry in entries if len(entry) <= MAX_OPTION_LENGTH and entry.isprintable()]
    return []


def is_taken(query: str, chosen: Sequence[Option]) -> bool:
    """What chose a value is not searched for as well: a search for "vegano" misses dishes that are only tagged so."""
    return any(not option.keys.isdisjoint(keys(query)) for option in chosen)


def _beside(text: str, *, before: Collection[str], after: Collection[str] = ()) -> set[str]:
    """The keys that come just after one of `before`, or just before one of `after`."""
    pairs = list(itertools.pairwise(keys(text)))
    return {word for first, word in pairs if first in before} | {word for word, second in pairs if second in after}

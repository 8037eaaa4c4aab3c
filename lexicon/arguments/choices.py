"""The words of a request that are among a parameter's values, whether an enum or the description lists them.

What is refused never fills a list of what is wanted. It fills a list of what to avoid, or a value like `sem_lactose`.
"""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lexicon.arguments.wording import marked
from lexicon.request import Part, Request
from lexicon.text import is_content, keys, name_parts, singular
from lexicon.vocabulary import Vocabulary

MOST_OPTIONS = 500
LONGEST_OPTION = 60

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

    def chosen(self, request: Request, part: Part) -> list[Option]:
        """Without those that a fuller one covers: "hard rock" does not also choose "rock"."""
        refused = {key for word in request.refused for key in keys(word)}
        wanted = {key for word in part.words for key in keys(word)} - refused
        lacking = refused | _said_absent(request.text) if any(option.absence for option in self.options) else refused
        found: dict[str, Option] = {}
        for option in self.options:
            if self.avoids and option.absence:
                continue
            if option.keys <= (lacking if option.absence or self.avoids else wanted - lacking):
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
            return entries
    return []


def without(query: str, used: Sequence[Option]) -> str:
    """A word that chose a value is not searched for as well."""
    taken = {key for option in used for key in option.keys}
    left = [word for word in query.split() if taken.isdisjoint(keys(word))]
    return " ".join(left) if any(is_content(key) for word in left for key in keys(word)) else ""


def _said_absent(text: str) -> set[str]:
    """The words in "zero açúcar" and "gluten-free", which refuse nothing outright."""
    said = keys(text)
    pairs = list(itertools.pairwise(said))
    return {word for word, after in pairs if after == "free"} | {word for before, word in pairs if before == "zero"}

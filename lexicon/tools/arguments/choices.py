"""Finds the words of a request among a parameter's values, whether an enum or the description lists them.

What is refused never fills a list of what is wanted. It fills a list of what to avoid, or a value like `sem_lactose`.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from lexicon.tools.arguments.wording import marked
from lexicon.vocabulary.topics import Topics, group, optional_in_values, terms_in
from lexicon.vocabulary.vocabulary import Vocabulary
from lexicon.words.normalize import name_parts

MAX_OPTIONS = 500
MAX_OPTION_LENGTH = 60

_LIST_OPENING = re.compile(r":|\(|\b(?:e\.g\.|ex\.|such as|like|one of|como)", re.IGNORECASE)
_LIST_SEPARATOR = re.compile(r"[,|/]|\b(?:or|ou)\b")


class Option(NamedTuple):
    value: str
    terms: frozenset[Topics]
    """A request must have a topic of each."""
    absence: bool
    """It stands for the lack of what its terms name."""

    @property
    def topics(self) -> Topics:
        return frozenset[str]().union(*self.terms)

    def is_within(self, topics: Topics) -> bool:
        return all(not term.isdisjoint(topics) for term in self.terms)


@dataclass(frozen=True, slots=True)
class Choices:
    options: tuple[Option, ...] = ()
    avoids: bool = False
    """The parameter lists what to leave out."""
    broad: bool = False
    """The parameter picks a whole category."""

    def chosen(self, wanted: Topics, refused: Topics) -> list[Option]:
        """Returns the options asked for, less those that a fuller one covers: "live jazz" does not also pick "jazz"."""
        found: dict[str, Option] = {}
        for option in self.options:
            if option.absence or self.avoids:
                is_asked = option.absence != self.avoids and option.is_within(refused)
            else:
                is_asked = option.is_within(wanted) and option.topics.isdisjoint(refused)
            if is_asked:
                found.setdefault(option.value, option)
        options = found.values()
        return [option for option in options if not any(option.terms < other.terms for other in options)]


def read_options(values: Iterable[str], vocabulary: Vocabulary) -> tuple[Option, ...]:
    """Returns each value under its own words, and then under the other ways to say it."""
    own, others = [], []
    for value in values:
        text, absence = without_negation(value)
        if terms_in(text) and not text.replace(" ", "").isdigit():
            own.append(Option(value, _narrow_terms(text), absence))
            others += [Option(value, terms, absence) for terms in _other_wordings(text, vocabulary) if terms]
    taken = {option[1:] for option in own}
    return (*own, *(option for option in others if option[1:] not in taken))


def without_negation(name: str) -> tuple[str, bool]:
    """Returns the words of `sem_lactose` or `non_smoking` less the negation, and whether there was one.

    A phrase that is a topic as a whole, such as "non-stop", stays as it is, and so does "free entry".
    """
    parts = name_parts(name)
    kept = [part for place, part in enumerate(parts) if not _negates(part, is_last=place == len(parts) - 1)]
    text = " ".join(kept)
    is_one_topic = len(terms_in(name)) == 1 and terms_in(name) != terms_in(text)
    if len(kept) == len(parts) or is_one_topic or not terms_in(text):
        return " ".join(parts), False
    return text, True


def _negates(word: str, *, is_last: bool) -> bool:
    return ("absence after" if is_last else "absence") in marked([word])[0].marks


def listed_in(description: str) -> list[str]:
    """Returns the values in "Level: beginner, advanced" or "Modality (e.g. yoga, spinning)"."""
    for stretch in _LIST_OPENING.split(description):
        entries = [entry.strip(" \t'\"`“”") for entry in _LIST_SEPARATOR.split(re.split(r"[).;\n]", stretch)[0])]
        entries = [entry for entry in entries if entry and entry != "etc"]
        if len(entries) > 1 and all(len(entry.split()) <= 2 for entry in entries):
            return [entry for entry in entries if len(entry) <= MAX_OPTION_LENGTH and entry.isprintable()]
    return []


def _narrow_terms(text: str) -> frozenset[Topics]:
    """Takes each word in its narrowest sense: as a value, "dog" is no word for any pet."""
    return frozenset(term & group("values") or term for term in terms_in(text))


def _other_wordings(text: str, vocabulary: Vocabulary) -> Iterator[frozenset[Topics]]:
    yield frozenset(term for term in _narrow_terms(text) if term.isdisjoint(optional_in_values()))
    for variant in vocabulary.variants(text)[1:]:
        yield _narrow_terms(variant)

"""Tells the parameters and facts that are about a person. Their values go into a booking and nowhere else."""

from collections.abc import Collection
from functools import cache
from typing import cast

from lexicon.tools.arguments.meaning import Concept
from lexicon.words.normalize import name_parts, singular
from lexicon.words.phrase_matcher import PhraseBook
from lexicon.words.wordlists import read_lists, spellings

PERSONAL_CONCEPTS = ("email", "phone", "first_name", "last_name", "customer_name", "address", "personal")
"""In order of precedence: `email_address` is an e-mail."""


def personal_concept(name: str, description: str = "", formats: Collection[str] = ()) -> Concept | None:
    """Returns which of a person's details a name stands for. The description settles a bare `name` or `contact`."""
    if "email" in formats:
        return "email"
    named = _marks(name)
    if "other" in named and "name" not in named:
        return _concept(named - {"customer"}) if named.isdisjoint(("count", "id")) else None
    if named and named <= {"name", "customer"}:
        described = _marks(description)
        is_said_outright = named == {"name", "customer"}
        return _concept(named if is_said_outright else named & {"name"} | described - {"other"})
    return None if not named.isdisjoint(("count", "id")) else _concept(named)


def _concept(marks: set[str]) -> Concept | None:
    if {"name", "customer"} <= marks:
        marks = marks | {"customer_name"}
    return cast("Concept | None", next((concept for concept in PERSONAL_CONCEPTS if concept in marks), None))


def _marks(text: str) -> set[str]:
    """Returns the headings of `data/personal.txt` that the text's words are under, and "other" for any other word."""
    keys = [singular(part) for part in name_parts(text)]
    found = list(_phrases().scan(keys))
    marks = {mark for _, _, marks in found for mark in marks} - {"link"}
    has_other_words = sum(end - start for start, end, _ in found) < len(keys)
    return marks | {"other"} if has_other_words else marks


@cache
def _phrases() -> PhraseBook[str]:
    phrases = PhraseBook[str]()
    for heading in read_lists("personal"):
        for spelling in spellings("personal", heading):
            phrases.add(tuple(singular(part) for part in name_parts(spelling)), heading)
    return phrases

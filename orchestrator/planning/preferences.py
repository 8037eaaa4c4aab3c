"""Adds the caller's `sort`, `exclude` and facts about allergies to what the sentence says of them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from lexicon.replies.fields import is_listed
from lexicon.sentences.allergies import read_allergens
from lexicon.sentences.request import Request, Sort
from lexicon.sentences.sentence import Sentence
from lexicon.words.normalize import is_content, keys, name_parts, words
from lexicon.words.wordlists import spellings
from orchestrator.errors import CityError

MAX_EXCLUDED_LENGTH = 200

_LIST_SEPARATOR = re.compile(r"[,;/]| and | e | or | ou ")


def with_preferences(
    request: Request, sort: Sort | None, exclude: Sequence[str], facts: Mapping[str, object]
) -> Request:
    if any(len(text) > MAX_EXCLUDED_LENGTH for text in exclude):
        raise CityError("too_large", f"An entry of exclude is over {MAX_EXCLUDED_LENGTH} characters. Give a name.")
    said = request.preferences
    allergens = [*_things_under(facts, "allergy facts"), *_allergens_in_texts(facts)]
    excluded = [*filter(None, map(str.strip, exclude)), *_things_under(facts, "avoid facts")]
    preferences = replace(
        said,
        sort=sort or said.sort,
        allergens=tuple(dict.fromkeys([*said.allergens, *allergens])),
        excluded=tuple(dict.fromkeys([*said.excluded, *excluded])),
    )
    # A single word may be a value of a tool's own list of what to avoid. A name is only the city's business.
    avoided = [*preferences.allergens, *(text for text in excluded if len(words(text)) == 1)]
    refused = dict.fromkeys([*request.refused, *filter(is_content, words(" ".join(avoided)))])
    return replace(request, preferences=preferences, refused=tuple(refused))


def _things_under(facts: Mapping[str, object], heading: str) -> Iterator[str]:
    """Yields what the facts with such a name list: `"allergies": "peanuts, egg"`, or `"peanut_allergy": true`."""
    names = {key for spelling in spellings("absence", heading) for key in keys(spelling)}
    for name, value in _flattened(facts):
        parts = name_parts(name)
        rest = [part for part in parts if names.isdisjoint(keys(part))]
        if len(rest) == len(parts):
            continue
        if value is True:
            yield from filter(is_content, rest)
        elif isinstance(value, str) and not is_listed(value, "no"):
            yield from filter(None, map(str.strip, _LIST_SEPARATOR.split(value)))


def _allergens_in_texts(facts: Mapping[str, object]) -> Iterator[str]:
    """Yields the allergens of any other fact that is a sentence: `"notes": "my son is allergic to nuts"`."""
    for _, value in _flattened(facts):
        if isinstance(value, str) and len(value) <= MAX_EXCLUDED_LENGTH:
            yield from read_allergens(Sentence(value))


def _flattened(facts: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    for name, value in facts.items():
        if isinstance(value, dict):
            yield from _flattened(value)
        else:
            yield from ((name, each) for each in (value if isinstance(value, list) else [value]))

"""Writes on one line what an item says that the city has no field for, such as sizes or showtimes.

Links, coordinates, ids and deep objects are left out. So are people and secrets, which the city does not repeat.
"""

from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import islice

from lexicon.words.normalize import fold, name_parts, singular
from lexicon.words.wordlists import spellings

_MAX_LENGTH, _MAX_LISTED = 80, 12


def details_of(facts: Mapping[str, object], *, known: tuple[str | None, ...]) -> str:
    """Writes the facts as one line, without the values that are already `known`."""
    lines = []
    for key, value in facts.items():
        if value not in known and not _is_left_out(key[:_MAX_LENGTH]):
            text = _spelled_out(value, known)
            lines += [f"{key[:_MAX_LENGTH]}: {text}"] if text and text not in known else []
    return "; ".join(lines)


def _spelled_out(value: object, known: tuple[str | None, ...]) -> str:
    if isinstance(value, dict):
        shown = (key for key in value if not _is_left_out(key[:_MAX_LENGTH]))
        written = ((key[:_MAX_LENGTH], _plain(value[key])) for key in islice(shown, _MAX_LISTED))
        return ", ".join(f"{key} {text}" for key, text in written if text and text not in known)
    return ", ".join(filter(None, map(_plain, value[:_MAX_LISTED]))) if isinstance(value, list) else _plain(value)


def _plain(value: object) -> str:
    if isinstance(value, str):
        return "" if value.startswith(("http", "data:")) else value[:_MAX_LENGTH].strip()
    return str(value).lower().removesuffix(".0")[:_MAX_LENGTH] if isinstance(value, int | float) else ""


@lru_cache(maxsize=4096)
def _is_left_out(key: str) -> bool:
    return not _nouns_left_out().isdisjoint(map(singular, name_parts(key)))


@cache
def _nouns_left_out() -> frozenset[str]:
    nouns = [*spellings("storefront", "people"), *spellings("storefront", "secrets"), *spellings("fields", "technical")]
    return frozenset(singular(fold(noun)) for noun in nouns)

"""What an entity said of an item that the city has no field for, as one line: sizes, showtimes, an interest rate.

Links and deep objects are left out. So are people and secrets, which the city does not repeat unasked.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import cache, lru_cache
from itertools import islice

from lexicon.words.normalize import fold, name_parts, singular
from lexicon.words.wordlists import spellings

_MAX_LENGTH, _MAX_LISTED = 80, 12


def details_of(facts: Mapping[str, object], *, known: Collection[str | None]) -> str:
    """Without the values that are already `known`."""
    told = ((key, _spelled_out(value)) for key, value in _public(facts))
    return "; ".join(f"{key}: {text}" for key, text in told if text and text not in known)


def _spelled_out(value: object) -> str:
    if isinstance(value, dict):
        told = ((key, _plain(inner)) for key, inner in islice(_public(value), _MAX_LISTED))
        return ", ".join(f"{key} {text}" for key, text in told if text)
    return ", ".join(filter(None, map(_plain, value[:_MAX_LISTED]))) if isinstance(value, list) else _plain(value)


def _plain(value: object) -> str:
    if isinstance(value, str):
        return "" if value.startswith(("http", "data:")) else value[:_MAX_LENGTH].strip()
    return str(value).lower().removesuffix(".0")[:_MAX_LENGTH] if isinstance(value, int | float) else ""


def _public(facts: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    return ((key[:_MAX_LENGTH], value) for key, value in facts.items() if not _is_private(key[:_MAX_LENGTH]))


@lru_cache(maxsize=4096)
def _is_private(key: str) -> bool:
    return not _private_nouns().isdisjoint(map(singular, name_parts(key)))


@cache
def _private_nouns() -> frozenset[str]:
    nouns = (noun for heading in ("people", "secrets") for noun in spellings("storefront", heading))
    return frozenset(singular(fold(noun)) for noun in nouns)

"""Reads the names of parameters and of reply fields: one spelling for every style, and units of money."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from lexicon.words.normalize import fold, name_parts
from lexicon.words.wordlists import read_lists

MAX_NAME_LENGTH = 128  # MCP's own advice for tools

_LINKS = frozenset({"of", "de", "do", "da"})


class Unit(NamedTuple):
    currency: str | None = None
    cents: bool = False


def spelled(name: str) -> str:
    """Returns one spelling for `horaDeInício`, `hora_inicio` and `HORAINICIO`."""
    return joined(name_parts(name[:MAX_NAME_LENGTH]))


def joined(parts: Iterable[str]) -> str:
    return "".join([part for part in parts if part not in _LINKS])


def by_spelling(aliases: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """Returns the concept of each of the keeper's aliases."""
    return {spelled(alias): concept for concept, names in aliases.items() for alias in names}


def unit_in(parts: Iterable[str]) -> Unit:
    """Returns the first unit of money that folded words mention."""
    units = list(filter(None, map(_units().get, parts)))
    currency = next((unit for unit in units if unit != "cents"), None)
    return Unit(currency and currency.upper(), "cents" in units)


def is_unit(word: str) -> bool:
    return word in _units()


@cache
def _units() -> dict[str, str]:
    return {fold(spelling): fold(entry[0]) for entry in read_lists("parameters")["units"] for spelling in entry}

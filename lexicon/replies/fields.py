"""Reads what a reply's keys mean: by the keeper's aliases, then as whole keys, then by their first or last word."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from lexicon.replies.time_limit import check_time
from lexicon.vocabulary.vocabulary import Vocabulary
from lexicon.words.identifiers import MAX_NAME_LENGTH, Unit, by_spelling, is_unit, joined, spelled, unit_in
from lexicon.words.normalize import name_parts
from lexicon.words.wordlists import read_lists, spellings

MAX_FIELDS = 100  # an object with more keys is a map of items, not an item

_KEEPERS_RANK, _WORD_RANK = -1, 1000
_FOUND_BY_MARKS = ("image", "url", "address", "rating")
_NOT_DETAILS = (
    "id", "price", "total", "currency", "capacity", "date", "until", "time", "time zone", "available", "fictional",
    "url", "image", "rating", "address", "price ranges", "free",
)  # fmt: skip
_MAX_LAYOUTS, _MAX_LAYOUT_LENGTH = 1024, 2000


class Field(NamedTuple):
    rank: int
    key: str
    unit: Unit


@dataclass(frozen=True, slots=True, eq=False)
class Layout:
    """What the keys of an object mean. The rows of a list mostly share one."""

    fields: Mapping[str, tuple[Field, ...]]
    """By their heading in `data/fields.txt`, best first."""
    others: tuple[str, ...]
    """The keys whose values may say more about an item."""
    containers: tuple[str, ...]
    """The keys under which items may lie."""


class Fields:
    """Gives each object its layout, and remembers the layouts of the shapes that it has seen."""

    def __init__(self, aliases: Mapping[str, tuple[str, ...]]) -> None:
        self._aliases = by_spelling(aliases)
        self._layouts: dict[tuple[str, ...], Layout] = {}

    def layout(self, row: Mapping[str, object]) -> Layout:
        keys = tuple(row)
        layout = self._layouts.get(keys)
        if layout is None:
            layout = self._read(keys)
            if len(self._layouts) >= _MAX_LAYOUTS:
                self._layouts.clear()
            if sum(map(len, keys)) <= _MAX_LAYOUT_LENGTH:
                self._layouts[keys] = layout
        return layout

    def _read(self, keys: tuple[str, ...]) -> Layout:
        check_time()
        fields: dict[str, list[Field]] = {}
        for key in keys[:MAX_FIELDS]:
            spelling, ranks, unit = _meanings(key[:MAX_NAME_LENGTH])
            if spelling in self._aliases:
                ranks = {self._aliases[spelling]: _KEEPERS_RANK}
            for heading, rank in ranks.items():
                fields.setdefault(heading, []).append(Field(rank, key, unit))
        best_first = {heading: tuple(sorted(found, key=lambda field: field.rank)) for heading, found in fields.items()}
        shown = {found[0].key for heading, found in best_first.items() if heading in ("name", "description")}
        shown.update(field.key for heading in _NOT_DETAILS for field in fields.get(heading, ()))
        closed = {field.key for field in fields.get("never items", ())}
        others = tuple(key for key in keys[:MAX_FIELDS] if key not in shown)
        return Layout(best_first, others, tuple(key for key in keys if key not in closed))


@lru_cache(maxsize=4)
def fields_for(vocabulary: Vocabulary) -> Fields:
    return Fields(vocabulary.fields)


def is_listed(text: str, heading: str) -> bool:
    """Tells whether a key or a short value is in a list of `data/fields.txt`."""
    return heading in _meanings(text[:MAX_NAME_LENGTH])[1]


@lru_cache(maxsize=4096)
def _meanings(key: str) -> tuple[str, Mapping[str, int], Unit]:
    parts = name_parts(key)
    spelling, unit = joined(parts), unit_in(parts)
    if spelling in _ranks():
        return spelling, _ranks()[spelling], unit
    return spelling, _by_words([part for part in parts if not is_unit(part)]), unit


def _by_words(parts: list[str]) -> Mapping[str, int]:
    """Returns the headings of a key that is not listed whole, from its words without their unit."""
    ranks = _ranks().get(joined(parts), {})
    if "price" in ranks:
        return {"price": ranks["price"]}
    headings = [_ranks().get(part, {}) for part in parts]
    if not any(headings):
        return {}
    listed = {heading for each in headings for heading in each}
    for heading in _FOUND_BY_MARKS:
        if f"{heading} marks" in listed:
            return {} if f"not {heading}" in listed else {heading: _WORD_RANK}
    # The lowest price is the one that is advertised, but the lowest of anything else is not the thing itself.
    is_price = any("price words" in each for each in headings)
    subjects = [part for part, each in zip(parts, headings, strict=True) if "other subjects" in each]
    if is_price and subjects == ["total"]:
        return {"total": _WORD_RANK}
    if subjects and not (is_price and subjects == ["min"]):
        return {}
    found = [name.removesuffix(" words") for name in (*headings[-1], *headings[0]) if name.endswith(" words")]
    if is_price and "id" not in found:
        return {"price": _WORD_RANK}
    # `city_name` is an area, and `area_id` is no more than an id.
    return {min(found, key=lambda heading: (heading != "id", heading == "name")): _WORD_RANK} if found else {}


@cache
def _ranks() -> dict[str, dict[str, int]]:
    ranks: dict[str, dict[str, int]] = {}
    for heading in read_lists("fields"):
        for rank, spelling in enumerate(spellings("fields", heading)):
            ranks.setdefault(spelled(spelling), {}).setdefault(heading, rank)
    return ranks

"""Completes a row from the objects inside it, as with {"listing": {"title": …}, "schedule": {"start": …}}."""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Literal

from lexicon.replies.fields import MAX_FIELDS, Fields, is_listed
from lexicon.words.normalize import name_parts
from orchestrator.parsing.facts import FactReader, Facts
from orchestrator.parsing.values import MAX_NAME_LENGTH, Row

_Role = Literal["part", "place", "leg", "start", "schedule"]

_MAX_OBJECTS = 16
_PLACE_FACTS = ("area", "address", "time_zone")
_FACTS_BY_ROLE = {"start": ("date", "time", "time_zone", "instant"), "schedule": ("available",)}
# An object under one of these keys is read whole, and its `name`, `value` or `url` is not the row's.
_SINGLE_FACTS = (
    "price", "prices", "price ranges", "maybe price", "total", "currency", "category", "capacity", "available",
    "rating", "image", "url", "area", "town", "until", "never items",
)  # fmt: skip


def complete(facts: Facts, row: Row, fields: Fields, reader: FactReader) -> None:
    """Adds the facts that a row lacks. An inner object with another name is another thing, and adds none."""
    for role, inner in islice(_inner_objects(row), _MAX_OBJECTS):
        found = reader.read(inner, fields.layout(inner))
        if role in _FACTS_BY_ROLE:
            found = _only(found, _FACTS_BY_ROLE[role])
        elif role != "leg" and "name" in found and found["name"] != facts.get("name", found["name"]):
            found = _only(found, _PLACE_FACTS if role == "place" else ())
        if role == "leg" or "name" not in found:
            found.pop("id", None)
        if "date" in facts:
            found.pop("instant", None)
        for fact, value in found.items():
            facts.setdefault(fact, value)


def _inner_objects(row: Row) -> Iterator[tuple[_Role, Row]]:
    """Yields the nearest objects first, and places last, so that a venue names only what has no other name."""
    waiting = deque([row])
    places: list[tuple[_Role, Row]] = []
    while waiting:
        for key, value in islice(waiting.popleft().items(), MAX_FIELDS):
            role = _role_of(key[:MAX_NAME_LENGTH]) if isinstance(value, (dict, list)) else None
            inner = value[0] if role in ("place", "leg") and isinstance(value, list) and value else value
            if role is None or not isinstance(inner, dict):
                continue
            if role == "place":
                places.append((role, inner))
            else:
                yield role, inner
                waiting += [inner] if role in ("part", "leg") else []
    yield from places


@lru_cache(maxsize=4096)
def _role_of(key: str) -> _Role | None:
    """Tells what an object under this key is to its row. None means that it is about something else, as `host` is."""
    if is_listed(key, "legs"):
        return "leg"
    if is_listed(key, "journey start"):
        return "start"
    is_one_fact = any(is_listed(key, heading) for heading in _SINGLE_FACTS)
    if is_one_fact or any(is_listed(word, "other subjects") for word in name_parts(key)):
        return None
    if is_listed(key, "date") or is_listed(key, "time"):
        return "schedule"
    return "place" if is_listed(key, "place") else "part"


def _only(facts: Facts, names: tuple[str, ...]) -> Facts:
    return {name: facts[name] for name in names if name in facts}

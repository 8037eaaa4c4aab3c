"""Flattens an entity's object into fields by dotted path, which carry its values from one call to the next."""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from urllib.parse import urlsplit

from orchestrator.booking.words import Words, is_listed, mentions, name_words
from orchestrator.parsing.item import clean_line

Scalar = str | int | float | bool
Fields = Mapping[str, Scalar]

_MAX_FIELDS = 120
_MAX_VALUES_READ = 1000
_MAX_LIST_ENTRIES = 3
_MAX_PATH_LENGTH = 160
_MAX_TEXT_LENGTH = 2000


def flatten(value: object) -> dict[str, Scalar]:
    """Returns an object's texts, numbers and flags, the shallowest first. Only the start of each list is read."""
    fields: dict[str, Scalar] = {}
    queue: deque[tuple[str, object]] = deque([("", value)])
    for _ in range(_MAX_VALUES_READ):
        if not queue or len(fields) >= _MAX_FIELDS:
            break
        path, inner = queue.popleft()
        if len(path) > _MAX_PATH_LENGTH or not path.isprintable():
            continue
        if isinstance(inner, list):
            inner = dict(enumerate(inner[:_MAX_LIST_ENTRIES]))
        if isinstance(inner, Mapping):
            queue.extend((f"{path}.{key}" if path else str(key), inner[key]) for key in list(inner)[:_MAX_FIELDS])
        elif isinstance(inner, Scalar) and _can_be_stored(inner):
            fields[path] = inner
    return fields


def last_key(path: str) -> str:
    """Returns the last key of a dotted path, passing over positions in lists."""
    return next((key for key in reversed(path.split(".")) if not key.isdigit()), "")


def same_named(name: str, fields: Fields) -> Iterator[Scalar]:
    """Yields the values that are named like a parameter: for `venue_id`, those of `venueId` and of `venue.id`."""
    wanted = name_words(last_key(name))
    single = {path: value for path, value in fields.items() if not _is_one_of_several(path, fields)}
    yield from (value for path, value in single.items() if wanted in (own_words(path), name_words(path)))
    if len(wanted) > 1:  # A longer name means the same at any depth, which `id` or `name` does not.
        yield from (value for path, value in single.items() if wanted == name_words(last_key(path)))
    if len(wanted) > 2 and is_listed(wanted[:1], "item nouns"):  # `product_variant_id` takes a `variant_id`.
        yield from same_named("_".join(wanted[1:]), fields)


def has_same_named(name: str, fields: Fields) -> bool:
    return next(same_named(name, fields), None) is not None


def _is_one_of_several(path: str, fields: Fields) -> bool:
    positions = [key for key in path.split(".") if key.isdigit()]
    return any(position != "0" for position in positions) or (bool(positions) and path.replace(".0", ".1") in fields)


def own_words(path: str) -> Words:
    """Returns the words of a path without those of its wrappers: `data.booking.id` gives booking, id."""
    return tuple(word for word in name_words(path) if not is_listed([word], "wrappers"))


def is_id(path: str) -> bool:
    """Tells whether a field or a parameter is named like an id, as `show_id` and `codigoReserva` are."""
    words = name_words(last_key(path))
    ends = [*words[:1], *words[-1:]]
    if mentions(name_words(path), "not ids"):
        return False
    if mentions(ends, "numbers"):
        return mentions(name_words(path)[-len(words) - 1 :], "booking nouns", "numbered things")
    return any(is_listed([word], "id words") for word in ends)


def names_a_booking(path: str) -> bool:
    """Tells `booking_id` and `pnr` from a bare `id`, which may be that of a request that failed."""
    return is_id(path) and mentions(name_words(path), "booking nouns", "booking codes")


def web_link(value: object) -> str | None:
    """Returns the value if it is an http or https link that is safe to show."""
    if not isinstance(value, str) or not value.isprintable() or " " in value or len(value) > _MAX_TEXT_LENGTH:
        return None
    try:
        address = urlsplit(value)
    except ValueError:
        return None
    return value if address.scheme in ("http", "https") and address.hostname else None


def _can_be_stored(value: Scalar) -> bool:
    if isinstance(value, str):
        is_text = clean_line(value, _MAX_TEXT_LENGTH).split() == value.split()
        return is_text and bool(value.strip())
    return isinstance(value, int) or math.isfinite(value)

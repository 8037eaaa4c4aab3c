"""Names the listed rows that have no known key for a name, such as a film's session, a trip or a dentist."""

import re
from dataclasses import replace
from itertools import islice

from lexicon.replies.fields import MAX_FIELDS, Layout, is_listed
from orchestrator.parsing.item import Item, clean_line
from orchestrator.parsing.values import MAX_NAME_LENGTH, Row

_MAX_LABEL_LENGTH = 80
_WORD = re.compile(r"[^\W\d_]{2}|^[^\W\d_]")


def name_for(item: Item, row: Row, layout: Layout, around: Item) -> Item | None:
    """Names a row with a price or a time after the group around it, or after its own words."""
    scheduled = (item.date, item.time) != (around.date, around.time)
    if not scheduled and item.price is None and "price" not in layout.fields:
        return None
    labels = _labels(item, row, layout, around)
    if around.name:  # A session is told apart by its time, and a size by its label.
        item = replace(item, id=around.id if item.id is None else item.id)
        return _renamed(item, around.name, *([] if scheduled else labels[:1]))
    if labels:
        return _renamed(item, *labels)
    last_resort = item.description or _route_of(row) or item.id or (item.time and f"{item.time:%H:%M}")
    return _renamed(item, str(last_resort)) if last_resort else None


def name_from_any_text(item: Item, row: Row, layout: Layout, around: Item) -> Item | None:
    """Names a row with neither price nor time after its description, its first text or its address."""
    if item.description and item.description != around.description:
        return _renamed(item, item.description)
    labels = [*_labels(item, row, layout, around), *filter(None, [item.address])]
    if item.address and labels[0] in (item.area, item.category):
        return _renamed(item, item.address)
    return _renamed(item, labels[0]) if labels else None


def _route_of(journey: Row) -> str | None:
    """Returns where the legs of a journey start and end, as in "GRU → GIG". Of a round trip, it reads the way there."""
    legs = _legs_of(journey)
    legs = (legs and _legs_of(legs[0])) or legs
    ends = [_place_in(legs[0], "leg start"), _place_in(legs[-1], "leg end")] if legs else [None]
    return None if None in ends else f"{ends[0]} → {ends[1]}"


def _legs_of(row: Row) -> list[Row]:
    legs = _value_under(row, "legs")
    return [leg for leg in legs if isinstance(leg, dict)] if isinstance(legs, list) else []


def _place_in(leg: Row, heading: str) -> str | None:
    end = _value_under(leg, heading)
    texts = end.values() if isinstance(end, dict) else [end]
    return next((text for text in texts if isinstance(text, str) and text[:1].isalpha()), None)


def _value_under(row: Row, heading: str) -> object:
    return next((value for key, value in islice(row.items(), MAX_FIELDS) if is_listed(key, heading)), None)


def _renamed(item: Item, *labels: str) -> Item:
    description = None if item.description in labels else item.description
    return replace(item, name=clean_line(" · ".join(labels), MAX_NAME_LENGTH), description=description)


def _labels(item: Item, row: Row, layout: Layout, around: Item) -> list[str]:
    """Returns a short description, or else the first two texts, such as origin and destination."""
    if item.description and item.description != around.description and len(item.description) <= _MAX_LABEL_LENGTH:
        return [item.description]
    texts = (row[key] for key in layout.others)
    words = (text for text in texts if isinstance(text, str) and _WORD.search(text) and not text.startswith("http"))
    return sorted(words, key=lambda text: text in (item.area, item.category))[:2]

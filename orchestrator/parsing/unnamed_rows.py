"""A listed row with no name is still an item if it has a price or a time, as a film's session or a trip does."""

import re
from dataclasses import replace

from lexicon.replies.fields import Layout
from orchestrator.parsing.item import Item, clean_line
from orchestrator.parsing.row import MAX_NAME_LENGTH, Row

_MAX_LABEL_LENGTH = 80
_LETTER = re.compile(r"[^\W\d_]")


def name_for(item: Item, row: Row, layout: Layout, around: Item) -> Item | None:
    """The item under the name of the group around it, or of its own words. None if it is not on offer."""
    scheduled = (item.date, item.time) != (around.date, around.time)
    if not scheduled and item.price is None and "price" not in layout.fields:
        return None
    labels = _labels(item, row, layout, around)
    if around.name:  # A session is told apart by its time, and a size by its label.
        item = replace(item, id=around.id if item.id is None else item.id)
        return renamed(item, around.name, *([] if scheduled else labels[:1]))
    if labels:
        return renamed(item, *labels)
    last_resort = item.description or item.id or (item.time and f"{item.time:%H:%M}")
    return renamed(item, str(last_resort)) if last_resort else None


def renamed(item: Item, *labels: str) -> Item:
    description = None if item.description in labels else item.description
    return replace(item, name=clean_line(" · ".join(labels), MAX_NAME_LENGTH), description=description)


def _labels(item: Item, row: Row, layout: Layout, around: Item) -> list[str]:
    """A short description, or else the first two texts, such as origin and destination."""
    if item.description and item.description != around.description and len(item.description) <= _MAX_LABEL_LENGTH:
        return [item.description]
    texts = (text for key in layout.others if isinstance(text := row[key], str))
    words = (text for text in texts if _LETTER.search(text) and not text.startswith("http"))
    return sorted(words, key=lambda text: text == item.area)[:2]

"""Reads a demo server's catalogue, and searches it as people type."""

import json
from importlib.resources import files
from typing import Any

from mcp_types import ToolAnnotations

from lexicon.words.normalize import content_words

Row = dict[str, Any]
LOOKS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
BOOKS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)

CANCELS = ToolAnnotations(read_only_hint=False, destructive_hint=True, idempotent_hint=True, open_world_hint=False)


def load(name: str) -> list[Row]:
    rows: list[Row] = json.loads(files("demo_entities").joinpath(f"{name}.json").read_bytes())
    return rows


def mentions(wanted: str | None, *texts: str) -> bool:
    """Tells whether the texts hold every wanted word, whatever its case, accents or number."""
    return set(content_words(wanted or "")) <= set(content_words(" ".join(texts)))

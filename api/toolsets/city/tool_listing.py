"""Turns tool lists into a reply. A long one loses schemas, then descriptions, then tools, but never an entity.

The first few tools stay whole, so that `entityId` with a `query` reaches any tool's arguments.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from api.framework.context import Reply
from api.framework.result_size import LongReply, noted_as_cut
from api.toolsets.city.record_lists import Page, line_of
from orchestrator.parsing.item import clean_prose
from orchestrator.records.entity import Entity

Listing = dict[str, Any]
Keys = tuple[str, ...]

_NAME: Keys = ("name", "storefront", "held")
_SUMMARY: Keys = (*_NAME, "effect", "description", "reason")
_KEPT_WHOLE, _MAX_SUMMARY_LENGTH = 3, 100
_ADVICE = "For a tool's arguments, call again with entityId, and the tool's name as the query."


def tools_listed(page: Page[Entity], listings: Sequence[Listing]) -> Reply:
    whole = page.reply(listings, _lines(listings))
    return LongReply(whole.text, whole.data, shorter=_shorter(page, listings))


def _shorter(page: Page[Entity], listings: Sequence[Listing]) -> Iterator[Reply]:
    summaries, names = (_abridged(listings, keys, _KEPT_WHOLE) for keys in (_SUMMARY, _NAME))
    for in_text in (summaries, names):  # The data is still whole.
        yield page.reply(listings, [*_lines(in_text), _ADVICE])
    for in_data, in_text in ((summaries, summaries), (summaries, names), (names, names)):
        yield noted_as_cut(page.reply(in_data, _lines(in_text)), _ADVICE)
    bare = _abridged(listings, _NAME, whole=0)
    for most in (200, 50, 20, 10, 6, 3, 0):
        fewer = [_first(listing, most) for listing in bare]
        yield noted_as_cut(page.reply(fewer, _lines(fewer)), f"toolCount says how many an entity has. {_ADVICE}")


def _abridged(listings: Sequence[Listing], keys: Keys, whole: int) -> list[Listing]:
    def brief(tool: dict[str, Any]) -> dict[str, Any]:
        tool = tool | {"description": clean_prose(tool["description"], _MAX_SUMMARY_LENGTH)}
        return {key: value for key, value in tool.items() if key in keys}

    abridged = [listing | {"tools": [brief(tool) for tool in listing["tools"]]} for listing in listings]
    if listings:
        abridged[0]["tools"][:whole] = listings[0]["tools"][:whole]
    return abridged


def _first(listing: Listing, most: int) -> Listing:
    drift = {kind: names[: max(most, 1)] for kind, names in listing["drift"].items()}
    return listing | {"toolCount": len(listing["tools"]), "tools": listing["tools"][:most], "drift": drift}


def _lines(listings: Sequence[Listing]) -> list[str]:
    lines = []
    for listing in listings:
        drift = {kind: names for kind, names in listing["drift"].items() if names} or None
        lines.append(line_of(listing | {"tools": None, "drift": drift}))
        lines += [f"  {line_of(tool)}" for tool in listing["tools"]]
    return lines

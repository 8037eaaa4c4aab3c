"""The live tools of entities, each with the city's verdict on it."""

import asyncio
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from lexicon.vocabulary.matcher import WordMatcher
from lexicon.vocabulary.vocabulary import Vocabulary
from lexicon.words.normalize import keys, name_parts
from orchestrator.client import EntityClient, EntityTool
from orchestrator.errors import CityError
from orchestrator.records.entity import Entity
from orchestrator.tools.analysis import analyze_tool
from orchestrator.tools.pinning import Drift, drift_of, is_held, version_of
from orchestrator.tools.policies import classify_tool


async def survey(
    client: EntityClient, entities: Sequence[Entity], query: str, vocabulary: Vocabulary
) -> list[dict[str, Any]]:
    """With a query, the tools that have its words come first, and so do their entities."""
    listings = await asyncio.gather(*(_listing(client, entity, query, vocabulary) for entity in entities))
    return [listing for _, listing in sorted(listings, key=lambda scored: -scored[0])]


async def _listing(
    client: EntityClient, entity: Entity, query: str, vocabulary: Vocabulary
) -> tuple[int, dict[str, Any]]:
    # Verbs such as "book" say nothing of a request's subject, but much in a tool's name.
    asked, wanted = set(keys(query)), WordMatcher([query], vocabulary)

    def score(tool: EntityTool) -> int:
        if not asked:
            return 0
        return 2 * len(asked.intersection(keys(" ".join(name_parts(tool.name))))) + wanted.count_matches(
            analyze_tool(tool, vocabulary).words
        )

    listing: dict[str, Any] = {
        "entityId": entity.id,
        "status": "disabled",
        "tools": [],
        "drift": asdict(Drift([], [], [])),
    }
    if not entity.enabled:
        return 0, listing
    try:
        tools = await client.tools(entity, fresh=True)
    except CityError as error:
        return 0, listing | {"status": "timeout" if error.code == "entity_timeout" else "error", "error": str(error)}
    scores = {tool: score(tool) for tool in tools}
    views = [_view(entity, tool) for tool in sorted(tools, key=scores.__getitem__, reverse=True)]
    listing |= {"status": "ok", "tools": views, "drift": asdict(drift_of(entity, tools)), "version": version_of(tools)}
    return max(scores.values(), default=0), listing


def _view(entity: Entity, tool: EntityTool) -> dict[str, Any]:
    verdict = classify_tool(entity, tool)
    return {
        "name": tool.name,
        "description": tool.description,
        "inputSchema": tool.input_schema,
        "storefront": verdict.storefront,
        "reason": verdict.reason,
        **({"held": True} if is_held(entity, tool) else {}),
    }

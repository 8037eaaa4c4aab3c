"""Lists the live tools of entities, each with what the city takes it for."""

import asyncio
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from common.results import ResultModel, omitted_if_none
from lexicon.tools.effect import Effect
from lexicon.vocabulary.vocabulary import Vocabulary
from orchestrator.client import EntityClient, EntityTool, shared_reply_budget
from orchestrator.errors import CityError
from orchestrator.records.entity import Entity
from orchestrator.tools.pinning import Drift, drift_of, is_held, version_of
from orchestrator.tools.policies import classify_tool
from orchestrator.tools.ranking import ToolQuery


class ListedTool(ResultModel):
    name: str
    description: str
    input_schema: dict[str, Any]
    storefront: bool
    reason: str
    effect: Effect
    held: bool | None = omitted_if_none()
    """True for a pinned entity's tool that waits for the keeper's approval."""


class ToolListing(ResultModel):
    entity_id: str
    status: Literal["ok", "disabled", "timeout", "error"]
    tools: list[ListedTool] = Field(default_factory=list)
    drift: Drift = Field(default_factory=Drift)
    version: str | None = omitted_if_none()
    """What approve_entity takes, to say which list the keeper read."""
    error: str | None = omitted_if_none()


class ToolListings(ResultModel):
    entities: list[ToolListing]
    next_cursor: str | None = omitted_if_none()
    warnings: list[str] | None = omitted_if_none()


async def list_live_tools(
    client: EntityClient, entities: Sequence[Entity], query: str, vocabulary: Vocabulary
) -> list[ToolListing]:
    """Lists each entity now. With a query, the best tools come first, and so do their entities."""
    tool_query = ToolQuery(query, vocabulary)
    with shared_reply_budget():
        listings = await asyncio.gather(*(_listing(client, entity, tool_query) for entity in entities))
    return [listing for _, listing in sorted(listings, key=lambda scored: -scored[0])]


async def _listing(client: EntityClient, entity: Entity, query: ToolQuery) -> tuple[float, ToolListing]:
    """Returns the best tool's score, and the listing."""
    if not entity.enabled:
        return 0, ToolListing(entity_id=entity.id, status="disabled")
    try:
        tools = await client.tools(entity, fresh=True)
    except CityError as error:
        timed_out = error.code == "entity_timeout"
        return 0, ToolListing(entity_id=entity.id, status="timeout" if timed_out else "error", error=str(error))
    scores = dict(zip(tools, query.scores([(entity, tool) for tool in tools]), strict=True))
    listed = [_listed(entity, tool) for tool in sorted(tools, key=lambda tool: -scores[tool])]
    listing = ToolListing(
        entity_id=entity.id, status="ok", tools=listed, drift=drift_of(entity, tools), version=version_of(tools)
    )
    return max(scores.values(), default=0), listing


def _listed(entity: Entity, tool: EntityTool) -> ListedTool:
    classification = classify_tool(entity, tool)
    return ListedTool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.input_schema,
        storefront=classification.storefront,
        reason=classification.reason,
        effect=classification.effect,
        held=is_held(entity, tool) or None,
    )

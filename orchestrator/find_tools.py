"""Finds the tools of the whole city that best match a few words."""

import asyncio
from collections import Counter
from contextlib import suppress
from typing import Any

from common.results import ResultModel
from lexicon.words.stems import stem
from orchestrator.city import City
from orchestrator.client import EntityTool
from orchestrator.errors import CityError
from orchestrator.records.entity import Entity
from orchestrator.registry.index import EntityIndex
from orchestrator.tools.pinning import is_held
from orchestrator.tools.policies import is_storefront
from orchestrator.tools.ranking import ToolQuery

MAX_LISTS_LOADED = 20
_LISTING_SHARE = 1 / 3


class FoundTool(ResultModel):
    entity_id: str
    name: str
    description: str
    input_schema: dict[str, Any]
    storefront: bool


class FoundTools(ResultModel):
    tools: list[FoundTool]


async def search_tools(city: City, text: str, limit: int) -> FoundTools:
    """Searches the lists that this instance holds, and the stored ones of the entities whose summaries match best."""
    index, _ = await city.entity_index()
    query = ToolQuery(text, index.vocabulary)
    patience_s = _LISTING_SHARE * (city.client.deadline() - asyncio.get_running_loop().time())
    await city.known_tools.load_summaries(index)
    await city.known_tools.list_unknown(list(index.unlisted.values()), index, patience_s)
    likeliest = _likeliest_entities(query, index)
    await city.known_tools.preload(likeliest)
    deadline = asyncio.get_running_loop().time() + patience_s
    await asyncio.gather(*(_list_unless_known(city, entity, deadline) for entity in likeliest))

    offered: list[tuple[Entity, EntityTool]] = [
        (entity, tool)
        for entity in index.enabled
        for tool in city.client.known_tools(entity) or ()
        if not is_held(entity, tool)
    ]
    scores = query.scores(offered)
    best = sorted((position for position, score in enumerate(scores) if score), key=lambda position: -scores[position])
    return FoundTools(tools=[_found(*offered[position]) for position in best[:limit]])


def _likeliest_entities(query: ToolQuery, index: EntityIndex) -> list[Entity]:
    hits = Counter[str]()
    for entity in index.enabled:
        profile = index.profile(entity)
        if profile.summary:
            own = profile.all_stems.union(map(stem, profile.summary.other_tools.split()))
            own = own.union(f"@{domain.name}" for domain in profile.offer.domains)
            hits[entity.id] = sum(not own.isdisjoint(forms) for forms in query.subjects)
    return [index.entities[id] for id, count in hits.most_common(MAX_LISTS_LOADED) if count]


async def _list_unless_known(city: City, entity: Entity, deadline: float) -> None:
    if city.client.known_tools(entity) is None:
        with suppress(CityError):  # list_city_tools reports the entities that are down.
            await city.client.tools(entity, deadline=deadline)


def _found(entity: Entity, tool: EntityTool) -> FoundTool:
    return FoundTool(
        entity_id=entity.id,
        name=tool.name,
        description=tool.description,
        input_schema=tool.input_schema,
        storefront=is_storefront(entity, tool),
    )

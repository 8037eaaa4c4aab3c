"""Chooses the entities to ask for a request, part by part."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from lexicon.sentences.request import Part, Request
from orchestrator.city import City
from orchestrator.phrases import Skip
from orchestrator.planning.select_by_subject import find_entities
from orchestrator.records.entity import Entity
from orchestrator.registry.index import EntityIndex

MAX_CALLED = 50
# The share of a request's time that may go to listing unknown tools. The rest is left for the calls.
_LISTING_SHARE_WITH_A_MATCH, _LISTING_SHARE_WITHOUT = 1 / 8, 1 / 3


@dataclass(slots=True)
class Chosen:
    entity: Entity
    parts: list[int] = field(default_factory=list)
    """Positions in the request's parts."""


@dataclass(frozen=True, slots=True)
class Choice:
    chosen: list[Chosen]
    skipped: dict[str, Skip]
    """By id, why an entity that matched is not called."""


async def select_entities(city: City, request: Request, index: EntityIndex, deadline: float) -> Choice:
    """Chooses from what is stored of the entities' tools, and lists those of which nothing is."""
    if request.cancels and not any(part.words for part in request.parts):
        return Choice([], {})
    await city.known_tools.load_summaries(index)
    choice = choose(request, index)
    if index.unlisted:
        is_settled = _is_settled_by_tags(request, choice)
        unlisted = [entity for entity in index.unlisted.values() if not (is_settled and entity.tags)]
        share = _LISTING_SHARE_WITH_A_MATCH if choice.chosen else _LISTING_SHARE_WITHOUT
        patience_s = share * (deadline - asyncio.get_running_loop().time())
        if await city.known_tools.list_unknown(unlisted, index, patience_s):
            choice = choose(request, index)
    entities = [chosen.entity for chosen in choice.chosen]
    for entity in entities:
        tools = city.client.known_tools(entity)
        if tools is not None:
            city.known_tools.note(entity, tools, index)
    await city.known_tools.preload(entity for entity in entities if entity.id not in index.unlisted)
    return choice


def choose(request: Request, index: EntityIndex) -> Choice:
    skipped: dict[str, Skip] = {}
    matches: list[Sequence[Entity]] = []
    for part in request.parts:
        tagged = (entity for tag in _served_tags(part, index) for entity in index.tagged(tag))
        skipped |= {entity.id: Skip("disabled") for entity in tagged if not entity.enabled}
        found = find_entities(part, request.text, index)
        replaced = _replaced_demos(found, part, index)
        skipped |= replaced
        matches.append([entity for entity in found if entity.id not in replaced])
    if sum(map(len, matches)) > MAX_CALLED or any(part.query for part in request.parts):
        matches = [index.best_first(found, part.words) for found, part in zip(matches, request.parts, strict=True)]

    # Parts take turns, so that a crowded one leaves room for the others.
    turns = sorted((rank, position) for position, found in enumerate(matches) for rank in range(len(found)))
    ids = list(dict.fromkeys(matches[position][rank].id for rank, position in turns))
    skipped |= dict.fromkeys(ids[MAX_CALLED:], Skip("many_entities", MAX_CALLED))
    called = set(ids[:MAX_CALLED])
    chosen: dict[str, Chosen] = {}
    for position, entities in enumerate(matches):
        for entity in entities:
            if entity.id in called:
                chosen.setdefault(entity.id, Chosen(entity)).parts.append(position)
    return Choice(list(chosen.values()), {id: reason for id, reason in skipped.items() if id not in called})


def choose_only(entity: Entity, request: Request, index: EntityIndex) -> Choice:
    """Gives one entity the parts that its tags serve, or all of them if they serve none."""
    tags = set(entity.tags or index.profile(entity).offer.tags)
    served = [position for position, part in enumerate(request.parts) if tags.intersection(_served_tags(part, index))]
    return Choice([Chosen(entity, served or list(range(len(request.parts))))], {})


def _served_tags(part: Part, index: EntityIndex) -> list[str]:
    return [served for tag in part.tags for served in index.vocabulary.widen(tag)]


def _is_settled_by_tags(request: Request, choice: Choice) -> bool:
    """Tells whether every part has an entity with one of its very tags, so that no tagged one need be read."""
    served = {
        position
        for chosen in choice.chosen
        for position in chosen.parts
        if not set(request.parts[position].tags).isdisjoint(chosen.entity.tags)
    }
    return len(served) == len(request.parts)


def _replaced_demos(found: Sequence[Entity], part: Part, index: EntityIndex) -> dict[str, Skip]:
    """Returns the demos that give way to a real entity. A concert hall replaces their concerts, not their bowling."""
    demos = [entity for entity in found if entity.transport == "demo"]
    real = [entity for entity in found if entity.transport != "demo"]
    if not demos or not real:
        return {}
    real_tags = {tag for entity in real for tag in entity.tags or index.profile(entity).offer.tags}
    replaced = {}
    for demo in demos:
        own_tags = [tag for tag in part.tags if tag in demo.tags]
        if real_tags.issuperset(own_tags):
            replaced[demo.id] = Skip("demo", ", ".join(own_tags or part.tags or part.words))
    return replaced

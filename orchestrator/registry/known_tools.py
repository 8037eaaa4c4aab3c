"""Learns the entities' tools: from the store where it can, and from the entities where it must."""

import asyncio
import time
from collections.abc import Coroutine, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from weakref import WeakSet

from common.errors import Gta7Error
from orchestrator.client import Discovery, EntityClient, EntityTool
from orchestrator.errors import CityError
from orchestrator.records.entity import Entity
from orchestrator.registry.index import EntityIndex
from orchestrator.registry.tool_store import ToolStore, shard_of, unpack
from orchestrator.tools.summary import ToolSummary, route_of, summarize
from store.errors import StoreError

LISTINGS_AT_ONCE = 50
RETRY_LISTING_AFTER_S = 60
REREAD_SUMMARIES_AFTER_S = 300
STORE_PATIENCE_S = 1.5
"""A store that is slower than this is not waited for: the entities can be asked instead."""


class Refresh(NamedTuple):
    entity: Entity
    tools: Sequence[EntityTool] | None
    """None if they could not be listed."""
    error: str | None
    """Why they could not be listed or stored."""


class KnownTools:
    def __init__(self, client: EntityClient, store: ToolStore) -> None:
        self._client, self._store = client, store
        self._summaries: dict[str, ToolSummary] = {}
        self._stored: dict[str, ToolSummary] = {}
        self._reread_at = 0.0
        self._summarized: dict[str, tuple[Entity, Sequence[EntityTool]]] = {}
        self._loaded: WeakSet[EntityIndex] = WeakSet()
        self._preloaded: dict[str, Entity] = {}
        self._retry_at: dict[str, float] = {}
        self._running: dict[object, asyncio.Task[None]] = {}

    async def load_summaries(self, index: EntityIndex) -> None:
        """Gives an index the stored summaries. The store is read again when the registry changes, and now and then."""
        if index not in self._loaded:
            await asyncio.wait([self._start(index, self._load_summaries(index))], timeout=STORE_PATIENCE_S)
            self._loaded.add(index)
        elif time.monotonic() >= self._reread_at:
            self._start(index, self._load_summaries(index))

    async def preload(self, entities: Iterable[Entity]) -> None:
        """Hands the client the stored lists of entities that are about to be called."""
        unknown = (one for one in entities if one.transport != "demo" and self._client.known_tools(one) is None)
        unread = [entity for entity in unknown if self._preloaded.get(entity.id) != entity]
        reads = [self._start(object(), self._preload(*group)) for group in _by_shard(unread).items()]
        if reads:
            await asyncio.wait(reads, timeout=STORE_PATIENCE_S)

    async def list_unknown(self, entities: Sequence[Entity], index: EntityIndex, patience_s: float) -> bool:
        """Lists entities' tools for as long as there is patience, and tells whether any was learnt.

        An entity that failed is left alone for a while, so dead ones never keep a live one from its turn.
        A listing that is no longer waited for still ends in the index.
        """
        now, unlisted_before = time.monotonic(), len(index.unlisted)
        due = [entity for entity in entities if self._retry_at.get(entity.id, 0) <= now]
        due.sort(key=lambda entity: self._retry_at.get(entity.id, 0))
        waiting = {self._running[entity.id] for entity in entities if entity.id in self._running}
        while due or waiting:
            while due and len(waiting) < LISTINGS_AT_ONCE:
                entity = due.pop(0)
                self._retry_at[entity.id] = now + RETRY_LISTING_AFTER_S
                waiting.add(self._start(entity.id, self._list(entity, index)))
            left_s = now + patience_s - time.monotonic()
            done, waiting = await asyncio.wait(waiting, timeout=max(left_s, 0), return_when=asyncio.FIRST_COMPLETED)
            if not done:
                break
        return len(index.unlisted) < unlisted_before

    def note(self, entity: Entity, tools: Sequence[EntityTool], index: EntityIndex) -> None:
        """Lets the index choose the entity by the tools that it has now."""
        earlier = self._summarized.get(entity.id)
        if earlier is None or earlier[0] is not entity or earlier[1] is not tools:
            self._summarized[entity.id] = (entity, tools)
            self._summaries[entity.id] = summarize(entity, tools)
        index.set_summary(entity, self._summaries[entity.id])

    async def refresh(self, entities: Sequence[Entity], patience_s: float | None = None) -> list[Refresh]:
        """Lists the entities' tools now, and stores them. Only the keeper's actions may call this."""
        deadline = self._client.deadline()
        if patience_s is not None:
            deadline = min(deadline, asyncio.get_running_loop().time() + patience_s)
        discoveries: list[tuple[Entity, Discovery]] = []

        async def discover(entity: Entity) -> Refresh:
            try:
                tools = await self._client.tools(entity, fresh=True, deadline=deadline)
            except CityError as error:
                return Refresh(entity, None, str(error))
            discoveries.append((entity, self._client.discovery(entity) or Discovery(tools)))
            return Refresh(entity, tools, None)

        outcomes = await asyncio.gather(*map(discover, entities))
        failure = await self.save(discoveries) if discoveries else None
        return [outcome._replace(error=outcome.error or failure) for outcome in outcomes]

    async def save(self, discoveries: Iterable[tuple[Entity, Discovery]]) -> str | None:
        """Stores tool lists, and returns the reason if that failed. Only the keeper's actions may call this."""
        found = {entity.id: (entity, discovery) for entity, discovery in discoveries}
        summaries = {id: summarize(entity, discovery.tools) for id, (entity, discovery) in found.items()}
        self._summaries |= summaries
        self._loaded.clear()
        try:
            for shard, entities in _by_shard(entity for entity, _ in found.values()).items():
                await self._store.write_lists(shard, {one.id: (route_of(one), found[one.id][1]) for one in entities})
            await self._store.write_summaries(summaries)
        except Gta7Error as error:
            return str(error)
        return None

    async def forget(self, entity_id: str) -> None:
        """Removes what is stored of an entity. What a failure leaves behind is never used for another address."""
        self._summaries.pop(entity_id, None)
        with suppress(Gta7Error):
            if entity_id in await self._store.read_summaries():
                await self._store.write_lists(shard_of(entity_id), {entity_id: None})
                await self._store.write_summaries({entity_id: None})

    async def aclose(self) -> None:
        tasks = [task for task in self._running.values() if task.get_loop() is asyncio.get_running_loop()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _load_summaries(self, index: EntityIndex) -> None:
        self._reread_at = time.monotonic() + REREAD_SUMMARIES_AFTER_S
        self._apply_summaries(index)
        if any(entity.transport != "demo" for entity in index.enabled):
            with suppress(StoreError):
                earlier, self._stored = self._stored, await self._store.read_summaries()
                # What was learnt from an entity itself stands until the keeper stores something newer.
                self._summaries |= {id: summary for id, summary in self._stored.items() if earlier.get(id) != summary}
                self._apply_summaries(index)

    def _apply_summaries(self, index: EntityIndex) -> None:
        for entity in index.enabled:
            summary = self._summaries.get(entity.id)
            if summary and summary != index.profile(entity).summary and summary.route == route_of(entity):
                index.set_summary(entity, summary)

    async def _preload(self, shard: int, entities: Sequence[Entity]) -> None:
        self._preloaded |= {entity.id: entity for entity in entities}
        with suppress(StoreError):
            lists = await self._store.read_shard(shard)
            for entity in entities:
                route, packed = lists.get(entity.id, ("", ""))
                discovery = unpack(packed) if route == route_of(entity) else None
                if discovery:
                    self._client.preload(entity, discovery)

    async def _list(self, entity: Entity, index: EntityIndex) -> None:
        with suppress(CityError):  # It is reported if the entity is chosen.
            self.note(entity, await self._client.tools(entity), index)

    def _start(self, key: object, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Runs work in a task that outlives the request. If work with this key is running, that is returned instead."""
        running = self._running.get(key)
        if running and running.get_loop() is asyncio.get_running_loop():
            work.close()
            return running
        task = self._running[key] = asyncio.create_task(work)
        task.add_done_callback(lambda _: self._running.pop(key, None))
        return task


def _by_shard(entities: Iterable[Entity]) -> Mapping[int, list[Entity]]:
    shards: dict[int, list[Entity]] = {}
    for entity in entities:
        shards.setdefault(shard_of(entity.id), []).append(entity)
    return shards

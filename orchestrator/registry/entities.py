"""Keeps the entities of the city, and judges what the keeper may register."""

from orchestrator.client import EntityClient
from orchestrator.errors import CityError
from orchestrator.records.collection import Entry, Table
from orchestrator.records.entity import Entity
from orchestrator.records.hints import require_known_tools
from orchestrator.tools.pinning import digests_of
from store.documents import Documents

MAX_ENTITIES = 1000


class Registry(Table[Entity]):
    def __init__(self, documents: Documents, client: EntityClient, *, runs_processes: bool) -> None:
        super().__init__(documents, "entities", Entity)
        self._client, self._runs_processes = client, runs_processes

    async def enabled(self, id: str) -> Entity:
        entity = await self.get(id)
        if not entity.enabled:  # Never refuse from the cache.
            entity = (await self.read(fresh=True)).records.get(id, entity)
        if not entity.enabled:
            raise CityError("forbidden", f"The entity {id!r} is disabled. The keeper can enable it with update_entity.")
        return entity

    async def register(self, entry: Entry) -> Entity:
        """Adds an entity, which need not answer yet."""
        self._check_reach(self.validate(entry))
        return await self.add(entry, most=MAX_ENTITIES)

    async def patch(self, id: str, patch: Entry) -> Entity:
        """Changes an entity. Pinning one that was never approved approves the tools that it has now."""
        needs_tools = patch.get("hints") or (patch.get("pinned") and "approvedTools" not in patch)
        entity = await self.find(id, priority=True) if needs_tools else None
        if entity:
            patched = self.validate(entity.model_dump() | patch)
            if patch.get("hints"):
                await self.check_hints(patched)
            if patch.get("pinned") and patched.pinned and patched.approved_tools is None:
                patch = patch | {"approvedTools": digests_of(await self._client.tools(patched, fresh=True))}
        # An entity that this mode cannot reach can still be renamed or disabled.
        is_moved = not patch.keys().isdisjoint({"transport", "endpoint", "command", "args"})
        return await self.update(id, patch, self._check_reach if is_moved else None)

    async def check_hints(self, entity: Entity) -> None:
        """Refuses a hint on a tool that the entity does not list. The hints of one that is down are taken on trust."""
        if not entity.hints:
            return
        try:
            tools = await self._client.tools(entity, fresh=True)
        except CityError:
            return
        require_known_tools(entity.hints, [tool.name for tool in tools])

    def _check_reach(self, entity: Entity) -> None:
        if entity.transport == "http":
            self._client.check_address(entity.endpoint or "")
        elif entity.transport == "stdio" and not self._runs_processes:
            raise CityError(
                "forbidden",
                "A stdio entity runs a process, which only a local city on the file store does. Give it an endpoint.",
            )

"""The entities of the city, and what the keeper may register."""

from orchestrator.client import EntityClient
from orchestrator.errors import CityError
from orchestrator.records.collection import Entry, Table
from orchestrator.records.entity import Entity
from orchestrator.tools.analysis import digests_of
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
        """The endpoint is not dialled: it need not answer yet."""
        self._check_reach(self.validate(entry))
        return await self.add(entry, most=MAX_ENTITIES)

    async def patch(self, id: str, patch: Entry) -> Entity:
        """Pinning an entity that was never approved approves the tools it has now."""
        if patch.get("pinned") and "approvedTools" not in patch and (entity := await self.find(id, priority=True)):
            pinned = self.validate(entity.model_dump() | patch)
            if pinned.pinned and pinned.approved_tools is None:
                tools = await self._client.tools(pinned, fresh=True)
                patch = patch | {"approvedTools": digests_of(tools)}
        # An entity that this mode cannot reach can still be renamed or disabled.
        moved = not patch.keys().isdisjoint({"transport", "endpoint", "command", "args"})
        return await self.update(id, patch, self._check_reach if moved else None)

    def _check_reach(self, entity: Entity) -> None:
        if entity.transport == "http":
            self._client.check_address(entity.endpoint or "")
        elif entity.transport == "stdio" and not self._runs_processes:
            raise CityError(
                "forbidden",
                "A stdio entity runs a process, which only a local city on the file store does. Give it an endpoint.",
            )

"""Tools over the registry of entities."""

from typing import Annotated, Any, Literal

from pydantic import Field

from api.framework.context import CallContext, Reply
from api.framework.toolset import ADDS, READS, REPLACES
from api.toolsets.city.record_lists import Cursor, Name, NewId, Page, line_of
from api.toolsets.city.toolset import toolset
from api.toolsets.city.wiring import city_of
from orchestrator.records.entity import Entity

EntityId = Annotated[str, "The entity's id."]


@toolset.tool("List the entities", READS)
async def list_entities(
    call: CallContext, enabled_only: Annotated[bool, "Leave out disabled ones."] = False, cursor: Cursor = None
) -> Reply:
    """Use to see which businesses are in the city, with their ids and tags."""
    rows = await city_of(call).registry.read()
    entities = [entity for entity in rows.records.values() if entity.enabled or not enabled_only]
    return Page("entities", entities, cursor, rows.warnings).listed(Entity.public)


@toolset.tool("Get an entity", READS)
async def get_entity(call: CallContext, id: EntityId) -> Reply:
    """Use to read one entity's public record."""
    view = (await city_of(call).registry.get(id)).public()
    return Reply(line_of(view), {"entity": view})


@toolset.tool("Register an entity", ADDS, access="keeper")
async def register_entity(
    call: CallContext,
    id: NewId,
    name: Name,
    description: Annotated[str, "What it offers.", Field(max_length=1000)] = "",
    transport: Annotated[Literal["http", "stdio", "demo"], "stdio works only locally."] = "http",
    endpoint: Annotated[str | None, "Its MCP URL."] = None,
    command: Annotated[str | None, "For stdio: the program."] = None,
    args: Annotated[list[str] | None, "For stdio: its arguments."] = None,
    tags: Annotated[list[str] | None, "Such as food or music."] = None,
    enabled: Annotated[bool, "Whether it is called."] = True,
    credentials: Annotated[dict[str, str] | None, "Header to the NAME of a GTA7_ENTITY_ variable."] = None,
) -> Reply:
    """For the keeper to add an entity directly, unchecked. Its author uses submit_entity instead."""
    entry = {
        "id": id,
        "name": name,
        "description": description,
        "transport": transport,
        "endpoint": endpoint,
        "command": command,
        "args": args,
        "tags": tags or [],
        "enabled": enabled,
        "credentials": credentials,
    }
    entity = await city_of(call).registry.register({key: value for key, value in entry.items() if value is not None})
    return await _saved(call, "Registered", entity)


@toolset.tool("Update an entity", REPLACES, access="keeper")
async def update_entity(
    call: CallContext,
    id: EntityId,
    patch: Annotated[dict[str, Any], "Keys of register_entity to replace, or pinned; null removes one."],
) -> Reply:
    """For the keeper to change, disable or pin an entity. A pinned one's new or changed tools need approval."""
    return await _saved(call, "Updated", await city_of(call).registry.patch(id, patch))


@toolset.tool("Remove an entity", REPLACES, access="keeper")
async def remove_entity(call: CallContext, id: EntityId) -> Reply:
    """For the keeper to delete an entity. To pause one, disable it with update_entity."""
    city = city_of(call)
    entity = await city.registry.find(id, priority=True)
    await city.registry.remove(id)
    if entity and entity.oauth:
        await city.client.login(entity).disconnect()
    call.entity = id
    return Reply(f"Removed the entity {id}.", {"id": id, "persisted": True})


async def _saved(call: CallContext, verb: str, entity: Entity) -> Reply:
    call.entity = entity.id
    vocabulary, _ = await city_of(call).vocabulary()
    warnings = [
        f"No sentence leads to the tag {tag!r}. Use {vocabulary.nearest_tag(tag)!r}, or add it to lexicon.json."
        for tag in entity.tags[:10]
        if tag not in vocabulary.tags
    ]
    view = entity.public()
    text = "\n".join([f"{verb} and saved: {line_of(view)}", *(f"Warning: {warning}" for warning in warnings)])
    return Reply(text, {"entity": view, "persisted": True} | ({"warnings": warnings} if warnings else {}))

"""Declares the tools over the registry of entities."""

from typing import Annotated, Any, Literal

from pydantic import Field

from api.framework.context import CallContext, Reply
from api.framework.toolset import ADDS_OUTSIDE, READS, REPLACES
from api.toolsets.city.record_lists import Cursor, Hints, Name, NewId, Page, line_of
from api.toolsets.city.record_results import RESULTS, OneEntity, Refreshed, Removed, SavedEntity
from api.toolsets.city.toolset import toolset
from api.toolsets.city.wiring import city_of
from orchestrator.records.entity import Entity

EntityId = Annotated[str, "The entity's id."]

_KEYS_THAT_BEAR_ON_TOOLS = frozenset(
    {"transport", "endpoint", "command", "args", "credentials", "description", "hints"}
)
_LISTING_PATIENCE_S = 3


@toolset.tool("List the entities", READS, result=f"{RESULTS}:EntityList")
async def list_entities(
    call: CallContext, enabled_only: Annotated[bool, "Leave out disabled ones."] = False, cursor: Cursor = None
) -> Reply:
    """Use to see which businesses are in the city, with their ids and tags."""
    rows = await city_of(call).registry.read()
    entities = [entity for entity in rows.records.values() if entity.enabled or not enabled_only]
    return Page("entities", entities, cursor, rows.warnings).listed(Entity.public)


@toolset.tool("Get an entity", READS, result=f"{RESULTS}:OneEntity")
async def get_entity(call: CallContext, id: EntityId) -> Reply:
    """Use to read one entity's public record."""
    view = (await city_of(call).registry.get(id)).public()
    return Reply(line_of(view), OneEntity(entity=view).to_json())


@toolset.tool("Register an entity", ADDS_OUTSIDE, result=f"{RESULTS}:SavedEntity", access="keeper")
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
    hints: Hints = None,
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
        "tags": await _tag_names(call, tags or []),
        "enabled": enabled,
        "credentials": credentials,
        "hints": hints or None,
    }
    entry = {key: value for key, value in entry.items() if value is not None}
    registry = city_of(call).registry
    await registry.check_hints(registry.validate(entry))
    return await _saved(call, "Registered", await registry.register(entry), reads_tools=True)


@toolset.tool("Update an entity", REPLACES, result=f"{RESULTS}:SavedEntity", access="keeper")
async def update_entity(
    call: CallContext,
    id: EntityId,
    patch: Annotated[dict[str, Any], "Keys of register_entity to replace, or pinned; null removes one."],
) -> Reply:
    """For the keeper to change, disable or pin an entity. A pinned one's new or changed tools need approval."""
    tags = patch.get("tags")
    if isinstance(tags, list) and all(isinstance(tag, str) for tag in tags):
        patch = patch | {"tags": await _tag_names(call, tags)}
    entity = await city_of(call).registry.patch(id, patch)
    return await _saved(call, "Updated", entity, reads_tools=not _KEYS_THAT_BEAR_ON_TOOLS.isdisjoint(patch))


@toolset.tool("Refresh the stored tools", ADDS_OUTSIDE, result=f"{RESULTS}:RefreshedList", access="keeper")
async def refresh_entity(
    call: CallContext, id: Annotated[str | None, "By default, every entity."] = None, cursor: Cursor = None
) -> Reply:
    """For the keeper to read entities' tools again and store them, so that a fresh instance need not ask. It approves
    nothing."""
    city = city_of(call)
    rows = await city.registry.read(fresh=True, priority=True)
    every = [entity for entity in rows.records.values() if entity.enabled and entity.transport != "demo"]
    page = Page("entities", [await city.registry.get(id, priority=True)] if id else every, cursor, rows.warnings)
    results = [
        Refreshed(id=entity.id, stored=error is None, tool_count=len(tools) if tools else None, error=error)
        for entity, tools, error in await city.known_tools.refresh(page.rows)
    ]
    return page.reply([result.to_json() for result in results])


@toolset.tool("Remove an entity", REPLACES, result=f"{RESULTS}:Removed", access="keeper")
async def remove_entity(call: CallContext, id: EntityId) -> Reply:
    """For the keeper to delete an entity. To pause one, disable it with update_entity."""
    from orchestrator.connect import forget_login

    city = city_of(call)
    entity = await city.registry.find(id, priority=True)
    await city.registry.remove(id)
    await city.known_tools.forget(id)
    if entity:
        await forget_login(city, entity)
    call.entity = id
    return Reply(f"Removed the entity {id}.", Removed(id=id).to_json())


async def _tag_names(call: CallContext, tags: list[str]) -> list[str]:
    vocabulary, _ = await city_of(call).vocabulary()
    return list(vocabulary.tag_names(tags))


async def _saved(call: CallContext, verb: str, entity: Entity, *, reads_tools: bool) -> Reply:
    call.entity = entity.id
    city = city_of(call)
    vocabulary, _ = await city.vocabulary()
    warnings = [
        f"No sentence leads to the tag {tag!r}. Use {vocabulary.nearest_tag(tag)!r}, or add it to lexicon.json."
        for tag in entity.tags[:10]
        if tag not in vocabulary.tags
    ]
    result = SavedEntity(entity=entity.public(), warnings=warnings or None)
    lines = [f"{verb} and saved: {line_of(result.entity)}", *(f"Warning: {warning}" for warning in warnings)]
    if reads_tools and entity.enabled and entity.transport != "demo":
        [refresh] = await city.known_tools.refresh([entity], _LISTING_PATIENCE_S)
        result.tools_stored = refresh.error is None
        if refresh.error:
            lines.append(f"Its tool list is not stored; refresh_entity tries again. {refresh.error}")
    return Reply("\n".join(lines), result.to_json())

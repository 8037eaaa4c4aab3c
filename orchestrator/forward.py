"""Calling one of an entity's tools because the user asked for it."""

from collections.abc import Callable
from typing import Any

from orchestrator.city import City
from orchestrator.client import EntityError, EntityTool
from orchestrator.errors import CityError
from orchestrator.records.entity import Entity
from orchestrator.tools.analysis import classify_tool, is_held

_NAMES_SHOWN = 40


async def forward(
    city: City, entity: Entity, name: str, arguments: dict[str, Any], require_keeper: Callable[[], None]
) -> dict[str, Any]:
    """The entity's own result."""
    deadline = city.client.deadline()
    tool = await _tool(city, entity, name, deadline)
    storefront = classify_tool(tool).storefront
    if entity.credentials and not storefront:
        require_keeper()  # It would act with the city's login.
    try:
        return await city.client.call(entity, name, arguments, repeatable=storefront, deadline=deadline)
    except EntityError as error:
        if storefront or not error.may_have_landed:
            raise
        advice = "The call may have gone through: check with the entity before trying again."
        raise CityError(error.code, f"{error} {advice}") from None


async def _tool(city: City, entity: Entity, name: str, deadline: float) -> EntityTool:
    for fresh in (False, True):  # Never refuse from the cache.
        tools = await city.client.tools(entity, fresh=fresh, deadline=deadline)
        tool = next((tool for tool in tools if tool.name == name), None)
        if tool and not is_held(entity, tool):
            return tool
    if tool:
        raise CityError(
            "forbidden",
            f"{entity.id} is pinned, and this tool is new or changed. The keeper must use approve_entity again.",
        )
    names = ", ".join(tool.name for tool in tools[:_NAMES_SHOWN]) or "none"
    raise CityError("not_found", f"{entity.id} has no tool {name[:80]!r}. Its tools: {names}.")

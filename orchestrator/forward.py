"""Calls one of an entity's tools because the user asked for it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from orchestrator.city import City
from orchestrator.client import CallOutcome, EntityError, EntityTool
from orchestrator.errors import CityError
from orchestrator.records.entity import Entity
from orchestrator.tools.pinning import is_held
from orchestrator.tools.policies import may_resend, visitor_may_use_credentials

MAX_NAMES_SHOWN = 40
ADVICE_KEY = "cityAdvice"


@dataclass(frozen=True, slots=True)
class ForwardedCall:
    tool: str
    arguments: dict[str, Any]
    session: str | None = None
    """The handle from an earlier outcome."""
    answers: dict[str, dict[str, Any] | None] | None = None
    """The values for each question of that outcome, or None where the user declines."""


async def forward(city: City, entity: Entity, call: ForwardedCall, require_keeper: Callable[[], None]) -> CallOutcome:
    deadline = city.client.deadline()
    await city.known_tools.preload([entity])
    tool = await _find_tool(city, entity, call.tool, deadline)
    if entity.has_login and not visitor_may_use_credentials(entity, tool):
        require_keeper()  # It would act with the city's login.
    repeatable = may_resend(entity, tool)
    answers = {key: _as_elicit_result(values) for key, values in (call.answers or {}).items()}
    try:
        outcome = await city.client.call_in_session(
            entity,
            call.tool,
            call.arguments,
            session=call.session,
            answers=answers,
            repeatable=repeatable,
            deadline=deadline,
        )
    except EntityError as error:
        advice = [_schema_advice(tool, call.arguments)] if error.code == "entity_refused" else []
        if error.may_have_landed and not repeatable:
            advice.append("The call may have gone through: check with the entity before trying again.")
        raise CityError(error.code, " ".join(filter(None, [str(error), *advice])), **error.details) from None
    if outcome.result and outcome.result.get("isError") is True:
        return replace(outcome, result=_with_advice(outcome.result, _schema_advice(tool, call.arguments)))
    return outcome


def _schema_advice(tool: EntityTool, arguments: dict[str, Any]) -> str | None:
    """Names the fields that break the tool's schema. Only a refused call is checked: some tools take more."""
    from orchestrator.booking.schema_check import schema_faults  # jsonschema is slow to import

    faults = schema_faults(tool.input_schema, arguments)
    if not faults:
        return None
    return f"These arguments do not fit the tool's schema: {'; '.join(map(str, faults))}."


def _with_advice(result: dict[str, Any], advice: str | None) -> dict[str, Any]:
    """Adds the advice to both the text and the data, since clients show a model one or the other."""
    if advice is None:
        return result
    content, data = result.get("content") or [], result.get("structuredContent")
    blocks = content if isinstance(content, list) else [content]
    advised = result | {"content": [*blocks, {"type": "text", "text": advice}]}
    return advised | {"structuredContent": data | {ADVICE_KEY: advice}} if isinstance(data, dict) else advised


def _as_elicit_result(values: dict[str, Any] | None) -> dict[str, Any]:
    if values is None:
        return {"action": "decline"}
    return {"action": "accept", "content": values}


async def _find_tool(city: City, entity: Entity, name: str, deadline: float) -> EntityTool:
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
    names = ", ".join(tool.name for tool in tools[:MAX_NAMES_SHOWN]) or "none"
    raise CityError("not_found", f"{entity.id} has no tool {name[:80]!r}. Its tools: {names}.")

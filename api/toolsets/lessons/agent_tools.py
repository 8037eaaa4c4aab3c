"""Gives the built-in tutor the MCP tutor's own tools, bound to one lesson."""

from dataclasses import replace
from functools import partial
from typing import Any

from api.errors import ApiError, body_of
from api.framework.access import WORD_ARGUMENTS
from api.framework.context import CallContext
from api.framework.dispatch import run_tool
from api.framework.toolset import Tool as DeclaredTool
from api.toolsets.lessons.toolset import toolset
from tutor.lessons.blocks import Activity
from tutor.lessons.chat import runs
from tutor.lessons.chat.turn import Tool
from tutor.lessons.lesson import Lesson, Phase
from tutor.lessons.models import JsonObject

_PHASES: dict[str, Phase] = {
    "tutor_get_session": "reading_session",
    "tutor_get_events": "reading_session",
    "tutor_set_learning_plan": "updating_plan",
    "tutor_add_block": "creating_activity",
    "tutor_review_attempt": "reviewing_attempt",
    "tutor_advance_stage": "advancing_stage",
    "tutor_return_to_stage": "advancing_stage",
    "tutor_schedule_review": "updating_plan",
    "tutor_remember": "updating_plan",
}
_SHOWN_IN_LESSON = ("tutor_add_block", "tutor_review_attempt", "tutor_advance_stage", "tutor_return_to_stage")
_WITHHELD = ("sessionId", "waitSeconds", *WORD_ARGUMENTS)


def bound_tools(call: CallContext) -> dict[str, Tool]:
    return {
        name: Tool(
            _definition(toolset.tools[name]), phase, name in _SHOWN_IN_LESSON, partial(_run, call, toolset.tools[name])
        )
        for name, phase in _PHASES.items()
    }


def _definition(tool: DeclaredTool) -> JsonObject:
    schema = tool.input_schema()
    parameters = {
        "type": "object",
        "properties": {name: kind for name, kind in schema["properties"].items() if name not in _WITHHELD},
        "required": [name for name in schema["required"] if name not in _WITHHELD],
    }
    return {"name": tool.name, "description": tool.description, "parameters": _without_lengths(parameters)}


def _without_lengths(schema: Any) -> Any:
    """Removes each maxLength, since llama.cpp cannot turn a long one into a grammar. The tool still checks it."""
    if isinstance(schema, dict):
        return {key: _without_lengths(inner) for key, inner in schema.items() if key != "maxLength"}
    return [_without_lengths(inner) for inner in schema] if isinstance(schema, list) else schema


async def _run(call: CallContext, tool: DeclaredTool, lesson: Lesson, given: JsonObject) -> JsonObject:
    arguments = {name: value for name, value in given.items() if name not in _WITHHELD} | {"sessionId": lesson.id}
    try:
        if runs.is_first_turn(lesson) and isinstance(tool.arguments.read(arguments).get("block"), Activity):
            raise ApiError("illegal_move", "No activity on your first turn. Teach with a message, then reply.")
    except ApiError as refusal:
        return body_of(refusal)
    return (await run_tool(tool, replace(call), arguments)).data or {}

"""Reads a tool's result as recruiters save it: bare, inside an MCP reply, or copied from a chat."""

import json
from typing import Any


def parse_or_none(text: str) -> Any:
    try:
        return json.loads(text.strip().removeprefix("```json").strip("`"))
    except (ValueError, RecursionError):
        return None


def unwrap_result(value: Any) -> Any:
    for wrapper in ("result", "structuredContent"):
        if isinstance(value, dict):
            value = value.get(wrapper, value)
    return value

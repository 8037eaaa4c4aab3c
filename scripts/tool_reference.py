"""Writes docs/reference/tools.md from the tools themselves. A test keeps the two equal."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from api.framework.toolset import Tool
from api.toolsets.registry import TOOLSETS

PAGE = Path(__file__).resolve().parent.parent / "docs" / "reference" / "tools.md"
_OPENING = """# Tool reference

<!-- Written by `python -m scripts.tool_reference`. Edit the tools, not this page. -->

Every tool is served over MCP and as `POST /api/tools/NAME`. Required arguments are in **bold**.
🔑 needs the magic word: the argument `palavra_magica` (or `magic_word`), the header `Authorization: Bearer WORD`, or
the keeper's sign-in. A refusal is an `isError` result that holds `{error: {code, message}}`.
What the results mean is in [the city](../guides/city.md), [lessons](lessons.md) and
[exercises](../guides/exercises.md).
"""


def render() -> str:
    lines = [_OPENING]
    for name, toolset in TOOLSETS.items():
        lines.append(f"## {name.capitalize()}: `/mcp/{name}`\n")
        for tool in toolset.tools.values():
            lines += _tool(tool)
    return "\n".join(lines)


def _tool(tool: Tool) -> Iterator[str]:
    yield f"### `{tool.name}`{' 🔑' if tool.access == 'keeper' else ''}\n"
    yield f"{tool.description}\n"
    schema = tool.arguments.schema
    if schema["properties"]:
        yield "| Argument | Type | Meaning |\n|---|---|---|"
        for name, argument in schema["properties"].items():
            shown = f"**`{name}`**" if name in schema.get("required", ()) else f"`{name}`"
            default = f" Default: `{json.dumps(argument['default'])}`." if "default" in argument else ""
            meaning = argument["description"].replace("|", "\\|")
            yield f"| {shown} | {_kind(argument)} | {meaning}{default} |"
        yield ""


def _kind(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"])
    if "anyOf" in schema:
        return " or ".join(dict.fromkeys(map(_kind, schema["anyOf"])))
    return f"array of {_kind(schema['items'])}" if schema["type"] == "array" else str(schema["type"])


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8", newline="\n")

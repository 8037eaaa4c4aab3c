"""Reads an entity's tool list. A malformed tool is passed over, so that the rest can still be used."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from orchestrator.client.errors import METHOD_NOT_FOUND, EntityError
from orchestrator.client.messages import MAX_REPLY_BYTES, nests_too_deep, too_large
from orchestrator.client.server import Protocol
from orchestrator.client.session import Request, Session
from orchestrator.client.transports.headers import is_header_safe

MAX_TOOLS = 500
MAX_NAME_LENGTH = 128

Cursor = str | int | None


@dataclass(frozen=True, eq=False)
class EntityTool:
    name: str
    description: str
    input_schema: dict[str, Any]
    annotations: dict[str, Any]
    digest: str
    """Changes when the description, the schema or the annotations do. It is stored, so its recipe is fixed."""
    siblings: tuple[tuple[str, str, tuple[str, ...]], ...] = field(default=(), repr=False)
    """The name, the description and the parameters' names of each tool in its list."""


@dataclass(frozen=True, slots=True)
class Discovery:
    """What a fresh instance needs to call an entity without asking it anything first."""

    tools: tuple[EntityTool, ...]
    protocol: Protocol | None = None

    def to_json(self) -> dict[str, Any]:
        tools = [
            {
                "name": tool.name,
                "description": tool.description,
                "inputSchema": tool.input_schema,
                "annotations": tool.annotations,
            }
            for tool in self.tools
        ]
        return {"protocol": asdict(self.protocol) if self.protocol else None, "tools": tools}

    @classmethod
    def from_json(cls, value: Any) -> Self | None:
        """Reads what `to_json` wrote, and returns None for anything else."""
        if not isinstance(value, dict) or not isinstance(value.get("tools"), list):
            return None
        tools = as_one_list([_read_tool(entry)[0] for entry in value["tools"][:MAX_TOOLS] if _is_well_formed(entry)])
        match value.get("protocol"):
            case {"version": str(version), "stateless": bool(stateless)} if is_header_safe(version):
                return cls(tools, Protocol(version, stateless))
        return cls(tools)


async def list_tools(session: Session) -> tuple[EntityTool, ...]:
    """Reads every page. The list ends with no cursor, or with a repeated one that brought nothing new."""
    tools: dict[str, EntityTool] = {}
    used_cursors: set[Cursor] = set()
    cursor: Cursor = None
    size = 0
    for _ in range(MAX_TOOLS + 1):
        used_cursors.add(cursor)
        known_before = len(tools)
        entries, cursor = await _read_page(session, cursor)
        for entry in entries:
            if _is_well_formed(entry) and entry["name"] not in tools:
                tools[entry["name"]], tool_size = _read_tool(entry)
                size += tool_size
            if len(tools) > MAX_TOOLS:
                raise EntityError("entity_too_large", f"The entity lists more than the limit of {MAX_TOOLS} tools.")
        size += len(str(cursor))
        if size > MAX_REPLY_BYTES:
            raise too_large()
        if cursor is None or (cursor in used_cursors and len(tools) == known_before):
            return as_one_list(tools.values())
    raise EntityError("entity_too_large", f"The entity's tool list runs past the limit of {MAX_TOOLS} pages.")


def as_one_list(tools: Collection[EntityTool]) -> tuple[EntityTool, ...]:
    """Tells each tool of the others, since what a server lets a caller write bears on what its look-ups show."""
    siblings = tuple((tool.name, tool.description, tuple(tool.input_schema.get("properties") or ())) for tool in tools)
    return tuple(replace(tool, siblings=siblings) for tool in tools)


async def _read_page(session: Session, cursor: Cursor) -> tuple[list[Any], Cursor]:
    try:
        page = await session.request(Request("tools/list", {} if cursor is None else {"cursor": cursor}))
    except EntityError as error:
        has_no_tools = error.code == "entity_refused" and error.rpc_code == METHOD_NOT_FOUND
        # An empty cursor is a cursor, but some servers mean "no more" by it, and refuse it when it comes back.
        refuses_empty_cursor = cursor in ("", 0) and (
            error.code in ("entity_refused", "entity_not_mcp") or error.status == 500
        )
        if has_no_tools or refuses_empty_cursor:
            return [], None
        raise
    entries, following = page.get("tools"), page.get("nextCursor")
    if not isinstance(entries, list):
        raise EntityError("entity_not_mcp", "The entity's answer to tools/list has no `tools` array.")
    return entries, following if type(following) in (str, int) else None


def _read_tool(entry: dict[str, Any]) -> tuple[EntityTool, int]:
    """Returns a well-formed entry as a tool, with its size in bytes."""
    parts = (entry.get("description") or "", entry.get("inputSchema") or {}, entry.get("annotations") or {})
    canonical = json.dumps(parts, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()
    return EntityTool(entry["name"], *parts, hashlib.sha256(canonical).hexdigest()[:32]), len(canonical)


def _is_well_formed(entry: Any) -> bool:
    if not isinstance(entry, dict) or not isinstance(entry.get("name"), str):
        return False
    name, schema = entry["name"], entry.get("inputSchema")
    return (
        0 < len(name.strip()) <= len(name) <= MAX_NAME_LENGTH
        and name.isprintable()
        and isinstance(entry.get("description"), str | None)
        and isinstance(entry.get("annotations"), dict | None)
        and (schema is None or (isinstance(schema, dict) and _is_object_schema(schema)))
        and not nests_too_deep(entry)
    )


def _is_object_schema(schema: dict[str, Any]) -> bool:
    required = schema.get("required") or []
    # PHP writes an empty object as `[]`, so anything empty passes.
    return (
        isinstance(schema.get("properties") or {}, dict)
        and isinstance(required, list)
        and all(isinstance(name, str) for name in required)
    )

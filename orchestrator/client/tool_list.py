"""An entity's tools. A malformed one is passed over, so that the rest can still be used."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from orchestrator.client.errors import EntityError, EntityRefusedError
from orchestrator.client.messages import MAX_REPLY_BYTES, nests_too_deep, too_large
from orchestrator.client.session import Session

MAX_TOOLS = 500
MAX_NAME_LENGTH = 128
METHOD_NOT_FOUND = -32601


@dataclass(frozen=True, eq=False)
class EntityTool:
    name: str
    description: str
    input_schema: dict[str, Any]
    annotations: dict[str, Any]
    digest: str
    """Changes when the description, the schema or the annotations do. It is stored, so its recipe is fixed."""


async def list_tools(session: Session) -> tuple[EntityTool, ...]:
    tools: dict[str, EntityTool] = {}
    cursors: list[str | int] = []
    size = 0
    while True:
        entries, cursor = await _page(session, cursors[-1] if cursors else None)
        for entry in entries:
            if _is_well_formed(entry) and entry["name"] not in tools:
                parts = (entry.get("description") or "", entry.get("inputSchema") or {}, entry.get("annotations") or {})
                canonical = json.dumps(parts, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()
                tools[entry["name"]] = EntityTool(entry["name"], *parts, hashlib.sha256(canonical).hexdigest()[:32])
                size += len(canonical)
            if len(tools) > MAX_TOOLS:
                raise EntityError("entity_too_large", f"The entity lists more than the limit of {MAX_TOOLS} tools.")
        size += len(str(cursor))
        if size > MAX_REPLY_BYTES:
            raise too_large()
        if cursor is None or cursor in cursors:
            return tuple(tools.values())
        if len(cursors) >= MAX_TOOLS:
            raise EntityError("entity_too_large", f"The entity's tool list runs past the limit of {MAX_TOOLS} pages.")
        cursors.append(cursor)


async def _page(session: Session, cursor: str | int | None) -> tuple[list[Any], str | int | None]:
    try:
        page = await session.request("tools/list", {} if cursor is None else {"cursor": cursor}, repeatable=True)
    except EntityRefusedError as refusal:
        if refusal.rpc_code == METHOD_NOT_FOUND:  # a server of prompts or resources only
            return [], None
        raise
    if not isinstance(entries := page.get("tools"), list):
        raise EntityError("entity_not_mcp", "The entity's answer to tools/list has no `tools` array.")
    following = page.get("nextCursor")
    return entries, following if isinstance(following, str | int) and following else None


def _is_well_formed(entry: Any) -> bool:
    if not isinstance(entry, dict) or not isinstance(name := entry.get("name"), str):
        return False
    schema = entry.get("inputSchema")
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

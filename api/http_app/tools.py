"""Serves every tool as `POST /api/tools/{name}`."""

from fastapi import Request, Response

from api.errors import ApiError
from api.framework.dispatch import run_tool
from api.routes.responses import json_response, read_object
from api.routes.router import Call, json_router
from api.toolsets.registry import TOOLS

router = json_router("tools")


@router.post("/api/tools/{name}", include_in_schema=False)
async def call_tool(call: Call, name: str, request: Request) -> Response:
    """The tool reads its own arguments, as it does over MCP. OpenAPI lists each tool under its own path."""
    if name not in TOOLS:
        raise ApiError("not_found", f"Unknown tool {name[:80]!r}. Use: {', '.join(TOOLS)}.")
    reply = await run_tool(TOOLS[name], call, await read_object(request))
    if reply.blocks is None:
        return json_response(reply.data, reply.status)
    result = {"content": reply.blocks, "structuredContent": reply.data, "isError": reply.status >= 400}
    if reply.meta:
        result["_meta"] = reply.meta
    return json_response(result, reply.status)

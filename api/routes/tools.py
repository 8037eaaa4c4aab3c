"""Every tool as `POST /api/tools/{name}`, and the OpenAPI document that lists them."""

from collections.abc import Mapping
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from api import VERSION
from api.config.services import Services
from api.errors import ApiError
from api.framework.context import CallContext
from api.framework.dispatch import run_tool
from api.framework.toolset import Tool
from api.routes.responses import json_response, json_route, read_object


def tool_route(services: Services, tools: Mapping[str, Tool]) -> Route:
    async def call_tool(call: CallContext, request: Request) -> Response:
        if (tool := tools.get(name := request.path_params["name"])) is None:
            raise ApiError("not_found", f"Unknown tool {name[:80]!r}. Use: {', '.join(tools)}.")
        reply = await run_tool(tool, call, await read_object(request))
        if reply.blocks is None:
            return json_response(reply.data, reply.status)
        whole = {"content": reply.blocks, "structuredContent": reply.data, "isError": reply.status >= 400}
        return json_response(whole | ({"_meta": reply.meta} if reply.meta else {}), reply.status)

    return json_route(services, "POST", "/api/tools/{name}", call_tool)


def openapi(tools: Mapping[str, Tool]) -> dict[str, Any]:
    return {
        "openapi": "3.1.0",
        "info": {"title": "gta7-city", "version": VERSION},
        "components": {"securitySchemes": {"magicWord": {"type": "http", "scheme": "bearer"}}},
        "paths": {f"/api/tools/{name}": {"post": _operation(tool)} for name, tool in tools.items()},
    }


def _operation(tool: Tool) -> dict[str, Any]:
    an_object = {"application/json": {"schema": {"type": "object"}}}
    word: dict[str, list[str]] = {"magicWord": []}
    return {
        "operationId": tool.name,
        "summary": tool.title,
        "description": tool.description,
        "security": {"anyone": [], "keeper": [word], "either": [{}, word]}[tool.access],
        "requestBody": {"content": {"application/json": {"schema": tool.input_schema()}}},
        "responses": {
            "200": {"description": "The tool's structured result.", "content": an_object},
            "default": {"description": "A refusal: {error: {code, message}}.", "content": an_object},
        },
    }

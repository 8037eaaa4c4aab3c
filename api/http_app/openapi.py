"""Serves `/openapi.json`, which FastAPI writes from the routers and from the tools' declarations."""

from collections.abc import Sequence
from functools import cache
from pkgutil import resolve_name
from typing import Any

from fastapi import APIRouter, FastAPI
from starlette.routing import Route

from api import VERSION
from api.framework.toolset import Access
from api.routes.router import json_router
from api.toolsets.registry import TOOLSETS

_SECURITY: dict[Access, list[dict[str, list[str]]]] = {
    "anyone": [],
    "keeper": [{"magicWord": []}],
    "either": [{}, {"magicWord": []}],
}


def openapi_router(routers: Sequence[APIRouter], mcp_routes: Sequence[Route]) -> APIRouter:
    """The document is built by the first request for it, because that loads the model of every result."""
    router = json_router("server")

    @cache
    def document() -> dict[str, Any]:
        described = FastAPI(title="gta7-city", version=VERSION)
        for included in (*_tool_routers(), *routers, _mcp_router(mcp_routes), router):
            described.include_router(included)
        schema = described.openapi()
        schema["components"]["securitySchemes"] = {"magicWord": {"type": "http", "scheme": "bearer"}}
        return schema

    @router.get("/openapi.json")
    async def openapi() -> dict[str, Any]:
        """Returns this document."""
        return document()

    return router


def _tool_routers() -> list[APIRouter]:
    routers = []
    for toolset in TOOLSETS.values():
        router = json_router(toolset.name)
        for tool in toolset.tools.values():
            router.add_api_route(
                f"/api/tools/{tool.name}",
                _only_described,
                methods=["POST"],
                name=tool.name,
                summary=tool.title,
                description=tool.description,
                response_model=resolve_name(tool.result) if tool.result else dict[str, Any],
                openapi_extra={
                    "security": _SECURITY[tool.access],
                    "requestBody": {"content": {"application/json": {"schema": tool.input_schema()}}},
                },
            )
        routers.append(router)
    return routers


def _mcp_router(mcp_routes: Sequence[Route]) -> APIRouter:
    router = json_router("mcp")
    for route in mcp_routes:
        parameters = [
            {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
            for name in route.param_convertors
        ]
        router.add_api_route(
            route.path,
            _only_described,
            methods=["POST"],
            name=route.path.strip("/{}").replace("/{", "_").replace("/", "_"),
            summary="Send an MCP message",
            description="Takes one JSON-RPC message and answers in JSON, as MCP's Streamable HTTP transport defines.",
            response_model=dict[str, Any],
            openapi_extra={"parameters": parameters},
        )
    return router


def _only_described() -> None:
    """Stands for a route that is served elsewhere: by `call_tool`, or by an MCP endpoint."""

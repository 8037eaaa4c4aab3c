"""The routes of the one app."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial

from fastapi import FastAPI
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from api import VERSION, oauth
from api.config.services import Services
from api.config.settings import Settings
from api.framework.toolset import Toolset
from api.mcp_server.endpoint import McpEndpoint
from api.mcp_server.server import build_server
from api.routes import pages
from api.routes.middleware import RequestGuardMiddleware
from api.routes.responses import json_response, json_route
from api.routes.tools import openapi, tool_route
from api.toolsets.registry import TOOLS, TOOLSETS


def create_app(settings: Settings) -> FastAPI:
    services = Services(settings)
    everything = McpEndpoint(build_server(services, list(TOOLSETS.values())))
    endpoints = {"/mcp": everything, "/api/mcp": everything}
    endpoints |= {f"/mcp/{name}": McpEndpoint(build_server(services, [toolset])) for name, toolset in TOOLSETS.items()}
    endpoints["/mcp/exercise/{token}"] = endpoints["/mcp/exercise"]
    return guarded_app(
        services,
        [
            *(Route(path, endpoint, methods=["POST"]) for path, endpoint in endpoints.items()),
            tool_route(services, TOOLS),
            *(route for toolset in TOOLSETS.values() for route in toolset_routes(services, toolset)),
            *oauth.routes(services),
            *pages.city_routes,
            *pages.lesson_routes,
            Route("/health", _health),
            Route("/openapi.json", _openapi),
        ],
    )


def toolset_routes(services: Services, toolset: Toolset) -> list[Route]:
    return [json_route(services, *route) for route in toolset.routes]


def guarded_app(services: Services, routes: Sequence[BaseRoute]) -> FastAPI:
    """Just these routes, behind the gate."""
    app = FastAPI(openapi_url=None, redirect_slashes=False, lifespan=partial(_lifespan, services))
    app.router.routes.extend(routes)
    app.add_middleware(RequestGuardMiddleware, hosted=services.settings.hosted)
    app.add_exception_handler(HTTPException, _no_such_route)
    app.state.services = services
    return app


@asynccontextmanager
async def _lifespan(services: Services, _: FastAPI) -> AsyncIterator[None]:
    """Only tidies up: serverless platforms may never run it."""
    yield
    await services.aclose()


async def _health(_: Request) -> Response:
    return json_response({"status": "ok", "version": VERSION})


async def _openapi(_: Request) -> Response:
    return json_response(openapi(TOOLS))


async def _no_such_route(request: Request, missed: Exception) -> Response:
    assert isinstance(missed, HTTPException)
    headers = dict(missed.headers or {})
    if missed.status_code == 405:
        error = {"code": "wrong_method", "message": f"This address takes {headers['Allow']}, not {request.method}."}
    else:
        error = {"code": "not_found", "message": "There is nothing at this address. MCP clients connect to /mcp."}
    return json_response({"error": error}, missed.status_code, headers)

"""Builds the one ASGI app: the MCP endpoints, and behind them FastAPI for every other route.

A connector's requests are all MCP, so FastAPI and its routers are loaded by the first request that needs them.
"""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import cache

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from api.config.services import Services
from api.config.settings import Settings
from api.mcp_server.routes import mcp_routes
from api.routes.middleware import RequestGuardMiddleware


def create_app(settings: Settings) -> Starlette:
    """Returns the whole product: MCP, the JSON routes, sign-in and the pages."""
    services = Services(settings)
    routes = mcp_routes(services)

    def build_http_app() -> ASGIApp:
        from api.http_app.routers import create_http_app

        return create_http_app(services, routes)

    return guarded_app(services, routes, build_http_app)


def guarded_app(services: Services, routes: Sequence[Route], build_fallback: Callable[[], ASGIApp]) -> Starlette:
    """Puts routes behind the request guard. What they do not match goes to an app that is built on first use."""
    built_fallback = cache(build_fallback)

    async def fallback(scope: Scope, receive: Receive, send: Send) -> None:
        await built_fallback()(scope, receive, send)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        """Only tidies up, because serverless platforms may never run it."""
        yield
        await services.aclose()

    guard = Middleware(RequestGuardMiddleware, hosted=services.settings.hosted)
    app = Starlette(routes=[*routes, Mount("", fallback)], middleware=[guard], lifespan=lifespan)
    app.state.services = services
    return app

"""Lists every router and page that the deployment serves beside MCP."""

from collections.abc import Sequence

from fastapi import FastAPI
from starlette.routing import Route

from api.config.services import Services
from api.http_app import health, tools
from api.http_app.openapi import openapi_router
from api.oauth import routes as oauth
from api.routes import pages
from api.routes.router import fastapi_app
from api.toolsets.city import booking_routes as booking
from api.toolsets.city import entity_login_routes as entity_login
from api.toolsets.exercise import routes as exercise
from api.toolsets.lessons import routers as lessons

ROUTERS = [
    tools.router,
    booking.router,
    entity_login.router,
    *lessons.ROUTERS,
    exercise.router,
    oauth.router,
    health.router,
]


def create_http_app(services: Services, mcp_routes: Sequence[Route]) -> FastAPI:
    """The MCP routes are listed here too, so that another method on one of them is answered with 405."""
    routers = [*ROUTERS, openapi_router(ROUTERS, mcp_routes)]
    return fastapi_app(services, routers, [*pages.city_routes, *pages.lesson_routes, *mcp_routes])

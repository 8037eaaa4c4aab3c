"""Sets FastAPI up so that every route reads JSON and refuses in the same way.

router = json_router("lessons")

@router.post("/api/sessions/{key}/messages")
async def send_message(call: Call, key: str, message: NewMessage) -> MessageView:
    '''The description in OpenAPI.'''
"""

import warnings
from collections.abc import Callable, Coroutine, Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic.warnings import UnsupportedFieldAttributeWarning
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.routing import BaseRoute

from api.config.services import Services
from api.errors import ApiError, ErrorResult
from api.framework.arguments import invalid_arguments
from api.framework.context import CallContext
from api.framework.dispatch import report_fault
from api.routes.middleware import replaying
from api.routes.responses import PRIVATE_HEADERS, read_object, refusal_response, wrong_method_response
from common.errors import Gta7Error

# FastAPI silences this about its own fields while it declares a route, but our models are built later, on first use.
warnings.filterwarnings("ignore", category=UnsupportedFieldAttributeWarning)


async def _call_context(request: Request) -> CallContext:
    return CallContext(request.app.state.services, request)


Call = Annotated[CallContext, Depends(_call_context)]
"""A route's parameter of this type receives who is calling, and the services."""


class JsonRoute(APIRoute):
    """A route whose refusals are `{error: {code, message}}`, and whose replies are not cached unless it says so."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_or_refuse(request: Request) -> Response:
            try:
                response = await handle(await _as_json_request(request) if self.body_field else request)
            except RequestValidationError as invalid:
                # The first part of a place only says "body" or "query".
                problems = ({**problem, "loc": problem["loc"][1:]} for problem in invalid.errors())
                return refusal_response(invalid_arguments(problems))
            except Gta7Error as refusal:
                return refusal_response(refusal)
            except Exception as fault:
                return refusal_response(report_fault(fault))
            for name, value in PRIVATE_HEADERS.items():
                response.headers.setdefault(name, value)
            return response

        return handle_or_refuse


async def _as_json_request(request: Request) -> Request:
    """Reads the body as JSON whatever its content type, as `curl -d` sends it. An empty body is an empty object."""
    body = await request.body() if await read_object(request) else b"{}"
    MutableHeaders(scope=request.scope)["content-type"] = "application/json"
    return Request(request.scope, replaying(body, request.receive))


def json_router(tag: str) -> APIRouter:
    """Returns a router whose routes OpenAPI lists under `tag`, each named after its function."""
    return APIRouter(
        tags=[tag],
        route_class=JsonRoute,
        responses={"default": {"model": ErrorResult, "description": "A refusal, with a fitting status."}},
        generate_unique_id_function=lambda route: route.name,
    )


def fastapi_app(services: Services, routers: Sequence[APIRouter], plain_routes: Sequence[BaseRoute]) -> FastAPI:
    # FastAPI's own spans and logs would hold addresses, and ours carry lesson keys and sign-in codes.
    app = FastAPI(openapi_url=None, redirect_slashes=False, telemetry={"tracing": False, "logs": False})
    app.router.routes.extend(plain_routes)
    for router in routers:
        app.include_router(router)
    app.add_exception_handler(HTTPException, _no_such_route)
    app.state.services = services
    return app


async def _no_such_route(request: Request, missed: Exception) -> Response:
    assert isinstance(missed, HTTPException)
    if missed.status_code != 405:
        return refusal_response(ApiError("not_found", "There is nothing at this address. MCP clients connect to /mcp."))
    return wrong_method_response(request.method, (missed.headers or {})["Allow"])

"""JSON in and out of the plain HTTP routes."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from api.config.services import Services
from api.errors import ApiError, body_of, status_of
from api.framework.arguments import refusal_of
from api.framework.context import CallContext
from api.framework.dispatch import report_fault
from common.errors import Gta7Error

Model = TypeVar("Model", bound=BaseModel)
_HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff"}


def json_response(body: Any, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    challenge = {"www-authenticate": "Bearer"} if status == 401 else {}
    return JSONResponse(body, status, _HEADERS | challenge | (headers or {}))


def refusal_response(refusal: Gta7Error) -> Response:
    return json_response(body_of(refusal), status_of(refusal))


async def read_object(request: Request) -> dict[str, Any]:
    """The body as a JSON object. An empty body is an empty one."""
    body = await request.body()
    try:
        value = from_json(body, allow_inf_nan=False) if body.strip() else {}
    except ValueError as error:
        raise ApiError("invalid", f"The body is not JSON: {error}.") from None
    if not isinstance(value, dict):
        raise ApiError("invalid", "The body must be a JSON object.")
    return value


async def read_model(request: Request, model: type[Model]) -> Model:
    try:
        return model.model_validate(await read_object(request))
    except ValidationError as invalid:
        raise refusal_of(invalid) from None


def json_route(
    services: Services, method: str, path: str, respond: Callable[[CallContext, Request], Awaitable[Response]]
) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            return await respond(CallContext(services, request), request)
        except Gta7Error as refusal:
            return refusal_response(refusal)
        except Exception as fault:
            return refusal_response(report_fault(fault))

    return Route(path, endpoint, methods=[method], name=respond.__name__)

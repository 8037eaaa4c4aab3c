"""Reads JSON bodies and builds JSON responses."""

from typing import Any

from pydantic_core import from_json
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from api.errors import ApiError, body_of, status_of
from common.errors import Gta7Error

PRIVATE_HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff"}


def json_response(body: Any, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    challenge = {"www-authenticate": "Bearer"} if status == 401 else {}
    return JSONResponse(body, status, PRIVATE_HEADERS | challenge | (headers or {}))


def refusal_response(refusal: Gta7Error) -> Response:
    return json_response(body_of(refusal), status_of(refusal))


def wrong_method_response(method: str, allowed: str) -> Response:
    response = refusal_response(ApiError("wrong_method", f"This address takes {allowed}, not {method}."))
    response.headers["allow"] = allowed
    return response


async def read_object(request: Request) -> dict[str, Any]:
    """Returns the body as a JSON object. An empty body is an empty object."""
    body = await request.body()
    try:
        value = from_json(body, allow_inf_nan=False) if body.strip() else {}
    except ValueError as error:
        raise ApiError("invalid", f"The body is not JSON: {error}.") from None
    if not isinstance(value, dict):
        raise ApiError("invalid", "The body must be a JSON object.")
    return value

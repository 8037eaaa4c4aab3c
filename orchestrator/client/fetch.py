"""Small JSON documents from an address that a stranger chose, fetched through the address guard."""

import asyncio
from collections.abc import Mapping
from contextlib import aclosing
from typing import Any, NamedTuple

import httpx

from orchestrator.client.errors import EntityError
from orchestrator.client.messages import decode, nests_too_deep
from orchestrator.client.transports.address_guard import check_url
from orchestrator.client.transports.pool import ConnectionPool

TIMEOUT_S = 5.0
MAX_BYTES = 64 * 1024
HEADERS = {"accept": "application/json", "accept-encoding": "identity", "user-agent": "gta7-city"}


class JsonResponse(NamedTuple):
    status: int
    headers: httpx.Headers
    document: dict[str, Any] | None
    """None if the body is not a JSON object."""


async def fetch_json(
    url: str, *, allow_private: bool, timeout_s: float = TIMEOUT_S, max_bytes: int = MAX_BYTES
) -> dict[str, Any]:
    """Returns the JSON object at `url`, or raises `EntityError`. A redirect is not followed."""
    response = await request_json("GET", url, allow_private=allow_private, timeout_s=timeout_s, max_bytes=max_bytes)
    if response.status != 200:
        raise EntityError("entity_unreachable", f"The address answered HTTP {response.status}, not 200.")
    if response.document is None:
        raise EntityError("entity_unreachable", "The address did not answer with a JSON object.")
    return response.document


async def request_json(
    method: str,
    url: str,
    *,
    allow_private: bool,
    headers: Mapping[str, str] | None = None,
    content: bytes = b"",
    timeout_s: float = TIMEOUT_S,
    max_bytes: int = MAX_BYTES,
) -> JsonResponse:
    """Sends one request, once, and returns its response whatever the status."""
    address = check_url(url, allow_private=allow_private)
    request = httpx.Request(method, address, headers={**HEADERS, **(headers or {})}, content=content)
    body = b""
    try:
        async with (
            asyncio.timeout(timeout_s),
            ConnectionPool(allow_private=allow_private) as pool,
            aclosing(await pool.handle_async_request(request)) as response,
        ):
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > max_bytes:
                    raise EntityError("entity_too_large", f"{address.host} sent over {max_bytes:,} bytes.")
    except TimeoutError:
        raise EntityError("entity_timeout", f"{address.host} did not answer within {timeout_s:g} s.") from None
    text = body.decode(errors="replace").lstrip("\ufeff \t\r\n")
    documents = decode(text) if text.startswith("{") else []
    document = documents[0] if documents and not nests_too_deep(documents[0]) else None
    return JsonResponse(response.status_code, response.headers, document)

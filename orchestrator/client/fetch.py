"""Fetches a small JSON document from an address that a stranger chose, through the address guard."""

import asyncio
from contextlib import aclosing
from typing import Any

import httpx2

from orchestrator.client.errors import EntityError
from orchestrator.client.messages import decode, nests_too_deep
from orchestrator.client.transports.address_guard import check_url
from orchestrator.client.transports.pool import ConnectionPool

TIMEOUT_S = 5.0
MAX_BYTES = 64 * 1024
HEADERS = {"accept": "application/json", "accept-encoding": "identity", "user-agent": "gta7-city"}


async def fetch_json(
    url: str, *, allow_private: bool, timeout_s: float = TIMEOUT_S, max_bytes: int = MAX_BYTES
) -> dict[str, Any]:
    """Returns the JSON object at `url`, or raises `EntityError`. A redirect is not followed."""
    address = check_url(url, allow_private=allow_private)
    try:
        async with asyncio.timeout(timeout_s), ConnectionPool(allow_private=allow_private) as pool:
            body = await _download(pool, address, max_bytes)
    except TimeoutError:
        raise EntityError("entity_timeout", f"{address.host} did not answer within {timeout_s:g} s.") from None
    text = body.decode("utf-8-sig", errors="replace").lstrip()
    documents = decode(text) if text.startswith("{") else []
    if not documents or nests_too_deep(documents[0]):
        raise EntityError("entity_unreachable", f"{address.host} did not answer with a JSON object.")
    return documents[0]


async def _download(pool: ConnectionPool, address: httpx2.URL, max_bytes: int) -> bytearray:
    body = bytearray()
    async with aclosing(await pool.handle_async_request(httpx2.Request("GET", address, headers=HEADERS))) as response:
        if response.status_code != 200:
            raise EntityError("entity_unreachable", f"{address.host} answered HTTP {response.status_code}, not 200.")
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > max_bytes:
                raise EntityError("entity_too_large", f"{address.host} sent more than {max_bytes:,} bytes.")
    return body

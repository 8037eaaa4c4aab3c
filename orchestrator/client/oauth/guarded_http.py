"""Sends the SDK's OAuth requests. An entity chooses their addresses, so each passes the address guard."""

from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager

import httpx2
from mcp.client.oauth import OAuthError, OAuthUnavailableError

from orchestrator.client.errors import EntityError
from orchestrator.client.transports.address_guard import check_url
from orchestrator.client.transports.pool import ConnectionPool


def guarded_client(*, allow_private: bool) -> httpx2.AsyncClient:
    transport = _GuardedTransport(allow_private=allow_private)
    return httpx2.AsyncClient(transport=transport, trust_env=False, headers={"user-agent": "gta7-city"})


class _GuardedTransport(httpx2.AsyncBaseTransport):
    def __init__(self, *, allow_private: bool) -> None:
        self._allow_private = allow_private
        self._pool = ConnectionPool(allow_private=allow_private)

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        with _as_oauth_errors():
            check_url(str(request.url), allow_private=self._allow_private)
            response = await self._pool.handle_async_request(request)
        return httpx2.Response(response.status_code, headers=response.headers.raw, stream=_Body(response))

    async def aclose(self) -> None:
        await self._pool.aclose()


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: httpx2.Response) -> None:
        self._response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with _as_oauth_errors():
            async for chunk in self._response.aiter_raw():
                yield chunk

    async def aclose(self) -> None:
        await self._response.aclose()


@contextmanager
def _as_oauth_errors() -> Iterator[None]:
    """The SDK keeps the tokens and tries again later only after an `OAuthUnavailableError`."""
    try:
        yield
    except EntityError as error:
        error_type = OAuthUnavailableError if error.code == "entity_unreachable" else OAuthError
        raise error_type(str(error), reason=error.code) from None

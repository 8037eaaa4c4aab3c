"""Sends HTTP requests to an entity's address, with the credentials that go to it.

Only redirects within the endpoint's own origin are followed, so its credentials go nowhere else.
Where they lead is remembered, which keeps a warm call to one request.
"""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from typing import Protocol, cast

import httpx2

from common.tracing import trace_context
from orchestrator.client.errors import EntityError
from orchestrator.client.messages import encode, redact
from orchestrator.client.transports import http_errors
from orchestrator.client.transports.address_guard import check_url
from orchestrator.client.transports.base import Exchange
from orchestrator.client.transports.credentials import secrets_in

MAX_REDIRECTS = 3
# A stream usually ends right after its reply, and only then can its connection be used again.
STREAM_END_WAIT_S = 0.02
REDIRECTS = (301, 302, 303, 307, 308)
HEADERS = {
    "accept": "application/json, text/event-stream",
    "accept-encoding": "gzip",
    "content-type": "application/json",
    "user-agent": "gta7-city",
}


class TokenSource(Protocol):
    secrets: tuple[str, ...]

    async def get(self, rejected: str | None = None) -> str:
        """Returns the access token to send, and another than `rejected` where it can."""


class HttpEndpoint:
    def __init__(
        self,
        pool: httpx2.AsyncBaseTransport,
        url: httpx2.URL,
        *,
        allow_private: bool,
        credentials: Mapping[str, str],
        tokens: TokenSource | None = None,
    ) -> None:
        self._pool = pool
        self._registered_url = self._url = url
        self._allow_private = allow_private
        self._headers = {"host": url.netloc.decode(), **HEADERS, **credentials}
        self._secrets = secrets_in(credentials.values())
        self._tokens = tokens

    async def post(self, exchange: Exchange) -> httpx2.Response:
        """Posts a message, and returns the response with its body still unread."""
        body, url = encode(exchange.message), self._url
        for _ in range(MAX_REDIRECTS + 1):
            response = await self._authorized("POST", url, exchange.headers, body, exchange)
            if response.status_code not in REDIRECTS or "location" not in response.headers:
                self._url = url
                return response
            await response.aclose()
            url = self._redirect_target(url, response, repeatable=exchange.repeatable)
            exchange.sent = False
        raise EntityError("entity_not_mcp", "The endpoint redirects in a loop. Use the server's final address.")

    async def request(self, method: str, headers: Mapping[str, str]) -> httpx2.Response:
        """Sends a request that has no body, and follows no redirect."""
        return await self._authorized(method, self._url, headers)

    def forget_redirects(self) -> None:
        self._url = self._registered_url

    def redact(self, text: str) -> str:
        """Blanks out the credentials where the entity echoes them."""
        tokens = self._tokens.secrets if self._tokens else ()
        return redact(text, self._secrets + tokens)

    async def _authorized(
        self,
        method: str,
        url: httpx2.URL,
        headers: Mapping[str, str],
        body: bytes = b"",
        exchange: Exchange | None = None,
    ) -> httpx2.Response:
        """Sends a request with the entity's credentials. After a 401 it is sent once more, with a new access token."""
        # Given a stream, httpx2 adds no header of its own, which is most of what building a request costs.
        headers = {**self._headers, **headers, **trace_context()}
        if body:
            headers["content-length"] = str(len(body))
        request = httpx2.Request(method, url, headers=headers, stream=httpx2.ByteStream(body))
        if self._tokens is None:
            return await self._dispatch(request, exchange)
        token = await self._tokens.get()
        request.headers["authorization"] = f"Bearer {token}"
        response = await self._dispatch(request, exchange)
        if response.status_code != 401:
            return response
        await discard(response)
        if exchange:
            exchange.sent = False
        try:
            request.headers["authorization"] = f"Bearer {await self._tokens.get(rejected=token)}"
        except EntityError as error:
            error.status = 401  # The cause may be a forgotten session instead, which `Session` finds out.
            raise
        return await self._dispatch(request, exchange)

    async def _dispatch(self, request: httpx2.Request, exchange: Exchange | None) -> httpx2.Response:
        request.extensions["repeatable"] = exchange is None or exchange.repeatable
        if exchange:
            exchange.sent = True
            request.extensions["on_unsent"] = lambda: setattr(exchange, "sent", False)
        return await self._pool.handle_async_request(request)

    def _redirect_target(self, url: httpx2.URL, response: httpx2.Response, *, repeatable: bool) -> httpx2.URL:
        status = response.status_code
        try:
            target = url.join(response.headers["location"])
            # A server behind a proxy that ends TLS believes that it is on plain http.
            if (url.scheme, target.scheme) == ("https", "http") and target.netloc == url.netloc:
                target = target.copy_with(scheme="https")
        except (httpx2.InvalidURL, ValueError):
            message = f"The entity answered HTTP {status}, a redirect to something that is not an address."
            raise EntityError("entity_not_mcp", message, may_have_landed=status in (302, 303)) from None
        # 302 and 303 are also how a server says "done, now look there".
        may_be_done = status in (302, 303) and not repeatable
        if target.scheme in ("http", "https") and not may_be_done:
            check_url(str(target), allow_private=self._allow_private)
        same_origin = (target.scheme, target.netloc) == (url.scheme, url.netloc)
        if may_be_done or not same_origin or http_errors.is_login_page(target):
            raise http_errors.unfollowed_redirect(status, target)
        return target


def chunks_of(response: httpx2.Response) -> AsyncIterator[bytes]:
    return aiter(cast(httpx2.AsyncByteStream, response.stream))


async def drain(chunks: AsyncIterator[bytes]) -> None:
    """Reads the end of a body if it comes at once, so that the connection can be used again."""
    with suppress(TimeoutError, EntityError):
        async with asyncio.timeout(STREAM_END_WAIT_S):
            async for _ in chunks:
                pass


async def discard(response: httpx2.Response) -> None:
    try:
        await drain(chunks_of(response))
    finally:
        await response.aclose()

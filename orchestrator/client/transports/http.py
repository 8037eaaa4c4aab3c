"""The Streamable HTTP transport: one POST a message, answered in JSON or in server-sent events.

Only redirects within the endpoint's own origin are followed, so its credentials go nowhere else.
Where they lead is remembered, which keeps a warm call to one request.
"""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from typing import Protocol, cast

import httpx2

from common.tracing import trace_context
from orchestrator.client.background import BackgroundTasks
from orchestrator.client.credentials import secrets_in
from orchestrator.client.errors import ConnectionLostError, EntityError
from orchestrator.client.messages import Message, decode, encode, is_reply_to, is_request, redact
from orchestrator.client.transports import http_errors
from orchestrator.client.transports.address_guard import check_url
from orchestrator.client.transports.base import Exchange, Received
from orchestrator.client.transports.body import BodyReader, EventStream
from orchestrator.client.transports.headers import is_header_safe

MAX_REDIRECTS = 3
MAX_RESPONSES_AN_EXCHANGE = 100
MAX_BROKEN_RESUMPTIONS = 3
EVENTS_A_TURN = 500
MIN_RESUME_PAUSE_S = 0.05
# A stream usually ends right after its reply, and only then can its connection be used again.
STREAM_END_WAIT_S = 0.02
# How long a GET that only may help is waited for.
OPTIONAL_GET_WAIT_S = 1.0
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


class HttpTransport:
    has_one_session = False

    def __init__(
        self,
        pool: httpx2.AsyncBaseTransport,
        endpoint: httpx2.URL,
        background: BackgroundTasks,
        *,
        allow_private: bool,
        credentials: Mapping[str, str],
        tokens: TokenSource | None = None,
    ) -> None:
        self._pool = pool
        self._endpoint = self._url = endpoint
        self._background = background
        self._allow_private = allow_private
        self._headers = {"host": endpoint.netloc.decode(), **HEADERS, **credentials}
        self._secrets = secrets_in(credentials.values())
        self._tokens = tokens
        self._offers_session_stream = True

    async def send(self, exchange: Exchange) -> Received:
        try:
            if exchange.listens and self._offers_session_stream:
                return await self._post_while_listening(exchange)
            return await self._post(exchange)
        except EntityError as error:
            is_unknown_post = exchange.message.get("method") == "initialize" and error.code == "entity_not_mcp"
            if is_unknown_post and error.status and await self._serves_old_transport():
                raise http_errors.old_transport() from None
            self._url = self._endpoint
            raise

    async def end_session(self, headers: Mapping[str, str]) -> None:
        await _discard(await self._request("DELETE", self._url, headers))

    async def aclose(self) -> None:
        """Does nothing: the connections belong to the pool."""

    async def _post(self, exchange: Exchange) -> Received:
        body, url = encode(exchange.message), self._url
        for _ in range(MAX_REDIRECTS + 1):
            response = await self._request("POST", url, exchange.headers, body, exchange)
            if response.status_code not in REDIRECTS or "location" not in response.headers:
                self._url = url
                return await self._receive(response, exchange)
            await response.aclose()
            url = self._redirect_target(url, response, repeatable=exchange.repeatable)
            exchange.sent = False
        raise EntityError("entity_not_mcp", "The endpoint redirects in a loop. Use the server's final address.")

    async def _request(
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
        await _discard(response)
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

    def _redact(self, text: str) -> str:
        return redact(text, self._secrets + self._tokens.secrets if self._tokens else self._secrets)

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

    async def _receive(self, response: httpx2.Response, exchange: Exchange) -> Received:
        if not is_request(exchange.message):
            await _discard(response)
            return Received({})
        reply, reader = await self._read(response, exchange)
        if not reply and reader.events and _is_event_stream(response):
            reply = await self._resume(reader.events, exchange)
        body = "" if response.is_success else self._redact(reader.opening)
        error = http_errors.error_for(response, exchange.message, reply, body)
        if error:
            raise error
        return Received(reply, response.headers.get("mcp-session-id"), response.status_code)

    async def _read(self, response: httpx2.Response, exchange: Exchange) -> tuple[Message, BodyReader]:
        """Reads up to the reply, since a stream may stay open for ever. The reply is empty if none came."""
        chunks = _chunks(response)
        try:
            reader = BodyReader(response.headers)
            try:
                async for chunk in chunks:
                    reply = await self._find_reply(await reader.feed(chunk), exchange)
                    if reply:
                        await _drain(chunks)
                        return reply, reader
                    if reader.events and reader.events.names_endpoint:
                        raise http_errors.old_transport()
            except ConnectionLostError:
                if not (reader.events and reader.events.last_id):
                    raise
            return await self._find_reply(reader.finish(), exchange), reader
        finally:
            await response.aclose()

    async def _find_reply(self, texts: list[str], exchange: Exchange) -> Message:
        """Returns the reply among these texts, and responds to the server's own requests that come before it."""
        for count, text in enumerate(texts, 1):
            for message in decode(self._redact(text)):
                if is_reply_to(exchange.message, message):
                    return message
                response = exchange.respond(message) if "method" in message else None
                if response and exchange.responses < MAX_RESPONSES_AN_EXCHANGE:
                    exchange.responses += 1
                    await self._background.start_and_wait(self._post(Exchange(response, exchange.headers)))
            if count % EVENTS_A_TURN == 0:
                await asyncio.sleep(0)
        return {}

    async def _resume(self, events: EventStream, exchange: Exchange) -> Message:
        """Asks for the rest of a stream that ended or broke before its reply, as a server may expect in a slow call."""
        last_id, broken = events.last_id.decode(errors="replace"), 0
        while is_header_safe(last_id):
            await asyncio.sleep(max(events.retry_s, MIN_RESUME_PAUSE_S))
            try:
                response = await self._request("GET", self._url, {**exchange.headers, "last-event-id": last_id})
                reply, reader = await self._read(response, exchange)
            except EntityError as error:
                broken += 1
                if isinstance(error, ConnectionLostError) and broken < MAX_BROKEN_RESUMPTIONS:
                    continue
                error.may_have_landed = True
                raise
            if not _is_event_stream(response):
                raise ConnectionLostError("The entity's reply was cut short, and it would not send the rest.")
            if reply:
                return reply
            if reader.events and reader.events.last_id:
                last_id = reader.events.last_id.decode(errors="replace")
        return {}

    async def _post_while_listening(self, exchange: Exchange) -> Received:
        """Holds the session's own stream open during a call, because many servers ask their questions there."""
        is_open = asyncio.Event()
        listener = asyncio.create_task(self._listen(exchange, is_open))
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(is_open.wait(), OPTIONAL_GET_WAIT_S)
            return await self._post(exchange)
        finally:
            listener.cancel()

    async def _listen(self, exchange: Exchange, is_open: asyncio.Event) -> None:
        with suppress(EntityError):
            try:
                response = await self._request("GET", self._url, exchange.headers)
            finally:
                is_open.set()
            self._offers_session_stream = response.status_code != 405
            await self._read(response, exchange)

    async def _serves_old_transport(self) -> bool:
        with suppress(EntityError, TimeoutError):
            async with asyncio.timeout(OPTIONAL_GET_WAIT_S):
                response = await self._request("GET", self._url, {"accept": "text/event-stream"})
                try:
                    reader = BodyReader(response.headers)
                    async for chunk in _chunks(response):
                        await reader.feed(chunk)
                        if reader.events and reader.events.names_endpoint:
                            return True
                finally:
                    await response.aclose()
        return False


def _chunks(response: httpx2.Response) -> AsyncIterator[bytes]:
    return aiter(cast(httpx2.AsyncByteStream, response.stream))


async def _drain(chunks: AsyncIterator[bytes]) -> None:
    with suppress(TimeoutError, EntityError):
        async with asyncio.timeout(STREAM_END_WAIT_S):
            async for _ in chunks:
                pass


async def _discard(response: httpx2.Response) -> None:
    try:
        await _drain(_chunks(response))
    finally:
        await response.aclose()


def _is_event_stream(response: httpx2.Response) -> bool:
    return response.status_code == 200 and "event-stream" in response.headers.get("content-type", "")

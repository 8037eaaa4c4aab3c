"""The Streamable HTTP transport: one POST a message, answered in JSON or in server-sent events.

Only redirects within the endpoint's own origin are followed, so its credentials go nowhere else.
Where they lead is remembered, which keeps a warm call to one request.
"""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import cast

import httpx

from orchestrator.client.errors import EntityError
from orchestrator.client.messages import Message, answer_to, decode, encode, is_reply_to
from orchestrator.client.transports import http_errors
from orchestrator.client.transports.address_guard import check_url
from orchestrator.client.transports.base import Received
from orchestrator.client.transports.body import BodyReader, EventStream
from orchestrator.client.transports.headers import is_header_safe

MAX_REDIRECTS = 3
EVENTS_A_TURN = 500
MIN_RESUME_PAUSE_S = 0.05
# A stream usually ends right after its reply, and only then can its connection be used again.
STREAM_END_WAIT_S = 0.02
FAREWELL_WAIT_S = 0.5
REDIRECTS = (301, 302, 303, 307, 308)
HEADERS = {
    "accept": "application/json, text/event-stream",
    "accept-encoding": "gzip",
    "content-type": "application/json",
    "user-agent": "gta7-city",
}


class HttpTransport:
    def __init__(
        self,
        transport: httpx.AsyncBaseTransport,
        endpoint: httpx.URL,
        *,
        allow_private: bool,
        credentials: Mapping[str, str],
        secrets: Sequence[str],
    ) -> None:
        self._transport = transport
        self._endpoint = self._url = endpoint
        self._allow_private = allow_private
        self._headers = {**HEADERS, **credentials}
        self._secrets = secrets

    async def send(self, message: Message, headers: Mapping[str, str], *, repeatable: bool) -> Received:
        body, url = encode(message), self._url
        try:
            for _ in range(MAX_REDIRECTS + 1):
                response = await self._request("POST", url, headers, body, repeatable=repeatable)
                if response.status_code not in REDIRECTS or "location" not in response.headers:
                    received = await self._receive(response, message, url, headers)
                    self._url = url
                    return received
                await response.aclose()
                url = self._redirected(url, response, repeatable=repeatable)
            raise EntityError("entity_not_mcp", "The endpoint redirects in a loop. Use the server's final address.")
        except EntityError:
            self._url = self._endpoint
            raise

    async def close(self, headers: Mapping[str, str]) -> None:
        if "mcp-session-id" in headers:
            with suppress(EntityError, TimeoutError):
                async with asyncio.timeout(FAREWELL_WAIT_S):
                    await (await self._request("DELETE", self._url, headers)).aclose()

    async def _request(
        self, method: str, url: httpx.URL, headers: Mapping[str, str], body: bytes = b"", *, repeatable: bool = True
    ) -> httpx.Response:
        request = httpx.Request(
            method, url, headers={**self._headers, **headers}, content=body, extensions={"repeatable": repeatable}
        )
        return await self._transport.handle_async_request(request)

    def _redirected(self, url: httpx.URL, response: httpx.Response, *, repeatable: bool) -> httpx.URL:
        status = response.status_code
        try:
            target = url.join(response.headers["location"])
            # A server behind a proxy that ends TLS believes that it is on plain http.
            if (url.scheme, target.scheme) == ("https", "http") and target.netloc == url.netloc:
                target = target.copy_with(scheme="https")
        except (httpx.InvalidURL, ValueError):
            raise http_errors.not_an_answer(response, {}) from None
        if target.scheme in ("http", "https"):
            check_url(str(target), allow_private=self._allow_private)
        same_origin = (target.scheme, target.netloc) == (url.scheme, url.netloc)
        # 302 and 303 are also how a server says "done, now look there".
        if not same_origin or http_errors.is_login_page(target) or (status in (302, 303) and not repeatable):
            raise http_errors.unfollowed_redirect(status, target)
        return target

    async def _receive(
        self, response: httpx.Response, message: Message, url: httpx.URL, headers: Mapping[str, str]
    ) -> Received:
        status, session_id = response.status_code, response.headers.get("mcp-session-id")
        reply, events = await self._read(response, message, url, headers)
        if not reply and events and _is_event_stream(response) and "id" in message:
            reply = await self._resume(events, message, url, headers)
        error = reply["error"] if isinstance(reply.get("error"), dict) else {}
        if lost := http_errors.lost_session(status, error, had_session="mcp-session-id" in headers):
            raise lost
        answered = reply.get("id") is not None and status not in (401, 403)
        if answered or (response.is_success and (reply or "id" not in message)):
            return Received(reply, session_id)
        raise http_errors.not_an_answer(response, error)

    async def _read(
        self, response: httpx.Response, request: Message, url: httpx.URL, headers: Mapping[str, str]
    ) -> tuple[Message, EventStream | None]:
        """The reply to `request`, or an empty one. Reading stops there, since a stream may stay open for ever."""
        chunks = aiter(cast(httpx.AsyncByteStream, response.stream))
        try:
            reader = BodyReader(response.headers.get("content-encoding", ""))
            async for chunk in chunks:
                if reply := await self._pick(await reader.feed(chunk), request, url, headers):
                    with suppress(TimeoutError, EntityError):
                        async with asyncio.timeout(STREAM_END_WAIT_S):
                            async for _ in chunks:
                                pass
                    return reply, None
            return await self._pick(reader.finish(), request, url, headers), reader.events
        finally:
            await response.aclose()

    async def _pick(self, texts: list[bytes], request: Message, url: httpx.URL, headers: Mapping[str, str]) -> Message:
        for count, text in enumerate(texts, 1):
            for message in decode(text, self._secrets):
                if is_reply_to(request, message):
                    return message
                if "mcp-session-id" in headers and (answer := answer_to(message)):
                    with suppress(EntityError):
                        await (await self._request("POST", url, headers, encode(answer))).aclose()
            if count % EVENTS_A_TURN == 0:
                await asyncio.sleep(0)
        return {}

    async def _resume(
        self, events: EventStream, request: Message, url: httpx.URL, headers: Mapping[str, str]
    ) -> Message:
        """A server may hang up during a slow call, and expect to be asked for the rest of the stream."""
        while is_header_safe(last_id := events.last_id.decode(errors="replace")):
            await asyncio.sleep(max(events.retry_s, MIN_RESUME_PAUSE_S))
            try:
                response = await self._request("GET", url, {**headers, "last-event-id": last_id})
            except EntityError as error:
                error.may_have_landed = True
                raise
            reply, more = await self._read(response, request, url, headers)
            if not _is_event_stream(response):
                break
            if reply:
                return reply
            events = more if more and more.last_id else events
        return {}


def _is_event_stream(response: httpx.Response) -> bool:
    return response.status_code == 200 and "event-stream" in response.headers.get("content-type", "")

"""Speaks Streamable HTTP: each message is one POST, answered in JSON or in server-sent events."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

import httpx2

from orchestrator.client.background import BackgroundTasks
from orchestrator.client.errors import ConnectionLostError, EntityError
from orchestrator.client.messages import Message, decode, is_reply_to, is_request
from orchestrator.client.transports import http_errors
from orchestrator.client.transports.base import Exchange, Received
from orchestrator.client.transports.body import BodyReader, EventStream
from orchestrator.client.transports.endpoint import HttpEndpoint, chunks_of, discard, drain
from orchestrator.client.transports.headers import is_header_safe

MAX_RESPONSES_AN_EXCHANGE = 100
MAX_BROKEN_RESUMPTIONS = 3
EVENTS_A_TURN = 500
MIN_RESUME_PAUSE_S = 0.05
# How long a GET that only may help is waited for.
OPTIONAL_GET_WAIT_S = 1.0


class HttpTransport:
    has_one_session = False

    def __init__(self, endpoint: HttpEndpoint, background: BackgroundTasks) -> None:
        self._endpoint = endpoint
        self._background = background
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
            self._endpoint.forget_redirects()
            raise

    async def end_session(self, headers: Mapping[str, str]) -> None:
        await discard(await self._endpoint.request("DELETE", headers))

    async def aclose(self) -> None:
        """Does nothing: the connections belong to the pool."""

    async def _post(self, exchange: Exchange) -> Received:
        response = await self._endpoint.post(exchange)
        if not is_request(exchange.message):
            await discard(response)
            return Received({})
        reply, reader = await self._read(response, exchange)
        if not reply and reader.events and _is_event_stream(response):
            reply = await self._resume(reader.events, exchange)
        body = "" if response.is_success else self._endpoint.redact(reader.opening)
        error = http_errors.error_for(response, exchange.message, reply, body)
        if error:
            raise error
        return Received(reply, response.headers.get("mcp-session-id"), response.status_code)

    async def _read(self, response: httpx2.Response, exchange: Exchange) -> tuple[Message, BodyReader]:
        """Reads up to the reply, since a stream may stay open for ever. The reply is empty if none came."""
        chunks = chunks_of(response)
        try:
            reader = BodyReader(response.headers)
            try:
                async for chunk in chunks:
                    reply = await self._find_reply(await reader.feed(chunk), exchange)
                    if reply:
                        await drain(chunks)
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
            for message in decode(self._endpoint.redact(text)):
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
                response = await self._endpoint.request("GET", {**exchange.headers, "last-event-id": last_id})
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
                response = await self._endpoint.request("GET", exchange.headers)
            finally:
                is_open.set()
            self._offers_session_stream = response.status_code != 405
            await self._read(response, exchange)

    async def _serves_old_transport(self) -> bool:
        with suppress(EntityError, TimeoutError):
            async with asyncio.timeout(OPTIONAL_GET_WAIT_S):
                response = await self._endpoint.request("GET", {"accept": "text/event-stream"})
                try:
                    reader = BodyReader(response.headers)
                    async for chunk in chunks_of(response):
                        await reader.feed(chunk)
                        if reader.events and reader.events.names_endpoint:
                            return True
                finally:
                    await response.aclose()
        return False


def _is_event_stream(response: httpx2.Response) -> bool:
    return response.status_code == 200 and "event-stream" in response.headers.get("content-type", "")

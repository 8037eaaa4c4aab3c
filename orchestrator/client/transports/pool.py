"""Keeps connections alive, each for one request at a time.

httpx2's own pool looks at every connection on every request, so its cost grows with concurrency. Here a request takes
the newest idle connection to its origin or opens another: it never waits for a connection that someone else holds.
There are no cookies and no proxies at this level, so none are ever used.
"""

import asyncio
import time
from collections.abc import AsyncIterable, AsyncIterator, Callable
from typing import cast

import httpcore
import httpx2

from orchestrator.client.errors import ConnectionLostError
from orchestrator.client.transports.sockets import SocketBackend, shared_ssl_context

MAX_IDLE_CONNECTIONS = 256
MAX_IDLE_S = 30
# A server may close an idle connection just as we write to it, and then nobody knows whether the request arrived.
# No server's patience is this short, so what cannot be sent twice takes a connection this fresh, or a new one.
MAX_IDLE_S_IF_UNREPEATABLE = 0.5

Origin = tuple[bytes, bytes, int | None]
_NETWORK_ERRORS = (httpcore.NetworkError, httpcore.ProtocolError)


class _Connection:
    def __init__(self, origin: Origin, url: httpcore.URL, *, allow_private: bool) -> None:
        self.origin = origin
        self.idle_since = 0.0
        self._backend = SocketBackend(allow_private=allow_private)
        tls = shared_ssl_context() if url.scheme == b"https" else None
        self.http = httpcore.AsyncHTTPConnection(url.origin, ssl_context=tls, network_backend=self._backend)

    def is_open(self) -> bool:
        return self._backend.stream is not None and self._backend.stream.is_quiet()

    def has_written(self) -> bool:
        return self._backend.stream is not None and self._backend.stream.has_written

    def close(self) -> None:
        if self._backend.stream:
            self._backend.stream.close()


class ConnectionPool(httpx2.AsyncBaseTransport):
    """Sends requests through the address guard. It reads two extensions of a request.

    `repeatable` says that sending it twice does no harm. `on_unsent` is called if it is given up before it left.
    """

    def __init__(self, *, allow_private: bool) -> None:
        self._allow_private = allow_private
        self._loop: asyncio.AbstractEventLoop | None = None
        self._idle: dict[Origin, list[_Connection]] = {}
        self._oldest_first: dict[_Connection, None] = {}

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        self._reset_if_loop_changed()
        origin = (request.url.raw_scheme, request.url.raw_host, request.url.port)
        url = httpcore.URL(scheme=origin[0], host=origin[1], port=origin[2], target=request.url.raw_path)
        content = cast(AsyncIterator[bytes], request.stream)
        sent = httpcore.Request(request.method, url, headers=request.headers.raw, content=content)
        repeatable = request.extensions.get("repeatable", False)
        connection = self._take(origin, MAX_IDLE_S if repeatable else MAX_IDLE_S_IF_UNREPEATABLE)
        if connection:
            try:
                return await self._send(connection, sent)
            except ConnectionLostError:
                if not repeatable:
                    raise
        connection = _Connection(origin, url, allow_private=self._allow_private)
        try:
            return await self._send(connection, sent)
        finally:
            if not connection.has_written() and "on_unsent" in request.extensions:
                request.extensions["on_unsent"]()

    async def aclose(self) -> None:
        self._reset_if_loop_changed()
        while self._oldest_first:
            self._close_oldest()

    async def _send(self, connection: _Connection, request: httpcore.Request) -> httpx2.Response:
        try:
            response = await connection.http.handle_async_request(request)
        except BaseException as error:
            connection.close()
            if isinstance(error, _NETWORK_ERRORS):
                raise ConnectionLostError from None
            raise
        body = _Body(response, lambda: self._put_back(connection))
        return httpx2.Response(response.status, headers=response.headers, stream=body)

    def _take(self, origin: Origin, max_idle_s: float) -> _Connection | None:
        idle = self._idle.get(origin)
        while idle and time.monotonic() - idle[-1].idle_since <= max_idle_s:
            connection = idle[-1]
            self._remove_idle(connection, -1)
            if connection.is_open():
                return connection
            connection.close()
        return None

    def _put_back(self, connection: _Connection) -> None:
        if not connection.http.is_available():
            connection.close()
            return
        now = connection.idle_since = time.monotonic()
        self._idle.setdefault(connection.origin, []).append(connection)
        self._oldest_first[connection] = None
        while (
            len(self._oldest_first) > MAX_IDLE_CONNECTIONS
            or now - next(iter(self._oldest_first)).idle_since > MAX_IDLE_S
        ):
            self._close_oldest()

    def _close_oldest(self) -> None:
        connection = next(iter(self._oldest_first))
        self._remove_idle(connection, 0)
        connection.close()

    def _remove_idle(self, connection: _Connection, place: int) -> None:
        del self._oldest_first[connection]
        del self._idle[connection.origin][place]
        if not self._idle[connection.origin]:
            del self._idle[connection.origin]

    def _reset_if_loop_changed(self) -> None:
        # A socket belongs to the loop that opened it. Those of an earlier loop close when they are collected.
        loop = asyncio.get_running_loop()
        if loop is not self._loop:
            self._loop, self._idle, self._oldest_first = loop, {}, {}


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: httpcore.Response, release: Callable[[], None]) -> None:
        self._response = response
        self._release = release

    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            async for chunk in cast(AsyncIterable[bytes], self._response.stream):
                yield chunk
        except _NETWORK_ERRORS:
            raise ConnectionLostError("The entity's reply was cut short.") from None

    async def aclose(self) -> None:
        try:
            await self._response.aclose()
        finally:
            self._release()

"""Opens httpcore's sockets: it resolves a name once, lets the guard judge the answer, and dials that very address.

They are plain asyncio streams, which cost much less CPU a request than httpcore's default.
"""

import asyncio
import os
import select
import socket
import ssl
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any

import certifi
import httpcore

from orchestrator.client.errors import EntityError
from orchestrator.client.transports.address_guard import check_resolved, literal_address

NEXT_ADDRESS_AFTER_S = 2

# A look-up cannot be cancelled. With threads of their own, and one a name, slow ones hold up nothing else.
_threads = ThreadPoolExecutor(32, thread_name_prefix="connecting")
_lookups: dict[str, Future[list[Any]]] = {}


@cache
def shared_ssl_context() -> ssl.SSLContext:
    """Returns the one context for https. It trusts nobody until `_load_authorities` is done with it."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    _load_authorities(context)
    return context


@cache
def _load_authorities(context: ssl.SSLContext) -> Future[None]:
    """It takes tens of milliseconds, so it runs once, in a thread, while the first connection is being opened."""
    file, folder = os.environ.get("SSL_CERT_FILE") or None, os.environ.get("SSL_CERT_DIR") or None
    if not file and not folder:
        file = certifi.where()
    return _threads.submit(context.load_verify_locations, file, None if file else folder)


class SocketBackend(httpcore.AsyncNetworkBackend):
    """Opens the socket of one connection, and keeps hold of it."""

    def __init__(self, *, allow_private: bool) -> None:
        self._allow_private = allow_private
        self.stream: Stream | None = None

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> "Stream":
        addresses = await _resolve(host)
        if not self._allow_private:
            for address in addresses:
                check_resolved(host, address)
        for address in addresses:
            try:
                async with asyncio.timeout(None if address is addresses[-1] else NEXT_ADDRESS_AFTER_S):
                    self.stream = Stream(*await asyncio.open_connection(str(address), port))
            except OSError:
                continue
            return self.stream
        raise EntityError(
            "entity_unreachable",
            f"The entity is unreachable: nothing accepts a connection at {host}, port {port}. "
            "Check that the server is running and that the address is right.",
        )


class Stream(httpcore.AsyncNetworkStream):
    """Timeouts are ignored here: one deadline, set by the caller, covers the whole exchange."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._unsent = b""
        self.has_written = False

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        # Held until the reply is awaited, so that a request's head and body leave in one packet.
        self._unsent += buffer

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        try:
            if self._unsent:
                self.has_written = True
                self._writer.write(self._unsent)
                self._unsent = b""
            return await self._reader.read(max_bytes)
        except (OSError, RuntimeError) as error:  # uvloop raises RuntimeError for a write to a closed socket
            raise httpcore.ReadError from error

    async def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> "Stream":
        try:
            await asyncio.shield(asyncio.wrap_future(_load_authorities(ssl_context)))
        except OSError:
            raise EntityError("not_configured", "The certificates that SSL_CERT_FILE names cannot be read.") from None
        try:
            await self._writer.start_tls(ssl_context, server_hostname=server_hostname)
        except ssl.SSLCertVerificationError as error:
            problem = f"its certificate is not trusted ({error.verify_message}). Give it a valid one"
        except OSError:
            problem = "the TLS handshake failed. Check that this port serves https"
        else:
            return self
        raise EntityError("entity_unreachable", f"The entity is unreachable: {problem}.")

    async def aclose(self) -> None:
        self.close()

    def close(self) -> None:
        self._writer.transport.abort()

    def is_quiet(self) -> bool:
        """Says whether the server has neither closed this idle connection nor written to it."""
        if self._reader.at_eof() or self._writer.is_closing():
            return False
        # The loop may not know yet: a serverless instance is frozen between requests.
        descriptor = self._writer.get_extra_info("socket").fileno()
        if not hasattr(select, "poll"):  # Windows
            return not select.select([descriptor], [], [], 0)[0]
        watch = select.poll()
        watch.register(descriptor, select.POLLIN)
        return not watch.poll(0)


async def _resolve(host: str) -> list[IPv4Address | IPv6Address]:
    address = literal_address(host)
    if address:
        return [address]
    lookup = _lookups.get(host)
    if lookup is None:
        lookup = _lookups[host] = _threads.submit(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
        lookup.add_done_callback(lambda _: _lookups.pop(host, None))
    try:
        answers = await asyncio.shield(asyncio.wrap_future(lookup))
    except (OSError, UnicodeError):
        raise EntityError(
            "entity_unreachable", f"The entity is unreachable: the name {host} was not found. Check its spelling."
        ) from None
    # IPv4 first: Vercel and Lambda have no route to IPv6 by default.
    return sorted(dict.fromkeys(ip_address(answer[4][0]) for answer in answers), key=lambda found: found.version)

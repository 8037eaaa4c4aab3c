"""Learns how an entity's MCP server speaks, and begins and ends sessions with it.

We ask `server/discover` first, and take any answer short of a clear 2026 one as the era of `initialize`.
What is learnt is kept, so a stateless server needs no further handshake, and a stateful one only `initialize`.
"""

import asyncio
import itertools
import random
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from common.tracing import trace_context
from orchestrator.client.background import BackgroundTasks
from orchestrator.client.errors import (
    METHOD_NOT_FOUND,
    UNSUPPORTED_VERSION,
    EntityBusyError,
    EntityError,
    EntityRefusedError,
)
from orchestrator.client.messages import Message
from orchestrator.client.transports.base import Exchange, Received, Transport
from orchestrator.client.transports.headers import header_value, is_header_safe

MODERN_VERSION = "2026-07-28"
HANDSHAKE_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
CLIENT_INFO = {"name": "gta7-city", "version": "1"}
ELICITATION: Message = {"elicitation": {"form": {}, "url": {}}}

_VERSION = re.compile(r"20\d\d-\d\d-\d\d")


@dataclass(frozen=True, slots=True)
class Protocol:
    """How a server speaks."""

    version: str
    stateless: bool


@dataclass(frozen=True, slots=True)
class Agreement:
    """What a handshake settles."""

    version: str
    session_id: str | None = None

    @property
    def headers(self) -> dict[str, str]:
        headers = {"mcp-protocol-version": self.version}
        if self.session_id:
            headers["mcp-session-id"] = self.session_id
        return headers


class Server:
    def __init__(self, transport: Transport, background: BackgroundTasks, timeout_s: float) -> None:
        self.transport = transport
        self.background = background
        self.timeout_s = timeout_s
        self.protocol: Protocol | None = None
        self.is_protocol_confirmed = False
        """False while `protocol` is only what the store said."""
        self.on_tools_changed: Callable[[], None] = lambda: None
        # Several instances may use one session, in which no two requests may have the same id.
        self._ids = itertools.count(random.randrange(1, 2**30))

    async def negotiate(self, capabilities: Message, refused_version: str | None = None) -> Agreement:
        """Begins a session. `refused_version` is one that the server accepted in a handshake, and then refused."""
        known = self.protocol
        if known and known.stateless:
            return Agreement(known.version)
        offers = [version for version in HANDSHAKE_VERSIONS if version != refused_version]
        async with asyncio.timeout(self.timeout_s):
            if known and known.version in offers:
                offers.sort(key=lambda version: version != known.version)
                agreement = await self._initialize(offers, capabilities)
            else:
                agreement = await self._discover() or await self._initialize(offers, capabilities)
        self.protocol = Protocol(agreement.version, stateless=agreement.session_id is None)
        self.is_protocol_confirmed = True
        return agreement

    def prepare(
        self, agreement: Agreement, method: str, params: Message, capabilities: Message, mirrored: Mapping[str, str]
    ) -> Exchange:
        """Builds a request as the agreed era writes it. `mirrored` are the headers that 2026 wants for arguments."""
        headers = agreement.headers
        if agreement.version == MODERN_VERSION:
            envelope = {
                "io.modelcontextprotocol/protocolVersion": MODERN_VERSION,
                "io.modelcontextprotocol/clientInfo": CLIENT_INFO,
                "io.modelcontextprotocol/clientCapabilities": capabilities,
            }
            params = {**params, "_meta": envelope}
            headers |= {"mcp-method": method, **mirrored}
            if "name" in params:
                headers["mcp-name"] = header_value(params["name"])
        return Exchange(self._request(method, params), headers)

    async def ask(self, agreement: Agreement, method: str) -> Received:
        """Sends a request that has no parameters."""
        return await self.transport.send(self.prepare(agreement, method, {}, {}, {}))

    async def notify(self, agreement: Agreement, method: str, **params: Any) -> None:
        message: Message = {"jsonrpc": "2.0", "method": method}
        if params:
            message["params"] = params
        await self.transport.send(Exchange(message, agreement.headers))

    def end_session(self, agreement: Agreement, after: asyncio.Task[None] | None = None) -> None:
        """Ends a session in the background, once the task `after` is done."""

        async def end() -> None:
            if after:
                await asyncio.wait([after], timeout=self.timeout_s / 4)
            await self.transport.end_session(agreement.headers)

        if agreement.session_id:
            self.background.start(end())

    async def _discover(self) -> Agreement | None:
        try:
            # Some older servers never answer a method that they do not know: keep time for the handshake.
            async with asyncio.timeout(self.timeout_s / 2):
                received = await self.ask(Agreement(MODERN_VERSION), "server/discover")
            versions = result_of(received).get("supportedVersions")
        except TimeoutError:
            return None
        except EntityBusyError:
            raise
        except EntityError as error:
            was_reached = error.status or error.may_have_landed or error.code in ("entity_refused", "entity_not_mcp")
            if was_reached:
                return None
            raise
        agreement = Agreement(MODERN_VERSION, _session_id(received))
        if isinstance(versions, list) and MODERN_VERSION in versions:
            return agreement
        self.end_session(agreement)
        return None

    async def _initialize(self, offers: list[str], capabilities: Message) -> Agreement:
        """Offers each version in turn, since some servers refuse one instead of answering with their own."""
        while True:
            offer = offers.pop(0)
            params = {"protocolVersion": offer, "capabilities": capabilities, "clientInfo": CLIENT_INFO}
            try:
                received = await self.transport.send(Exchange(self._request("initialize", params), {}))
                version = result_of(received).get("protocolVersion")
                break
            except EntityError as error:
                self.protocol = None
                # A 2026 server that was slow to start has heard our first question by now, and holds us to it.
                if error.rpc_code == UNSUPPORTED_VERSION and MODERN_VERSION in str(error):
                    agreement = await self._discover()
                    if agreement:
                        return agreement
                if not offers or not _may_refuse_the_version(error):
                    raise _handshake_failure(error) from None
                named = _VERSION.findall(str(error))
                offers.sort(key=lambda version: version not in named)
        if not isinstance(version, str) or not is_header_safe(version) or version == MODERN_VERSION:
            version = offer
        agreement = Agreement(version, _session_id(received))
        try:
            # Hand-written servers often stumble on a notification, and serve tools all the same.
            await self.background.start_and_wait(self.notify(agreement, "notifications/initialized"))
        except asyncio.CancelledError:
            self.end_session(agreement)
            raise
        return agreement

    def _request(self, method: str, params: Message) -> Message:
        trace = trace_context()
        if trace:
            params = {**params, "_meta": {**params.get("_meta", {}), **trace}}
        return {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params}


def result_of(received: Received) -> Message:
    """Returns the result in a reply, or raises the error in it."""
    error = received.reply.get("error")
    if error is not None:
        raise EntityRefusedError(error, received.status)
    result = received.reply.get("result")
    if not isinstance(result, dict):
        raise EntityError("entity_not_mcp", "The entity's result is not a JSON object.", may_have_landed=True)
    return result


def _may_refuse_the_version(error: EntityError) -> bool:
    if isinstance(error, EntityRefusedError):
        return bool(error.rpc_code != METHOD_NOT_FOUND)
    return error.status in (400, 422) or bool(error.status and _VERSION.search(str(error)))


def _handshake_failure(error: EntityError) -> EntityError:
    if isinstance(error, EntityRefusedError):
        return EntityError("entity_not_mcp", f"The MCP handshake failed. {error}")
    return error


def _session_id(received: Received) -> str | None:
    return received.session_id if received.session_id and is_header_safe(received.session_id) else None

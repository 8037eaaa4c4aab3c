"""MCP over a channel, in either era of the protocol.

We ask `server/discover` first, and take anything short of a clear 2026 answer as the era of `initialize`.
What was agreed is kept, so a later request is one message. A request is sent again only when the entity turned it
away unread, because it had forgotten the agreement.
"""

import asyncio
import itertools
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from orchestrator.client.errors import EntityError, EntityRefusedError, SessionLost
from orchestrator.client.messages import Message
from orchestrator.client.single_flight import Shared
from orchestrator.client.transports.base import Received, Transport
from orchestrator.client.transports.headers import header_value, is_header_safe
from orchestrator.client.transports.http_errors import UNSUPPORTED_VERSION

MODERN_VERSION = "2026-07-28"
HANDSHAKE_VERSION = "2025-11-25"
CLIENT_INFO = {"name": "gta7-city", "version": "1"}
ENVELOPE = {
    "io.modelcontextprotocol/protocolVersion": MODERN_VERSION,
    "io.modelcontextprotocol/clientInfo": CLIENT_INFO,
    "io.modelcontextprotocol/clientCapabilities": {},
}


@dataclass(frozen=True)
class _Agreement:
    version: str
    session_id: str | None = None

    @property
    def headers(self) -> dict[str, str]:
        session = {"mcp-session-id": self.session_id} if self.session_id else {}
        return {"mcp-protocol-version": self.version, **session}


class Session:
    def __init__(self, channel: Transport, *, timeout_s: float) -> None:
        self._channel = channel
        self._timeout_s = timeout_s
        self._ids = itertools.count(1)
        self._agreement: _Agreement | None = None
        self._negotiation: Shared[_Agreement] = Shared()

    async def request(
        self, method: str, params: Message, *, repeatable: bool, mirrored: Mapping[str, str] | None = None
    ) -> Message:
        """The request's result. `mirrored` are the headers that a 2026 server wants for its arguments."""
        try:
            return await self._attempt(method, params, repeatable, mirrored or {})
        except SessionLost:
            return await self._attempt(method, params, repeatable, mirrored or {})

    async def open(self) -> _Agreement:
        try:
            return self._agreement or await self._negotiation.join(self._negotiate)
        except EntityError as error:
            error.may_have_landed = False
            raise

    async def close(self) -> None:
        await self._negotiation.cancel()
        agreement, self._agreement = self._agreement, None
        await self._channel.close(agreement.headers if agreement else {})

    async def _attempt(self, method: str, params: Message, repeatable: bool, mirrored: Mapping[str, str]) -> Message:
        agreement = await self.open()
        try:
            return _result(await self._send(agreement, method, params, repeatable, mirrored))
        except EntityError as error:
            # Another server may stand at this address by now: the next request starts from the beginning.
            if error.code == "entity_not_mcp" and self._agreement is agreement:
                self._agreement = None
            raise

    async def _send(
        self, agreement: _Agreement, method: str, params: Message, repeatable: bool, mirrored: Mapping[str, str]
    ) -> Received:
        headers = agreement.headers
        if agreement.version == MODERN_VERSION:
            params = {**params, "_meta": ENVELOPE}
            headers |= {"mcp-method": method, **mirrored}
            if "name" in params:
                headers["mcp-name"] = header_value(params["name"])
        return await self._channel.send(self._message(method, params), headers, repeatable=repeatable)

    async def _negotiate(self) -> _Agreement:
        async with asyncio.timeout(self._timeout_s):
            self._agreement = await self._discover() or await self._initialize()
        return self._agreement

    async def _discover(self) -> _Agreement | None:
        try:
            # Some older servers never answer a method that they do not know: keep time for the handshake.
            async with asyncio.timeout(self._timeout_s / 2):
                received = await self._send(_Agreement(MODERN_VERSION), "server/discover", {}, True, {})
            versions = _result(received).get("supportedVersions")
        except TimeoutError:
            return None
        except EntityError as error:
            if error.code in ("entity_refused", "entity_not_mcp") or error.may_have_landed:
                return None
            raise
        if isinstance(versions, list) and MODERN_VERSION in versions:
            return _Agreement(MODERN_VERSION, _session_id(received))
        return None

    async def _initialize(self) -> _Agreement:
        offer = {"protocolVersion": HANDSHAKE_VERSION, "capabilities": {}, "clientInfo": CLIENT_INFO}
        received = await self._channel.send(self._message("initialize", offer), {}, repeatable=True)
        try:
            version = _result(received).get("protocolVersion")
        except EntityRefusedError as refusal:
            # A 2026 server that was slow to start has heard our first question by now, and holds us to it.
            if refusal.rpc_code == UNSUPPORTED_VERSION and (agreement := await self._discover()):
                return agreement
            raise EntityError("entity_not_mcp", f"The MCP handshake failed. {refusal}") from None
        if not isinstance(version, str) or not is_header_safe(version) or version == MODERN_VERSION:
            version = HANDSHAKE_VERSION
        agreement = _Agreement(version, _session_id(received))
        # Hand-written servers often stumble on a notification, and serve tools all the same.
        with suppress(EntityError):
            ready = {"jsonrpc": "2.0", "method": "notifications/initialized"}
            await self._channel.send(ready, agreement.headers, repeatable=True)
        return agreement

    def _message(self, method: str, params: Message) -> Message:
        return {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params}


def _result(received: Received) -> Message:
    if (error := received.reply.get("error")) is not None:
        raise EntityRefusedError(error)
    if not isinstance(result := received.reply.get("result"), dict):
        raise EntityError("entity_not_mcp", "The entity's result is not a JSON object.", may_have_landed=True)
    return result


def _session_id(received: Received) -> str | None:
    return received.session_id if received.session_id and is_header_safe(received.session_id) else None

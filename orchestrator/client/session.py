"""Holds one session with an entity. It opens on first use, and is renewed when the entity has forgotten it.

A request that is not repeatable is sent again only when the entity turned it away unread.
"""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field

from orchestrator.client.errors import (
    INVALID_PARAMS,
    METHOD_NOT_FOUND,
    URL_ELICITATION_REQUIRED,
    ConnectionLostError,
    EntityBusyError,
    EntityError,
    SessionLostError,
)
from orchestrator.client.messages import Message, default_response
from orchestrator.client.server import ELICITATION, MODERN_VERSION, Agreement, Server, result_of
from orchestrator.client.single_flight import SingleFlight
from orchestrator.client.transports.base import Exchange, Responder
from orchestrator.client.transports.http_errors import session_lost


@dataclass(slots=True)
class Request:
    method: str
    params: Message
    repeatable: bool = True
    mirrored: Mapping[str, str] = field(default_factory=dict)
    """The headers that a 2026 server wants for the arguments."""
    can_elicit: bool = False
    """Whether a 2026 server is told that it may return questions for the user."""
    on_question: Responder | None = None
    """Gets the questions that an earlier server asks during the request."""
    id: int | None = None
    """The id under which it was last sent."""
    may_have_landed: bool = False
    """The session keeps this up to date, for a caller who stops waiting."""


class Session:
    def __init__(self, server: Server, *, can_elicit: bool, resumed: Agreement | None = None) -> None:
        """A `resumed` session is from a caller's handle. It is never replaced, since it holds their cart."""
        self.agreement = resumed
        self._server = server
        self.can_elicit = can_elicit
        self._is_resumed = resumed is not None
        self._refused_version: str | None = None
        self._negotiation: SingleFlight[Agreement] = SingleFlight()
        self._cancellation: asyncio.Task[None] | None = None

    async def request(self, request: Request) -> Message:
        """Returns the request's result."""
        agreement = await self.open()
        try:
            return await self._send(agreement, request)
        except EntityError as error:
            is_lost = await self._is_lost(agreement, error)
            if is_lost and self._is_resumed and not error.may_have_landed:
                raise session_expired(f"The entity has ended that session (HTTP {error.status}).") from None
            if is_lost or error.code == "entity_not_mcp":
                self._forget(agreement, error)
            was_unread = isinstance(error, SessionLostError) or (error.status == 404 and error.code == "entity_not_mcp")
            if not is_lost or self._is_resumed or not (request.repeatable or was_unread):
                raise
        agreement = await self.open()
        try:
            return await self._send(agreement, request)
        except EntityError as error:
            if error.code == "entity_not_mcp":
                self._forget(agreement, error)
            if error.status == 404 and agreement.session_id and error.code == "entity_not_mcp":
                raise session_lost("HTTP 404") from None
            raise

    def send_response(self, response: Message) -> None:
        """Sends our response to one of the server's own requests, in the background."""
        if self.agreement:
            self._server.background.start(self._server.transport.send(Exchange(response, self.agreement.headers)))

    async def cancel_request(self, request_id: int) -> None:
        """Tells the entity to stop working on a request that another instance may have sent."""
        notification = self._server.notify(await self.open(), "notifications/cancelled", requestId=request_id)
        await self._server.background.start_and_wait(notification)

    async def end(self) -> None:
        """Ends the session at the entity, without waiting for its answer."""
        await self._negotiation.cancel()
        agreement, self.agreement = self.agreement, None
        if agreement:
            self._server.end_session(agreement, after=self._cancellation)

    async def open(self) -> Agreement:
        protocol = self._server.protocol
        if self.agreement is None and protocol and protocol.stateless:
            self.agreement = Agreement(protocol.version)
        try:
            return self.agreement or await self._negotiation.join(self._negotiate)
        except EntityError as error:
            error.may_have_landed = False
            raise

    async def _negotiate(self) -> Agreement:
        self.agreement = await self._server.negotiate(ELICITATION if self.can_elicit else {}, self._refused_version)
        return self.agreement

    async def _send(self, agreement: Agreement, request: Request) -> Message:
        capabilities = ELICITATION if request.can_elicit else {}
        exchange = self._server.prepare(agreement, request.method, request.params, capabilities, request.mirrored)
        exchange.repeatable = request.repeatable
        exchange.respond = lambda message: self._respond(request, message)
        exchange.listens = bool(request.on_question and agreement.session_id)
        request.id = exchange.message["id"]
        try:
            result = result_of(await self._server.transport.send(exchange))
        except EntityError as error:
            request.may_have_landed |= error.may_have_landed
            if error.status is None and error.may_have_landed and error.rpc_code is None:
                self._cancel(agreement, exchange)
            raise
        except asyncio.CancelledError:
            request.may_have_landed |= exchange.sent
            self._cancel(agreement, exchange)
            raise
        request.may_have_landed = self._server.is_protocol_confirmed = True
        return result

    def _respond(self, request: Request, message: Message) -> Message | None:
        if message["method"] == "notifications/tools/list_changed":
            self._server.on_tools_changed()
        if message["method"] == "elicitation/create" and request.on_question:
            return request.on_question(message)
        return default_response(message)

    def _cancel(self, agreement: Agreement, exchange: Exchange) -> None:
        """Tells the entity to stop working on a request. Only from 2026, over HTTP, does hanging up mean that."""
        if exchange.sent and (agreement.version != MODERN_VERSION or self._server.transport.has_one_session):
            notification = self._server.notify(agreement, "notifications/cancelled", requestId=exchange.message["id"])
            self._cancellation = self._server.background.start(notification)

    async def _is_lost(self, agreement: Agreement, error: EntityError) -> bool:
        """Says whether a request failed because the entity no longer holds to the agreement."""
        if isinstance(error, SessionLostError):
            return True
        was_reached = error.status is not None or isinstance(error, ConnectionLostError)
        if not was_reached or isinstance(error, EntityBusyError) or error.rpc_code == URL_ELICITATION_REQUIRED:
            return False
        if agreement.session_id is None:
            return not self._server.is_protocol_confirmed and error.rpc_code != INVALID_PARAMS
        if error.status == 404 and error.code == "entity_not_mcp":
            return True
        # Servers report a forgotten session with any status and in any words, but then they refuse a ping alike.
        try:
            async with asyncio.timeout(self._server.timeout_s / 4):
                result_of(await self._server.ask(agreement, "ping"))
        except TimeoutError:
            return False
        except EntityError as refusal:
            is_alike = (refusal.status, refusal.rpc_code) == (error.status, error.rpc_code)
            return is_alike and refusal.rpc_code != METHOD_NOT_FOUND
        return False

    def _forget(self, agreement: Agreement, error: EntityError) -> None:
        """Makes the next request start from the beginning, since another server may stand at this address by now."""
        if self.agreement is not agreement or self._is_resumed:
            return
        self.agreement = self._server.protocol = None
        names_version = isinstance(error, SessionLostError) and error.is_about_version
        self._refused_version = agreement.version if names_version else None
        self._server.end_session(agreement)


def session_expired(cause: str) -> EntityError:
    return EntityError("session_expired", f"{cause} Nothing was done. Start again, without `session`.")

"""Defines the one small interface behind which an entity's I/O sits."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from orchestrator.client.messages import Message, default_response

Responder = Callable[[Message], Message | None]


@dataclass(slots=True)
class Exchange:
    """One message on its way to an entity."""

    message: Message
    headers: Mapping[str, str]
    repeatable: bool = True
    """Whether sending it twice does no harm."""
    respond: Responder = default_response
    """Gets what the server sends before its reply, and returns our response to it, if there is one yet."""
    listens: bool = False
    """Whether `respond` also gets what the server sends meanwhile on the session's own stream."""
    sent: bool = False
    """The transport keeps this true while the entity may be acting on the message."""
    responses: int = 0
    """How many of the server's own requests were responded to."""


class Received(NamedTuple):
    reply: Message
    """Empty for a notification."""
    session_id: str | None = None
    status: int | None = None


class Transport(Protocol):
    has_one_session: bool
    """A local process has one session, and one user."""

    async def send(self, exchange: Exchange) -> Received:
        """Delivers one message and waits for its reply."""

    async def end_session(self, headers: Mapping[str, str]) -> None:
        """Ends the session that the headers name."""

    async def aclose(self) -> None:
        """Ends whatever is held open."""

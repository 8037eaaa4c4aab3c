"""The one small interface behind which an entity's I/O sits."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from orchestrator.client.messages import Message


class Received(NamedTuple):
    reply: Message
    """Empty for a notification."""
    session_id: str | None = None


class Transport(Protocol):
    async def send(self, message: Message, headers: Mapping[str, str], *, repeatable: bool) -> Received:
        """Delivers one message and waits for its reply. Raises only `EntityError`."""

    async def close(self, headers: Mapping[str, str]) -> None:
        """Ends the session that the headers name, and whatever else is held open."""

"""What can go wrong between the city and an entity. Foreign errors become these at the boundary."""

from typing import Any

from orchestrator.errors import CityError

QUOTE_LENGTH = 300


class EntityError(CityError):
    """`may_have_landed` is false only when we know that no tool ran."""

    def __init__(self, code: str, message: str, *, may_have_landed: bool = False) -> None:
        super().__init__(code, message)
        self.may_have_landed = may_have_landed


class EntityRefusedError(EntityError):
    """A JSON-RPC error: the entity is alive, and says no."""

    def __init__(self, error: Any) -> None:
        fields = error if isinstance(error, dict) else {"message": error}
        self.rpc_code = fields.get("code")
        # The reserved codes for a bad request are given before a tool runs; any other may come from the tool itself.
        super().__init__(
            "entity_refused",
            f"The entity refused, saying: {quote(fields.get('message') or 'no reason given')}.",
            may_have_landed=self.rpc_code not in (-32700, -32600, -32601, -32602),
        )


class SessionLost(EntityError):
    """The entity no longer knows our session or our protocol version, and turned the request away unread."""

    def __init__(self, message: str) -> None:
        super().__init__("entity_not_mcp", message)


class ConnectionLost(EntityError):
    """The connection closed after the request was sent and before any reply."""

    def __init__(self) -> None:
        super().__init__(
            "entity_unreachable", "The entity broke off the connection without an HTTP answer.", may_have_landed=True
        )


def quote(said: object) -> str:
    """An entity's own words: on one line, short, and marked as theirs."""
    line = " ".join(str(said).split())
    return f"“{line[:QUOTE_LENGTH]}{'…' if len(line) > QUOTE_LENGTH else ''}”"

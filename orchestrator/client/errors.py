"""Defines what can go wrong between the city and an entity. Libraries' errors become these at the boundary."""

import json
import math
from typing import Any

from orchestrator.errors import CityError

MAX_QUOTE_LENGTH = 300

METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
UNSUPPORTED_VERSION = -32022
URL_ELICITATION_REQUIRED = -32042
_GIVEN_BEFORE_A_TOOL_RUNS = (-32700, -32600, METHOD_NOT_FOUND, INVALID_PARAMS, UNSUPPORTED_VERSION)


class EntityError(CityError):
    """An entity failed or refused. `may_have_landed` is false only when we know that no tool ran."""

    status: int | None = None
    """The HTTP status of the entity's answer, if it gave one."""
    rpc_code: Any = None
    """The code of the JSON-RPC error in that answer, if it held one."""

    def __init__(self, code: str, message: str, *, may_have_landed: bool = False, **details: Any) -> None:
        super().__init__(code, message, **details)
        self.may_have_landed = may_have_landed


class EntityRefusedError(EntityError):
    """The entity answered with a JSON-RPC error: it is alive, and says no."""

    def __init__(self, error: Any, status: int | None = None) -> None:
        fields = error if isinstance(error, dict) else {"message": error}
        self.status = status
        self.rpc_code = fields.get("code")
        self.data = fields.get("data")
        super().__init__(
            "entity_refused",
            f"The entity refused, saying: {quote_rpc_error(fields)}.",
            may_have_landed=self.rpc_code not in _GIVEN_BEFORE_A_TOOL_RUNS,
        )


class EntityBusyError(EntityError):
    """The entity asked, with `Retry-After`, to be left alone for a while."""

    def __init__(self, code: str, what_happened: str, wait_s: float, *, may_have_landed: bool = False) -> None:
        seconds = math.ceil(wait_s)
        message = f"{what_happened} Try again in {seconds} s."
        super().__init__(code, message, may_have_landed=may_have_landed, retryAfter=seconds)
        self.wait_s = wait_s


class SessionLostError(EntityError):
    """The entity no longer knows our session or our protocol version, and turned the request away unread."""

    def __init__(self, message: str, *, is_about_version: bool = False) -> None:
        super().__init__("entity_not_mcp", message)
        self.is_about_version = is_about_version


class ConnectionLostError(EntityError):
    """The connection closed after the request was sent and before the reply was whole."""

    def __init__(self, message: str = "The entity broke off the connection without an HTTP answer.") -> None:
        super().__init__("entity_unreachable", message, may_have_landed=True)


def timed_out(timeout_s: float, *, may_have_landed: bool) -> EntityError:
    return EntityError(
        "entity_timeout",
        f"The entity timed out: no answer within {timeout_s:g} s (GTA7_TOOL_TIMEOUT_MS).",
        may_have_landed=may_have_landed,
    )


def quote(said: object) -> str:
    """Returns an entity's own words on one line, shortened, and marked as theirs."""
    text = json.dumps(said, ensure_ascii=False) if isinstance(said, dict | list) else str(said)
    line = " ".join(text.split())
    ellipsis = "…" if len(line) > MAX_QUOTE_LENGTH else ""
    return f"“{line[:MAX_QUOTE_LENGTH]}{ellipsis}”"


def quote_rpc_error(error: dict[str, Any]) -> str:
    """Quotes a JSON-RPC error's message and its `data`, where many servers put the real reason."""
    parts = [quote(error[key]) for key in ("message", "data") if error.get(key)]
    return ", ".join(parts) or "no reason given"

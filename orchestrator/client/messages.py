"""Makes a stranger's JSON safe to pass on.

What can be mended is mended: a broken character becomes U+FFFD, and a number that JSON cannot hold becomes null.
What is too large or too deep is refused.
"""

import json
import math
from collections.abc import Iterable
from typing import Any

from orchestrator.client.errors import METHOD_NOT_FOUND, EntityError
from store.json_text import mend_escapes

MAX_REPLY_BYTES = 4 * 1024 * 1024
MAX_NESTING = 64
MAX_DIGITS = 300
HIDDEN = "[hidden]"

Message = dict[str, Any]


def _finite_or_none(digits: str) -> float | None:
    number = float(digits)
    return number if math.isfinite(number) else None


_DECODER = json.JSONDecoder(
    strict=False,
    parse_constant=lambda _: None,
    parse_float=_finite_or_none,
    parse_int=lambda digits: int(digits) if len(digits) <= MAX_DIGITS else None,
)
_ENCODER = json.JSONEncoder(separators=(",", ":"), allow_nan=False)


def encode(message: Message) -> bytes:
    try:
        return _ENCODER.encode(message).encode()
    except ValueError:
        raise EntityError("invalid", "The arguments hold NaN or an infinity, which JSON cannot carry.") from None


def decode(text: str) -> list[Message]:
    """Returns the messages in one JSON text, and none if it is not JSON."""
    try:
        value = _DECODER.decode(mend_escapes(text.removeprefix("\ufeff")))
    except RecursionError:
        raise too_deep() from None
    except ValueError:
        return []
    return [message for message in (value if isinstance(value, list) else [value]) if isinstance(message, dict)]


def is_reply_to(request: Message, message: Message) -> bool:
    """Says whether `message` answers `request`. An error with no id does: the server could not read the request."""
    if "method" in message:
        return False
    if message.get("id") is None:
        return "jsonrpc" in message and message.get("error") is not None
    return str(message["id"]) == str(request.get("id")) and ("result" in message or "error" in message)


def default_response(message: Message) -> Message | None:
    """Returns what we owe a server that asks something of us: a pong, or word that we offer nothing else."""
    if not is_request(message):
        return None
    if message["method"] == "ping":
        return {"jsonrpc": "2.0", "id": message["id"], "result": {}}
    return {"jsonrpc": "2.0", "id": message["id"], "error": {"code": METHOD_NOT_FOUND, "message": "Not offered"}}


def is_request(message: Message) -> bool:
    return "method" in message and isinstance(message.get("id"), str | int)


def redact(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, HIDDEN)
    return text


def nests_too_deep(value: Message) -> bool:
    level: list[Any] = [value]
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, (dict, list))
        ]
        if not level:
            return False
    return True


def too_deep() -> EntityError:
    return EntityError(
        "entity_too_large",
        f"The entity's reply nests JSON deeper than the limit of {MAX_NESTING} levels.",
        may_have_landed=True,
    )


def too_large() -> EntityError:
    return EntityError(
        "entity_too_large",
        f"The entity's reply is over the limit of {MAX_REPLY_BYTES // 2**20} MB. Ask it for less.",
        may_have_landed=True,
    )

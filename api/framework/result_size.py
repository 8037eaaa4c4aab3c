"""Keeps a result sendable: under the size that clients accept, and valid JSON in valid Unicode.

A tool that knows what matters in its result offers shorter forms of it. Failing those, long strings are shortened
before any list is, so that rows and their ids survive as long as they can.
"""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from api.framework.context import Reply

MAX_RESULT_CHARACTERS = 100_000

_ROOM = MAX_RESULT_CHARACTERS - 1000  # The note and the protocol's envelope take the rest.
_ALL = 10**9
# The longest text block, the longest other string and the longest list, from gentle to harsh.
_CUTS = (
    (90_000, 90_000, _ALL),
    (45_000, 45_000, _ALL),
    (30_000, 10_000, _ALL),
    (30_000, 1000, _ALL),
    (20_000, 200, _ALL),
    (20_000, 200, 100),
    (20_000, 200, 30),
    (8000, 200, 10),
    (2000, 200, 3),
    (2000, 100, 1),
    (2000, 100, 0),
)
_encode = json.JSONEncoder(allow_nan=False).encode


@dataclass(frozen=True, slots=True)
class LongReply(Reply):
    shorter: Iterable[Reply] = ()
    """Ever shorter forms, made only if they are needed."""


def fit(reply: Reply) -> Reply:
    for form in chain([reply], reply.shorter if isinstance(reply, LongReply) else ()):
        sendable, size = _measured(form)
        if size <= _ROOM:
            return sendable
    for cut in _CUTS:
        smaller = _trimmed(sendable, *cut)
        if len(_encoded(smaller)) <= _ROOM:
            break
    return noted_as_cut(smaller, "Ask for less to see the rest.")


def noted_as_cut(reply: Reply, advice: str) -> Reply:
    note = f"This result was cut to stay under {MAX_RESULT_CHARACTERS:,} characters. {advice}"
    return replace(
        reply,
        text=f"{reply.text}\n\n{note}",
        blocks=None if reply.blocks is None else [*reply.blocks, {"type": "text", "text": note}],
        data=None if reply.data is None else {**reply.data, "truncated": note},
    )


def _measured(reply: Reply) -> tuple[Reply, int]:
    try:
        encoded = _encoded(reply)
    except ValueError:
        encoded = None
    if encoded is None or "\\ud" in encoded:
        reply = _trimmed(reply, _ALL, _ALL, _ALL)
        encoded = _encoded(reply)
    return reply, len(encoded)


def _encoded(reply: Reply) -> str:
    return _encode([reply.text if reply.blocks is None else reply.blocks, reply.data, reply.meta])


def _trimmed(reply: Reply, text: int, string: int, rows: int) -> Reply:
    blocks = reply.blocks
    if blocks is not None:
        blocks = [_trim(_whole_or_named(block, text), text, _ALL) for block in blocks][: max(rows, 1)]
    data, meta = _trim(reply.data, string, rows), _trim(reply.meta, string, rows)
    return replace(reply, text=_trim(reply.text, text, rows), blocks=blocks, data=data, meta=meta)


def _whole_or_named(block: dict[str, Any], room: int) -> dict[str, Any]:
    """Half an image is no image, so an attachment that is too large gives way to a note that names it."""
    size = 0 if block.get("type") == "text" else len(json.dumps(block))
    if size <= room:
        return block
    attachment = block.get("resource", block)
    facts = [str(fact)[:200] for fact in (block.get("type"), attachment.get("mimeType"), attachment.get("uri")) if fact]
    note = f"The entity also sent an attachment ({', '.join(facts)}) of {size:,} characters, too large to pass on."
    return {"type": "text", "text": f"{note} Tell the user, who may need to get it from the entity."}


def _trim(value: Any, string: int, rows: int) -> Any:
    if isinstance(value, str):
        return (value if len(value) <= string else f"{value[:string]}…").encode(errors="replace").decode()
    if isinstance(value, dict):
        kept = list(value.items())[: rows * 30]
        return {_trim(key, string, rows): _trim(inner, string, rows) for key, inner in kept}
    if isinstance(value, list | tuple):
        return [_trim(inner, string, rows) for inner in value[:rows]]
    return None if isinstance(value, float) and not math.isfinite(value) else value

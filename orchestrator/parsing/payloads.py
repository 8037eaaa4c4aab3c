"""Finds the JSON and the text in a tool's result."""

import itertools
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

_JSON_START = re.compile(r"(?:^|[:`]|`json)[ \t\ufeff]{0,8}(?=[\[{])", re.MULTILINE | re.IGNORECASE)
_JSON_END = re.compile(r"[ \t\r.,]{0,8}(?:$|`)", re.MULTILINE)
_MAX_FALSE_STARTS = 8  # each may cost a pass over the text
_MAX_PAYLOADS, _MAX_ATTACHMENTS = 30_000, 20


def json_payloads(result: Mapping[str, object]) -> list[object]:
    """Returns a result's JSON: its structured content, or else what its text holds."""
    return next(payload_sources(*contents_of(result)))


def texts_of(result: Mapping[str, object]) -> list[str]:
    """Returns a result's blocks of text, with those of its embedded resources."""
    return contents_of(result)[1]


def attachments_of(result: Mapping[str, object]) -> list[str]:
    """Returns a line for each link, picture, sound or file in a result: its name, its type and its web address."""
    content = result.get("content")
    lines = []
    for block in content[:_MAX_ATTACHMENTS] if isinstance(content, list) else ():
        holder = block.get("resource", block) if isinstance(block, dict) else None
        if isinstance(holder, dict) and "text" not in holder:
            name = holder.get("title") or holder.get("name") or block.get("type")
            said = (name, holder.get("description"), holder.get("mimeType"), holder.get("uri"))
            lines.append(", ".join(text for text in said if isinstance(text, str) and not text.startswith("data:")))
    return lines


def contents_of(result: Mapping[str, object]) -> tuple[object, list[str]]:
    """Returns a result's structured content and its texts."""
    structured, texts = result.get("structuredContent"), _texts(result.get("content"))
    # The Python SDK wraps whatever text a tool returns as {"result": text}.
    if isinstance(structured, dict) and len(structured) == 1 and isinstance(structured.get("result"), str):
        return None, texts or [structured["result"]]
    return structured, texts


def _texts(content: object) -> list[str]:
    texts = []
    for block in content if isinstance(content, list) else [content]:
        holder = block.get("resource", block) if isinstance(block, dict) else {"text": block}
        text = holder.get("text") if isinstance(holder, dict) else None
        if isinstance(text, str) and text.strip():
            texts.append(text)
    return texts


def payload_sources(structured: object, texts: list[str]) -> Iterator[list[object]]:
    """Yields the structured content, and then the JSON in the texts, which mostly repeats it."""
    if structured is not None:
        yield [structured]
    yield list(itertools.islice((payload for text in texts for payload in _json_in(text)), _MAX_PAYLOADS))


def _json_in(text: str) -> Iterator[object]:
    """Yields the objects and arrays that stand alone: the whole text, a line each, in a fence, or after a colon."""
    decoder = json.JSONDecoder(strict=False)
    text = _unquoted(text)
    position = false_starts = 0
    while false_starts < _MAX_FALSE_STARTS:
        start = _JSON_START.search(text, position)
        if start is None:
            return
        try:
            payload, position = decoder.raw_decode(text, start.end())
        except json.JSONDecodeError as error:
            position, false_starts = max(error.pos, start.end() + 1), false_starts + 1
        except (ValueError, RecursionError):  # a number of thousands of digits, or endless nesting
            return
        else:
            if _JSON_END.match(text, position):
                yield payload


def _unquoted(text: str) -> str:
    """Undoes a second encoding of JSON that was already text."""
    if text.startswith(('"[', '"{')):
        with suppress(ValueError):
            return str(json.loads(text))
    return text

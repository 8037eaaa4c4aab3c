"""Reads JSON as people save it, and writes it back in one standard form.

Writing back must alter nothing in silence. So a number with more digits than a float holds keeps its spelling, and a
repeated key or NaN is refused with its line.
"""

import codecs
import json
import math
import re
from decimal import Decimal
from itertools import chain
from typing import Any, NoReturn, TypeAlias, cast

from store.errors import StoreError

Json: TypeAlias = Any

_MAX_DEPTH = 200
_TOKEN = r'("(?:[^"\\]|\\.)*")(\s*:)?|[{}]|[\w.+-]+'
_SURROGATE = re.compile(r"\\ud[89a-f]", re.IGNORECASE)
# An escaped backslash and a whole pair are matched first, so that only a lone half is left for the group.
_ESCAPES = re.compile(r"\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})", re.IGNORECASE)

codecs.register_error("windows-1252", lambda error: _as_windows_1252(cast(UnicodeDecodeError, error)))


class _LongNumber(float):
    """A number that keeps its spelling."""

    spelling: str


def decode(content: bytes) -> str:
    """Returns the text of a file in UTF-8, UTF-16 or UTF-32. Bytes that are not Unicode are read as Windows-1252."""
    return content.decode(json.detect_encoding(content), errors="windows-1252").lstrip("\ufeff")


def _as_windows_1252(error: UnicodeDecodeError) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


def parse_json(content: bytes, label: str) -> Json:
    """Returns the value, or None for an empty file. `label` names the file in errors."""
    text = decode(content).replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        return None
    try:
        return _check_depth(json.loads(text, object_pairs_hook=_object, parse_float=_number, parse_constant=_number))
    except json.JSONDecodeError as error:
        _damaged(label, f"line {error.lineno}, column {error.colno}: {error.msg.removesuffix(' at')}")
    except RecursionError:
        _damaged(label, "its top: it is nested too deeply")
    except (ValueError, ArithmeticError):
        _damaged(label, _first_flaw(text))


def mend_escapes(document: str) -> str:
    """Replaces each escaped half character with U+FFFD. JavaScript writes one when it cuts a string inside an emoji."""
    if not _SURROGATE.search(document):
        return document
    return _ESCAPES.sub(lambda escape: "\\ufffd" if escape[1] else escape[0], document)


def format_json(value: Json) -> bytes:
    """Returns UTF-8 with a two-space indent, unescaped accents and a final newline."""
    import simplejson

    def respell(node: Json) -> Json:
        if isinstance(node, dict):
            return {key: respell(member) for key, member in node.items()}
        if isinstance(node, list | tuple):
            return [respell(item) for item in node]
        return simplejson.RawJSON(node.spelling) if isinstance(node, _LongNumber) else node

    text = simplejson.dumps(respell(value), indent=2, ensure_ascii=False, allow_nan=False)
    # Only a lone surrogate cannot be encoded, and Python's escape for it is JSON's too.
    return f"{text}\n".encode(errors="backslashreplace")


def _object(members: list[tuple[str, Json]]) -> dict[str, Json]:
    found = dict(members)
    if len(found) < len(members):
        raise ValueError("repeated key")
    return found


def _check_depth(value: Json) -> Json:
    """Refuses now what would overflow the stack when it is copied or written."""
    level = [value]
    for _ in range(_MAX_DEPTH):
        members = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        level = list(chain.from_iterable(members))
        if not level:
            return value
    raise RecursionError


def _number(spelling: str) -> float:
    number = float(spelling)
    if not math.isfinite(number):
        raise ValueError("not a finite number")
    if repr(number) == spelling or Decimal(repr(number)) == Decimal(spelling):
        return number
    long = _LongNumber(number)
    long.spelling = spelling
    return long


def _first_flaw(text: str) -> str:
    """Finds what a hook refused, since the parser tells its hooks no position."""
    open_objects: list[set[str]] = []
    for token in re.finditer(_TOKEN, text):
        flaw = _flaw(token, open_objects)
        if flaw:
            line = text.count("\n", 0, token.start()) + 1
            return f"line {line}: {flaw}"
    return "a value that JSON cannot hold"


def _flaw(token: re.Match[str], open_objects: list[set[str]]) -> str | None:
    string, colon = token.groups()
    if token[0] == "{":
        open_objects.append(set())
    elif token[0] == "}":
        open_objects.pop()
    elif colon:
        key = json.loads(string)
        if key in open_objects[-1]:
            return f"the key {string} appears twice in one object"
        open_objects[-1].add(key)
    elif not string:
        try:
            json.loads(token[0], parse_float=_number, parse_constant=_number)
        except (ValueError, ArithmeticError):
            return f"{token[0][:20]} is not a number that JSON can hold (put it in quotes)"
    return None


def _damaged(label: str, flaw: str) -> NoReturn:
    message = f"{label} is not valid JSON at {flaw}. Fix it by hand; until then it is left as it is."
    raise StoreError("damaged", message) from None

"""JSON as people save it, and as we write it back.

Any usual encoding is read. What writing back would silently alter is either kept (a number with more digits than a
float holds) or refused with its line (a repeated key, NaN).
"""

import codecs
import json
import math
import re
from decimal import Decimal
from itertools import chain
from typing import Any, NoReturn, TypeAlias

from store.errors import StoreError

Json: TypeAlias = Any

# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DEEPEST = 200
_TOKEN = r'("(?:[^"\\]|\\.)*")(\s*:)?|[{}]|[\w.+-]+'
_SURROGATE = re.compile(r"\\ud[89a-f]", re.IGNORECASE)
# An escaped backslash and a whole pair are matched first, so that only a lone half is left for the group.
_ESCAPES = re.compile(r"\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})", re.IGNORECASE)
_scalar = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


class _LongNumber(float):
    """A number that keeps its spelling."""

    spelling: str


def decode(content: bytes) -> str:
    """Never fails: what is not Unicode is taken for Windows-1252."""
    try:
        return _decode_unicode(content)
    except UnicodeDecodeError:
        return content.removeprefix(codecs.BOM_UTF8).decode(_encoding(content, "cp1252"), errors="replace")


def parse_json(content: bytes, label: str) -> Json:
    """An empty file is None. `label` names the file in errors."""
    text = _decode_losslessly(content, label).replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        return None
    try:
        return _shallow(json.loads(text, object_pairs_hook=_object, parse_float=_number, parse_constant=_number))
    except json.JSONDecodeError as error:
        _damaged(label, f"line {error.lineno}, column {error.colno}: {error.msg.removesuffix(' at')}")
    except RecursionError:
        _damaged(label, "its top: it is nested too deeply")
    except (ValueError, ArithmeticError):
        _damaged(label, _first_flaw(text))


def mend_escapes(document: str) -> str:
    """JSON with U+FFFD for each half character, which JavaScript writes when a string was cut inside an emoji."""
    if not _SURROGATE.search(document):
        return document
    return _ESCAPES.sub(lambda escape: "\\ufffd" if escape[1] else escape[0], document)


def format_json(value: Json) -> bytes:
    """UTF-8, two-space indent, accents unescaped, final newline."""
    # Only a lone surrogate cannot be encoded, and Python's escape for it is JSON's too.
    return (_format(value, "\n") + "\n").encode(errors="backslashreplace")


def _format(value: Json, margin: str) -> str:
    inner = margin + "  "
    if isinstance(value, dict) and value:
        members = (f"{inner}{_key(key)}: {_format(member, inner)}" for key, member in value.items())
        return "{" + ",".join(members) + margin + "}"
    if isinstance(value, list | tuple) and value:
        return "[" + ",".join(inner + _format(item, inner) for item in value) + margin + "]"
    return value.spelling if isinstance(value, _LongNumber) else _scalar(value)


def _key(key: object) -> str:
    return _scalar(key if isinstance(key, str) else _scalar(key))


def _encoding(content: bytes, otherwise: str) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    if content[1:2] == b"\0":
        return "utf-16-le"
    return "utf-16-be" if content[:1] == b"\0" else otherwise


def _decode_unicode(content: bytes) -> str:
    return content.decode(_encoding(content, "utf-8")).lstrip("\ufeff")


def _decode_losslessly(content: bytes, label: str) -> str:
    try:
        return _decode_unicode(content)
    except UnicodeDecodeError as error:
        text = decode(content)
        # Taking a file that is partly UTF-8 for Windows-1252 would garble its good accents at the next write.
        if "\ufffd" in text or not content.decode(errors="ignore").lstrip("\ufeff").isascii():
            line = content.count(b"\n", 0, error.start) + 1
            _damaged(label, f"line {line}: the text is cut short or mixes encodings (save it as UTF-8)")
        return text


def _object(members: list[tuple[str, Json]]) -> dict[str, Json]:
    found = dict(members)
    if len(found) < len(members):
        raise ValueError("repeated key")
    return found


def _shallow(value: Json) -> Json:
    """Refuses now what would overflow the stack when it is copied or written."""
    level = [value]
    for _ in range(_DEEPEST):
        members = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        if not (level := list(chain.from_iterable(members))):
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
        if flaw := _flaw(token, open_objects):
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
        if (key := json.loads(string)) in open_objects[-1]:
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

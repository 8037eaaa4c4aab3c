"""Writes text into HTTP headers. The 2026 protocol mirrors parts of a request there, for gateways to route by."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping
from typing import Any

_VISIBLE_ASCII = re.compile(r"[!-~]([ -~]*[!-~])?")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


def is_header_safe(text: str) -> bool:
    return _VISIBLE_ASCII.fullmatch(text) is not None


def header_value(text: str) -> str:
    if is_header_safe(text) and not text.startswith("=?base64?"):
        return text
    return f"=?base64?{b64encode(text.encode(errors='replace')).decode()}?="


def mirrored_arguments(schema: Mapping[str, Any], arguments: Mapping[str, Any]) -> dict[str, str]:
    """Returns a header for each argument that the tool's schema marks with `x-mcp-header`."""
    headers: dict[str, str] = {}
    properties = schema.get("properties")
    if not isinstance(properties, dict):
        return headers
    for key, value in arguments.items():
        parameter = properties.get(key)
        if not isinstance(parameter, dict):
            continue
        name = parameter.get("x-mcp-header")
        if isinstance(value, dict):
            headers |= mirrored_arguments(parameter, value)
        elif isinstance(name, str) and _HEADER_NAME.fullmatch(name) and isinstance(value, str | int | float):
            headers[f"mcp-param-{name.lower()}"] = header_value(value if isinstance(value, str) else json.dumps(value))
    return headers

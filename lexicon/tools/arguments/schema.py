"""JSON Schema, flattened: a parameter is a few shapes, any of which a value may take.

Schemas come from strangers. Each is read within a fixed allowance, and what cannot be read accepts nothing.
"""

import math
import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lexicon.tools.arguments.patterns import matches

# Counted in schema nodes. A pattern or a long list counts for many.
TOOL_ALLOWANCE, PARAMETER_ALLOWANCE = 3000, 1000
PATTERN_COST, VALUES_IN_A_NODE = 50, 4
DEEPEST = 16
MAX_DESCRIPTION_LENGTH = 600

Node = Mapping[str, Any]

_TYPES = frozenset({"string", "integer", "number", "boolean", "array", "object"})
_TYPE_OF = {str: "string", int: "integer", float: "number", bool: "boolean", list: "array", dict: "object"}
_BOUNDS = {
    "minimum": operator.ge, "maximum": operator.le, "exclusiveMinimum": operator.gt, "exclusiveMaximum": operator.lt,
    "minLength": operator.ge, "maxLength": operator.le, "minItems": operator.ge, "maxItems": operator.le,
}  # fmt: skip
_BOUNDS_OF = {
    "string": ("minLength", "maxLength"),
    "array": ("minItems", "maxItems"),
    **dict.fromkeys(("integer", "number"), ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")),
}
# Text in any other format (email, uri, uuid, date-time with its zone) is nothing that a request holds.
_FORMATS = {
    "date": re.compile(r"\d{4}-\d\d-\d\d"),
    "time": re.compile(r"\d\d:\d\d:\d\d"),
    "decimal": re.compile(r"\d+(\.\d+)?"),
    "string": re.compile(".*"),
    "text": re.compile(".*"),
}


@dataclass(frozen=True, slots=True)
class Shape:
    nodes: tuple[Node, ...]
    """All of them hold at once."""
    types: frozenset[str]
    items: tuple["Shape", ...] = ()

    def said(self, keyword: str) -> list[Any]:
        return [node[keyword] for node in self.nodes if keyword in node]

    @property
    def enums(self) -> list[list[Any]]:
        return [*(enum for enum in self.said("enum") if isinstance(enum, list)), *([c] for c in self.said("const"))]


@dataclass(frozen=True, slots=True)
class ObjectSchema:
    root: Node
    properties: Mapping[str, list[object]]
    required: tuple[str, ...]
    may_be_empty: bool


def read_object(schema: object) -> ObjectSchema:
    """A tool's input schema. With alternatives at its root, the one that requires least."""
    root = schema if isinstance(schema, dict) else {}
    shapes = _Reader(root, PARAMETER_ALLOWANCE).shapes([root], 0)
    shape = min(shapes, key=lambda shape: len(_required(shape)), default=Shape((root,), _TYPES))
    properties: dict[str, list[object]] = {}
    for listed in shape.said("properties"):
        for name, node in listed.items() if isinstance(listed, dict) else ():
            properties.setdefault(name, []).append(node)
    understood = bool(shapes) and all(isinstance(names, list | None) for names in shape.said("required"))
    required = _required(shape)
    return ObjectSchema(
        root, properties, required, understood and not required and not any(shape.said("minProperties"))
    )


def read_shapes(schema: ObjectSchema) -> Iterator[tuple[str, tuple[Shape, ...]]]:
    """Each parameter with its shapes."""
    left = TOOL_ALLOWANCE
    for name, nodes in schema.properties.items():
        granted = min(left, PARAMETER_ALLOWANCE)
        reader = _Reader(schema.root, granted)
        yield name, reader.shapes(nodes, 0)
        left -= granted - max(reader.allowance, 0)


def describe(shapes: Sequence[Shape]) -> str:
    for keyword in ("description", "title"):
        for text in (text for shape in shapes for text in shape.said(keyword)):
            if isinstance(text, str) and text:
                return text[:MAX_DESCRIPTION_LENGTH]
    return ""


def misfit(value: object, shapes: Sequence[Shape]) -> str | None:
    """Why no shape takes the value, or None if it fits."""
    reasons = [_drop_reason(value, shape) for shape in shapes]
    fitting = [shape for shape, reason in zip(shapes, reasons, strict=True) if reason is None]
    if len(fitting) > 1 and any(shape.said("oneOf") for shape in fitting):
        return "it fits more than one alternative of oneOf"
    return None if fitting else next(filter(None, reasons), "its schema cannot be read")


def _drop_reason(value: Any, shape: Shape) -> str | None:
    kind = _TYPE_OF[type(value)]
    if kind not in shape.types:
        return "it takes " + " or ".join(sorted(shape.types))
    if any(value not in enum for enum in shape.enums):
        return "it is not one of the allowed values"
    size = len(value) if isinstance(value, str | list) else value
    for keyword in _BOUNDS_OF.get(kind, ()):
        for bound in shape.said(keyword):
            # In draft 4 an exclusive bound is a flag on the plain one.
            excluded = bound is True and size in shape.said(keyword.removeprefix("exclusive").lower())
            if excluded or (type(bound) in (int, float) and not _BOUNDS[keyword](size, bound)):
                return f"it breaks {keyword}"
    if isinstance(value, list):
        return next(filter(None, (misfit(each, shape.items) for each in value)), None)
    return _text_misfit(value, shape) if isinstance(value, str) else _step_misfit(value, shape)


def _text_misfit(text: str, shape: Shape) -> str | None:
    for name in shape.said("format"):
        if isinstance(name, str) and not (name in _FORMATS and _FORMATS[name].fullmatch(text)):
            return f"it is not in the format {name[:40]}"
    for pattern in shape.said("pattern"):
        matched = matches(pattern, text) if isinstance(pattern, str) else None
        if not matched:
            return "its pattern is too complex to check" if matched is None else "it does not match the pattern"
    return None


def _step_misfit(number: float, shape: Shape) -> str | None:
    for step in shape.said("multipleOf"):
        if type(step) in (int, float) and step > 1e-9 and abs(math.remainder(number, min(step, 1e300))) > 1e-6:
            return "it breaks multipleOf"
    return None


def _required(shape: Shape) -> tuple[str, ...]:
    lists = (names for names in shape.said("required") if isinstance(names, list))
    return tuple(dict.fromkeys(name for names in lists for name in names if isinstance(name, str)))


class _Reader:
    """Follows `$ref`, `allOf`, `anyOf` and `oneOf`. The allowance ends cycles and schemas that multiply."""

    def __init__(self, root: Node, allowance: int) -> None:
        self._root, self.allowance = root, allowance

    def shapes(self, nodes: Sequence[object], depth: int) -> tuple[Shape, ...]:
        shapes = []
        for conjunction in self._all_of(nodes, depth):
            self.allowance -= sum(map(_cost, conjunction))
            if self.allowance < 0:
                return ()
            if types := _types(conjunction):
                items = [node["items"] for node in conjunction if "items" in node]
                has_items = "array" in types and depth == 0
                shapes.append(Shape(conjunction, types, self.shapes(items, depth + 1) if has_items else ()))
        return tuple(shapes)

    def _all_of(self, nodes: Sequence[object], depth: int) -> list[tuple[Node, ...]]:
        ways: list[tuple[Node, ...]] = [()]
        for node in nodes:
            if not (ways := self._both(ways, self._ways(node, depth))):
                break
        return ways

    def _ways(self, node: object, depth: int) -> list[tuple[Node, ...]]:
        self.allowance -= 1
        if not isinstance(node, dict) or "not" in node or "if" in node or depth > DEEPEST or self.allowance < 0:
            return [()] if node is True and self.allowance >= 0 else []
        also = [self._referred(node["$ref"])] if "$ref" in node else []
        ways = [(node, *way) for way in self._all_of([*also, *_branches(node, "allOf")], depth + 1)]
        for keyword in ("anyOf", "oneOf"):
            if keyword in node:
                ways = self._both(ways, list(self._any_of(_branches(node, keyword), depth + 1)))
        return ways

    def _any_of(self, nodes: Sequence[object], depth: int) -> Iterator[tuple[Node, ...]]:
        for node in nodes:
            if self.allowance < 0:
                return
            yield from self._ways(node, depth)

    def _both(self, left: list[tuple[Node, ...]], right: list[tuple[Node, ...]]) -> list[tuple[Node, ...]]:
        if len(left) > 1:
            self.allowance -= len(left) * len(right)
            if self.allowance < 0:
                return []
        return [first + second for first in left for second in right]

    def _referred(self, reference: object) -> object:
        if not isinstance(reference, str) or not reference.startswith("#/") or len(reference) > 300:
            return None
        node: object = self._root
        for step in reference.split("/")[1:]:
            if isinstance(node, list):
                node = {str(place): branch for place, branch in enumerate(node[:10])}
            node = node.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(node, dict) else None
        return node


def _branches(node: Node, keyword: str) -> list[object]:
    branches = node.get(keyword, [])
    return branches[: PARAMETER_ALLOWANCE + 1] if isinstance(branches, list) else [None]


def _cost(node: Node) -> int:
    lists = (node.get(keyword) for keyword in ("enum", "required", "properties"))
    values = sum(len(each) for each in lists if isinstance(each, list | dict))
    return PATTERN_COST * ("pattern" in node) + values // VALUES_IN_A_NODE


def _types(nodes: Sequence[Node]) -> frozenset[str]:
    types = _TYPES
    for node in nodes:
        if "type" in node:
            named = node["type"][:10] if isinstance(node["type"], list) else [node["type"]]
            types = frozenset(kind for kind in types if kind in named or (kind == "integer" and "number" in named))
    return types

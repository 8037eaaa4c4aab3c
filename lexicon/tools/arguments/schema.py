"""JSON Schema, flattened: a parameter is a few shapes, any of which a value may take.

Schemas come from strangers. Each is read within a fixed allowance, and what cannot be read accepts nothing.
"""

import math
import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from lexicon.tools.arguments.patterns import matches

# Counted in schema nodes. A pattern or a long list counts for many.
TOOL_ALLOWANCE, PARAMETER_ALLOWANCE = 3000, 1000
PATTERN_COST, VALUES_IN_A_NODE = 50, 4
MAX_DEPTH = 16
MAX_PATH_LENGTH = 6
MAX_DESCRIPTION_LENGTH = 600

Node = Mapping[str, Any]
Path = tuple[str | int, ...]
"""Where a value stands in the arguments. A number is a place in a list."""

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
_OBJECT_KEYWORDS = (
    "properties", "required", "patternProperties", "propertyNames", "minProperties", "maxProperties",
    "dependentRequired", "dependentSchemas", "dependencies",
)  # fmt: skip
# Text in any other format cannot be checked, so it is not sent.
_FORMATS = {
    "date": re.compile(r"\d{4}-\d\d-\d\d"),
    "time": re.compile(r"\d\d:\d\d:\d\d"),
    "date-time": re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)"),
    "email": re.compile(r"[^@\s]+@[^@\s.]+(\.[^@\s.]+)+"),
    "uri": re.compile(r"[a-z][a-z0-9+.-]*:\S+", re.IGNORECASE),
    "url": re.compile(r"https?://\S+", re.IGNORECASE),
    "uuid": re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE),
    "phone": re.compile(r"[0-9+() .-]+"),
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


class Misfit(NamedTuple):
    keyword: str
    """The keyword of the schema that a value breaks."""
    reason: str


class Field(NamedTuple):
    """A parameter, or a member of a nested object."""

    path: Path
    shapes: tuple[Shape, ...]
    required_in: Path | None
    """The outermost object that cannot be sent without it: `()` for the call itself, and None if it is optional."""
    has_members: bool = False


def read_object(schema: object) -> ObjectSchema:
    """Reads a tool's input schema. Of alternatives at its root, it takes the one that requires least."""
    root = schema if isinstance(schema, dict) else {}
    shapes = _Reader(root, PARAMETER_ALLOWANCE).shapes([root], 0)
    shape = _least_demanding(shapes) or Shape((root,), _TYPES)
    understood = bool(shapes) and all(isinstance(names, list | None) for names in shape.said("required"))
    required = _required(shape)
    may_be_empty = understood and not required and not any(shape.said("minProperties"))
    return ObjectSchema(root, _members(shape), required, may_be_empty)


def read_fields(schema: ObjectSchema) -> Iterator[Field]:
    """Yields each parameter, and after an object its members. A required list of objects is read as having one."""
    allowance = TOOL_ALLOWANCE

    def walk(
        parent: Path, members: Mapping[str, list[object]], required: Sequence[str], required_in: Path
    ) -> Iterator[Field]:
        nonlocal allowance
        for name, nodes in members.items():
            granted = min(allowance, PARAMETER_ALLOWANCE)
            reader = _Reader(schema.root, granted)
            shapes = reader.shapes(nodes, 0)
            allowance -= granted - max(reader.allowance, 0)
            path, is_required = (*parent, name), name in required
            inner, inner_path = _inner_object(shapes, path, is_required=is_required)
            yield Field(path, shapes, required_in if is_required else None, has_members=inner is not None)
            if inner:
                yield from walk(inner_path, _members(inner), _required(inner), required_in if is_required else path)

    return walk((), schema.properties, schema.required, ())


def _inner_object(shapes: Sequence[Shape], path: Path, *, is_required: bool) -> tuple[Shape | None, Path]:
    """Returns the object whose members are filled one by one, if there is one, and where it stands."""
    if is_required and len(shapes) == 1 and shapes[0].types == {"array"} and not _breaks_bound(1, "array", shapes[0]):
        shapes, path = shapes[0].items, (*path, 0)
    are_objects = all("object" in shape.types and _members(shape) for shape in shapes)
    return (_least_demanding(shapes) if are_objects and len(path) < MAX_PATH_LENGTH else None), path


def _least_demanding(shapes: Sequence[Shape]) -> Shape | None:
    return min(shapes, key=lambda shape: len(_required(shape)), default=None)


def _members(shape: Shape) -> dict[str, list[object]]:
    """Returns the schemas of each property. One that is required and never described takes anything."""
    members: dict[str, list[object]] = {}
    for listed in shape.said("properties"):
        for name, node in listed.items() if isinstance(listed, dict) else ():
            members.setdefault(name, []).append(node)
    return members | {name: [True] for name in _required(shape) if name not in members}


def describe(shapes: Sequence[Shape]) -> str:
    for keyword in ("description", "title"):
        for text in (text for shape in shapes for text in shape.said(keyword)):
            if isinstance(text, str) and text:
                return text[:MAX_DESCRIPTION_LENGTH]
    return ""


def misfit(value: object, shapes: Sequence[Shape]) -> Misfit | None:
    """Returns why no shape takes the value, or None if it fits."""
    misfits = [_shape_misfit(value, shape) for shape in shapes]
    fitting = [shape for shape, found in zip(shapes, misfits, strict=True) if found is None]
    # To many validators a format is only a remark, so there the value fits that alternative too.
    may_fit = [found for found in misfits if found is None or found.keyword == "format"]
    if len(may_fit) > 1 and any(shape.said("oneOf") for shape in fitting):
        return Misfit("oneOf", "it fits more than one alternative of oneOf")
    return None if fitting else next(filter(None, misfits), Misfit("schema", "its schema cannot be read"))


def _shape_misfit(value: Any, shape: Shape) -> Misfit | None:
    kind = _TYPE_OF.get(type(value))
    if kind not in shape.types or (kind == "number" and not math.isfinite(value)):
        return Misfit("type", "it takes " + " or ".join(sorted(shape.types)))
    if not all(value in enum and any(_is_same(value, allowed) for allowed in enum) for enum in shape.enums):
        return Misfit("enum", "it is not one of the allowed values")
    keyword = _breaks_bound(len(value) if isinstance(value, str | list) else value, kind, shape)
    if keyword:
        return Misfit(keyword, f"it breaks {keyword}")
    if isinstance(value, list):
        return _list_misfit(value, shape)
    if isinstance(value, dict):
        return _object_misfit(shape)
    if isinstance(value, str):
        return _text_misfit(value, shape)
    return None if isinstance(value, bool) else _step_misfit(value, shape)


def _object_misfit(shape: Shape) -> Misfit | None:
    """An object is sent whole only where the schema takes any object. Others are filled member by member."""
    is_constrained = any(any(shape.said(keyword)) or 0 in shape.said(keyword) for keyword in _OBJECT_KEYWORDS)
    is_closed = any(allowed is not True and allowed != {} for allowed in shape.said("additionalProperties"))
    return Misfit("properties", "its members cannot be checked") if is_constrained or is_closed else None


def _is_same(value: object, allowed: object) -> bool:
    """In JSON, unlike Python, true is not 1."""
    return value == allowed and isinstance(value, bool) == isinstance(allowed, bool)


def _breaks_bound(size: Any, kind: str, shape: Shape) -> str | None:
    for keyword in _BOUNDS_OF.get(kind, ()):
        for bound in shape.said(keyword):
            # In draft 4 an exclusive bound is a flag on the plain one.
            excluded = bound is True and size in shape.said(keyword.removeprefix("exclusive").lower())
            if excluded or (type(bound) in (int, float) and not _BOUNDS[keyword](size, bound)):
                return keyword
    return None


def _list_misfit(values: list[object], shape: Shape) -> Misfit | None:
    if shape.said("prefixItems") or shape.said("contains"):
        return Misfit("items", "its entries cannot be checked")
    if any(shape.said("uniqueItems")) and any(value in values[:place] for place, value in enumerate(values)):
        return Misfit("uniqueItems", "it breaks uniqueItems")
    return next(filter(None, (misfit(value, shape.items) for value in values)), None)


def _text_misfit(text: str, shape: Shape) -> Misfit | None:
    for name in shape.said("format"):
        if isinstance(name, str) and not (name in _FORMATS and _FORMATS[name].fullmatch(text)):
            return Misfit("format", f"it is not in the format {name[:40]}")
    for pattern in shape.said("pattern"):
        matched = matches(pattern, text) if isinstance(pattern, str) else None
        if matched is None:
            return Misfit("pattern", "its pattern is too complex to check")
        if not matched:
            return Misfit("pattern", "it does not match the pattern")
    return None


def _step_misfit(number: float, shape: Shape) -> Misfit | None:
    for step in shape.said("multipleOf"):
        if type(step) in (int, float) and step > 1e-9 and abs(math.remainder(number, min(step, 1e300))) > 1e-6:
            return Misfit("multipleOf", "it breaks multipleOf")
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
            types = _types(conjunction)
            if types:
                items = [node["items"] for node in conjunction if "items" in node]
                has_items = "array" in types and depth == 0
                shapes.append(Shape(conjunction, types, self.shapes(items, depth + 1) if has_items else ()))
        return tuple(shapes)

    def _all_of(self, nodes: Sequence[object], depth: int) -> list[tuple[Node, ...]]:
        ways: list[tuple[Node, ...]] = [()]
        for node in nodes:
            ways = self._both(ways, self._ways(node, depth))
            if not ways:
                break
        return ways

    def _ways(self, node: object, depth: int) -> list[tuple[Node, ...]]:
        self.allowance -= 1
        if not isinstance(node, dict) or "not" in node or "if" in node or depth > MAX_DEPTH or self.allowance < 0:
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

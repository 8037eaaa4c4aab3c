"""Writes the schema of a block as one flat object.

A union of the eight kinds would repeat their shared fields, and Codex drops every description from a schema of over
5,000 bytes. The models still check each kind's own fields, and name what is wrong.
"""

from typing import Any

from pydantic import GetJsonSchemaHandler
from pydantic_core import CoreSchema

from tutor.lessons.models import JsonObject

_TYPES = (
    "Material: message, diagram, chart (bars), plot. Activities take a prompt. The server grades quiz, answer (typed) "
    "and html code with checks; you review other code and reflection."
)
_LIMITS = ("maxLength", "minItems", "minimum", "default", "additionalProperties")


class FlatBlockSchema:
    """An annotation that merges a union of blocks. Each field's description names the kinds that take it."""

    def __get_pydantic_json_schema__(self, core_schema: CoreSchema, handler: GetJsonSchemaHandler) -> JsonObject:
        fields: dict[str, JsonObject] = {}
        kinds_taking: dict[str, list[str]] = {}
        for reference in handler(core_schema)["oneOf"]:
            properties = handler.resolve_ref_schema(reference)["properties"]
            for name, schema in properties.items():
                fields[name] = _inlined(schema, handler)
                kinds_taking.setdefault(name, []).append(properties["type"]["const"])
        kinds = kinds_taking["type"]
        for name, schema in fields.items():
            if kinds_taking[name] != kinds:
                takers = "activity" if kinds_taking[name] == kinds_taking["prompt"] else ", ".join(kinds_taking[name])
                schema["description"] = f"{takers}: {schema['description']}"
        del fields["type"], fields["stage"]
        properties = {"type": {"type": "string", "enum": kinds, "description": _TYPES}, **fields}
        return {"type": "object", "properties": properties, "required": ["type", "title"]}


def _inlined(schema: Any, handler: GetJsonSchemaHandler) -> Any:
    """Returns a copy with its references resolved, and without limits that a tutor hardly ever meets."""
    if isinstance(schema, list):
        return [_inlined(inner, handler) for inner in schema]
    if not isinstance(schema, dict):
        return schema
    resolved = handler.resolve_ref_schema(schema)
    return {key: _inlined(inner, handler) for key, inner in resolved.items() if key not in _LIMITS}

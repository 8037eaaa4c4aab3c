"""Defines hints: what an entity's author or keeper says of its tools, where no reading could know it.

{"search_catalog": {"arguments": {"type": "event"}, "fields": {"name": "listing.title"}, "priceIn": "cents"}}
"""

import difflib
import json
from collections.abc import Collection, Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, field_validator, model_serializer, model_validator
from pydantic.alias_generators import to_camel

from orchestrator.errors import CityError
from orchestrator.records.collection import as_keyword

EVERY_TOOL = "*"
MAX_HINT_LENGTH = 4000
ITEM_FIELDS = (
    "id", "name", "price", "currency", "capacity", "area", "date", "time", "description", "category",
    "url", "image", "rating", "address",
)  # fmt: skip


class ToolHints(BaseModel):
    model_config = ConfigDict(frozen=True, alias_generator=to_camel, serialize_by_alias=True, defer_build=True)

    storefront: StrictBool | None = None
    """Overrides the city's own reading of whether the tool is a storefront."""
    arguments: dict[str, Any] = Field(default_factory=dict)
    """Values that are sent with every call."""
    fields: dict[str, str] = Field(default_factory=dict)
    """For each field of an item, its dotted path in a row of the reply."""
    price_in: Literal["cents", "units"] | None = None
    """It holds for the prices of a reply, and for a budget that is sent."""
    price_unit: Literal["person", "night", "day", "item", "total"] | None = None

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_kinds(cls, hints: Any) -> Any:
        if isinstance(hints, dict):
            _refuse_unknown("hint", hints, [to_camel(name) for name in cls.model_fields])
            if len(json.dumps(hints)) > MAX_HINT_LENGTH:
                raise ValueError(f"one tool's hints are over {MAX_HINT_LENGTH:,} characters")
        return hints

    @field_validator("fields")
    @classmethod
    def _refuse_unknown_fields(cls, fields: dict[str, str]) -> dict[str, str]:
        _refuse_unknown("field", fields, ITEM_FIELDS)
        return fields

    @field_validator("price_in", "price_unit", mode="before")
    @classmethod
    def _ignore_case(cls, keyword: Any) -> Any:
        return as_keyword(keyword)

    @model_serializer
    def to_json(self) -> dict[str, Any]:
        """Returns only the hints that were given."""
        return {to_camel(name): value for name, value in self if value is not None and value != {}}

    def over(self, general: "ToolHints") -> "ToolHints":
        """Returns these hints, with what they leave open taken from the general ones."""
        merged = {"arguments": general.arguments | self.arguments, "fields": general.fields | self.fields}
        own = {name: value for name, value in self if value is not None}
        return general.model_copy(update=own | merged)


def require_known_tools(hints: Mapping[str, ToolHints], tool_names: Collection[str]) -> None:
    """Refuses a hint on a tool that the server does not list."""
    try:
        _refuse_unknown("tool", hints, [*tool_names, EVERY_TOOL])
    except ValueError as unknown:
        raise CityError("invalid", f"The hints name an {unknown}.", fields=["hints"]) from None


def _refuse_unknown(noun: str, given: Collection[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            nearest = difflib.get_close_matches(str(name)[:80], known, n=1)
            advice = f"did you mean {nearest[0]!r}?" if nearest else f"use {', '.join(list(known)[:20])}"
            raise ValueError(f"unknown {noun} {str(name)[:80]!r} ({advice})")

"""Defines the base of every structured result that a tool or a route returns."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel


class ResultModel(BaseModel):
    """A result's fields are snake_case in Python and camelCase on the wire.

    Validators are built on first use, to keep a cold start short.
    """

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        defer_build=True,
    )

    def to_json(self) -> dict[str, Any]:
        """Returns the result as a client receives it."""
        return self.model_dump(mode="json")


def omitted_if_none(**options: Any) -> Any:
    """Declares a field that is left out of the result, rather than sent as null, when it has no value."""
    return Field(default=None, exclude_if=lambda value: value is None, **options)

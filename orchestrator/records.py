"""A JSON array of records with ids, which people also edit by hand."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

ID_PATTERN = r"^[a-z0-9][a-z0-9_-]*$"


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, alias_generator=to_camel, serialize_by_alias=True, defer_build=True)

    id: Annotated[str, Field(pattern=ID_PATTERN)]
    name: Annotated[str, Field(pattern=r"\S")]

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, entry: Any) -> Any:
        return {key: value for key, value in entry.items() if value is not None} if isinstance(entry, dict) else entry

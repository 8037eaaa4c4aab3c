"""What every record of a lesson shares: camelCase keys, bounded text, UTC times and a format version."""

import json
from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, PlainSerializer, ValidationError
from pydantic.alias_generators import to_camel

from tutor.lessons.errors import LessonError

JsonObject = dict[str, Any]


def iso(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    return text


NOT_BLANK = AfterValidator(_not_blank)
Time = Annotated[AwareDatetime, PlainSerializer(iso, when_used="json")]
Short = Annotated[str, Field(max_length=240), NOT_BLANK]
Long = Annotated[str, Field(max_length=12_000), NOT_BLANK]


class Shape(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, defer_build=True)

    def as_json(self, *, without: set[str] | None = None) -> JsonObject:
        return self.model_dump(mode="json", by_alias=True, exclude_none=True, exclude=without)


S = TypeVar("S", bound=Shape)


def now() -> datetime:
    return datetime.now(UTC)


def load(shape: type[S], stored: object, *, label: str, newest_format: int) -> S:
    """A stored document that we cannot read is an error, so nothing is ever written over it."""
    written_as = stored.get("format") if isinstance(stored, dict) else None
    if isinstance(written_as, int) and written_as > newest_format:
        raise LessonError(
            "damaged",
            f"This {label} was saved in format {written_as}, and this version reads up to {newest_format}. "
            "It was left as it is. Upgrade gta7-city to open it.",
        )
    try:
        return shape.model_validate(stored)
    except ValidationError as invalid:
        # The place and never the value, which may be a quiz's answer.
        place = ".".join(map(str, invalid.errors()[0]["loc"])) or "its top level"
        raise LessonError(
            "damaged", f"This {label} cannot be read at {place}. It was left as it is: repair it or restore a backup."
        ) from None


def weight(value: object) -> int:
    """Its length as JSON, however that is encoded on the way."""
    return len(json.dumps(value))

"""Defines what every record of a lesson shares: camelCase keys, bounded text, UTC times and a format version."""

import json
from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, AwareDatetime, Field, PlainSerializer, ValidationError

from common.results import ResultModel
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
ShortText = Annotated[str, Field(max_length=240), NOT_BLANK]
LongText = Annotated[str, Field(max_length=12_000), NOT_BLANK]


class LessonModel(ResultModel):
    """A part of a lesson or a notebook. It is stored, and sent to clients, in the same camelCase form."""


Document = TypeVar("Document", bound=LessonModel)


def now() -> datetime:
    """Returns the time in whole milliseconds, as it is stored."""
    moment = datetime.now(UTC)
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000)


def load(model: type[Document], stored: object, *, label: str, newest_format: int) -> Document:
    """Parses a stored document. One that cannot be read is an error, so nothing is ever written over it."""
    written_as = stored.get("format") if isinstance(stored, dict) else None
    if isinstance(written_as, int) and written_as > newest_format:
        raise LessonError(
            "damaged",
            f"This {label} was saved in format {written_as}, and this version reads up to {newest_format}. "
            "It was left as it is. Upgrade gta7-city to open it.",
        )
    try:
        return model.model_validate(stored)
    except ValidationError as invalid:
        # The place and never the value, which may be a quiz's answer.
        place = ".".join(map(str, invalid.errors()[0]["loc"])) or "its top level"
        raise LessonError(
            "damaged", f"This {label} cannot be read at {place}. It was left as it is: repair it or restore a backup."
        ) from None


def json_size(value: object) -> int:
    """Returns the value's length as ASCII JSON, which is the most that any encoding makes of it."""
    return len(json.dumps(value.to_json() if isinstance(value, ResultModel) else value))


def shorten(text: str, length: int) -> str:
    """Returns the text on one line, cut to this length."""
    line = " ".join(text.split())
    return line if len(line) <= length else line[: length - 1] + "…"

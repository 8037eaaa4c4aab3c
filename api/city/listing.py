"""Lists of records as replies: paged, and as readable in text as in data."""

import json
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import Field

from api.call import Reply
from orchestrator.records import ID_PATTERN

T = TypeVar("T")
PAGE_ROWS = 100
_MAX_WARNINGS = 20

Cursor = Annotated[str | None, "The last page's nextCursor.", Field(pattern=r"^[0-9]{1,9}$")]
NewId = Annotated[str, "Unique and fixed for good.", Field(pattern=ID_PATTERN, max_length=64)]
Name = Annotated[str, "The name that people see.", Field(min_length=1, max_length=120)]


def page_of(rows: Sequence[T], cursor: str | None) -> tuple[Sequence[T], str | None]:
    start = int(cursor or 0)
    end = start + PAGE_ROWS
    return rows[start:end], str(end) if end < len(rows) else None


def listed(
    key: str,
    views: Sequence[Mapping[str, Any]],
    next_cursor: str | None,
    warnings: Sequence[str] = (),
    lines: Sequence[str] | None = None,
) -> Reply:
    """One page under `key`. The text has a line of JSON for each view, unless `lines` are given."""
    text = [f"{key.capitalize()}: {len(views)}", *(map(line_of, views) if lines is None else lines)]
    data: dict[str, Any] = {key: views}
    if next_cursor:
        text.append(f'There are more: call again with cursor "{next_cursor}".')
        data["nextCursor"] = next_cursor
    if warnings:
        data["warnings"] = warnings[:_MAX_WARNINGS]
        text += [f"Warning: {warning}" for warning in data["warnings"]]
    return Reply("\n".join(text), data)


def line_of(view: Mapping[str, Any]) -> str:
    """JSON, so that nothing a stranger wrote can pass for a line of ours."""
    return json.dumps({key: value for key, value in view.items() if value not in (None, "", [])}, ensure_ascii=False)

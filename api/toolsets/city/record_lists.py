"""Turns lists of records into replies that are paged, and as readable in text as in data.

A page that is too long loses prose before it loses rows, and its cursor never skips one.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from pydantic import AfterValidator, Field

from api.framework.context import Reply
from api.framework.result_size import LongReply, noted_as_cut
from orchestrator.parsing.item import clean_prose
from orchestrator.records.collection import ID_PATTERN, ID_RULE

T = TypeVar("T")
View = Mapping[str, Any]

PAGE_ROWS = 100
_MAX_WARNINGS = 20
_PROSE = ("description", "bio")


def _require_id(id: str) -> str:
    if not re.fullmatch(ID_PATTERN, id):
        raise ValueError(f"{ID_RULE}. The name may be in any script")
    return id


Cursor = Annotated[str | None, "The last page's nextCursor.", Field(pattern=r"^[0-9]{1,9}$")]
NewId = Annotated[
    str,
    "Unique and fixed for good.",
    Field(max_length=64, json_schema_extra={"pattern": ID_PATTERN}),
    AfterValidator(_require_id),
]
Hints = Annotated[
    dict[str, Any] | None,
    "By tool name or *: {storefront, arguments, fields, priceIn, priceUnit}.",
    Field(max_length=50),
]
Name = Annotated[str, "The name that people see.", Field(min_length=1, max_length=120)]


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    key: str
    records: Sequence[T]
    """Those of every page."""
    cursor: str | None
    warnings: Sequence[str]

    @property
    def rows(self) -> Sequence[T]:
        return self.records[int(self.cursor or 0) :][:PAGE_ROWS]

    def reply(self, views: Sequence[View], lines: Sequence[str] | None = None) -> Reply:
        """The text has a line of JSON for each view, unless `lines` are given."""
        text = [f"{self.key.capitalize()}: {len(views)}", *(map(line_of, views) if lines is None else lines)]
        data: dict[str, Any] = {self.key: views}
        end = int(self.cursor or 0) + len(views)
        if end < len(self.records):
            text.append(f'There are more: call again with cursor "{end}".')
            data["nextCursor"] = str(end)
        if self.warnings:
            data["warnings"] = self.warnings[:_MAX_WARNINGS]
            text += [f"Warning: {warning}" for warning in data["warnings"]]
        return Reply("\n".join(text), data)

    def listed(self, view: Callable[[T], View]) -> Reply:
        views = [view(row) for row in self.rows]
        whole = self.reply(views)
        return LongReply(whole.text, whole.data, shorter=self._shorter(views))

    def _shorter(self, views: Sequence[View]) -> Iterator[Reply]:
        for longest in (400, 200, 80):
            views = [
                {**view, **{key: clean_prose(view[key], longest) for key in _PROSE if key in view}} for view in views
            ]
            yield noted_as_cut(self.reply(views), "Long descriptions end in an ellipsis.")
        while len(views) > 1:
            views = views[: len(views) // 2]
            yield noted_as_cut(self.reply(views), "Descriptions are shortened, and nextCursor gives the next rows.")


def line_of(view: View) -> str:
    """Returns a view as JSON, so that nothing a stranger wrote can pass for a line of ours."""
    return json.dumps({key: value for key, value in view.items() if value not in (None, "", [])}, ensure_ascii=False)

"""Defines the structured results of the tools over entities, submissions and residents.

A record itself stays a plain object here, because it keeps whatever keys people added to its file.
"""

from typing import Any, Literal

from common.results import ResultModel, omitted_if_none
from orchestrator.joining.report import Report

RESULTS = __name__

RecordView = dict[str, Any]


class _Paged(ResultModel):
    next_cursor: str | None = omitted_if_none()
    warnings: list[str] | None = omitted_if_none()


class Removed(ResultModel):
    id: str
    persisted: bool = True


class EntityList(_Paged):
    entities: list[RecordView]


class OneEntity(ResultModel):
    entity: RecordView


class SavedEntity(OneEntity):
    persisted: bool = True
    tools_stored: bool | None = omitted_if_none()
    """Whether its tool list was read and stored. It is left out when the change did not call for that."""
    warnings: list[str] | None = omitted_if_none()


class ApprovedEntity(SavedEntity):
    drift: dict[str, list[str]]


class Refreshed(ResultModel):
    id: str
    stored: bool
    tool_count: int | None = omitted_if_none()
    error: str | None = omitted_if_none()


class RefreshedList(_Paged):
    entities: list[Refreshed]


class SubmitResult(Report):
    id: str
    status: Literal["pending", "dry_run"]
    receipt: str | None
    persisted: bool
    preview: dict[str, Any] | None = omitted_if_none()
    """The answer that orchestrate would give with the entity in the city."""


class SubmissionStatus(ResultModel):
    id: str | None
    status: Literal["pending", "approved", "denied", "unknown"]
    reason: str | None = omitted_if_none()
    submission: RecordView | None = omitted_if_none()
    """What was sent, for the holder of the receipt."""


class SubmissionList(_Paged):
    submissions: list[RecordView]


class Denial(ResultModel):
    id: str
    status: Literal["denied"] = "denied"
    persisted: bool = True


class ResidentList(_Paged):
    residents: list[RecordView]


class OneResident(ResultModel):
    resident: RecordView


class SavedResident(OneResident):
    persisted: bool = True

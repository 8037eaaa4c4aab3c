"""Sums candidates up for the keeper. The figures say what was called and when, and none of them is a score."""

import json
from typing import Any, Self

from common.results import ResultModel
from store.documents import Json
from tutor.exercise.candidates.activity import hint_levels, is_test_run, solved_at
from tutor.exercise.candidates.log import Line
from tutor.exercise.candidates.record import CandidateRecord, ImportedGrade, Status
from tutor.exercise.results import SnakeCaseResult

_LOG_PAGE_CHARACTERS = 40_000  # A result holds its lines twice, and a cut one would be a falsified log.


class NewInvitation(ResultModel):
    candidate: str
    url: str
    expires: str
    exercise: str
    minutes: float | None


class Revocation(ResultModel):
    candidate: str
    revoked: str | None


class Erasure(ResultModel):
    candidate: str
    deleted: bool = True


class CandidateRow(ResultModel):
    candidate: str
    label: str
    exercise: str
    status: Status
    started_at: str | None
    submitted_at: str | None
    late: bool
    hints: int
    """How many different hints were given."""

    @classmethod
    def of(cls, record: CandidateRecord, **more: Any) -> Self:
        return cls(
            candidate=record.candidate,
            label=record.label,
            exercise=record.exo,
            status=record.status,
            started_at=record.started,
            submitted_at=record.submitted,
            late=record.late,
            hints=sum(len(set(levels)) for levels in hint_levels(record.lines).values()),
            **more,
        )


class CandidateList(ResultModel):
    candidates: list[CandidateRow]
    next_cursor: str | None
    warnings: list[str]


class TodoActivity(ResultModel):
    id: str
    hint_levels: list[int]
    solved_at: str | None
    """Since when its own tests have passed, in the runs that the candidate reported."""


class CandidateSummary(CandidateRow):
    invited_at: str
    deadline: str
    minutes: float | None
    test_runs: int
    todos: list[TodoActivity]
    grade: ImportedGrade | None


class SummaryPage(ResultModel):
    candidates: list[CandidateSummary]
    next_cursor: str | None
    warnings: list[str]


class LogPage(SnakeCaseResult):
    format: int
    candidate: str
    label: str | None = None
    invited: str | None = None
    expires: str | None = None
    revoked: str | None = None
    total: int
    offset: int
    next_offset: int | None
    lines: list[dict[str, Any]]


def summarize(record: CandidateRecord) -> CandidateSummary:
    todos = [
        TodoActivity(id=todo_id, hint_levels=levels, solved_at=solved_at(record.lines, todo_id))
        for todo_id, levels in hint_levels(record.lines).items()
    ]
    return CandidateSummary.of(
        record,
        invited_at=record.invited,
        deadline=record.deadline,
        minutes=record.minutes,
        test_runs=sum(map(is_test_run, record.lines)),
        todos=todos,
        grade=record.current_grade,
    )


def log_page(document: Json, offset: int = 0, *, whole: bool = False) -> LogPage:
    """Returns the lines from `offset` on: as many as fit in a tool's result, or all of them."""
    total = len(document["lines"])
    lines = [{key: value for key, value in line.items() if key != "id"} for line in document["lines"][offset:]]
    if not whole:
        lines = lines[: _count_that_fits(lines)]
    end = offset + len(lines)
    paging = {"total": total, "offset": offset, "next_offset": end if end < total else None, "lines": lines}
    return LogPage.model_validate(document | paging)


def _count_that_fits(lines: list[Line]) -> int:
    room = _LOG_PAGE_CHARACTERS
    for count, line in enumerate(lines):
        room -= len(json.dumps(json.dumps(line)))
        if room < 0:
            return max(count, 1)
    return len(lines)

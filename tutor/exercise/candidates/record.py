"""Defines the stored record of one candidate: their invitation, their log, and what is known of their work."""

from datetime import datetime, timedelta
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from common.results import ResultModel
from store.documents import Json
from tutor.exercise.candidates.log import FORMAT, Line, check_format, timestamp
from tutor.exercise.errors import ExerciseError

Status = Literal["invited", "started", "submitted", "expired", "revoked"]

# The record is read on every call, and a hundred of them make one page, so a grade's reasons are cut short.
_ShortText = Annotated[str, AfterValidator(lambda text: text[:300])]
_FIRST_FEW = AfterValidator(lambda items: items[:5])


class FailedTest(ResultModel):
    name: _ShortText
    error: _ShortText


class TodoScore(ResultModel):
    id: str = Field(max_length=200)
    passing: int = Field(ge=0)
    failing: int = Field(ge=0)
    failures: Annotated[list[FailedTest], _FIRST_FEW] = Field([])

    @property
    def is_solved(self) -> bool:
        return self.passing > 0 and self.failing == 0


class ImportedGrade(ResultModel):
    """The part of a result of `python -m recruiter --grade` that the recruiter's page shows."""

    submitted_at: str = Field(max_length=40)
    """Which submission was graded."""
    todos: list[TodoScore] = Field(max_length=200)
    changed_tests: list[str] = Field(max_length=500)
    warnings: Annotated[list[_ShortText], _FIRST_FEW] = Field([])


class CandidateRecord(BaseModel):
    model_config = ConfigDict(extra="allow", defer_build=True)

    format: int = FORMAT
    candidate: str
    label: str
    exo: str
    digest: str
    """The SHA-256 of the invitation's token. The token itself is never stored."""
    invited: str
    expires: str
    revoked: str | None = None
    minutes: float | None = None
    submitted: str | None = None
    submitted_files: list[str] = []
    late: bool = False
    grade: ImportedGrade | None = None
    lines: list[Line] = []

    @classmethod
    def parse(cls, document: Json) -> Self | None:
        if document is None:
            return None
        try:
            return cls.model_validate(check_format(document) if isinstance(document, dict) else document)
        except ValidationError:
            message = "This interview's record is damaged. Restore it from a backup, or erase it with delete_candidate."
            raise ExerciseError("damaged", message) from None

    def to_document(self) -> Json:
        return self.model_dump(mode="json")

    @property
    def started(self) -> str | None:
        """Returns the time of the candidate's first call."""
        return str(self.lines[0]["ts"]) if self.lines else None

    @property
    def deadline(self) -> str:
        """Returns the end of the candidate's minutes, or of the invitation if that comes first."""
        if self.minutes is None or self.started is None:
            return self.expires
        return min(self.expires, timestamp(datetime.fromisoformat(self.started) + timedelta(minutes=self.minutes)))

    @property
    def is_over(self) -> bool:
        return self.deadline <= timestamp()

    @property
    def status(self) -> Status:
        if self.revoked:
            return "revoked"
        if self.submitted:
            return "submitted"
        if self.is_over:
            return "expired"
        return "started" if self.started else "invited"

    @property
    def current_grade(self) -> ImportedGrade | None:
        """Returns the grade, unless other work was handed in since."""
        return self.grade if self.grade and self.grade.submitted_at == self.submitted else None

"""Defines what a learner sends, and what is kept of it."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from common.results import omitted_if_none
from tutor.lessons.models import LessonModel, Time
from tutor.lessons.progress import AttemptStatus, Stage


def _cut_to(length: int) -> BeforeValidator:
    """Shortens a text, because a program that prints too much must not cost the learner their attempt."""

    def cut(output: object) -> object:
        if isinstance(output, list):
            output = "\n".join(map(str, output))
        return output[:length] if isinstance(output, str) else output

    return BeforeValidator(cut)


class CheckResult(LessonModel):
    label: Annotated[str, _cut_to(240)] = Field(description="The test's label")
    passed: bool = Field(description="Whether it held")
    error: Annotated[str | None, _cut_to(300)] = omitted_if_none(description="What it threw")


class RuntimeEvidence(LessonModel):
    status: Annotated[str, _cut_to(40)] = Field(description="passed, failed, error or timeout")
    checks: list[CheckResult] | None = omitted_if_none(max_length=20, description="One for each test")
    output: Annotated[str | None, _cut_to(4_000)] = omitted_if_none(description="What it printed")
    error: Annotated[str | None, _cut_to(2_000)] = omitted_if_none(description="Why it stopped")
    unfinished: bool | None = omitted_if_none(description="A timer was still waiting")
    duration_ms: float | None = omitted_if_none(ge=0, allow_inf_nan=False, description="How long it ran")


Answer = Annotated[str, Field(max_length=50_000)]
Reasoning = Annotated[str, Field(max_length=12_000)]
Choice = Annotated[int, Field(ge=0, strict=True)]
Choices = Annotated[list[Choice], Field(max_length=6)]
Confidence = Annotated[int, Field(ge=1, le=3, strict=True)]


class Response(LessonModel):
    """The answer to an activity, in whichever of three forms that activity takes."""

    answer: Answer | None = omitted_if_none()
    choice: Choice | None = omitted_if_none()
    choices: Choices | None = omitted_if_none()

    @property
    def chosen(self) -> list[int]:
        return self.choices or ([] if self.choice is None else [self.choice])


class Submission(Response):
    """An attempt as it arrives. Its choices count the options as the learner sees them."""

    block_id: str
    reasoning: Reasoning | None = None
    confidence: Confidence
    runtime_evidence: RuntimeEvidence | None = None


class Result(LessonModel):
    status: AttemptStatus
    source: Literal["server", "tutor"]
    """Who judges this attempt."""
    checks: list[CheckResult] | None = omitted_if_none()
    feedback: str


class Review(LessonModel):
    passed: bool
    feedback: str
    created_at: Time


class Attempt(Response):
    """An attempt as it is stored. Its choices count the options as the tutor wrote them."""

    id: str
    cursor: int
    block_id: str
    stage: Stage
    created_at: Time
    reasoning: str
    confidence: int
    hints_used: int
    runtime_evidence: RuntimeEvidence | None = omitted_if_none()
    result: Result
    review: Review | None = omitted_if_none()

    @property
    def passed(self) -> bool:
        return self.review.passed if self.review else self.result.status == "passed"

    @property
    def failed(self) -> bool:
        return not self.review.passed if self.review else self.result.status == "needs_work"

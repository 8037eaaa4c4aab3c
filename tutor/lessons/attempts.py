"""What a learner sends, and what is kept of it."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from tutor.lessons.models import Shape, Time
from tutor.lessons.progress import Outcome, Stage


def _cut_to(length: int) -> BeforeValidator:
    """A program that prints too much must not cost the learner their attempt."""

    def cut(output: object) -> object:
        if isinstance(output, list):
            output = "\n".join(map(str, output))
        return output[:length] if isinstance(output, str) else output

    return BeforeValidator(cut)


class CheckResult(Shape):
    label: Annotated[str, _cut_to(240)] = Field(description="The test's label")
    passed: bool = Field(description="Whether it held")
    error: Annotated[str | None, _cut_to(300)] = Field(None, description="What it threw")


class RuntimeEvidence(Shape):
    status: Annotated[str, _cut_to(40)] = Field(description="passed, failed, error or timeout")
    checks: list[CheckResult] | None = Field(None, max_length=20, description="One for each test")
    output: Annotated[str | None, _cut_to(4_000)] = Field(None, description="What it printed")
    error: Annotated[str | None, _cut_to(2_000)] = Field(None, description="Why it stopped")
    duration_ms: float | None = Field(None, ge=0, allow_inf_nan=False, description="How long it ran")


Answer = Annotated[str, Field(max_length=50_000)]
Reasoning = Annotated[str, Field(max_length=12_000)]
Choice = Annotated[int, Field(ge=0, strict=True)]
Confidence = Annotated[int, Field(ge=1, le=3, strict=True)]


class Submission(Shape):
    block_id: str
    answer: Answer | None = None
    choice: Choice | None = None
    """An index into the options as the learner sees them."""
    reasoning: Reasoning | None = None
    confidence: Confidence
    runtime_evidence: RuntimeEvidence | None = None


class Result(Shape):
    status: Outcome
    source: Literal["server", "tutor"]
    """Who judges this attempt."""
    checks: list[CheckResult] | None = None
    feedback: str


class Review(Shape):
    passed: bool
    feedback: str
    created_at: Time


class Attempt(Shape):
    id: str
    cursor: int
    block_id: str
    stage: Stage
    created_at: Time
    answer: str | None = None
    choice: int | None = None
    """An index into the options as the tutor wrote them."""
    reasoning: str
    confidence: int
    hints_used: int
    runtime_evidence: RuntimeEvidence | None = None
    result: Result
    review: Review | None = None

    @property
    def passed(self) -> bool:
        return self.review.passed if self.review else self.result.status == "passed"

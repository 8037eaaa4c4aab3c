"""What a tutor may put in a lesson: a plan, three kinds of material and three kinds of activity.

These models are also the tools' input schemas, so their descriptions are written for the tutor.
"""

from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Discriminator, Field, model_validator

from tutor.lessons.models import NOT_BLANK, Long, Shape, Short
from tutor.lessons.progress import STAGES, Stage

Level = Literal["beginner", "intermediate", "advanced"]
Note = Annotated[str, Field(max_length=2_000)]

_ADDED_BY_THE_LESSON = ("id", "createdAt", "role", "chat", "withdrawn", "hintsRevealed")


class Authored(Shape):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _own_fields(cls, given: object) -> object:
        """A misspelt field is refused, or a check or a hint would vanish without a word."""
        if not isinstance(given, dict):
            return given
        # Models write null, or an empty list, for a field that they do not use.
        used = {name: value for name, value in given.items() if value not in (None, [])}
        spellings = [field.alias or name for name, field in cls.model_fields.items()]
        if strays := [name for name in used if name not in spellings and name not in cls.model_fields]:
            named = " or ".join(repr(name[:60]) for name in strays[:8])
            raise ValueError(f"there is no field {named} here, only {', '.join(spellings)}")
        return used


class LearnerProfile(Authored):
    prior_knowledge: Note | None = Field(None, description="What they already know")
    preferences: Note | None = Field(None, description="How they like to learn")
    time_available_minutes: int | None = Field(None, ge=10, le=480, description="Time they have")


class Checkpoint(Authored):
    stage: Stage = Field(description="The stage")
    objective: Long = Field(description="What the learner does in it")
    evidence: Long = Field(description="What will show that they can")


class Plan(Authored):
    summary: Long = Field(description="The route, in a few sentences")
    outcomes: list[Short] = Field(min_length=1, max_length=6, description="What they will be able to do")
    checkpoints: list[Checkpoint] = Field(min_length=4, max_length=4, description="One for each stage, in order")

    @model_validator(mode="after")
    def _one_checkpoint_a_stage(self) -> Self:
        if tuple(checkpoint.stage for checkpoint in self.checkpoints) != STAGES:
            raise ValueError(f"checkpoints must be for {', '.join(STAGES)}, in that order")
        return self


class _Titled(Authored):
    title: Short = Field(description="Heading")
    stage: Stage | None = Field(None, description="If given, the current stage")

    @model_validator(mode="before")
    @classmethod
    def _as_written(cls, given: object) -> object:
        """A tutor may send back a block that it has read, to mend it."""
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if name not in _ADDED_BY_THE_LESSON}


class Activity(_Titled):
    prompt: Long = Field(description="The task, in Markdown")
    hints: list[Long] = Field(default_factory=list, max_length=5, description="Revealed one by one, gentlest first")


class Message(_Titled):
    type: Literal["message"] = Field(description="An explanation or worked example")
    body: Long = Field(description="Markdown, without LaTeX or HTML")


class Quiz(Activity):
    type: Literal["quiz"] = Field(description="Activity, graded by the server")
    options: list[Long] = Field(min_length=2, max_length=6, description="The choices")
    correct_index: int = Field(ge=0, description="The right option, from 0")
    explanation: Long = Field(description="Shown after a right answer")
    shuffle: bool = Field(True, description="Mix the options, so never name one by position")

    @model_validator(mode="after")
    def _answerable(self) -> Self:
        if self.correct_index >= len(self.options):
            raise ValueError(f"correctIndex counts from 0, so it must be below {len(self.options)}")
        return self


class Check(Authored):
    label: Short = Field(description="All the learner sees of it")
    selector: Annotated[str, NOT_BLANK] = Field(
        max_length=300, description="CSS selector; any matching element may pass"
    )
    kind: Literal["exists", "text_nonempty", "text_includes", "text_equals", "attribute_equals"] = Field(
        description="Whitespace is collapsed; case matters"
    )
    value: Note | None = Field(None, description="Expected text or attribute value")
    attribute: str | None = Field(None, max_length=240, description="For attribute_equals")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.kind not in ("exists", "text_nonempty") and self.value is None:
            raise ValueError(f"{self.kind} needs a value")
        if self.kind == "text_includes" and not (self.value or "").strip():
            raise ValueError("text_includes with a blank value would always pass; use exists or text_nonempty")
        if self.kind == "attribute_equals" and not (self.attribute or "").strip():
            raise ValueError("attribute_equals needs an attribute")
        return self


class ScriptTest(Authored):
    label: Short = Field(description="What it tests")
    expression: Annotated[Note, NOT_BLANK] = Field(description="True when the code is right; the learner can read it")


class Code(Activity):
    type: Literal["code"] = Field(description="Activity; the server grades HTML with checks, you review the rest")
    language: Literal["html", "javascript"] = Field("html", description="The editor's language")
    starter_code: str = Field("", max_length=40_000, description="What the editor opens with")
    checks: list[Check] = Field(default_factory=list, max_length=20, description="HTML only")
    tests: list[ScriptTest] = Field(
        default_factory=list, max_length=20, description="JavaScript only; run in a browser"
    )

    @model_validator(mode="after")
    def _suited_to_the_language(self) -> Self:
        if self.tests if self.language == "html" else self.checks:
            raise ValueError(f"language is {self.language}, but checks are for html and tests are for javascript")
        return self


class Reflection(Activity):
    type: Literal["reflection"] = Field(description="Activity: an open answer that you review")


class Node(Authored):
    id: Short = Field(description="Unique in the diagram")
    label: Short = Field(description="Shown on the node")
    detail: str | None = Field(None, max_length=12_000, description="Shown when selected")


class Edge(Authored):
    source: Short = Field(alias="from", description="A node's id")
    to: Short = Field(description="A node's id")


class Diagram(_Titled):
    type: Literal["diagram"] = Field(description="Boxes and arrows")
    caption: Long = Field(description="What to notice")
    nodes: list[Node] = Field(min_length=1, max_length=12, description="The boxes")
    edges: list[Edge] = Field(default_factory=list, max_length=24, description="The arrows")

    @model_validator(mode="after")
    def _connected_to_its_own_nodes(self) -> Self:
        ids = {node.id for node in self.nodes}
        if len(ids) < len(self.nodes):
            raise ValueError("two nodes have the same id")
        if strays := {end for edge in self.edges for end in (edge.source, edge.to)} - ids:
            raise ValueError(f"an edge names {min(strays)!r}, which is no node's id")
        return self


class Point(Authored):
    label: Short = Field(description="The bar's name")
    value: float = Field(ge=0, allow_inf_nan=False, description="Its length")


class Chart(_Titled):
    type: Literal["chart"] = Field(description="A bar chart")
    caption: Long = Field(description="What to notice")
    unit: str | None = Field(None, max_length=240, description="Unit of the values")
    points: list[Point] = Field(min_length=1, max_length=20, description="The bars")


_BY_TYPE = Discriminator(
    "type",
    custom_error_type="block_type",
    custom_error_message="its type must be 'message', 'quiz', 'code', 'reflection', 'diagram' or 'chart'",
)
Content = Annotated[Message | Quiz | Code | Reflection | Diagram | Chart, _BY_TYPE]

"""Defines what a tutor may put in a lesson: a plan, four kinds of material and four kinds of activity.

These models are also the tools' input schemas, so their descriptions are written for the tutor.
"""

import math
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, ConfigDict, Discriminator, Field, FiniteFloat, WithJsonSchema, model_validator

from common.results import omitted_if_none
from tutor.lessons.models import NOT_BLANK, LessonModel, LongText, ShortText
from tutor.lessons.progress import STAGES, Stage

Level = Literal["beginner", "intermediate", "advanced"]
AnswerKind = Literal["text", "number", "expression"]
Note = Annotated[str, Field(max_length=2_000)]
# Spelt out, because a tool's schema otherwise leaves null out, and an outer join returns it.
Cell = Annotated[Note | int | FiniteFloat | None, WithJsonSchema({"type": ["string", "number", "null"]})]
Row = Annotated[list[Cell], Field(max_length=30)]

_ADDED_BY_THE_LESSON = ("id", "createdAt", "role", "chat", "withdrawn", "hintsRevealed")
_LANGUAGE_NAMES = {"js": "javascript", "py": "python", "python3": "python", "sqlite": "sql"}


def _language_name(given: str) -> str:
    name = given.strip().lower()
    return _LANGUAGE_NAMES.get(name, name)


class Authored(LessonModel):
    """Something that the tutor writes."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_fields(cls, given: object) -> object:
        """Refuses a misspelt field, or a check or a hint would vanish without a word."""
        if not isinstance(given, dict):
            return given
        # Models write null, or an empty list, for a field that they do not use.
        used = {name: value for name, value in given.items() if value not in (None, [])}
        spellings = [field.alias or name for name, field in cls.model_fields.items()]
        unknown = [name for name in used if name not in spellings and name not in cls.model_fields]
        if unknown:
            named = " or ".join(repr(name[:60]) for name in unknown[:8])
            raise ValueError(f"there is no field {named} here, only {', '.join(spellings)}")
        return used


class LearnerProfile(Authored):
    prior_knowledge: Note | None = omitted_if_none(description="What they already know")
    preferences: Note | None = omitted_if_none(description="How they like to learn")
    time_available_minutes: int | None = omitted_if_none(ge=10, le=480, description="Time they have")


class Checkpoint(Authored):
    stage: Stage = Field(description="The stage")
    objective: LongText = Field(description="What the learner does in it")
    evidence: LongText = Field(description="What will show that they can")


class Plan(Authored):
    summary: LongText = Field(description="The route, in a few sentences")
    outcomes: list[ShortText] = Field(min_length=1, max_length=6, description="What they will be able to do")
    checkpoints: list[Checkpoint] = Field(min_length=4, max_length=4, description="One for each stage, in order")

    @model_validator(mode="after")
    def _one_checkpoint_a_stage(self) -> Self:
        if tuple(checkpoint.stage for checkpoint in self.checkpoints) != STAGES:
            raise ValueError(f"checkpoints must be for {', '.join(STAGES)}, in that order")
        return self


class _Titled(Authored):
    title: ShortText = Field(description="Heading")
    stage: Stage | None = omitted_if_none(description="If given, the current stage")

    @model_validator(mode="before")
    @classmethod
    def _drop_added_fields(cls, given: object) -> object:
        """Drops what the lesson added, so that a tutor can mend a block that it has read and send it back."""
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if name not in _ADDED_BY_THE_LESSON}


class Activity(_Titled):
    prompt: LongText = Field(description="The task")
    hints: list[LongText] = Field(default_factory=list, max_length=5, description="Gentlest first")


class Message(_Titled):
    type: Literal["message"]
    body: LongText = Field(description="Markdown, with $LaTeX$ but no HTML")


class Quiz(Activity):
    type: Literal["quiz"]
    options: list[LongText] = Field(min_length=2, max_length=6, description="The choices")
    correct_index: int | None = omitted_if_none(ge=0, description="The right option, from 0")
    correct_indexes: list[Annotated[int, Field(ge=0)]] | None = omitted_if_none(
        max_length=6, description="Instead, all the options to tick"
    )
    explanation: LongText = Field(description="Shown after a right answer")
    shuffle: bool = Field(True, description="True by default, so never name a position")

    @property
    def right_options(self) -> list[int]:
        return self.correct_indexes or [self.correct_index or 0]

    def text_of(self, chosen: list[int]) -> str:
        return "; ".join(self.options[index] for index in chosen)

    @model_validator(mode="after")
    def _is_answerable(self) -> Self:
        if (self.correct_index is None) == (self.correct_indexes is None):
            raise ValueError("a quiz needs either correctIndex or correctIndexes")
        if max(self.right_options) >= len(self.options):
            raise ValueError(f"options count from 0, so a correct index must be below {len(self.options)}")
        return self


class TypedAnswer(Activity):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    type: Literal["answer"]
    kind: AnswerKind = Field(description="Any equal expression passes")
    accepted: list[ShortText] = Field(min_length=1, max_length=12, description="Right answers, such as 2x cos(x^2)")
    tolerance: float | None = omitted_if_none(ge=0, allow_inf_nan=False, description="How far off a number may be")
    explanation: LongText = Field(description="Shown after a right answer")


class Check(Authored):
    label: ShortText = Field(description="All the learner sees of it")
    selector: Annotated[str, NOT_BLANK] = Field(max_length=300, description="CSS; any match may pass")
    kind: Literal["exists", "text_nonempty", "text_includes", "text_equals", "attribute_equals"] = Field(
        description="Case matters"
    )
    value: Note | None = omitted_if_none(description="Expected text or attribute value")
    attribute: str | None = omitted_if_none(max_length=240, description="For attribute_equals")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.kind not in ("exists", "text_nonempty") and self.value is None:
            raise ValueError(f"{self.kind} needs a value")
        if self.kind == "text_includes" and not (self.value or "").strip():
            raise ValueError("text_includes with a blank value would always pass; use exists or text_nonempty")
        if self.kind == "attribute_equals" and not (self.attribute or "").strip():
            raise ValueError("attribute_equals needs an attribute")
        return self


class CodeTest(Authored):
    label: ShortText = Field(description="What it tests")
    expression: Annotated[Note, NOT_BLANK] = Field(description="True when the code is right")


class Code(Activity):
    type: Literal["code"]
    language: Annotated[str, Field(max_length=40), NOT_BLANK, AfterValidator(_language_name)] = Field(
        "html", description="html (default), javascript, python and sql run; others get an editor"
    )
    starter_code: str = Field("", max_length=40_000, description="What the editor opens with")
    checks: list[Check] = Field(default_factory=list, max_length=20, description="For html")
    tests: list[CodeTest] = Field(default_factory=list, max_length=20, description="For javascript and python")
    setup: str | None = omitted_if_none(max_length=40_000, description="SQL that makes the tables")
    expected_rows: list[Row] | None = omitted_if_none(max_length=200, description="What the right SQL query returns")

    @model_validator(mode="after")
    def _suits_the_language(self) -> Self:
        if self.checks and self.language != "html":
            raise ValueError(f"language is {self.language}, but checks are for html")
        if self.tests and self.language not in ("javascript", "python"):
            raise ValueError(f"language is {self.language}, but tests are for javascript and python")
        if (self.setup or self.expected_rows) and self.language != "sql":
            raise ValueError(f"language is {self.language}, but setup and expectedRows are for sql")
        return self


class Reflection(Activity):
    type: Literal["reflection"]


class Node(Authored):
    id: ShortText = Field(description="Unique")
    label: ShortText = Field(description="Shown on the node")
    detail: str | None = omitted_if_none(max_length=12_000, description="Shown when selected")


class Edge(Authored):
    source: ShortText = Field(alias="from", description="A node's id")
    to: ShortText = Field(description="A node's id")
    label: str | None = omitted_if_none(max_length=240, description="Shown on the arrow")


class Diagram(_Titled):
    type: Literal["diagram"]
    caption: LongText = Field(description="What to notice")
    nodes: list[Node] = Field(min_length=1, max_length=12, description="The boxes")
    edges: list[Edge] = Field(default_factory=list, max_length=24, description="The arrows")

    @model_validator(mode="after")
    def _connected_to_its_own_nodes(self) -> Self:
        ids = {node.id for node in self.nodes}
        if len(ids) < len(self.nodes):
            raise ValueError("two nodes have the same id")
        unknown = {end for edge in self.edges for end in (edge.source, edge.to)} - ids
        if unknown:
            raise ValueError(f"an edge names {min(unknown)!r}, which is no node's id")
        return self


class Point(Authored):
    label: ShortText = Field(description="The bar's name")
    value: float = Field(allow_inf_nan=False, description="May be negative")


class Chart(_Titled):
    type: Literal["chart"]
    caption: LongText = Field(description="What to notice")
    unit: str | None = omitted_if_none(max_length=240, description="Unit of the values")
    points: list[Point] = Field(min_length=1, max_length=20, description="The bars")


class PlottedFunction(Authored):
    label: ShortText = Field(description="For the legend")
    expression: ShortText = Field(description="Of one variable, such as sin(x^2)")


class Plot(_Titled):
    type: Literal["plot"]
    caption: LongText = Field(description="What to notice")
    functions: list[PlottedFunction] = Field(min_length=1, max_length=6, description="The curves")
    start: float = Field(alias="from", allow_inf_nan=False, description="The least x")
    end: float = Field(alias="to", allow_inf_nan=False, description="The greatest x")

    @model_validator(mode="after")
    def _has_a_range(self) -> Self:
        if not 0 < self.end - self.start < math.inf:
            raise ValueError("from must be less than to")
        return self


_BY_TYPE = Discriminator(
    "type",
    custom_error_type="block_type",
    custom_error_message=(
        "its type must be 'message', 'diagram', 'chart', 'plot', 'quiz', 'answer', 'code' or 'reflection'"
    ),
)
Content = Annotated[Message | Diagram | Chart | Plot | Quiz | TypedAnswer | Code | Reflection, _BY_TYPE]

"""Shows what the learner may see. An activity's fields are listed one by one, so a new one starts out hidden."""

from typing import Literal

from pydantic import Field

from common.results import ResultModel, omitted_if_none
from tutor.lessons.attempts import Attempt
from tutor.lessons.blocks import (
    Activity,
    AnswerKind,
    Chart,
    Code,
    CodeTest,
    Diagram,
    Edge,
    Message,
    Node,
    Plot,
    Point,
    Quiz,
    Row,
    TypedAnswer,
)
from tutor.lessons.keys import key_of
from tutor.lessons.lesson import Block, Lesson
from tutor.lessons.maths.numbers import read_number
from tutor.lessons.maths.parser import parse_expression
from tutor.lessons.maths.printing import to_latex, to_text
from tutor.lessons.notebook.cards import Card
from tutor.lessons.views import shared
from tutor.lessons.views.shared import AttemptView, BlockHeading, CardHeading, LessonDetails, LessonHeading


class _BlockView(BlockHeading):
    hints_remaining: int = 0


class MessageView(_BlockView):
    body: str
    request_id: str | None = omitted_if_none()
    cut_short: bool | None = omitted_if_none()


class DiagramView(_BlockView):
    caption: str
    nodes: list[Node]
    edges: list[Edge]


class ChartView(_BlockView):
    caption: str
    unit: str | None = omitted_if_none()
    points: list[Point]


class Curve(ResultModel):
    label: str
    expression: str
    values: list[float | None] = Field(description="At even steps of x; null where there is no real value")


class PlotView(_BlockView):
    caption: str
    functions: list[Curve]
    start: float = Field(serialization_alias="from")
    end: float = Field(serialization_alias="to")


class ActivityView(_BlockView):
    prompt: str
    hints: list[str]


class QuizView(ActivityView):
    options: list[str]
    multiple: bool = Field(description="Whether the attempt takes `choices`")
    explanation: str | None = omitted_if_none()


class TypedAnswerView(ActivityView):
    kind: AnswerKind
    explanation: str | None = omitted_if_none()


class CheckLabel(ResultModel):
    """A check's selector and value would spell out the answer."""

    label: str


class CodeView(ActivityView):
    """Tests and expected rows have to reach the browser, because the code runs there."""

    language: str
    starter_code: str
    checks: list[CheckLabel]
    tests: list[CodeTest]
    setup: str | None = omitted_if_none()
    expected_rows: list[Row] | None = omitted_if_none()


BlockView = MessageView | DiagramView | ChartView | PlotView | QuizView | TypedAnswerView | CodeView | ActivityView


class LessonListing(LessonHeading):
    key: str


class LessonView(LessonDetails):
    key: str
    demo: bool
    blocks: list[BlockView]
    attempts: list[AttemptView]


class HintView(ResultModel):
    hint: str
    hints_remaining: int


class CardView(CardHeading):
    """The reference comes only once the learner has answered."""

    lesson_key: str
    answer: str | None = omitted_if_none()
    reference_answer: str | None = omitted_if_none()


class MathsReading(ResultModel):
    """How a typed number or expression is understood."""

    text: str
    latex: str | None = omitted_if_none(description="For an expression")
    values: list[float] | None = omitted_if_none(description="For a number: each value that it can mean")


def lesson_view(lesson: Lesson, base_url: str) -> LessonView:
    return LessonView(
        **shared.detail_fields(lesson, base_url),
        key=lesson.key,
        demo=lesson.origin == "demo",
        blocks=[block_view(lesson, block) for block in lesson.blocks],
        attempts=[attempt_view(lesson, attempt) for attempt in lesson.attempts],
    )


def listing(lesson: Lesson, base_url: str) -> LessonListing:
    return LessonListing(key=lesson.key, **shared.heading_fields(lesson, base_url))


def block_view(lesson: Lesson, block: Block) -> BlockView:
    content, fields = block.content, shared.block_fields(block)
    match content:
        case Message():
            return message_view(block)
        case Diagram():
            return DiagramView(**fields, caption=content.caption, nodes=content.nodes, edges=content.edges)
        case Chart():
            return ChartView(**fields, caption=content.caption, unit=content.unit, points=content.points)
        case Plot():
            pairs = zip(content.functions, block.curves or [], strict=False)
            curves = [Curve(**dict(function), values=values) for function, values in pairs]
            return PlotView(**fields, caption=content.caption, functions=curves, start=content.start, end=content.end)
        case _:
            return _activity_view(lesson, block, content)


def message_view(block: Block) -> MessageView:
    return MessageView(
        **shared.block_fields(block), body=block.body or "", request_id=block.request_id, cut_short=block.cut_short
    )


def attempt_view(lesson: Lesson, attempt: Attempt) -> AttemptView:
    """Choices are turned back into positions on the learner's screen."""
    view = shared.attempt_as_stored(attempt)
    if attempt.chosen:
        order = lesson.block(attempt.block_id).order or []
        positions = sorted(map(order.index, attempt.chosen))
        if attempt.choices:
            view.choices = positions
        else:
            view.choice = positions[0]
    return view


def hint_view(lesson: Lesson, block_id: str, index: int) -> HintView:
    view = block_view(lesson, lesson.block(block_id))
    assert isinstance(view, ActivityView)
    return HintView(hint=view.hints[index], hints_remaining=view.hints_remaining)


def card_view(card: Card) -> CardView:
    view = CardView(**shared.card_fields(card), lesson_key=key_of(card.session_id))
    if card.revealed:
        view.answer = card.answer
        view.reference_answer = card.reference_answer
    return view


def maths_reading(kind: Literal["number", "expression"], text: str) -> MathsReading:
    if kind == "number":
        values = read_number(text)
        return MathsReading(text=" or ".join(f"{value:.12g}" for value in values), values=values)
    expression = parse_expression(text)
    return MathsReading(text=to_text(expression), latex=to_latex(expression))


def _activity_view(lesson: Lesson, block: Block, activity: Activity) -> ActivityView:
    fields = shared.block_fields(block) | {
        "prompt": activity.prompt,
        "hints": activity.hints[: block.hints_revealed],
        "hints_remaining": len(activity.hints) - block.hints_revealed,
    }
    has_passed = any(attempt.block_id == block.id and attempt.passed for attempt in lesson.attempts)
    if isinstance(activity, Quiz | TypedAnswer) and has_passed:
        fields["explanation"] = activity.explanation
    match activity:
        case Quiz():
            options = [activity.options[index] for index in block.order or ()]
            return QuizView(**fields, options=options, multiple=activity.correct_indexes is not None)
        case TypedAnswer():
            return TypedAnswerView(**fields, kind=activity.kind)
        case Code():
            return CodeView(
                **fields,
                language=activity.language,
                starter_code=activity.starter_code,
                checks=[CheckLabel(label=check.label) for check in activity.checks],
                tests=activity.tests,
                setup=activity.setup,
                expected_rows=activity.expected_rows,
            )
        case _:
            return ActivityView(**fields)

"""Shows the lesson inside ChatGPT and Claude, as an MCP App.

A view is handed its tool's arguments and result, and hiding a tool from the model is not access control. So every tool
here takes only the learner's key, and returns only what the learner's routes would.
"""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from api.framework.context import CallContext, Reply
from api.framework.toolset import ADDS, READS, Resource
from api.routes import pages
from api.toolsets.lessons import learner
from api.toolsets.lessons.learner import PanelView
from api.toolsets.lessons.results import ShownLessonResult, action_fields, tutor_reply
from api.toolsets.lessons.toolset import RESULTS, lessons, panel_url, toolset
from tutor.lessons.attempts import Answer, Choice, Choices, Confidence, Reasoning, RuntimeEvidence, Submission
from tutor.lessons.keys import read_key
from tutor.lessons.models import json_size
from tutor.lessons.views.learner import BlockView, listing, maths_reading
from tutor.lessons.views.shared import AttemptView

STUDY_URI = "ui://lesson/study.html"

Key = Annotated[str, "The learner's key."]
BlockId = Annotated[str, "The activity."]

_FOR_THE_VIEW = {"ui": {"visibility": ["app"]}}
_VIEWS = "tutor.lessons.views"
_MAX_VIEW_CHARACTERS = 95_000


@toolset.resources
async def study_resource(call: CallContext) -> Sequence[Resource]:
    async def read() -> str:
        return pages.study_app()

    description = "The open activity, for the learner to answer in the chat."
    return [
        Resource(STUDY_URI, "Study", description, "text/html;profile=mcp-app", read, {"ui": {"prefersBorder": True}})
    ]


@toolset.tool(
    "Show the lesson in the chat", READS, result=f"{RESULTS}:ShownLessonResult", meta={"ui": {"resourceUri": STUDY_URI}}
)
async def tutor_show_lesson(call: CallContext, key: Annotated[str, "The part of the lesson's url after #."]) -> Reply:
    """Use after adding an activity, so the learner can answer here in the chat. They tell you when they have."""
    lesson = await lessons(call).open(read_key(key))
    shown = listing(lesson, await panel_url(call))
    fields = action_fields(lesson)
    if not fields["from_learner"]:
        fields["next"] = "End your turn and let them work; then read the attempt with tutor_get_events."
    summary = f"If this chat shows no lesson, the learner can open it at {shown.url}"
    return tutor_reply(summary, ShownLessonResult(**dict(shown), **fields))


@toolset.tool("Lesson view", READS, result="api.toolsets.lessons.learner:PanelView", meta=_FOR_THE_VIEW)
async def tutor_app_view(call: CallContext, key: Key) -> Reply:
    """Only for the embedded lesson: what the learner sees."""
    view = await learner.panel_view(call, await lessons(call).open(read_key(key)))
    return Reply(f"The lesson is at {view.url}", _latest_part(view).to_json())


@toolset.tool("Send the learner's attempt", ADDS, result=f"{_VIEWS}.shared:AttemptView", meta=_FOR_THE_VIEW)
async def tutor_app_attempt(
    call: CallContext,
    key: Key,
    block_id: BlockId,
    confidence: Annotated[Confidence, "How sure they are."],
    answer: Annotated[Answer | None, "Their text or code."] = None,
    choice: Annotated[Choice | None, "The option, as shown."] = None,
    choices: Annotated[Choices | None, "Or several."] = None,
    reasoning: Annotated[Reasoning | None, "Their reasoning."] = None,
    runtime_evidence: Annotated[RuntimeEvidence | None, "The browser's report."] = None,
) -> Reply:
    """Only for the embedded lesson. Never answer for the learner."""
    submission = Submission(
        block_id=block_id,
        answer=answer,
        choice=choice,
        choices=choices,
        reasoning=reasoning,
        confidence=confidence,
        runtime_evidence=runtime_evidence,
    )
    attempt = await learner.submit_attempt(call, read_key(key), submission)
    return Reply(f"Attempt {attempt.id} is saved, as {attempt.result.status}.", attempt.to_json())


@toolset.tool("Reveal a hint", ADDS, result=f"{_VIEWS}.learner:HintView", meta=_FOR_THE_VIEW)
async def tutor_app_hint(
    call: CallContext, key: Key, block_id: BlockId, seen: Annotated[int | None, Field(ge=0), "Hints on screen."] = None
) -> Reply:
    """Only for the embedded lesson: the learner's next hint."""
    hint = await learner.reveal_hint(call, read_key(key), block_id, seen)
    return Reply(hint.hint, hint.to_json())


@toolset.tool("Read typed maths", READS, result=f"{_VIEWS}.learner:MathsReading", meta=_FOR_THE_VIEW)
async def tutor_app_read_maths(
    call: CallContext,
    kind: Annotated[Literal["number", "expression"], "What is asked for."],
    answer: Annotated[str, "What they typed."],
) -> Reply:
    """Only for the embedded lesson: how an answer would be read."""
    reading = maths_reading(kind, answer)
    return Reply(reading.text, reading.to_json())


def _latest_part(view: PanelView) -> PanelView:
    """Cuts the view to fit a tool's result. The open activity and its latest attempt are kept, then the newest."""
    current = (view.progress.active_block_id, view.progress.last_attempt_id)
    entries: list[BlockView | AttemptView] = [*view.blocks, *view.attempts]
    entries.sort(key=lambda entry: (entry.id in current, entry.created_at), reverse=True)
    room = _MAX_VIEW_CHARACTERS - json_size(view.model_copy(update={"blocks": [], "attempts": []}))
    kept = set()
    for entry in entries:
        room -= json_size(entry) + len(", ")
        if room >= 0 or entry.id in current:
            kept.add(entry.id)
    blocks = [block for block in view.blocks if block.id in kept]
    attempts = [attempt for attempt in view.attempts if {attempt.id, attempt.block_id} <= kept]
    return view.model_copy(update={"blocks": blocks, "attempts": attempts})

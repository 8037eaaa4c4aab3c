"""The lesson inside ChatGPT and Claude, as an MCP App.

A view is handed its tool's arguments and result, and hiding a tool from the model is not access control. So every tool
here takes only the learner's key, and returns only what the learner's routes would.
"""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from api.framework.context import CallContext, Reply
from api.framework.toolset import ADDS, READS, Resource
from api.routes import pages
from api.toolsets.lessons import learner
from api.toolsets.lessons.toolset import panel_url, reply, shelf, toolset
from tutor.lessons import learner_view
from tutor.lessons.attempts import Answer, Choice, Confidence, Reasoning, RuntimeEvidence, Submission
from tutor.lessons.keys import read_key

STUDY_URI = "ui://lesson/study.html"

Key = Annotated[str, "The learner's key."]
BlockId = Annotated[str, "The activity."]

_FOR_THE_VIEW = {"ui": {"visibility": ["app"]}}
_ROOM_FOR_THE_VIEW = 95_000


@toolset.resources
async def study_resource(call: CallContext) -> Sequence[Resource]:
    async def read() -> str:
        return pages.study_app()

    description = "The open activity, for the learner to answer in the chat."
    return [
        Resource(STUDY_URI, "Study", description, "text/html;profile=mcp-app", read, {"ui": {"prefersBorder": True}})
    ]


@toolset.tool("Show the lesson in the chat", READS, meta={"ui": {"resourceUri": STUDY_URI}})
async def tutor_show_lesson(call: CallContext, key: Annotated[str, "The part of the lesson's url after #."]) -> Reply:
    """Use after adding an activity, so the learner can answer here in the chat. Their attempt starts your next turn."""
    lesson = await shelf(call).open(read_key(key))
    listing = learner_view.listing(lesson, await panel_url(call))
    summary = f"If this chat shows no lesson, the learner can open it at {listing['url']}"
    return reply(summary, listing, "End your turn and let them work; then read the attempt with tutor_get_events.")


@toolset.tool("Lesson view", READS, meta=_FOR_THE_VIEW)
async def tutor_app_view(call: CallContext, key: Key) -> Reply:
    """Only for the embedded lesson: what the learner sees."""
    view = learner.view(call, await shelf(call).open(read_key(key)), await panel_url(call))
    return Reply(f"The lesson is at {view['url']}", learner_view.latest_part(view, _ROOM_FOR_THE_VIEW))


@toolset.tool("Send the learner's attempt", ADDS, meta=_FOR_THE_VIEW)
async def tutor_app_attempt(
    call: CallContext,
    key: Key,
    block_id: BlockId,
    confidence: Annotated[Confidence, "How sure they are."],
    answer: Annotated[Answer | None, "Their text or code."] = None,
    choice: Annotated[Choice | None, "The option, as shown."] = None,
    reasoning: Annotated[Reasoning | None, "Their reasoning."] = None,
    runtime_evidence: Annotated[RuntimeEvidence | None, "The browser's report."] = None,
) -> Reply:
    """Only for the embedded lesson. Never answer for the learner."""
    submission = Submission(
        block_id=block_id,
        answer=answer,
        choice=choice,
        reasoning=reasoning,
        confidence=confidence,
        runtime_evidence=runtime_evidence,
    )
    attempt = await learner.attempt(call, read_key(key), submission)
    return Reply(f"Attempt {attempt['id']} is saved, as {attempt['result']['status']}.", attempt)


@toolset.tool("Reveal a hint", ADDS, meta=_FOR_THE_VIEW)
async def tutor_app_hint(
    call: CallContext, key: Key, block_id: BlockId, seen: Annotated[int | None, Field(ge=0), "Hints on screen."] = None
) -> Reply:
    """Only for the embedded lesson: the learner's next hint."""
    hint = await learner.hint(call, read_key(key), block_id, seen)
    return Reply(hint["hint"], hint)

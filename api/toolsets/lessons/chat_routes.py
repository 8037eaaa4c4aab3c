"""Serves the routes of the panel's built-in chat."""

from typing import Annotated, Self

from fastapi import Query
from pydantic import model_validator

from api.errors import ApiError
from api.routes.router import Call, json_router
from api.toolsets.lessons import agent
from api.toolsets.lessons.agent import AgentStatus
from api.toolsets.lessons.lesson_routes import LessonKey, RequestId
from api.toolsets.lessons.toolset import lessons, notebooks
from common.results import ResultModel
from tutor.lessons.chat import runs
from tutor.lessons.errors import LessonError
from tutor.lessons.keys import read_key
from tutor.lessons.lesson import Block, Lesson
from tutor.lessons.models import LessonModel, LongText
from tutor.lessons.views.learner import MessageView, message_view

router = json_router("lessons")


class ChatRequest(LessonModel):
    body: LongText | None = None
    retry: bool = False
    request_id: RequestId = None

    @model_validator(mode="after")
    def _one_of_the_two(self) -> Self:
        if self.retry == (self.body is not None):
            raise ValueError("send either a body or retry: true")
        return self


class Exchange(ResultModel):
    learner_message: MessageView | None
    tutor_message: MessageView | None


class Cancellation(ResultModel):
    cancelled: bool


@router.post("/api/sessions/{key}/chat")
async def chat(call: Call, key: LessonKey, sent: ChatRequest) -> Exchange:
    """Runs a turn of the built-in tutor. A refusal has `saved: true` if the message was kept all the same."""
    from api.toolsets.lessons.agent_tools import bound_tools
    from tutor.lessons.chat import turn

    body, request_id = sent.body, sent.request_id
    try:
        model = agent.model_for(call.settings, await lessons(call).open(key))
    except ApiError as absent:
        if body is None:
            raise
        lesson, _ = await lessons(call).change(key, lambda lesson: turn.leave_message(lesson, body, request_id))
        if absent.code == "forbidden":
            raise LessonError(absent.code, f"{absent} Your message is saved for your tutor.", saved=True) from None
        return _exchange(lesson, request_id, None)
    tutor = turn.Agent(model, bound_tools(call), agent.HOSTED_TURNS if call.settings.hosted else None)
    lesson, reply = await turn.Turn(notebooks(call), key, tutor).take(body, request_id)
    return _exchange(lesson, request_id, reply)


@router.post("/api/sessions/{key}/chat/cancel")
async def cancel_chat(call: Call, key: LessonKey) -> Cancellation:
    """Stops the turn that is running. What it has already saved stays."""
    _, cancelled = await lessons(call).change(key, runs.cancel)
    return Cancellation(cancelled=cancelled)


@router.get("/api/agent")
async def agent_status(call: Call, key: Annotated[str | None, Query(alias="sessionId")] = None) -> AgentStatus:
    """Says whether there is a built-in tutor and, given a learner's key, what it is doing in that lesson."""
    lesson = await lessons(call).open(read_key(key)) if key else None
    status = agent.agent_status(call.settings, lesson)
    if lesson and status.session:
        status.session.elapsed_seconds = runs.elapsed_seconds(lesson)
    return status


def _exchange(lesson: Lesson, request_id: str | None, reply: Block | None) -> Exchange:
    sent = (block for block in lesson.blocks if request_id and block.request_id == request_id)
    question = next(sent, None) or runs.last_said_by(lesson, "learner")
    return Exchange(
        learner_message=message_view(question) if question else None,
        tutor_message=message_view(reply) if reply else None,
    )

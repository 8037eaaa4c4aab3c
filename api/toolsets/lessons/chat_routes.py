"""The routes of the panel's built-in chat."""

from typing import Annotated, Self

from fastapi import Query, Response
from pydantic import model_validator

from api.errors import ApiError
from api.routes.responses import json_response
from api.routes.router import Call, json_router
from api.toolsets.lessons import agent
from api.toolsets.lessons.routes import LessonKey
from api.toolsets.lessons.toolset import shelf
from tutor.lessons.chat import runs
from tutor.lessons.errors import LessonError
from tutor.lessons.keys import read_key
from tutor.lessons.learner_view import block_view
from tutor.lessons.lesson import Block, Lesson
from tutor.lessons.models import Long, Shape

router = json_router("lessons")


class ChatRequest(Shape):
    body: Long | None = None
    retry: bool = False

    @model_validator(mode="after")
    def _one_of_the_two(self) -> Self:
        if self.retry == (self.body is not None):
            raise ValueError("send either a body or retry: true")
        return self


@router.post("/api/sessions/{key}/chat")
async def chat(call: Call, key: LessonKey, sent: ChatRequest) -> Response:
    from api.toolsets.lessons.agent_tools import bound_tools
    from tutor.lessons.chat import turn

    body = sent.body
    try:
        model = agent.model_for(call.settings, await shelf(call).open(key))
    except ApiError as absent:
        if body is None:
            raise
        lesson, _ = await shelf(call).change(key, lambda lesson: turn.leave_message(lesson, body))
        if absent.code == "forbidden":
            raise LessonError(absent.code, f"{absent} Your message is saved for your tutor.", saved=True) from None
        return _exchange(lesson, None)
    tutor = turn.Agent(model, bound_tools(call), agent.HOSTED_TURNS if call.settings.hosted else None)
    return _exchange(*await turn.Turn(shelf(call), key, tutor).take(body))


@router.post("/api/sessions/{key}/chat/cancel")
async def cancel_chat(call: Call, key: LessonKey) -> Response:
    _, cancelled = await shelf(call).change(key, runs.cancel)
    return json_response({"cancelled": cancelled})


@router.get("/api/agent")
async def agent_status(call: Call, key: Annotated[str | None, Query(alias="sessionId")] = None) -> Response:
    lesson = await shelf(call).open(read_key(key)) if key else None
    report = agent.report(call.settings, lesson)
    if lesson:
        report["session"]["elapsedSeconds"] = runs.elapsed_seconds(lesson)
    return json_response(report)


def _exchange(lesson: Lesson, answer: Block | None) -> Response:
    question = runs.last_said_by(lesson, "learner")
    return json_response(
        {
            "learnerMessage": question and block_view(lesson, question),
            "tutorMessage": answer and block_view(lesson, answer),
        }
    )

"""Serves the learner's routes. The key in the path is all the access there is, and opens only the learner's view."""

import hashlib
import json
from typing import Annotated, Literal

from fastapi import Depends, Request, Response
from pydantic import Field

from api import VERSION
from api.framework.access import word_in
from api.routes.responses import json_response, read_object
from api.routes.router import Call, json_router
from api.toolsets.lessons import learner
from api.toolsets.lessons.agent import agent_status
from api.toolsets.lessons.learner import PanelView
from api.toolsets.lessons.toolset import lessons, notebooks, store_new_lesson
from common.results import ResultModel
from tutor.lessons import actions, demo
from tutor.lessons.attempts import Submission
from tutor.lessons.keys import read_key
from tutor.lessons.lesson import DemoSubject, Language, Topic
from tutor.lessons.models import LessonModel, LongText
from tutor.lessons.views.learner import HintView, MathsReading, MessageView, maths_reading, message_view
from tutor.lessons.views.shared import AttemptView

router = json_router("lessons")

RequestId = Annotated[str | None, Field(max_length=200, description="The same id again returns the first result")]


class _NewLessonRequest(LessonModel):
    notebook: str | None = None
    request_id: RequestId = Field(None, min_length=16)
    """Sending it again returns the lesson's keys, so it must be random."""


class NewLesson(Topic, _NewLessonRequest):
    pass


class NewDemo(_NewLessonRequest):
    subject: DemoSubject = "html"
    language: str | None = None


class StartedDemo(PanelView):
    notebook: str | None


class StartedLesson(StartedDemo):
    session_id: str


class HintRequest(LessonModel):
    block_id: str
    seen: int | None = Field(None, ge=0)


class NewMessage(LessonModel):
    body: LongText
    request_id: RequestId = None


class TypedMaths(LessonModel):
    kind: Literal["number", "expression"]
    answer: str


class Deletion(ResultModel):
    deleted: bool = True


async def _lesson_key(key: str) -> str:
    return read_key(key)


LessonKey = Annotated[str, Depends(_lesson_key)]


@router.post("/api/sessions")
async def start_lesson(call: Call, form: NewLesson, request: Request) -> StartedLesson:
    """Starts a lesson. With `palavra_magica`, a hosted server lets the built-in tutor teach it."""
    call.word = word_in(await read_object(request))
    lesson = await store_new_lesson(call, actions.new_lesson(form, "form"), form.notebook, form.request_id)
    view = await learner.panel_view(call, lesson)
    return StartedLesson(**dict(view), session_id=lesson.id, notebook=lesson.notebook)


@router.post("/api/demo")
async def start_demo(call: Call, form: NewDemo, request: Request) -> StartedDemo:
    """Starts a lesson that needs no model, in English or Portuguese."""
    wanted = form.language or request.headers.get("accept-language", "")
    language: Language = "pt" if wanted.strip().lower().startswith("pt") else "en"
    lesson = await store_new_lesson(call, demo.new_demo(form.subject, language), form.notebook, form.request_id)
    return StartedDemo(**dict(await learner.panel_view(call, lesson)), notebook=lesson.notebook)


@router.get("/api/sessions/{key}", response_model=PanelView)
async def view_lesson(call: Call, key: LessonKey, request: Request) -> Response:
    """Returns the lesson as its learner sees it, or 304 for the current ETag."""
    lesson = await lessons(call).open(key)
    # Whatever else changes the view adds an event, so an idle poll need not build it.
    state = [VERSION, lesson.key, lesson.cursor, agent_status(call.settings, lesson).to_json()]
    etag = f'"{hashlib.sha256(json.dumps(state).encode()).hexdigest()[:20]}"'
    if etag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers={"etag": etag})
    view = await learner.panel_view(call, lesson)
    return json_response(view.to_json(), headers={"etag": etag})


@router.delete("/api/sessions/{key}")
async def delete_lesson(call: Call, key: LessonKey) -> Deletion:
    """Erases a lesson, with its review cards and the notes that the tutor made in it."""
    await notebooks(call).delete_lesson(await lessons(call).open(key))
    return Deletion()


@router.post("/api/sessions/{key}/attempts")
async def send_attempt(call: Call, key: LessonKey, submission: Submission) -> AttemptView:
    """Answers the open activity, or amends an answer that awaits review. A repeat of the latest returns that one."""
    return await learner.submit_attempt(call, key, submission)


@router.post("/api/sessions/{key}/hints")
async def take_hint(call: Call, key: LessonKey, wanted: HintRequest) -> HintView:
    """Reveals the next hint. `seen` is how many are on screen, which makes a double click one hint."""
    return await learner.reveal_hint(call, key, wanted.block_id, wanted.seen)


@router.post("/api/sessions/{key}/messages")
async def send_message(call: Call, key: LessonKey, message: NewMessage) -> MessageView:
    """Leaves a message for the tutor."""
    lesson, block_id = await lessons(call).change(
        key, lambda lesson: actions.add_message(lesson, "learner", message.body, message.request_id)
    )
    return message_view(lesson.block(block_id))


@router.post("/api/maths/read")
async def read_maths(typed: TypedMaths) -> MathsReading:
    """Says how a typed answer would be read. It grades and stores nothing."""
    return maths_reading(typed.kind, typed.answer)

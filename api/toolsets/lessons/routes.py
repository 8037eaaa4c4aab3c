"""The learner's routes. The key in the path is all the access there is, and it opens only the learner's view."""

import hashlib
import json
from typing import Annotated

from fastapi import Depends, Request, Response
from pydantic import Field

from api import VERSION
from api.framework.access import word_in
from api.routes.responses import json_response, read_object
from api.routes.router import Call, json_router
from api.toolsets.lessons import agent, learner
from api.toolsets.lessons.toolset import panel_url, shelf, store_new
from tutor.lessons import actions, demo, learner_view
from tutor.lessons.attempts import Submission
from tutor.lessons.keys import read_key
from tutor.lessons.lesson import Topic
from tutor.lessons.models import Long, Shape

router = json_router("lessons")


class NewLesson(Topic):
    notebook: str | None = None


class NewDemo(Shape):
    language: str | None = None
    notebook: str | None = None


class HintWanted(Shape):
    block_id: str
    seen: int | None = Field(None, ge=0)


class NewMessage(Shape):
    body: Long


async def _lesson_key(key: str) -> str:
    return read_key(key)


LessonKey = Annotated[str, Depends(_lesson_key)]


@router.post("/api/sessions")
async def start_lesson(call: Call, form: NewLesson, request: Request) -> Response:
    call.word = word_in(await read_object(request))
    lesson = actions.begin(form, "form")
    await store_new(call, lesson, form.notebook)
    view = learner.view(call, lesson, await panel_url(call))
    return json_response({**view, "sessionId": lesson.id, "notebook": lesson.notebook})


@router.post("/api/demo")
async def start_demo(call: Call, wanted: NewDemo, request: Request) -> Response:
    language = wanted.language or request.headers.get("accept-language", "")
    lesson = demo.begin("pt" if language.strip().lower().startswith("pt") else "en")
    await store_new(call, lesson, wanted.notebook)
    return json_response(learner.view(call, lesson, await panel_url(call)))


@router.get("/api/sessions/{key}")
async def view_lesson(call: Call, key: LessonKey, request: Request) -> Response:
    lesson = await shelf(call).open(key)
    # Whatever else changes the view adds an event, so an idle poll need not build it.
    state = [VERSION, lesson.key, lesson.cursor, agent.report(call.settings, lesson)]
    etag = f'"{hashlib.sha256(json.dumps(state).encode()).hexdigest()[:20]}"'
    if etag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers={"etag": etag, "cache-control": "no-store"})
    return json_response(learner.view(call, lesson, await panel_url(call)), headers={"etag": etag})


@router.post("/api/sessions/{key}/attempts")
async def send_attempt(call: Call, key: LessonKey, submission: Submission) -> Response:
    return json_response(await learner.attempt(call, key, submission))


@router.post("/api/sessions/{key}/hints")
async def take_hint(call: Call, key: LessonKey, wanted: HintWanted) -> Response:
    return json_response(await learner.hint(call, key, wanted.block_id, wanted.seen))


@router.post("/api/sessions/{key}/messages")
async def send_message(call: Call, key: LessonKey, message: NewMessage) -> Response:
    lesson, block_id = await shelf(call).change(key, lambda lesson: actions.say(lesson, "learner", message.body))
    return json_response(learner_view.block_view(lesson, lesson.block(block_id)))

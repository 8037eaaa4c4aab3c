"""The learner's routes. The key in the path is all the access there is, and it opens only the learner's view."""

import hashlib
import json

from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response

from api import VERSION
from api.framework.access import word_in
from api.framework.context import CallContext
from api.routes.responses import json_response, read_model, read_object
from api.toolsets.lessons import agent, learner
from api.toolsets.lessons.toolset import panel_url, shelf, store_new, toolset
from tutor.lessons import actions, demo, learner_view
from tutor.lessons.attempts import Submission
from tutor.lessons.keys import read_key
from tutor.lessons.lesson import Topic
from tutor.lessons.models import Long, Shape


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


def key_in(request: Request) -> str:
    return read_key(request.path_params["key"])


@toolset.route("POST", "/api/sessions")
async def start_lesson(call: CallContext, request: Request) -> Response:
    form = await read_model(request, NewLesson)
    call.word = word_in(await read_object(request))
    lesson = actions.begin(form, "form")
    await store_new(call, lesson, form.notebook)
    view = learner.view(call, lesson, await panel_url(call))
    return json_response({**view, "sessionId": lesson.id, "notebook": lesson.notebook})


@toolset.route("POST", "/api/demo")
async def start_demo(call: CallContext, request: Request) -> Response:
    wanted = await read_model(request, NewDemo)
    language = wanted.language or request.headers.get("accept-language", "")
    lesson = demo.begin("pt" if language.strip().lower().startswith("pt") else "en")
    await store_new(call, lesson, wanted.notebook)
    return json_response(learner.view(call, lesson, await panel_url(call)))


@toolset.route("GET", "/api/sessions/{key}")
async def view_lesson(call: CallContext, request: Request) -> Response:
    lesson = await shelf(call).open(key_in(request))
    # Whatever else changes the view adds an event, so an idle poll need not build it.
    state = [VERSION, lesson.key, lesson.cursor, agent.report(call.settings, lesson)]
    etag = f'"{hashlib.sha256(json.dumps(state).encode()).hexdigest()[:20]}"'
    if etag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers={"etag": etag, "cache-control": "no-store"})
    return json_response(learner.view(call, lesson, await panel_url(call)), headers={"etag": etag})


@toolset.route("POST", "/api/sessions/{key}/attempts")
async def send_attempt(call: CallContext, request: Request) -> Response:
    return json_response(await learner.attempt(call, key_in(request), await read_model(request, Submission)))


@toolset.route("POST", "/api/sessions/{key}/hints")
async def take_hint(call: CallContext, request: Request) -> Response:
    key, wanted = key_in(request), await read_model(request, HintWanted)
    return json_response(await learner.hint(call, key, wanted.block_id, wanted.seen))


@toolset.route("POST", "/api/sessions/{key}/messages")
async def send_message(call: CallContext, request: Request) -> Response:
    key, message = key_in(request), await read_model(request, NewMessage)
    lesson, block_id = await shelf(call).change(key, lambda lesson: actions.say(lesson, "learner", message.body))
    return json_response(learner_view.block_view(lesson, lesson.block(block_id)))

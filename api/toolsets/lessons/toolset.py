"""The family itself, its guide, and what its tools and routes share."""

import json
from collections.abc import Sequence
from typing import Annotated

from api.config.services import Services
from api.framework.context import CallContext, Reply
from api.framework.limits import RateLimit
from api.framework.result_size import MAX_RESULT_CHARACTERS
from api.framework.toolset import Resource, Toolset
from api.toolsets.lessons import panel_process
from tutor.lessons import guide
from tutor.lessons.lesson import Lesson
from tutor.lessons.models import JsonObject, weight
from tutor.lessons.notebooks import Notebooks
from tutor.lessons.repository import LessonRepository

toolset = Toolset("lessons", guide.IN_BRIEF)

SessionId = Annotated[str, "From tutor_start_session or tutor_list_sessions."]

_LEAST_TEXT = 2_000


@toolset.prompt("Tutor me")
async def active_learning_tutor(call: CallContext) -> str:
    """Teach me something, in a lesson where I predict, practise, explain and transfer."""
    return guide.in_full()


@toolset.resources
async def guide_resource(call: CallContext) -> Sequence[Resource]:
    async def read() -> str:
        return guide.in_full()

    return [Resource("tutor://guide", "Teaching guide", "How to run a lesson well.", "text/markdown", read)]


def shelf(call: CallContext) -> LessonRepository:
    return LessonRepository(call.services.private, call.keeper)


def notebooks(call: CallContext) -> Notebooks:
    return Notebooks(shelf(call), one_user=not call.settings.hosted)


async def panel_url(call: CallContext) -> str:
    """Where a learner's links start. Over stdio there is no web server, so this starts the panel's."""
    return call.base_url or await panel_process.ensure_running(call.settings)


async def store_new(call: CallContext, lesson: Lesson, notebook: str | None) -> None:
    if call.word:
        call.require_keeper()  # Or a mistyped word would quietly cost the lesson its built-in tutor.
    lesson.chat.invited = call.keeper
    if call.settings.hosted and not call.keeper:
        call.services.use(_new_lessons).spend(call.client)
    if lesson.origin == "demo" and call.settings.hosted and not notebook:
        await shelf(call).add(lesson)  # Nobody would be told the notebook, so its write is saved.
    else:
        await notebooks(call).start(lesson, notebook)


def reply(summary: str, data: JsonObject, next_step: str, *, show: JsonObject | None = None) -> Reply:
    """The text repeats the data, or just `show`, as JSON, which keeps a learner's words visibly apart from ours."""
    details = json.dumps(data if show is None else show, ensure_ascii=False)
    data = {**data, "next": next_step}
    room = max(_LEAST_TEXT, MAX_RESULT_CHARACTERS - _LEAST_TEXT - weight(data))
    if (needed := weight(details)) > room:
        details = f"{details[: len(details) * room // needed]}… (cut to fit; the structured result has the rest)"
    return Reply(f"{summary}\n{details}\nNext: {next_step}", data)


def _new_lessons(_: Services) -> RateLimit:
    # A connector's users all come from its few addresses, hence the generous share.
    return RateLimit("new lessons", count=300, minutes=10)

"""Declares the lessons' toolset and its guide, and holds what its tools and routes share."""

from collections.abc import Sequence
from typing import Annotated

from api.config.services import Services
from api.framework.context import CallContext
from api.framework.limits import RateLimit
from api.framework.toolset import Resource, Toolset
from api.toolsets.lessons import panel_process
from tutor.lessons import guide
from tutor.lessons.keys import id_for_request, read_notebook
from tutor.lessons.lesson import Lesson
from tutor.lessons.notebook.repository import NotebookRepository
from tutor.lessons.repository import LessonRepository

toolset = Toolset("lessons", guide.INSTRUCTIONS)

SessionId = Annotated[str, "The lesson's sessionId."]

RESULTS = "api.toolsets.lessons.results"


@toolset.prompt("Tutor me")
async def active_learning_tutor(call: CallContext) -> str:
    """Teach me something, in a lesson where I predict, practise, explain and transfer."""
    return guide.full_text()


@toolset.resources
async def guide_resource(call: CallContext) -> Sequence[Resource]:
    async def read() -> str:
        return guide.full_text()

    return [Resource("tutor://guide", "Teaching guide", "How to run a lesson well.", "text/markdown", read)]


def lessons(call: CallContext) -> LessonRepository:
    return LessonRepository(call.services.private, call.keeper)


def notebooks(call: CallContext) -> NotebookRepository:
    return NotebookRepository(lessons(call), has_default=not call.settings.hosted)


async def panel_url(call: CallContext) -> str:
    """Returns where a learner's links start. Over stdio there is no web server, so this starts the panel's."""
    return call.base_url or await panel_process.ensure_running(call.settings)


async def store_new_lesson(
    call: CallContext, lesson: Lesson, notebook: str | None, request_id: str | None = None
) -> Lesson:
    """Returns the stored lesson, which is the first one if this request has come before."""
    if call.word:
        call.require_keeper()  # Or a mistyped word would quietly cost the lesson its built-in tutor.
    lesson.chat.invited = call.keeper
    if call.settings.hosted and not call.keeper:
        call.services.use(_new_lessons).spend(call.client)
    if request_id:
        # Two strangers who pick the same id must not be handed one lesson.
        scope = read_notebook(notebook) if notebook else f"{lesson.title}\n{lesson.goal}"
        lesson.id = id_for_request(request_id, scope)
        earlier = await lessons(call).find(lesson.key)
        if earlier:
            return earlier
    return await notebooks(call).add_lesson(lesson, notebook)


def _new_lessons(_: Services) -> RateLimit:
    # A connector's users all come from its few addresses, hence the generous share.
    return RateLimit("new lessons", count=300, minutes=10)

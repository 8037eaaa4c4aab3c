"""Does what a learner's key allows, the same from the panel and from inside a chat."""

from pydantic import Field

from api.config.runtimes import runtime_urls
from api.framework.context import CallContext
from api.toolsets.lessons.agent import AgentStatus, agent_status
from api.toolsets.lessons.toolset import lessons, panel_url
from tutor.lessons import actions, demo
from tutor.lessons.attempts import Submission
from tutor.lessons.lesson import Lesson
from tutor.lessons.views import learner
from tutor.lessons.views.learner import HintView, LessonView
from tutor.lessons.views.shared import AttemptView


class PanelView(LessonView):
    """A lesson as its learner sees it."""

    agent: AgentStatus
    min_poll_seconds: int = Field(description="The least pause between two polls that the store can bear")
    runtime_urls: dict[str, str] = Field(description="Where the browser downloads each language that it runs")


async def panel_view(call: CallContext, lesson: Lesson) -> PanelView:
    view = learner.lesson_view(lesson, await panel_url(call))
    status = agent_status(call.settings, lesson)
    return PanelView(
        **dict(view),
        agent=status,
        min_poll_seconds=lessons(call).min_poll_seconds,
        runtime_urls=runtime_urls(call.settings),
    )


async def submit_attempt(call: CallContext, key: str, submission: Submission) -> AttemptView:
    def submit(lesson: Lesson) -> str:
        attempt_id = actions.submit(lesson, submission)
        demo.continue_demo(lesson)
        return attempt_id

    lesson, attempt_id = await lessons(call).change(key, submit)
    return learner.attempt_view(lesson, lesson.attempt(attempt_id))


async def reveal_hint(call: CallContext, key: str, block_id: str, seen: int | None) -> HintView:
    lesson, index = await lessons(call).change(key, lambda lesson: actions.reveal_hint(lesson, block_id, seen))
    return learner.hint_view(lesson, block_id, index)

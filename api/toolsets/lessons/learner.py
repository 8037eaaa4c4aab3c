"""What a learner's key can do, the same from the panel and from inside a chat."""

from api.framework.context import CallContext
from api.toolsets.lessons import agent
from api.toolsets.lessons.toolset import shelf
from tutor.lessons import actions, demo, learner_view
from tutor.lessons.attempts import Submission
from tutor.lessons.lesson import Lesson
from tutor.lessons.models import JsonObject


def view(call: CallContext, lesson: Lesson, base_url: str) -> JsonObject:
    return {**learner_view.lesson_view(lesson, base_url), "agent": agent.report(call.settings, lesson)}


async def attempt(call: CallContext, key: str, submission: Submission) -> JsonObject:
    def submit(lesson: Lesson) -> str:
        attempt_id = actions.submit(lesson, submission)
        demo.carry_on(lesson)
        return attempt_id

    lesson, attempt_id = await shelf(call).change(key, submit)
    return learner_view.attempt_view(lesson, lesson.attempt(attempt_id))


async def hint(call: CallContext, key: str, block_id: str, seen: int | None) -> JsonObject:
    lesson, index = await shelf(call).change(key, lambda lesson: actions.reveal_hint(lesson, block_id, seen))
    return learner_view.hint_view(lesson, block_id, index)

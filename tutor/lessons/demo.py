"""The demo lessons have a script in place of a tutor. Each moves on in the same write as the attempt that earns it."""

from functools import cache
from importlib.resources import files

from pydantic import Field

from tutor.lessons import actions
from tutor.lessons.attempts import Attempt
from tutor.lessons.blocks import Content, LearnerProfile, Plan
from tutor.lessons.lesson import DemoSubject, Language, Lesson, Topic
from tutor.lessons.models import LessonModel
from tutor.lessons.progress import Stage


class _Script(LessonModel):
    topic: Topic
    plan: Plan
    stages: dict[Stage, list[Content]]
    ending: Content
    feedback: dict[str, str] = Field(default_factory=dict)
    """What is said about a run of the learner's code that has `passed` or `failed`."""


def new_demo(subject: DemoSubject, language: Language) -> Lesson:
    script = _script(subject, language)
    lesson = actions.new_lesson(script.topic, "demo")
    lesson.demo_subject = subject
    lesson.demo_language = language
    actions.set_plan(lesson, LearnerProfile(time_available_minutes=10), script.plan)
    _teach(lesson, script)
    return lesson


def continue_demo(lesson: Lesson) -> None:
    """Call after any attempt. It does nothing in a lesson that has a tutor."""
    if lesson.demo_language is None:
        return
    script = _script(lesson.demo_subject or "html", lesson.demo_language)
    attempt = lesson.attempts[-1]
    if lesson.progress.status == "awaiting_review":
        _stand_in_for_the_review(lesson, attempt, script.feedback)
    if lesson.progress.status == "ready_for_transition":
        actions.advance(lesson, attempt.id, "The answer passed." if attempt.passed else "Recorded, and not marked.")
        _teach(lesson, script)


def _stand_in_for_the_review(lesson: Lesson, attempt: Attempt, feedback: dict[str, str]) -> None:
    """Nothing is at stake in a demo, so the browser's run decides. An explanation is only recorded."""
    if attempt.runtime_evidence is None or not feedback:
        lesson.move_to(lesson.progress.model_copy(update={"status": "ready_for_transition"}))
        return
    passed = attempt.runtime_evidence.status == "passed"
    actions.review(lesson, attempt.id, passed=passed, feedback=feedback["passed" if passed else "failed"])


def _teach(lesson: Lesson, script: _Script) -> None:
    for content in [script.ending] if lesson.progress.status == "completed" else script.stages[lesson.progress.stage]:
        actions.add_block(lesson, content)


@cache
def _script(subject: DemoSubject, language: Language) -> _Script:
    path = files("tutor.lessons").joinpath(f"data/demos/{subject}.{language}.json")
    return _Script.model_validate_json(path.read_bytes())

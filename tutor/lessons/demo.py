"""The demo lesson: a script in place of a tutor. It moves on in the same write as the attempt that earns it."""

from functools import cache
from importlib.resources import files

from tutor.lessons import actions
from tutor.lessons.blocks import Content, LearnerProfile, Plan
from tutor.lessons.lesson import Language, Lesson, Topic
from tutor.lessons.models import Shape
from tutor.lessons.progress import Stage


class _Script(Shape):
    topic: Topic
    plan: Plan
    stages: dict[Stage, list[Content]]
    ending: Content


def begin(language: Language) -> Lesson:
    script = _script(language)
    lesson = actions.begin(script.topic, "demo")
    lesson.demo_language = language
    actions.set_plan(lesson, LearnerProfile(time_available_minutes=10), script.plan)
    _teach(lesson, script)
    return lesson


def carry_on(lesson: Lesson) -> None:
    """Call after any attempt. It does nothing in a lesson that has a tutor."""
    if lesson.demo_language is None:
        return
    if lesson.progress.status == "awaiting_review":
        # Nobody is here to judge an explanation, so it gets no review: it is only recorded.
        lesson.move_to(lesson.progress.model_copy(update={"status": "ready_for_transition"}))
    if lesson.progress.status == "ready_for_transition":
        attempt = lesson.attempts[-1]
        actions.advance(lesson, attempt.id, "The answer passed." if attempt.passed else "Recorded, and not marked.")
        _teach(lesson, _script(lesson.demo_language))


def _teach(lesson: Lesson, script: _Script) -> None:
    for content in [script.ending] if lesson.progress.status == "completed" else script.stages[lesson.progress.stage]:
        actions.add_block(lesson, content)


@cache
def _script(language: Language) -> _Script:
    return _Script.model_validate_json(files("tutor.lessons").joinpath(f"data/demo.{language}.json").read_bytes())

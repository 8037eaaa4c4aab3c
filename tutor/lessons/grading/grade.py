"""The server grades what it can be sure of. All else waits for the tutor.

What a browser says about a learner's program is kept as evidence, and never decides a result.
"""

from tutor.lessons.attempts import Response, Result
from tutor.lessons.blocks import Activity, Code, Content, Quiz, TypedAnswer
from tutor.lessons.errors import LessonError
from tutor.lessons.grading.html_checks import run_checks, selector_parses
from tutor.lessons.grading.typed_answers import check_accepted, is_accepted
from tutor.lessons.maths.tokens import UnreadableMaths

# Each is worked out at hundreds of points for every attempt.
MAX_ACCEPTED_EXPRESSIONS_LENGTH = 600


def grade(activity: Activity, response: Response) -> Result:
    if isinstance(activity, Quiz):
        return _grade_quiz(activity, response.chosen)
    if isinstance(activity, TypedAnswer):
        return _right_or_wrong(is_accepted(activity, response.answer or ""), "Not yet.")
    if isinstance(activity, Code) and activity.checks:
        checks = run_checks(activity.checks, response.answer or "")
        passing = sum(check.passed for check in checks)
        result = _result(passing == len(checks), f"Checks passed: {passing} of {len(checks)}.")
        result.checks = checks
        return result
    return Result(status="pending_review", source="tutor", feedback="Recorded. Only a tutor can judge this answer.")


def check_gradable(content: Content) -> None:
    """Refuses a new activity whose selectors or accepted answers the server could not use."""
    if isinstance(content, Code):
        for check in content.checks:
            if not selector_parses(check.selector):
                raise LessonError("invalid", f"The selector {check.selector!r} is not CSS that we can match.")
    if isinstance(content, TypedAnswer):
        if content.kind == "expression" and sum(map(len, content.accepted)) > MAX_ACCEPTED_EXPRESSIONS_LENGTH:
            raise LessonError(
                "invalid",
                f"The accepted expressions take up to {MAX_ACCEPTED_EXPRESSIONS_LENGTH} characters in all. "
                "Give each in one form only: any equal form passes.",
            )
        for text in content.accepted:
            try:
                check_accepted(content, text)
            except UnreadableMaths as error:
                raise LessonError("invalid", f"The accepted answer {text!r} is no {content.kind}. {error}") from None


def _grade_quiz(quiz: Quiz, chosen: list[int]) -> Result:
    # Options are compared by their text, because the learner cannot tell two equal ones apart.
    chosen_texts = {quiz.options[index].strip() for index in chosen}
    right_texts = {quiz.options[index].strip() for index in quiz.right_options}
    return _right_or_wrong(chosen_texts == right_texts, "Not that set." if quiz.correct_indexes else "Not that one.")


def _right_or_wrong(passed: bool, if_wrong: str) -> Result:
    return _result(passed, "That is right." if passed else f"{if_wrong} Think it over, or take a hint.")


def _result(passed: bool, feedback: str) -> Result:
    return Result(status="passed" if passed else "needs_work", source="server", feedback=feedback)

"""The server grades what it can be sure of: a quiz, and HTML with checks. All else waits for the tutor.

What a browser says about a learner's JavaScript is kept as evidence and never decides a result.
"""

from tutor.lessons.attempts import Result
from tutor.lessons.blocks import Activity, Code, Quiz
from tutor.lessons.markup import run_checks


def grade(activity: Activity, *, answer: str | None, choice: int | None) -> Result:
    if isinstance(activity, Quiz):
        # By its text, because the learner cannot tell two equal options apart.
        options = [option.strip() for option in activity.options]
        right = choice is not None and options[choice] == options[activity.correct_index]
        return _graded(right, "That is right." if right else "Not that one. Think it over, or take a hint.")
    if isinstance(activity, Code) and activity.checks:
        checks = run_checks(activity.checks, answer or "")
        passing = sum(check.passed for check in checks)
        result = _graded(passing == len(checks), f"Checks passed: {passing} of {len(checks)}.")
        result.checks = checks
        return result
    return Result(status="pending_review", source="tutor", feedback="Recorded. Only a tutor can judge this answer.")


def _graded(passed: bool, feedback: str) -> Result:
    return Result(status="passed" if passed else "needs_work", source="server", feedback=feedback)

"""Holds everything that a tutor or a learner can do to a lesson. No action does I/O."""

import random
from typing import Literal

from tutor.lessons import progress as machine
from tutor.lessons.attempts import Attempt, Response, Review, Submission
from tutor.lessons.blocks import Activity, Content, LearnerProfile, Message, Plan, Plot, PlottedFunction, Quiz
from tutor.lessons.errors import LessonError
from tutor.lessons.grading.grade import check_gradable, grade
from tutor.lessons.keys import new_id
from tutor.lessons.lesson import FORMAT, Block, Event, Lesson, Topic
from tutor.lessons.maths.parser import parse_expression
from tutor.lessons.maths.sampling import plot_values
from tutor.lessons.maths.tokens import UnreadableMaths
from tutor.lessons.maths.tree import variables_of
from tutor.lessons.models import now

MAX_MESSAGES = 500
MAX_OTHER_BLOCKS = 120
MAX_ATTEMPTS = 1_000


def new_lesson(topic: Topic, origin: Literal["tutor", "form", "demo"]) -> Lesson:
    moment = now()
    return Lesson(
        format=FORMAT,
        id=new_id(),
        origin=origin,
        title=topic.title,
        goal=topic.goal,
        level=topic.level,
        learner_profile=topic.learner_profile,
        created_at=moment,
        blocks=[],
        attempts=[],
        events=[Event(cursor=1, type="session_created", at=moment, facts={})],
    )


def set_plan(lesson: Lesson, profile: LearnerProfile, plan: Plan) -> None:
    """An empty profile keeps the one that the lesson has, which may be the learner's own words."""
    if lesson.learner_profile and not profile.to_json():
        profile = lesson.learner_profile
    if (lesson.learner_profile, lesson.plan) != (profile, plan):
        lesson.learner_profile, lesson.plan = profile, plan
        lesson.record("learning_plan_updated")


def add_block(lesson: Lesson, content: Content, *, replace: bool = False) -> str:
    before = lesson.progress
    if content.stage not in (None, before.stage):
        raise machine.refusal(before, f"A block cannot be for {content.stage} now: leave its stage out.")
    check_gradable(content)
    block = _new_block(lesson, content)
    if isinstance(content, Quiz):
        block.order = list(range(len(content.options)))
        if content.shuffle:
            random.SystemRandom().shuffle(block.order)
    if isinstance(content, Plot):
        block.curves = [_curve(function, content) for function in content.functions]
    after = before
    if isinstance(content, Activity):
        after = machine.open_activity(before, block.id, replace=replace)
        _withdraw_open_activity(lesson)
    lesson.blocks.append(block)
    lesson.record("block_added", blockId=block.id, blockType=content.type)
    lesson.move_to(after)
    return block.id


def add_message(lesson: Lesson, speaker: Literal["learner", "tutor"], body: str, request_id: str | None = None) -> str:
    """Adds a line of conversation. A `request_id` that was seen before returns the earlier line."""
    for earlier in lesson.blocks:
        if request_id and earlier.request_id == request_id:
            return earlier.id
    block = _new_block(lesson, Message(type="message", title=speaker.title(), body=body))
    block.speaker = speaker
    block.request_id = request_id
    lesson.blocks.append(block)
    lesson.record("learner_message" if speaker == "learner" else "tutor_message", blockId=block.id)
    return block.id


def submit(lesson: Lesson, submission: Submission) -> str:
    block, activity = _activity(lesson, submission.block_id)
    response = _quiz_response(block, activity, submission) if isinstance(activity, Quiz) else _text_response(submission)
    reasoning = submission.reasoning or ""
    # A double click is one attempt, even when the first click moved the lesson on.
    for latest in lesson.attempts[-1:]:
        sent = (latest.block_id, latest.answer, latest.chosen, latest.reasoning, latest.confidence)
        if sent == (block.id, response.answer, response.chosen, reasoning, submission.confidence):
            return latest.id
    machine.expect_attempt(lesson.progress, block.id)
    _check_limit(len(lesson.attempts), MAX_ATTEMPTS, "attempts")
    attempt = Attempt(
        **dict(response),
        id=new_id(),
        cursor=lesson.cursor + 1,
        block_id=block.id,
        stage=block.stage,
        created_at=now(),
        reasoning=reasoning,
        confidence=submission.confidence,
        hints_used=block.hints_revealed,
        runtime_evidence=submission.runtime_evidence,
        result=grade(activity, response),
    )
    lesson.attempts.append(attempt)
    lesson.record("attempt_submitted", attemptId=attempt.id, blockId=block.id)
    lesson.move_to(machine.attempt(lesson.progress, block.id, attempt.id, attempt.result.status))
    return attempt.id


def reveal_hint(lesson: Lesson, block_id: str, seen: int | None = None) -> int:
    """Returns the hint's index. `seen` is how many the learner has on screen, which makes a double click one hint."""
    block, activity = _activity(lesson, block_id)
    if seen is not None and seen < block.hints_revealed:
        return seen
    if block.id != lesson.progress.active_block_id:
        raise machine.refusal(lesson.progress, "Hints are only for the open activity.")
    if block.hints_revealed == len(activity.hints):
        raise LessonError("illegal_move", "This activity has no more hints. Try an answer, or ask your tutor.")
    block.hints_revealed += 1
    lesson.record("hint_revealed", blockId=block.id, hintsUsed=block.hints_revealed)
    return block.hints_revealed - 1


def review(lesson: Lesson, attempt_id: str, *, passed: bool, feedback: str) -> None:
    attempt = lesson.attempt(attempt_id)
    after = machine.review(lesson.progress, attempt.id, passed=passed)
    if not attempt.review or (attempt.review.passed, attempt.review.feedback) != (passed, feedback):
        attempt.review = Review(passed=passed, feedback=feedback, created_at=now())
        lesson.record("attempt_reviewed", attemptId=attempt.id, passed=passed)
    lesson.move_to(after)


def advance(lesson: Lesson, attempt_id: str, reason: str) -> None:
    after = machine.advance(lesson.progress, attempt_id)
    lesson.record("stage_completed", stage=lesson.progress.stage, attemptId=attempt_id, reason=reason)
    lesson.move_to(after)


def return_to_stage(lesson: Lesson, stage: machine.Stage, reason: str) -> None:
    after = machine.return_to_stage(lesson.progress, stage)
    _withdraw_open_activity(lesson)
    lesson.record("stage_reopened", stage=stage, reason=reason)
    lesson.move_to(after)


def _withdraw_open_activity(lesson: Lesson) -> None:
    progress = lesson.progress
    if progress.active_block_id and progress.status in ("awaiting_attempt", "awaiting_review"):
        lesson.block(progress.active_block_id).withdrawn = True


def _new_block(lesson: Lesson, content: Content) -> Block:
    messages = sum(isinstance(block.content, Message) for block in lesson.blocks)
    if isinstance(content, Message):
        _check_limit(messages, MAX_MESSAGES, "messages")
    else:
        _check_limit(len(lesson.blocks) - messages, MAX_OTHER_BLOCKS, "activities and figures")
    return Block(id=new_id(), cursor=lesson.cursor + 1, stage=lesson.progress.stage, created_at=now(), content=content)


def _check_limit(count: int, limit: int, things: str) -> None:
    if count >= limit:
        raise LessonError("limit_reached", f"A lesson holds up to {limit:,} {things}. Carry on in a new lesson.")


def _activity(lesson: Lesson, block_id: str) -> tuple[Block, Activity]:
    block = lesson.block(block_id)
    if not isinstance(block.content, Activity):
        raise LessonError("invalid", f"That block is a {block.content.type}, not an activity. Use activeBlockId.")
    return block, block.content


def _text_response(submission: Submission) -> Response:
    if not (submission.answer or "").strip():
        raise LessonError("invalid", "The answer is blank. Write something first, even if you are unsure.")
    return Response(answer=submission.answer)


def _quiz_response(block: Block, quiz: Quiz, submission: Submission) -> Response:
    """Turns positions on the learner's screen into the options as the tutor wrote them."""
    order = block.order or []
    if not submission.chosen or max(submission.chosen) >= len(order):
        wanted = "choices is a list of numbers" if quiz.correct_indexes else "choice is a number"
        raise LessonError("invalid", f"Pick an option: {wanted} from 0 to {len(order) - 1}.")
    chosen = sorted({order[position] for position in submission.chosen})
    if quiz.correct_indexes:
        return Response(choices=chosen)
    if len(chosen) > 1:
        raise LessonError("invalid", "This quiz takes one option. Send it as choice.")
    return Response(choice=chosen[0])


def _curve(function: PlottedFunction, plot: Plot) -> list[float | None]:
    refused = f"{function.expression!r} cannot be plotted."
    try:
        expression = parse_expression(function.expression)
    except UnreadableMaths as error:
        raise LessonError("invalid", f"{refused} {error}") from None
    variables = sorted(variables_of(expression))
    if len(variables) > 1:
        raise LessonError("invalid", f"{refused} It has more than one variable: {', '.join(variables)}.")
    values = plot_values(expression, plot.start, plot.end)
    if all(value is None for value in values):
        raise LessonError("invalid", f"{refused} It has no real value from {plot.start:g} to {plot.end:g}.")
    return values

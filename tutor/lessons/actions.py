"""Everything that a tutor or a learner can do to a lesson. No move does I/O."""

import random
from typing import Literal

from tutor.lessons import progress as machine
from tutor.lessons.attempts import Attempt, Review, Submission
from tutor.lessons.blocks import Activity, Code, Content, LearnerProfile, Message, Plan, Quiz
from tutor.lessons.errors import LessonError
from tutor.lessons.grading import grade
from tutor.lessons.keys import new_id
from tutor.lessons.lesson import FORMAT, Block, Event, Lesson, Topic
from tutor.lessons.markup import selector_parses
from tutor.lessons.models import now

MAX_MESSAGES = 500
MAX_OTHER_BLOCKS = 120
MAX_ATTEMPTS = 1_000


def begin(topic: Topic, origin: Literal["tutor", "form", "demo"]) -> Lesson:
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
    if (lesson.learner_profile, lesson.plan) != (profile, plan):
        lesson.learner_profile, lesson.plan = profile, plan
        lesson.record("learning_plan_updated")


def add_block(lesson: Lesson, content: Content, *, replace: bool = False) -> str:
    before = lesson.progress
    if content.stage not in (None, before.stage):
        raise machine.refusal(before, f"A block cannot be for {content.stage} now: leave its stage out.")
    for check in content.checks if isinstance(content, Code) else ():
        if not selector_parses(check.selector):
            raise machine.refusal(before, f"The selector {check.selector!r} is not CSS that we can match.", "invalid")
    block = _new_block(lesson, content)
    after = machine.open_activity(before, block.id, replace=replace) if isinstance(content, Activity) else before
    if isinstance(content, Quiz):
        block.order = list(range(len(content.options)))
        if content.shuffle:
            random.SystemRandom().shuffle(block.order)
    if after != before and before.status == "awaiting_attempt" and before.active_block_id:
        lesson.block(before.active_block_id).withdrawn = True
    lesson.blocks.append(block)
    lesson.record("block_added", blockId=block.id, blockType=content.type)
    lesson.move_to(after)
    return block.id


def say(lesson: Lesson, speaker: Literal["learner", "tutor"], body: str) -> str:
    block = _new_block(lesson, Message(type="message", title=speaker.title(), body=body))
    block.speaker = speaker
    lesson.blocks.append(block)
    lesson.record("learner_message" if speaker == "learner" else "tutor_message", blockId=block.id)
    return block.id


def submit(lesson: Lesson, submission: Submission) -> str:
    block, activity = _activity(lesson, submission.block_id)
    answer, choice = _response(block, submission)
    reasoning = submission.reasoning or ""
    # A double click is one attempt, even when the first click moved the lesson on.
    for latest in lesson.attempts[-1:]:
        sent = (latest.block_id, latest.answer, latest.choice, latest.reasoning, latest.confidence)
        if sent == (block.id, answer, choice, reasoning, submission.confidence):
            return latest.id
    machine.expect_attempt(lesson.progress, block.id)
    _make_room(len(lesson.attempts), MAX_ATTEMPTS, "attempts")
    attempt = Attempt(
        id=new_id(),
        cursor=lesson.cursor + 1,
        block_id=block.id,
        stage=block.stage,
        created_at=now(),
        answer=answer,
        choice=choice,
        reasoning=reasoning,
        confidence=submission.confidence,
        hints_used=block.hints_revealed,
        runtime_evidence=submission.runtime_evidence,
        result=grade(activity, answer=answer, choice=choice),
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


def _new_block(lesson: Lesson, content: Content) -> Block:
    messages = sum(isinstance(block.content, Message) for block in lesson.blocks)
    if isinstance(content, Message):
        _make_room(messages, MAX_MESSAGES, "messages")
    else:
        _make_room(len(lesson.blocks) - messages, MAX_OTHER_BLOCKS, "activities, diagrams and charts")
    return Block(id=new_id(), cursor=lesson.cursor + 1, stage=lesson.progress.stage, created_at=now(), content=content)


def _make_room(held: int, most: int, things: str) -> None:
    if held >= most:
        raise LessonError("limit_reached", f"A lesson holds up to {most:,} {things}. Carry on in a new lesson.")


def _activity(lesson: Lesson, block_id: str) -> tuple[Block, Activity]:
    block = lesson.block(block_id)
    if not isinstance(block.content, Activity):
        raise LessonError("invalid", f"That block is a {block.content.type}, not an activity. Use activeBlockId.")
    return block, block.content


def _response(block: Block, submission: Submission) -> tuple[str | None, int | None]:
    """The answer or the choice, whichever this activity takes."""
    if block.order is None:
        if not (submission.answer or "").strip():
            raise LessonError("invalid", "The answer is blank. Write something first, even if you are unsure.")
        return submission.answer, None
    if submission.choice is None or submission.choice >= len(block.order):
        raise LessonError("invalid", f"Pick an option: choice is a number from 0 to {len(block.order) - 1}.")
    return None, block.order[submission.choice]

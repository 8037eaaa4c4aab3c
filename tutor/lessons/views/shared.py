"""Defines the parts of a lesson that the tutor and the learner see alike."""

from typing import Any

from common.results import ResultModel, omitted_if_none
from tutor.lessons.attempts import Attempt, Response, Result, Review, RuntimeEvidence
from tutor.lessons.blocks import Activity, LearnerProfile, Level, Message, Plan
from tutor.lessons.lesson import Block, Lesson
from tutor.lessons.models import Time
from tutor.lessons.notebook.cards import Card
from tutor.lessons.progress import Progress, Stage

Fields = dict[str, Any]
"""Keyword arguments for one of the views."""


class LessonHeading(ResultModel):
    title: str
    level: Level
    url: str
    progress: Progress
    created_at: Time
    updated_at: Time


class LessonDetails(LessonHeading):
    goal: str
    learner_profile: LearnerProfile | None
    plan: Plan | None
    cursor: int


class BlockHeading(ResultModel):
    id: str
    type: str
    title: str
    stage: Stage
    created_at: Time
    role: str | None = omitted_if_none(description="Who wrote a message")
    chat: bool | None = omitted_if_none(description="Whether a message is a line of conversation")
    withdrawn: bool | None = omitted_if_none(description="Whether an activity was replaced")


class UntrustedEvidence(RuntimeEvidence):
    trusted: bool = False


class AttemptView(Response):
    answer: str | None = omitted_if_none(description="For a tutor, also the text of a quiz's chosen options")
    id: str
    block_id: str
    stage: Stage
    created_at: Time
    reasoning: str
    confidence: int
    hints_used: int
    runtime_evidence: UntrustedEvidence | None = omitted_if_none()
    result: Result
    review: Review | None = omitted_if_none()


class CardHeading(ResultModel):
    id: str
    lesson_title: str
    concept: str
    prompt: str
    due_at: Time
    due: bool
    times_reviewed: int


def heading_fields(lesson: Lesson, base_url: str) -> Fields:
    return {
        "title": lesson.title,
        "level": lesson.level,
        "url": lesson.url(base_url),
        "progress": lesson.progress,
        "created_at": lesson.created_at,
        "updated_at": lesson.events[-1].at,
    }


def detail_fields(lesson: Lesson, base_url: str) -> Fields:
    details = {"goal": lesson.goal, "learner_profile": lesson.learner_profile, "plan": lesson.plan}
    return heading_fields(lesson, base_url) | details | {"cursor": lesson.cursor}


def block_fields(block: Block) -> Fields:
    content = block.content
    fields: Fields = {
        "id": block.id,
        "type": content.type,
        "title": content.title,
        "stage": block.stage,
        "created_at": block.created_at,
    }
    if isinstance(content, Message):
        fields |= {"role": block.speaker or "tutor", "chat": block.speaker is not None}
    if isinstance(content, Activity):
        fields["withdrawn"] = block.withdrawn
    return fields


def attempt_as_stored(attempt: Attempt) -> AttemptView:
    return AttemptView.model_validate(attempt, from_attributes=True)


def card_fields(card: Card) -> Fields:
    return {
        "id": card.id,
        "lesson_title": card.lesson_title,
        "concept": card.concept,
        "prompt": card.prompt,
        "due_at": card.due_at,
        "due": card.is_due,
        "times_reviewed": len(card.recalls),
    }

"""What the tutor sees: everything, a page at a time, with the move that comes next."""

from collections.abc import Iterable

from tutor.lessons import learner_view
from tutor.lessons.attempts import Attempt
from tutor.lessons.blocks import Activity, Quiz
from tutor.lessons.lesson import Block, Event, Lesson
from tutor.lessons.models import JsonObject, iso, weight

# A page goes out twice, as text and as data, and Claude Code stops reading at 25,000 tokens.
PAGE_CHARACTERS = 30_000


def listing(lesson: Lesson, base_url: str) -> JsonObject:
    return {"id": lesson.id, "sessionId": lesson.id, **lesson.heading(base_url)}


def lesson_view(lesson: Lesson, base_url: str, before: int | None = None) -> JsonObject:
    """The latest page of history before that cursor, itself in order. `nextBefore` leads to the page before it."""
    entries: list[Block | Attempt] = [*lesson.blocks, *lesson.attempts]
    history = sorted(
        (entry for entry in entries if before is None or entry.cursor < before), key=lambda entry: -entry.cursor
    )
    views = (block_view(entry) if isinstance(entry, Block) else attempt_view(lesson, entry) for entry in history)
    page = first_page(views, PAGE_CHARACTERS - weight(lesson.intent()) // 2)
    return {
        **listing(lesson, base_url),
        "notebook": lesson.notebook,
        **lesson.intent(),
        "cursor": lesson.cursor,
        "blocks": [entry for entry in reversed(page) if "blockId" not in entry],
        "attempts": [entry for entry in reversed(page) if "blockId" in entry],
        "nextBefore": history[len(page) - 1].cursor if len(page) < len(history) else None,
    }


def block_view(block: Block) -> JsonObject:
    view = {"id": block.id, **block.content.as_json(), **learner_view.placement(block)}
    if isinstance(block.content, Activity):
        view["hintsRevealed"] = block.hints_revealed
    return view


def attempt_view(lesson: Lesson, attempt: Attempt) -> JsonObject:
    view = learner_view.attempt_view(lesson, attempt)
    quiz = lesson.block(attempt.block_id).content
    if isinstance(quiz, Quiz) and attempt.choice is not None:
        view |= {"choice": attempt.choice, "answer": quiz.options[attempt.choice]}
    return view


def events_view(lesson: Lesson, after: int) -> JsonObject:
    events = first_page(_event_view(lesson, event) for event in lesson.events[after:])
    cursor = events[-1]["cursor"] if events else lesson.cursor
    return {"cursor": cursor, "events": events, "hasMore": cursor < lesson.cursor}


def first_page(entries: Iterable[JsonObject], room: int = PAGE_CHARACTERS) -> list[JsonObject]:
    """As many whole entries as fit, and never none, so that paging always moves on."""
    page: list[JsonObject] = []
    for entry in entries:
        room -= weight(entry)
        if page and room < 0:
            break
        page.append(entry)
    return page


def next_step(lesson: Lesson) -> str:
    progress = lesson.progress
    match progress.status:
        case "ready_for_activity" if not lesson.plan and not lesson.blocks:
            return (
                "Set the plan with tutor_set_learning_plan, then teach a worked example with tutor_add_block "
                "before you add the first activity."
            )
        case "ready_for_activity":
            return f"Teach what is needed, then add one {progress.stage} activity with tutor_add_block."
        case "awaiting_attempt" if progress.last_attempt_id:
            return (
                f"Attempt {progress.last_attempt_id} needs work. Give a hint, not the solution, then end your turn or "
                "wait with tutor_get_events; or swap the activity with tutor_add_block and replace: true."
            )
        case "awaiting_attempt":
            return "Let the learner work: end your turn, or wait with tutor_get_events. Do not answer for them."
        case "awaiting_review":
            return f"Judge attempt {progress.last_attempt_id} with tutor_review_attempt."
        case "ready_for_transition":
            return (
                f"Attempt {progress.last_attempt_id} passed. If it shows understanding, cite it in "
                "tutor_advance_stage; if not, add another activity with tutor_add_block."
            )
        case "completed":
            return "The lesson is complete. Sum up the evidence, and save what should last with tutor_schedule_review."


def _event_view(lesson: Lesson, event: Event) -> JsonObject:
    view = {"cursor": event.cursor, "type": event.type, "at": iso(event.at), **event.facts}
    if event.type == "attempt_submitted":
        view["attempt"] = attempt_view(lesson, lesson.attempt(event.facts["attemptId"]))
    if event.type in ("learner_message", "tutor_message"):
        view["body"] = lesson.block(event.facts["blockId"]).body
    return view

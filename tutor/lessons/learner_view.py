"""What the learner may see. An activity's fields are listed one by one, so a new one starts out hidden."""

from tutor.lessons.attempts import Attempt
from tutor.lessons.blocks import Activity, Code, Message, Quiz
from tutor.lessons.lesson import Block, Lesson
from tutor.lessons.models import JsonObject, iso, weight


def lesson_view(lesson: Lesson, base_url: str) -> JsonObject:
    return {
        **listing(lesson, base_url),
        **lesson.intent(),
        "demo": lesson.origin == "demo",
        "cursor": lesson.cursor,
        "blocks": [block_view(lesson, block) for block in lesson.blocks],
        "attempts": [attempt_view(lesson, attempt) for attempt in lesson.attempts],
    }


def latest_part(view: JsonObject, room: int) -> JsonObject:
    """The view cut to fit a tool's result. The open activity and its latest attempt are kept, then the newest."""
    current = (view["progress"]["activeBlockId"], view["progress"]["lastAttemptId"])
    room -= weight({**view, "blocks": [], "attempts": []})
    kept = set()
    entries = [*view["blocks"], *view["attempts"]]
    for entry in sorted(entries, key=lambda entry: (entry["id"] in current, entry["createdAt"]), reverse=True):
        room -= weight(entry) + len(", ")
        if room >= 0 or entry["id"] in current:
            kept.add(entry["id"])
    return {
        **view,
        "blocks": [block for block in view["blocks"] if block["id"] in kept],
        "attempts": [attempt for attempt in view["attempts"] if {attempt["id"], attempt["blockId"]} <= kept],
    }


def listing(lesson: Lesson, base_url: str) -> JsonObject:
    return {"key": lesson.key, **lesson.heading(base_url)}


def block_view(lesson: Lesson, block: Block) -> JsonObject:
    content = block.content
    view = {"id": block.id, "type": content.type, "title": content.title, **placement(block), "hintsRemaining": 0}
    if not isinstance(content, Activity):
        return content.as_json() | view
    view |= {
        "prompt": content.prompt,
        "hints": content.hints[: block.hints_revealed],
        "hintsRemaining": len(content.hints) - block.hints_revealed,
    }
    if isinstance(content, Quiz):
        view["options"] = [content.options[index] for index in block.order or ()]
        if any(attempt.block_id == block.id and attempt.passed for attempt in lesson.attempts):
            view["explanation"] = content.explanation
    if isinstance(content, Code):
        view |= {
            "language": content.language,
            "starterCode": content.starter_code,
            # A check's selector and value would spell out the answer. A test has to reach the browser to run.
            "checks": [{"label": check.label} for check in content.checks],
            "tests": [test.as_json() for test in content.tests],
        }
    return view


def placement(block: Block) -> JsonObject:
    """What the lesson knows of a block beyond what its author wrote."""
    facts: JsonObject = {"stage": block.stage, "createdAt": iso(block.created_at)}
    if isinstance(block.content, Message):
        facts |= {"role": block.speaker or "tutor", "chat": block.speaker is not None}
    if isinstance(block.content, Activity):
        facts["withdrawn"] = block.withdrawn
    return facts


def attempt_view(lesson: Lesson, attempt: Attempt) -> JsonObject:
    view = attempt.as_json(without={"cursor"})
    if attempt.choice is not None:
        view["choice"] = (lesson.block(attempt.block_id).order or []).index(attempt.choice)
    if attempt.runtime_evidence:
        view["runtimeEvidence"]["trusted"] = False
    return view


def hint_view(lesson: Lesson, block_id: str, index: int) -> JsonObject:
    block = block_view(lesson, lesson.block(block_id))
    return {"hint": block["hints"][index], "hintsRemaining": block["hintsRemaining"]}

"""What the built-in tutor is told at the start of a turn. It has no memory but the lesson."""

import json

from tutor.lessons import guide, tutor_view
from tutor.lessons.chat import runs
from tutor.lessons.lesson import Lesson
from tutor.lessons.models import JsonObject

_SECRETS = ("sessionId", "notebook", "url")


def opening_messages(lesson: Lesson) -> list[JsonObject]:
    state = without_keys(tutor_view.lesson_view(lesson, base_url=""), lesson)
    state["blocks"] = [block for block in state["blocks"] if not block.get("chat")]
    state["next"] = tutor_view.next_step(lesson)
    lines = [{"role": "user", "content": f"The lesson now, as data: {json.dumps(state, ensure_ascii=False)}"}]
    spoken = (tutor_view.block_view(block) for block in reversed(runs.conversation(lesson)))
    lines += [
        {"role": "user" if block["role"] == "learner" else "assistant", "content": block["body"]}
        for block in reversed(tutor_view.first_page(spoken))
    ]
    if lesson.attempts and (attempt := lesson.attempts[-1]).cursor > lesson.chat.answered:
        lines.append({"role": "user", "content": f"(I sent attempt {attempt.id} in the panel.)"})
    elif lines[-1]["role"] == "assistant":
        lines.append({"role": "user", "content": "(I wrote again while you were replying: see my last message.)"})
    return [{"role": "system", "content": guide.for_the_built_in_tutor()}, *_alternating(lines)]


def without_keys(result: JsonObject, lesson: Lesson) -> JsonObject:
    """The model talks to the learner, so it must hold nothing that opens the tutor's side of this or any lesson."""
    return {name: value for name, value in result.items() if name not in _SECRETS and value != lesson.id}


def _alternating(lines: list[dict[str, str]]) -> list[dict[str, str]]:
    """Many open models refuse two messages in a row from one role."""
    merged: list[dict[str, str]] = []
    for line in lines:
        if merged and merged[-1]["role"] == line["role"]:
            merged[-1]["content"] += f"\n\n{line['content']}"
        else:
            merged.append(line)
    return merged

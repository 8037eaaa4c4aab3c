"""Writes what the built-in tutor is told at the start of a turn. It keeps nothing between turns."""

import json

from tutor.lessons import guide
from tutor.lessons.chat import runs
from tutor.lessons.lesson import Lesson
from tutor.lessons.models import JsonObject
from tutor.lessons.notebook.memory import LearnerSummary
from tutor.lessons.views import learner, tutor

# The first three are keys. The last would repeat the message that the turn is answering.
_WITHHELD = ("sessionId", "notebook", "url", "fromLearner")


def opening_messages(lesson: Lesson, summary: LearnerSummary) -> list[JsonObject]:
    view = tutor.session_view(lesson, base_url="")
    view.blocks = [block for block in view.blocks if not block.chat]
    state = without_keys(view.to_json(), lesson) | {"learner": summary.to_json(), "next": tutor.next_step(lesson)}
    lines = [{"role": "user", "content": f"The lesson now, as data: {json.dumps(state, ensure_ascii=False)}"}]
    latest_first = map(learner.message_view, reversed(runs.conversation(lesson)))
    lines += [
        {"role": "user" if message.role == "learner" else "assistant", "content": message.body}
        for message in reversed(tutor.first_page(latest_first))
    ]
    if lesson.attempts and lesson.attempts[-1].cursor > lesson.chat.answered:
        lines.append({"role": "user", "content": f"(I sent attempt {lesson.attempts[-1].id} in the panel.)"})
    elif lines[-1]["role"] == "assistant":
        lines.append({"role": "user", "content": "(I wrote again while you were replying: see my last message.)"})
    return [{"role": "system", "content": guide.for_the_built_in_tutor()}, *_alternating(lines)]


def without_keys(result: JsonObject, lesson: Lesson) -> JsonObject:
    """Removes whatever opens the tutor's side of a lesson, because the model talks to the learner."""
    return {name: value for name, value in result.items() if name not in _WITHHELD and value != lesson.id}


def _alternating(lines: list[dict[str, str]]) -> list[dict[str, str]]:
    """Joins messages in a row from one role, which many open models refuse."""
    merged: list[dict[str, str]] = []
    for line in lines:
        if merged and merged[-1]["role"] == line["role"]:
            merged[-1]["content"] += f"\n\n{line['content']}"
        else:
            merged.append(line)
    return merged

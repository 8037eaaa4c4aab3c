"""The candidate's answers as text, for clients that drop structured content."""

from typing import Any

from api.framework.context import Reply
from tutor.exercise.markdown import fenced

Answer = dict[str, Any]

_VERDICTS = {
    "passed": "Passed",
    "failed": "Failed",
    "no_tests": "No test ran",
    "error": "The run did not complete",
    "unknown": "No summary of Jest, Vitest, Surefire, Django or pytest was found",
}


def todos(answer: Answer) -> Reply:
    rows = [
        f"- {todo['id']} ({todo['file']}{f':{line}' if (line := todo['line']) else ''}): {todo['summary']}"
        for todo in answer["todos"]
    ]
    return _reply(answer, f"The TODOs of {answer['exo']}:", "\n".join(rows), f"Tests: {answer['test_command']}")


def matches(answer: Answer) -> Reply:
    tests = [f"{test['file']}:{test['line']} {test['name']}\n{fenced(test['excerpt'])}" for test in answer["matches"]]
    left_out = answer["total"] - len(tests)
    return _reply(answer, *tests, f"{left_out} more match: give more of the name." if left_out else "")


def run(answer: Answer) -> Reply:
    facts = [f"{answer[count]} {count}" for count in ("passing", "failing", "skipped") if answer[count] is not None]
    if answer["timed_out"]:
        facts.append("stopped at the limit on time (test_timeout_seconds) or output; look for an endless loop")
    elif answer["exit"] is not None:
        facts.append(f"exit {answer['exit']}")
    facts.append(f"status {answer['status']}, source {answer['source']}")
    failures = [f"- {failure['name']}: {failure['error']}" for failure in answer["failures"]]
    failures += [f"- outside any test, {error['name']}: {error['error']}" for error in answer["suite_errors"]]
    tail = f"The output ends:\n{fenced(answer['tail'])}" if answer["tail"] else ""
    return _reply(answer, f"{_VERDICTS[answer['status']]}: {', '.join(facts)}.", "\n".join(failures), tail)


def hint(answer: Answer) -> Reply:
    return _reply(answer, f"Hint {answer['level']} of 3 for {answer['todo_id']} (logged):", answer["hint"])


def review(answer: Answer) -> Reply:
    return _reply(answer, f"{answer['file']}\n{fenced(answer['content'])}")


def contract(answer: Answer) -> Reply:
    return _reply(answer, answer["text"])


def _reply(answer: Answer, *paragraphs: str) -> Reply:
    """The instruction leads, so that it is not what a cut removes."""
    parts = (answer.get("warning"), answer.get("note"), answer.get("instruction"), *paragraphs)
    return Reply("\n\n".join(filter(None, parts)), answer)

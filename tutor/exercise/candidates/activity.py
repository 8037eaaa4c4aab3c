"""Reads facts off a log's lines. A local log may have been edited, so no line is trusted to have any shape."""

from collections.abc import Iterable

from tutor.exercise.candidates.log import Line

COMMAND_GIVEN = "command_given"
"""Stands under `refused` where a hosted server answered with the command to run, which is the usual first step."""


def is_refused(line: Line) -> bool:
    return bool(line.get("refused") or line.get("error"))


def is_test_run(line: Line) -> bool:
    return line.get("tool") == "run_tests" and not is_refused(line)


def hint_given(line: Line) -> tuple[str, int] | None:
    """Returns the TODO's id and the level, if this call was given a hint."""
    todo_id = line.get("todo_id")
    level = str(line.get("level")).removesuffix(".0")
    if line.get("tool") != "get_hint" or is_refused(line) or level not in ("1", "2", "3"):
        return None
    return (todo_id.strip(), int(level)) if isinstance(todo_id, str) and todo_id.strip() else None


def hint_levels(lines: Iterable[Line]) -> dict[str, list[int]]:
    """Returns the levels that were given for each TODO, in order. A TODO without hints is there too."""
    levels: dict[str, list[int]] = {}
    for line in lines:
        hint = hint_given(line)
        if hint:
            levels.setdefault(hint[0], []).append(hint[1])
        elif line.get("event") == "session_start":
            for todo_id in _texts(line.get("todos")):
                levels.setdefault(todo_id, [])
    return levels


def solves(line: Line, todo_id: str) -> bool:
    """Tells whether this is a run in which all of the TODO's own tests passed."""
    if not is_test_run(line):
        return False
    if "solved" in line:
        return todo_id in _texts(line["solved"])
    # An older line does not say which tests passed, so only a green run that surely had the TODO's tests counts.
    if line.get("filter") not in (None, "", todo_id):
        return False
    if "status" in line:
        return bool(line["status"] == "passed")
    return line.get("exit") == 0 and not line.get("failing") and line.get("passing") != 0  # as tutor-mcp wrote it


def solved_at(lines: Iterable[Line], todo_id: str) -> str | None:
    """Returns the time since which the TODO's tests have passed, or None if they did not when they last ran."""
    since = None
    for line in lines:
        if solves(line, todo_id):
            since = since or line["ts"]
        elif todo_id in _texts(line.get("unsolved")):
            since = None
    return since


def _texts(value: object) -> list[str]:
    return list(map(str, value)) if isinstance(value, list) else []

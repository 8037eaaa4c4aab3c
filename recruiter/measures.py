"""The figures of a report. They describe what was called and when; none of them is a score."""

from collections.abc import Iterator
from dataclasses import dataclass

from recruiter.reading import Entry, Record


@dataclass(frozen=True)
class AfterHint:
    todo: str
    hint: Entry
    passing_run: Entry | None


def calls(record: Record) -> list[Entry]:
    return [entry for entry in record.entries if entry.what != "session_start"]


def runs(record: Record) -> list[Entry]:
    return [entry for entry in record.entries if entry.what == "run_tests" and not entry.refused]


def hint_levels(record: Record) -> dict[str, list[int]]:
    """The levels given for each TODO, in order. A TODO without hints is there too."""
    levels: dict[str, list[int]] = {todo: [] for todo in record.titles}
    for entry in record.entries:
        if entry.what == "session_start" and isinstance(todos := entry.line.get("todos"), list):
            levels |= {str(todo): levels.get(str(todo), []) for todo in todos}
        elif entry.hint:
            todo, level = entry.hint
            levels.setdefault(todo, []).append(level)
    return levels


def after_last_hints(record: Record) -> Iterator[AfterHint]:
    """Each TODO's first level-3 hint, and the next run that passed and was not aimed at another TODO."""
    todos = set(hint_levels(record))
    seen = set()
    for position, entry in enumerate(record.entries):
        todo, level = entry.hint or ("", 0)
        if level == 3 and todo not in seen:
            seen.add(todo)
            passing = (run for run in record.entries[position:] if _passed(run))
            aimed = (run for run in passing if str(run.line.get("filter")) not in todos - {todo})
            yield AfterHint(todo, entry, next(aimed, None))


def _passed(entry: Entry) -> bool:
    line = entry.line
    if entry.what != "run_tests" or entry.refused:
        return False
    if "status" in line:
        return bool(line["status"] == "passed")
    return line.get("exit") == 0 and not line.get("failing") and line.get("passing") != 0  # as tutor-mcp wrote it

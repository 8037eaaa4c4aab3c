"""A log as it reaches the recruiter: JSON lines from a project, or results of `get_interview_log` in any wrapping.

The candidate may have edited it, so no line is trusted to have any shape. A damaged one is counted and skipped.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from store.json_text import decode
from tutor.exercise.candidates.log import FORMAT, Line
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.config import CONFIG_FILE, LOG_FILE, load_config


@dataclass(frozen=True)
class Entry:
    moment: datetime
    line: Line

    @property
    def what(self) -> str:
        return str(self.line.get("tool") or self.line["event"])

    @property
    def refused(self) -> bool:
        return bool(self.line.get("refused") or self.line.get("error"))

    @property
    def hint(self) -> tuple[str, int] | None:
        """The TODO and the level, if this call was given a hint."""
        todo, level = self.line.get("todo_id"), str(self.line.get("level")).removesuffix(".0")
        is_whole = isinstance(todo, str) and todo.strip() and level in ("1", "2", "3")
        return (str(todo).strip(), int(level)) if self.what == "get_hint" and not self.refused and is_whole else None


@dataclass
class Record:
    entries: list[Entry] = field(default_factory=list)
    damaged: int = 0
    invitation: dict[str, Any] = field(default_factory=dict)
    """What `get_interview_log` said besides the lines. Empty for a local log."""
    titles: dict[str, str] = field(default_factory=dict)
    """Of the TODOs, when the config is at hand."""


def read_interview(sources: Sequence[Path]) -> Record:
    record = Record()
    for source in sources:
        if source.is_dir():
            with suppress(ExerciseError):  # the candidate's config may be broken, and the log is enough
                record.titles |= {todo.id: todo.title for todo in load_config(source / CONFIG_FILE).todos}
        file = source / LOG_FILE if source.is_dir() else source
        for value in _values(_text(file)):
            _add(record, value)
        if file.name == Path(LOG_FILE).name:  # The candidate sent this one, and may have dressed it as the server's.
            record.invitation.clear()
    if record.damaged and not record.entries:
        raise ExerciseError(
            "invalid", f"{sources[0]} holds no log line. Give {LOG_FILE} or a saved result of get_interview_log."
        )
    return record


def _text(file: Path) -> str:
    if not file.is_file():
        raise ExerciseError(
            "not_found", f"There is no log at {file}. For a hosted interview, save the result of get_interview_log."
        )
    content = file.read_bytes()
    if b"\0" in content[:4]:  # UTF-16
        return decode(content)
    # A line at a time, so that one line cut in the middle of a letter does not garble the accents of the rest.
    return "\n".join(map(decode, content.splitlines()))


def _values(text: str) -> list[Any]:
    whole = _parse(text.strip().removeprefix("```json").strip("`"))  # as copied from a chat
    if whole is not None:
        return whole if isinstance(whole, list) else [whole]
    return [_parse(line) for line in text.split("\n") if line.strip() and not line.startswith("```")]


def _parse(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _add(record: Record, value: Any) -> None:
    page = value
    for wrapper in ("result", "structuredContent"):
        page = page.get(wrapper, page) if isinstance(page, dict) else page
    lines = [value]
    if isinstance(page, dict) and "ts" not in page and isinstance(page.get("lines"), list):
        if isinstance(version := page.get("format"), int) and version > FORMAT:
            raise ExerciseError("invalid", "This log was saved by a newer gta7-city. Update this checkout.")
        if record.invitation and record.invitation.get("candidate") != page.get("candidate"):
            raise ExerciseError("invalid", "These logs are of different candidates. Make one report for each.")
        record.invitation |= {key: page[key] for key in page if key != "lines"}
        lines = page["lines"]
    for line in lines:
        if entry := _entry(line):
            record.entries.append(entry)
        else:
            record.damaged += 1


def _entry(line: Any) -> Entry | None:
    if not isinstance(line, dict) or not isinstance(line.get("tool") or line.get("event"), str):
        return None
    try:
        moment = datetime.fromisoformat(line["ts"])
        entry = Entry(moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC), line)
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    return None if entry.what == "get_hint" and not entry.refused and entry.hint is None else entry

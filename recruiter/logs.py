"""Reads a log as it reaches the recruiter: JSON lines from a project, or saved results of `get_interview_log`.

The candidate may have edited it, so no line is trusted to have any shape. A damaged one is counted and skipped.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from recruiter.saved_json import parse_or_none, unwrap_result
from store.json_text import decode
from tutor.exercise.candidates.activity import hint_given, is_refused
from tutor.exercise.candidates.log import FORMAT, Line
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.config import CONFIG_FILE, LOG_FILE, load_config


@dataclass(frozen=True)
class Entry:
    """A line of the log that is whole."""

    moment: datetime
    line: Line

    @property
    def name(self) -> str:
        """Returns the name of the tool or the event."""
        return str(self.line.get("tool") or self.line["event"])


@dataclass
class InterviewLog:
    entries: list[Entry] = field(default_factory=list)
    damaged: int = 0
    invitation: dict[str, Any] = field(default_factory=dict)
    """What `get_interview_log` said besides the lines. It is empty for a local log."""
    titles: dict[str, str] = field(default_factory=dict)
    """The TODOs' titles by their ids, when the config is at hand."""

    def add_file(self, content: bytes) -> None:
        for value in _json_values(_decode(content)):
            self._add_value(value)

    def _add_value(self, value: Any) -> None:
        """Adds one line, or a page of them."""
        page = unwrap_result(value)
        lines = [value]
        if isinstance(page, dict) and "ts" not in page and isinstance(page.get("lines"), list):
            self._add_invitation(page)
            lines = page["lines"]
        entries = list(filter(None, map(_to_entry, lines)))
        self.entries += entries
        self.damaged += len(lines) - len(entries)

    def _add_invitation(self, page: dict[str, Any]) -> None:
        version = page.get("format")
        if isinstance(version, int) and version > FORMAT:
            raise ExerciseError("invalid", "This log was saved by a newer gta7-city. Update this checkout.")
        if self.invitation and self.invitation.get("candidate") != page.get("candidate"):
            raise ExerciseError("invalid", "These logs are of different candidates. Make one report for each.")
        self.invitation |= {key: page[key] for key in page if key != "lines"}


def read_log(sources: Sequence[Path]) -> InterviewLog:
    """Reads one candidate's log from a project's folder, or from its pages in order."""
    log = InterviewLog()
    for source in sources:
        file = source
        if source.is_dir():
            file = source / LOG_FILE
            with suppress(ExerciseError):  # The candidate's config may be broken, and the log is enough.
                log.titles |= {todo.id: todo.title for todo in load_config(source / CONFIG_FILE).todos}
        if not file.is_file():
            raise ExerciseError(
                "not_found", f"There is no log at {file}. For a hosted interview, save the result of get_interview_log."
            )
        if file.suffix.lower() == ".zip":
            raise ExerciseError("invalid", f"{file} is a zip. Add --reports OUT to write a report for each log in it.")
        log.add_file(file.read_bytes())
        if file.name == Path(LOG_FILE).name:  # The candidate sent this one, and may have dressed it as the server's.
            log.invitation.clear()
    if not log.entries and (log.damaged or not log.invitation):
        raise ExerciseError(
            "invalid", f"{sources[0]} holds no log line. Give {LOG_FILE} or a saved result of get_interview_log."
        )
    return log


def _decode(content: bytes) -> str:
    if b"\0" in content[:4]:  # UTF-16
        return decode(content)
    # A line at a time, so that one line cut in the middle of a letter does not garble the accents of the rest.
    return "\n".join(map(decode, content.splitlines()))


def _json_values(text: str) -> list[Any]:
    whole = parse_or_none(text)
    if whole is not None:
        return whole if isinstance(whole, list) else [whole]
    return [parse_or_none(line) for line in text.split("\n") if line.strip() and not line.startswith("```")]


def _to_entry(line: Any) -> Entry | None:
    if not isinstance(line, dict) or not isinstance(line.get("tool") or line.get("event"), str):
        return None
    if line.get("tool") == "get_hint" and not is_refused(line) and hint_given(line) is None:
        return None
    try:
        moment = datetime.fromisoformat(line["ts"])
        return Entry(moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC), line)
    except (KeyError, TypeError, ValueError, OverflowError):
        return None

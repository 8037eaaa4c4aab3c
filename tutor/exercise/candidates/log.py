"""Where calls are written down: a file in the project, or a private document that the candidate cannot reach."""

import codecs
import json
import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Protocol

from store.documents import Documents, Json
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.config import Config

Line = dict[str, Any]

FORMAT = 1
SAMPLE_ID = "sample"
MAX_LINES = 2000
_SAMPLE_LINES = 200
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Log(Protocol):
    async def append(self, config: Config, line: Line) -> None:
        """Returns only once the line is stored, after a `session_start` if it is the first."""


def timestamp(moment: datetime | None = None) -> str:
    return (moment or datetime.now(UTC)).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def document_name(candidate: str) -> str:
    return f"interviews/{candidate}"


def checked(record: Json) -> Json:
    """A stored interview, if this version can read it."""
    if record is not None and record.get("format", FORMAT) > FORMAT:
        raise ExerciseError("damaged", "This interview was stored by a newer gta7-city. Upgrade to read it.")
    return record


class FileLog:
    """Each start of the server is a session."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._started = False

    async def append(self, config: Config, line: Line) -> None:
        try:
            with self._file.open("a+b") as stream:
                size = stream.tell()
                stream.seek(0)
                encoding = _UTF_16.get(stream.read(2), "utf-8")  # an editor on Windows may have saved it again
                newline = "\n".encode(encoding)
                stream.seek(max(0, size - len(newline)))
                mend = "" if stream.read() in (newline, b"") else "\n"
                lines = [line] if self._started and size else [_session_start(config, line), line]
                text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
                stream.write((mend + text).encode(encoding))
        except OSError as error:
            warning = f"{self._file} cannot be written ({error.strerror}). Make it writable."
            raise ExerciseError("not_stored", warning, persisted=False, warning=warning) from None
        self._started = True


class StoredLog:
    def __init__(self, documents: Documents, candidate: str, admit: Callable[[Json], object] | None = None) -> None:
        """`admit` refuses an invitation that ended since it was read. The sample has none, and keeps its last lines."""
        self._documents, self._candidate, self._admit = documents, candidate, admit

    async def append(self, config: Config, line: Line) -> None:
        line = {**line, "id": secrets.token_hex(6)}  # tells a repeated write from a repeated call

        def add(record: Json) -> tuple[Json, None]:
            if self._admit:
                self._admit(record)
            record = checked(record) or {"format": FORMAT, "candidate": self._candidate, "lines": []}
            lines = record["lines"] or [_session_start(config, line)]
            if line not in lines:
                lines.append(line)
            if self._admit is None:
                del lines[1:-_SAMPLE_LINES]
            elif len(lines) > MAX_LINES:
                raise ExerciseError(
                    "limit_reached", f"This interview has had its {MAX_LINES:,} calls. Ask for a new invitation."
                )
            return {**record, "lines": lines}, None

        await self._documents.change(document_name(self._candidate), add, message="Log an interview call")


def _session_start(config: Config, first: Line) -> Line:
    todos = [todo.id for todo in config.todos]
    return {"ts": first["ts"], "event": "session_start", "exo": config.exo, "stack": config.stack, "todos": todos}

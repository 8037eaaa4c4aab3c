"""Writes calls down: in a file in the project, or in a private document that the candidate cannot reach."""

import codecs
import json
import secrets
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Protocol

from store.documents import Documents, Json
from store.json_text import decode
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.config import Config

Line = dict[str, Any]

FORMAT = 1
PREFIX = "interviews/"
SAMPLE_ID = "sample"
_SAMPLE_LINES = 200
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Log(Protocol):
    @property
    def deadline(self) -> str | None:
        """Returns the time at which the log stops taking calls, if there is one."""

    async def append(self, config: Config, line: Line) -> None:
        """Returns only once the line is stored, after a `session_start` if it is the first."""

    async def read(self) -> list[Line]:
        """Returns the lines so far."""


def timestamp(moment: datetime | None = None) -> str:
    """Returns a time in UTC, in a form that sorts as text. The default is now."""
    return (moment or datetime.now(UTC)).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def check_format(document: Json) -> Json:
    """Returns a stored interview or submission, if this version can read it."""
    if document is not None and document.get("format", FORMAT) > FORMAT:
        raise ExerciseError("damaged", "This interview was stored by a newer gta7-city. Upgrade to read it.")
    return document


def with_id(line: Line) -> Line:
    """Adds a random id, which tells a repeated write from a repeated call."""
    return {**line, "id": secrets.token_hex(6)}


def with_line(lines: list[Line], config: Config, line: Line) -> list[Line]:
    """Returns a stored log with the line added once."""
    lines = lines or [_session_start(config, line)]
    return lines if line in lines else [*lines, line]


class FileLog:
    """The log of a local exercise. Each start of the server is a session."""

    deadline = None

    def __init__(self, file: Path) -> None:
        self._file = file
        self._started = False

    async def append(self, config: Config, line: Line) -> None:
        try:
            with self._file.open("a+b") as stream:
                size = stream.tell()
                stream.seek(0)
                encoding = _UTF_16.get(stream.read(2), "utf-8")  # An editor on Windows may have saved it again.
                newline = "\n".encode(encoding)
                stream.seek(max(0, size - len(newline)))
                missing_newline = "" if stream.read() in (newline, b"") else "\n"
                lines = [line] if self._started and size else [_session_start(config, line), line]
                text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
                stream.write((missing_newline + text).encode(encoding))
        except OSError as error:
            warning = f"{self._file} cannot be written ({error.strerror}). Make it writable."
            raise ExerciseError("not_stored", warning, persisted=False, warning=warning) from None
        self._started = True

    async def read(self) -> list[Line]:
        values = []
        with suppress(OSError):
            for text in decode(self._file.read_bytes()).splitlines():
                with suppress(ValueError):
                    values.append(json.loads(text))
        return [value for value in values if isinstance(value, dict)]


class SampleLog:
    """The log that everyone who tries the sample shares. It keeps only its last lines."""

    deadline = None

    def __init__(self, documents: Documents) -> None:
        self._documents = documents

    async def append(self, config: Config, line: Line) -> None:
        line = with_id(line)

        def add(document: Json) -> tuple[Json, None]:
            document = check_format(document) or {"format": FORMAT, "candidate": SAMPLE_ID, "lines": []}
            first, *rest = with_line(document["lines"], config, line)
            return {**document, "lines": [first, *rest[-_SAMPLE_LINES:]]}, None

        await self._documents.change(PREFIX + SAMPLE_ID, add, message="Log an interview call")

    async def read(self) -> list[Line]:
        document = await self._documents.find(PREFIX + SAMPLE_ID, check_format)
        return list(document["lines"]) if document else []


def _session_start(config: Config, first: Line) -> Line:
    todos = [todo.id for todo in config.todos]
    return {"ts": first["ts"], "event": "session_start", "exo": config.exo, "stack": config.stack, "todos": todos}

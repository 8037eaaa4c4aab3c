"""Runs the tests under a time limit, and leaves none of their processes behind.

Output goes to a temporary file and not a pipe, so that a child which outlives the runner cannot keep us waiting.
"""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from common.processes import kill_process_group
from tutor.exercise.errors import ExerciseError

Progress = Callable[[float, float | None, str | None], Awaitable[None]]

# CI ends watch mode; the rest ask for plain, whole and ordered output.
_ENVIRONMENT = {
    "CI": "1",
    "NO_COLOR": "1",
    "PYTHONIOENCODING": "utf-8",
    "PYTHONUNBUFFERED": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
}
_BYTES_FROM_EACH_END = 2 * 1024 * 1024
_MAX_OUTPUT_BYTES = 512 * 1024 * 1024
_SECONDS_BETWEEN_REPORTS = 1.0


@dataclass(frozen=True)
class FinishedProcess:
    output: str
    exit: int | None
    """It is None when the process had to be stopped."""


async def run_process(
    command: Sequence[str], folder: Path, environment: Mapping[str, str], seconds: float, progress: Progress
) -> FinishedProcess:
    with tempfile.TemporaryFile() as output:
        path = _search_path(folder, environment)
        process = _start(command, folder, {**environment, **_ENVIRONMENT, "PATH": path}, output)
        started = time.monotonic()
        reports = 0
        try:
            while process.poll() is None:
                elapsed = time.monotonic() - started
                if elapsed >= seconds or os.fstat(output.fileno()).st_size > _MAX_OUTPUT_BYTES:
                    break
                if elapsed >= reports * _SECONDS_BETWEEN_REPORTS:
                    reports += 1
                    await progress(round(elapsed, 1), seconds, f"Running the tests ({elapsed:.0f} s)")
                await asyncio.sleep(0.02)
        finally:
            exit = process.poll()
            kill_process_group(process.pid)
            process.wait()
        return FinishedProcess(_read_both_ends(output), exit)


def _start(
    command: Sequence[str], folder: Path, environment: Mapping[str, str], output: IO[bytes]
) -> subprocess.Popen[bytes]:
    name, *arguments = command
    program = shutil.which(folder / name if "/" in name else name, path=environment["PATH"])
    if program is None and name in ("python", "python3"):
        program = sys.executable
    if program is None:
        raise ExerciseError(
            "not_configured",
            f"The test command needs {name!r}, which is not installed, not on PATH or not executable. "
            "Install it, or fix test_command in .tutor/config.json.",
        )
    # Windows hands a batch file such as npm.cmd to its shell, whatever we ask.
    if str(program).lower().endswith((".cmd", ".bat")) and re.search(r'[&|<>^%"!]', "".join(arguments)):
        raise ExerciseError("invalid", 'On Windows a filter cannot hold & | < > ^ % " or !. Use a file or a TODO id.')
    try:
        return subprocess.Popen(
            [program, *arguments],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        raise ExerciseError(
            "not_configured", f"{name!r} did not start ({error}). Fix test_command in .tutor/config.json."
        ) from None


def _search_path(folder: Path, environment: Mapping[str, str]) -> str:
    """Puts the project's own tools first, because an editor starts us without activating its virtual environment."""
    programs = "Scripts" if os.name == "nt" else "bin"
    own = [folder / name / programs for name in (".venv", "venv")]
    present = [str(tools) for tools in (*own, folder / "node_modules/.bin") if tools.is_dir()]
    return os.pathsep.join([*present, environment.get("PATH", os.defpath)])


def _read_both_ends(output: IO[bytes]) -> str:
    size = output.seek(0, os.SEEK_END)
    output.seek(0)
    if size <= 2 * _BYTES_FROM_EACH_END:
        return output.read(size).decode(errors="replace")
    head = output.read(_BYTES_FROM_EACH_END)
    output.seek(size - _BYTES_FROM_EACH_END)
    return (head + b"\n" + output.read(_BYTES_FROM_EACH_END)).decode(errors="replace")

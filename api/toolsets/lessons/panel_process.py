"""Finds or starts the one panel process of a data folder.

`runtime.json` is only a claim: it counts when the port in it answers with the PID in it. Clients look and start under
one lock, so two that start together share a panel.
"""

import asyncio
import http.client
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path
from typing import IO, Any

from pydantic import Field

from api.config.settings import Settings
from api.errors import ApiError
from tutor.lessons.models import LessonModel

HOST = "127.0.0.1"
_START_SECONDS = 30


class Runtime(LessonModel):
    format: int = 1
    pid: int = Field(gt=0)
    port: int = Field(gt=0, le=65535)
    wanted_port: int | None = None
    """What `TUTOR_PORT` was, which may have been taken."""

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"


def recorded(settings: Settings) -> Runtime | None:
    try:
        return Runtime.model_validate_json(_runtime_file(settings).read_bytes())
    except (OSError, ValueError):
        return None


def record(settings: Settings, port: int) -> Runtime:
    runtime = Runtime(pid=os.getpid(), port=port, wanted_port=settings.port)
    with _open_private(_runtime_file(settings)) as file:
        json.dump({**runtime.to_json(), "url": runtime.url}, file)
    return runtime


def running(settings: Settings) -> Runtime | None:
    runtime = recorded(settings)
    if runtime is None:
        return None
    try:
        with closing(http.client.HTTPConnection(HOST, runtime.port, timeout=3)) as connection:
            connection.request("GET", "/health")
            health = json.loads(connection.getresponse().read(1_000))
    except (OSError, ValueError, http.client.HTTPException):
        return None
    return runtime if isinstance(health, dict) and health.get("panel") == runtime.pid else None


async def ensure_running(settings: Settings) -> str:
    """Returns the panel's address, and starts the panel if it is not running."""
    return (await asyncio.to_thread(lambda: running(settings) or _start_once(settings))).url


def _start_once(settings: Settings) -> Runtime:
    from filelock import FileLock

    try:
        settings.private_dir.mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(settings.private_dir / "panel.lock", timeout=_START_SECONDS + 5, mode=0o600):
            return running(settings) or _start(settings)
    except OSError as error:
        raise ApiError(
            "unavailable", f"The lesson panel could not be started ({error}). Check TUTOR_DATA_DIR, then try again."
        ) from None


def _start(settings: Settings) -> Runtime:
    log = settings.private_dir / "panel.log"
    with _open_private(log) as sink:
        process = _detached(
            # -P: a project with an `api` folder of its own must not stand in for ours.
            [sys.executable, "-P", "-m", "api", "panel"],
            cwd=settings.private_dir,
            env={**settings.environment, "TUTOR_DATA_DIR": str(settings.private_dir)},
            stdin=subprocess.DEVNULL,  # Ours are the MCP connection.
            stdout=sink,
            stderr=sink,
        )
    threading.Thread(target=process.wait, daemon=True).start()  # A panel that is stopped leaves no zombie.
    deadline = time.monotonic() + _START_SECONDS
    while True:
        runtime = running(settings)
        if runtime:
            return runtime
        if process.returncode is not None or time.monotonic() > deadline:
            process.kill()
            raise ApiError("unavailable", f"The lesson panel did not start. See {log}, or run `gta7 panel`.")
        time.sleep(0.05)


def _detached(command: list[str], **options: Any) -> subprocess.Popen[bytes]:
    """Clients end their server's whole process group, or job, when the chat closes."""
    if sys.platform != "win32":
        return subprocess.Popen(command, start_new_session=True, **options)
    flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    try:
        return subprocess.Popen(command, creationflags=flags | subprocess.CREATE_BREAKAWAY_FROM_JOB, **options)
    except PermissionError:  # The client's job lets nothing leave it.
        return subprocess.Popen(command, creationflags=flags, **options)


def _runtime_file(settings: Settings) -> Path:
    return settings.private_dir / "runtime.json"


def _open_private(path: Path) -> IO[str]:
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    return open(path, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600))

"""Ends a child process together with the processes that it started."""

import os
import signal
import subprocess
import sys
from contextlib import suppress


def kill_process_group(pid: int) -> None:
    """Kills a process that was started with `start_new_session=True`, and all its descendants.

    Launchers such as `npx` and `codex` do their work in a child, so killing the process alone is not enough.
    A group that has already ended is no error. The caller still has to wait for its process.
    """
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
        return
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)

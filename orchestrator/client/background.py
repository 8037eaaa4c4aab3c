"""Runs work that no caller waits for, such as ending a session."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from orchestrator.errors import CityError

BRIEF_WAIT_S = 0.5


class BackgroundTasks:
    """Runs each piece of work for at most `timeout_s`. An entity's failure to take it is ignored."""

    def __init__(self, timeout_s: float) -> None:
        self._timeout_s = timeout_s
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[None]:
        task = asyncio.create_task(self._run(work))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: work.close())  # It was never started if the task was cancelled at once.
        return task

    async def start_and_wait(self, work: Coroutine[Any, Any, object]) -> None:
        """Waits a moment for work that should come first, but that some servers never acknowledge."""
        await asyncio.wait([self.start(work)], timeout=BRIEF_WAIT_S)

    async def aclose(self) -> None:
        """Gives the work a moment to finish, and cancels what is left."""
        loop = asyncio.get_running_loop()
        tasks = [task for task in self._tasks if task.get_loop() is loop]
        if tasks:
            await asyncio.wait(tasks, timeout=BRIEF_WAIT_S)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _run(self, work: Coroutine[Any, Any, object]) -> None:
        with suppress(CityError, TimeoutError):
            async with asyncio.timeout(self._timeout_s):
                await work

"""Work that simultaneous callers need is done once. A caller who gives up does not end it for the others."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class SingleFlight(Generic[T]):
    def __init__(self) -> None:
        self._task: asyncio.Task[T] | None = None

    def start(self, work: Callable[[], Coroutine[Any, Any, T]]) -> asyncio.Task[T]:
        """Returns the task under way, or starts `work()`, which must set its own deadline."""
        task = self._running()
        if task is None:
            task = self._task = asyncio.create_task(work())
            # Every caller may have left by the time it fails, and asyncio logs a failure that nobody saw.
            task.add_done_callback(lambda done: done.cancelled() or done.exception())
        return task

    async def join(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Waits for the outcome of the task that `start` gives."""
        task = self.start(work)
        await asyncio.wait([task])
        if task.cancelled():
            raise TimeoutError
        return task.result()

    async def cancel(self) -> None:
        task = self._running()
        if task:
            task.cancel()
            await asyncio.wait([task])

    def _running(self) -> asyncio.Task[T] | None:
        task = self._task
        if task and not task.done() and task.get_loop() is asyncio.get_running_loop():
            return task
        return None

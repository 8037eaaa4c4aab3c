"""Work that simultaneous callers need is done once. A caller who gives up does not end it for the others."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Shared(Generic[T]):
    def __init__(self) -> None:
        self._task: asyncio.Task[T] | None = None

    async def join(self, start: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """The outcome of the work under way, or of `start()`, which must set its own deadline."""
        if (task := self._running()) is None:
            task = self._task = asyncio.create_task(start())
            # Every caller may have left by the time it fails, and asyncio logs a failure that nobody saw.
            task.add_done_callback(lambda done: done.cancelled() or done.exception())
        await asyncio.wait([task])
        if task.cancelled():
            raise TimeoutError
        return task.result()

    async def cancel(self) -> None:
        if task := self._running():
            task.cancel()
            await asyncio.wait([task])

    def _running(self) -> asyncio.Task[T] | None:
        task = self._task
        return task if task and not task.done() and task.get_loop() is asyncio.get_running_loop() else None

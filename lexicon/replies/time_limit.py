"""Limits the processor time that reading a stranger's reply may take.

Counting objects is not enough, since a price in words costs a hundred times what a number does. Reading never awaits,
so no asyncio timeout could end it: the readers call `check_time` as they go.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_limits: ContextVar[tuple[float, float] | None] = ContextVar("limits", default=None)


class OutOfTimeError(Exception):
    """The reader that set the limit catches it, and keeps what it has."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    token = _limits.set((time.perf_counter() + seconds, time.thread_time() + seconds))
    try:
        yield
    finally:
        _limits.reset(token)


def check_time() -> None:
    """Raises `OutOfTimeError` past the limit. The wall clock is asked first, because it is far cheaper to read."""
    limits = _limits.get()
    if limits and time.perf_counter() > limits[0] and time.thread_time() > limits[1]:
        raise OutOfTimeError

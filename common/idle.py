"""Lets work that is not urgent wait until the event loop has nothing better to do."""

import asyncio
import time

_PAUSE_S = 0.002
_MAX_PAUSES = 50


async def until_idle() -> None:
    """Returns when a short sleep has ended on time, which it does only in an idle loop. It gives up in a busy one."""
    for _ in range(_MAX_PAUSES):
        started = time.perf_counter()
        await asyncio.sleep(_PAUSE_S)
        if time.perf_counter() - started < 2 * _PAUSE_S:
            return

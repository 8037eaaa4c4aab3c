"""Lets work that is not urgent wait until the event loop has nothing better to do."""

import asyncio
import time

_PAUSE_S = 0.002
_MAX_PAUSES = 50


async def until_idle() -> None:
    """Returns after a short pause in which this thread did little. In a loop that stays busy, it gives up waiting."""
    for _ in range(_MAX_PAUSES):
        started = time.thread_time()
        await asyncio.sleep(_PAUSE_S)
        if time.thread_time() - started < _PAUSE_S / 2:
            return

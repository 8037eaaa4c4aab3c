import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True)
class Timing:
    """How long the store trusts, waits and tries, in seconds."""

    cache: float = 0
    """How long a read is reused. With none, every read is revalidated and an outage is an error."""
    lag: float = 0
    """How far behind a write the back end's reads may be."""
    first_pause: float = 0.01
    """Before the second try of a write; later pauses grow."""
    deadline: float = 25
    """For one change or read, with all its tries. Lambda's HTTP APIs hang up at 30."""
    refresh_deadline: float = 3
    """For a read that has an older copy to fall back on."""
    now: Callable[[], float] = time.monotonic
    sleep: Callable[[float], Awaitable[None]] = asyncio.sleep

    def uncached(self) -> Self:
        """For private documents."""
        return replace(self, cache=0)


ON_FILES = Timing()
ON_POSTGRES = Timing(cache=2, first_pause=0.02)
ON_GITHUB = Timing(cache=5, lag=20, first_pause=0.25)

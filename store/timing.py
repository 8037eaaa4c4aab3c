"""Sets how long the store trusts, waits and tries on each back end."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True)
class Timing:
    """All durations are in seconds."""

    cache: float = 0
    """How long a read is reused. With none, every read is revalidated and an outage is an error."""
    first_pause: float = 0.01
    """The pause before the second try of a write. Later pauses grow."""
    deadline: float = 25
    """The time allowed for one change or read, with all its tries. Lambda's HTTP APIs hang up at 30."""
    refresh_deadline: float = 3
    """The time allowed for a read that has an older copy to fall back on."""
    patience: float = 1
    """How long a reader of a cached document waits for that read, which then goes on without it."""
    now: Callable[[], float] = time.monotonic
    sleep: Callable[[float], Awaitable[None]] = asyncio.sleep

    def uncached(self) -> Self:
        """Returns the timing for private documents, which are revalidated on every read."""
        return replace(self, cache=0)


ON_FILES = Timing()
ON_POSTGRES = Timing(cache=2, first_pause=0.02)
ON_GITHUB = Timing(cache=5, first_pause=0.25)

"""Holds what every operation on a booking works with."""

import asyncio
import datetime as dt
from collections.abc import Coroutine
from dataclasses import dataclass, field
from typing import Any, TypeVar

from orchestrator.booking.repository import BookingRepository
from orchestrator.booking.state import Claim
from orchestrator.city import City

T = TypeVar("T")

_CLAIM_MARGIN = 1.5
"""A claim outlasts its call by enough to store the outcome."""


@dataclass(frozen=True, slots=True)
class BookingContext:
    city: City
    repository: BookingRepository
    timeout_s: float
    """How long one call to a booking or cancelling tool may take."""
    _running: set[asyncio.Task[Any]] = field(default_factory=set, init=False)

    def new_claim(self) -> Claim:
        return Claim(until=self.repository.now() + dt.timedelta(seconds=self.timeout_s * _CLAIM_MARGIN))

    def deadline(self) -> float:
        """Returns when a call that starts now must end, in the event loop's time."""
        return asyncio.get_running_loop().time() + self.timeout_s

    async def run_to_the_end(self, work: Coroutine[Any, Any, T]) -> T:
        """Runs the work so that a caller who hangs up does not stop it between a call and its record."""
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return await asyncio.shield(task)

    async def wait_until_idle(self) -> None:
        """Waits for the work whose callers have hung up."""
        await asyncio.gather(*self._running, return_exceptions=True)

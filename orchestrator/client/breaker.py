"""Rests what has failed three times in a row: for a while it is reported at once, instead of waited for.

After the rest, one caller tries it while the others are still turned away. Each failed try doubles the rest.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from orchestrator.client.errors import EntityBusyError, EntityError

FAILURES_TO_OPEN = 3
FIRST_REST_S = 10.0
MAX_REST_S = 120.0
MAX_BREAKERS = 1000
OUTAGE_CODES = ("entity_timeout", "entity_unreachable", "entity_not_mcp")


@dataclass
class _Breaker:
    failures: int = 0
    last_failure: str = ""
    rest_s: float = 0.0
    opened_at: float = -math.inf
    rests_until: float = -math.inf


class Breakers:
    """Holds one entity's breakers, each under a key of the caller's choice, and the pauses that it asked for."""

    def __init__(self, clock: Callable[[], float], trial_s: float) -> None:
        """`trial_s` is how long the others are turned away while one caller tries a rested entity."""
        self._clock = clock
        self._trial_s = trial_s
        self._breakers: dict[Hashable, _Breaker] = {}
        self._paused_until: dict[Hashable, float] = {}

    def check_pause(self, key: Hashable) -> None:
        wait_s = self._paused_until.get(key, -math.inf) - self._clock()
        if wait_s > 0:
            raise EntityBusyError("entity_resting", "The entity is busy, and has asked the city to wait.", wait_s)

    def pause(self, key: Hashable, wait_s: float) -> None:
        now = self._clock()
        self._paused_until = {paused: until for paused, until in self._paused_until.items() if until > now}
        self._paused_until[key] = now + wait_s

    def admit(self, key: Hashable) -> None:
        """Raises `entity_resting` if this breaker is open."""
        if not self.is_open(key):
            return
        breaker, now = self._breakers[key], self._clock()
        if now < breaker.rests_until:
            raise EntityError(
                "entity_resting",
                f"The entity keeps failing, so the city will not try it for another "
                f"{math.ceil(breaker.rests_until - now)} s. The last failure: {breaker.last_failure}",
            )
        breaker.rests_until = now + self._trial_s

    def is_open(self, key: Hashable) -> bool:
        return key in self._breakers and self._breakers[key].failures >= FAILURES_TO_OPEN

    def record_success(self, *keys: Hashable) -> None:
        for key in keys:
            self._breakers.pop(key, None)

    def record_error(self, key: Hashable, error: EntityError, started: float) -> None:
        """Counts an outage. Any other error shows that the entity is alive."""
        if error.code not in OUTAGE_CODES:
            self.record_success(key)
            return
        breaker = self._breakers.setdefault(key, _Breaker())
        if len(self._breakers) > MAX_BREAKERS:
            del self._breakers[next(iter(self._breakers))]
        breaker.failures += 1
        breaker.last_failure = str(error)
        # Requests that were already under way when it opened are the same outage, not a failed try.
        if breaker.failures >= FAILURES_TO_OPEN and started > breaker.opened_at:
            breaker.rest_s = min(breaker.rest_s * 2 or FIRST_REST_S, MAX_REST_S)
            breaker.opened_at = self._clock()
            breaker.rests_until = breaker.opened_at + breaker.rest_s

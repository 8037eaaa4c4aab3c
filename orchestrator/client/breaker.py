"""The circuit breaker: what failed three times in a row is reported at once for a while, instead of waited for.

After the rest, one caller tries it while the others are still turned away. Each failed try doubles the rest.
"""

import math

from orchestrator.client.errors import EntityError

FAILURES_TO_OPEN = 3
FIRST_REST_S = 10.0
MAX_REST_S = 120.0


class Breaker:
    def __init__(self) -> None:
        self._failures = 0
        self._last_failure = ""
        self._rest_s = 0.0
        self._opened_at = self._rests_until = -math.inf

    def admit(self, now: float, timeout_s: float) -> None:
        if self._failures < FAILURES_TO_OPEN:
            return
        if now < self._rests_until:
            raise EntityError(
                "entity_resting",
                f"The entity keeps failing, so the city will not try it for another "
                f"{math.ceil(self._rests_until - now)} s. The last failure: {self._last_failure}",
            )
        self._rests_until = now + timeout_s

    def record_failure(self, error: EntityError, *, started: float, now: float) -> None:
        self._failures += 1
        self._last_failure = str(error)
        # Requests that were already under way when it opened are the same outage, not a failed try.
        if self._failures >= FAILURES_TO_OPEN and started > self._opened_at:
            self._rest_s = min(self._rest_s * 2 or FIRST_REST_S, MAX_REST_S)
            self._opened_at, self._rests_until = now, now + self._rest_s

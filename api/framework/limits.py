"""Limits on what a client sends. Rate limits are counted per instance."""

import math
import re
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable

from api.errors import ApiError

MAX_BODY_BYTES = 1024 * 1024
MAX_NESTING = 64
MAX_VALUES = 20_000
_MAX_CLIENTS = 4096

_STRING = re.compile(rb'"(?:[^"\\]++|\\.?)*+"?', re.DOTALL)
_BRACKET = re.compile(rb"[][{}]")


def check_json_size(document: bytes) -> None:
    """Refuses JSON that is too deep or has too many values, before any parser or validator works on it."""
    if document.count(b"[") + document.count(b"{") <= MAX_NESTING and document.count(b",") < MAX_VALUES:
        return
    structure = _STRING.sub(b"", document)
    if structure.count(b",") >= MAX_VALUES:
        raise ApiError("too_large", f"The JSON holds more than {MAX_VALUES:,} values. Send less.")
    depth = 0
    for bracket in _BRACKET.findall(structure):
        depth += 1 if bracket in b"[{" else -1
        if depth > MAX_NESTING:
            raise ApiError("too_large", f"The JSON is nested more than {MAX_NESTING} levels deep. Flatten it.")


class RateLimit:
    """Allows one client at most `count` events in any `minutes`. It remembers only the latest clients."""

    def __init__(self, what: str, count: int, minutes: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._what, self._count, self._minutes, self._clock = what, count, minutes, clock
        self._events: OrderedDict[str, dict[Hashable, float]] = OrderedDict()

    def check(self, client: str) -> None:
        """Refuses a client that has used up its share."""
        events = self._events.get(client, {})
        if len(events) < self._count:
            return
        wait = next(iter(events.values())) + self._minutes * 60 - self._clock()
        if wait > 0:
            raise ApiError(
                "rate_limited",
                f"Too many {self._what} from your address: the limit is {self._count} in {self._minutes} minutes. "
                f"Try again in {math.ceil(wait)} s.",
            )

    def spend(self, client: str, event: Hashable = None) -> None:
        """Counts one event, or refuses it. A named event counts once, however often it is repeated."""
        self.check(client)
        events = self._events.setdefault(client, {})
        events.pop(event, None)
        events[object() if event is None else event] = self._clock()
        if len(events) > self._count:
            del events[next(iter(events))]
        self._events.move_to_end(client)
        if len(self._events) > _MAX_CLIENTS:
            self._events.popitem(last=False)

"""Bounds the bytes of all the replies to one request, since each entity alone may send megabytes.

An ordinary reply is never refused for the others' sake. Only what a reply has past `FREE_BYTES` counts.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from orchestrator.client.errors import EntityError

FREE_BYTES = 256 * 1024
MAX_SHARED_BYTES = 8 * 1024 * 1024


@dataclass(slots=True)
class _Budget:
    used: int = 0


_budget: ContextVar[_Budget | None] = ContextVar("reply_budget", default=None)


@contextmanager
def shared_reply_budget() -> Iterator[None]:
    """Has the replies of every task that is started in the block share one budget."""
    token = _budget.set(_Budget())
    try:
        yield
    finally:
        _budget.reset(token)


def charge_reply(size_before: int, size_now: int) -> None:
    """Counts a reply's growth. One that does not fit is refused, and leaves its room to those still arriving."""
    budget = _budget.get()
    if budget is None or size_now <= FREE_BYTES:
        return
    budget.used += size_now - max(size_before, FREE_BYTES)
    if budget.used > MAX_SHARED_BYTES:
        budget.used -= size_now - FREE_BYTES
        raise EntityError(
            "entity_too_large",
            f"The long replies to this request are together over the limit of {MAX_SHARED_BYTES // 2**20} MB. "
            "Narrow the request, or ask this entity alone.",
            may_have_landed=True,
        )

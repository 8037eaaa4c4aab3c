"""One step: call a storefront, read its reply, and try once more with fewer filters if it gave nothing."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from orchestrator.client import EntityClient
from orchestrator.errors import CityError
from orchestrator.parsing.item import Item
from orchestrator.parsing.reply import ParsedReply
from orchestrator.plan import Failure, milliseconds_since
from orchestrator.planning.steps import Step

ReadReply = Callable[[dict[str, Any]], ParsedReply]

_ENFORCED_ON_ITEMS = ("people", "max_price", "date", "end_date")
_MAX_EMPTY_NOTICE_LENGTH = 200
"""Prose this short, in reply to filters, is probably "nothing found"."""


@dataclass(frozen=True, slots=True)
class StepReply:
    """What came of one step: items, prose or a failure."""

    items: tuple[Item, ...] = ()
    text: str | None = None
    failure: Failure | None = None
    relaxed: tuple[str, ...] = ()
    """The arguments that a second try went without."""
    milliseconds: int = 0
    cut: bool = False
    """The reply held more objects than are read."""


async def run_step(step: Step, client: EntityClient, read: ReadReply, deadline: float) -> StepReply:
    started = time.perf_counter()

    async def ask(without: tuple[str, ...]) -> ParsedReply:
        arguments = step.without(without)
        try:
            return read(await client.call(step.entity, step.tool, arguments, repeatable=True, deadline=deadline))
        except CityError as error:
            if error.code != "entity_refused":
                raise
            return ParsedReply((), None, str(error))

    try:
        reading = await ask(())
    except CityError as error:
        return StepReply(failure=Failure.of(error), milliseconds=milliseconds_since(started))
    if relaxed := _to_relax(step, reading):
        try:
            second = await ask(relaxed)
        except CityError:
            second = reading
        # The same prose again means that the filters were never the trouble.
        if second.error or (not second.items and reading.text and second.text == reading.text):
            relaxed = ()
        else:
            reading = second
    failure = Failure(reading.error) if reading.error else None
    return StepReply(reading.items, reading.text, failure, relaxed, milliseconds_since(started), reading.cut)


def _to_relax(step: Step, reading: ParsedReply) -> tuple[str, ...]:
    """After a refusal any filter may be the cause. An empty reply first loses those that only express a taste."""
    if reading.items or len(reading.text or "") > _MAX_EMPTY_NOTICE_LENGTH:
        return ()
    sent = step.relaxable
    tastes = [] if reading.error else [binding for binding in sent if binding.concept not in _ENFORCED_ON_ITEMS]
    return tuple(binding.name for binding in tastes or sent)

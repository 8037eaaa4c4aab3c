"""Calls an entity's storefronts and reads their replies, with one more try on fewer filters where one gave nothing.

The work is bounded for the whole request: the entities share one allowance of values to read, and of time.
"""

import asyncio
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass

from orchestrator.client import EntityClient
from orchestrator.errors import CityError
from orchestrator.parsing.item import Item
from orchestrator.parsing.reply import MAX_SECONDS, MAX_VALUES, ParsedReply, read_reply
from orchestrator.plan import Failure, Query, milliseconds_since
from orchestrator.planning.steps import Step

MAX_REQUEST_VALUES = 60_000
"""The objects and lists that are read for one request. One entity gets an equal share, and at most `MAX_VALUES`."""

_SDK_PREFIX = re.compile(r"^Error executing tool \S+: (?=\S)")
_MIN_REPLY_VALUES, _MIN_REPLY_SECONDS = 100, 0.05
"""What any reply gets, even one that arrives after its entity's share is spent."""
_MAX_CALLS_AT_ONCE = 6
"""For one entity. It bounds how many of its replies are in memory together."""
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
    """Some or all of the reply was not read, for its length or that of the entity's other replies."""


class StepRunner:
    """Runs the steps of one entity."""

    def __init__(self, client: EntityClient, query: Query, deadline: float, *, entity_count: int) -> None:
        self._client, self._query, self._deadline = client, query, deadline
        self._values_left = min(MAX_VALUES, MAX_REQUEST_VALUES // entity_count)
        self._seconds_left = MAX_SECONDS / entity_count
        self._is_spent = False
        self._calls = asyncio.Semaphore(_MAX_CALLS_AT_ONCE)

    async def run(self, steps: Sequence[Step]) -> Sequence[StepReply]:
        if len(steps) == 1:  # The usual case needs no task of its own.
            return [await self._run_step(steps[0])]
        return await asyncio.gather(*map(self._run_in_turn, steps))

    async def _run_in_turn(self, step: Step) -> StepReply:
        async with self._calls:
            return StepReply(cut=True) if self._is_spent else await self._run_step(step)

    async def _run_step(self, step: Step) -> StepReply:
        started = time.perf_counter()
        try:
            reply = await self._call(step, without=())
        except CityError as error:
            return StepReply(failure=Failure.of(error), milliseconds=milliseconds_since(started))
        relaxed = _arguments_to_relax(step, reply)
        second = await self._second_try(step, reply, relaxed) if relaxed else None
        reply = second or reply
        return StepReply(
            items=reply.items,
            text=reply.text,
            failure=Failure(_SDK_PREFIX.sub("", reply.error)) if reply.error else None,
            relaxed=relaxed if second else (),
            milliseconds=milliseconds_since(started),
            cut=reply.cut,
        )

    async def _second_try(self, step: Step, first: ParsedReply, relaxed: tuple[str, ...]) -> ParsedReply | None:
        """Returns the reply without some arguments, or None if they were never the trouble."""
        try:
            second = await self._call(step, without=relaxed)
        except CityError:
            return None
        is_same_prose = first.text is not None and second.text == first.text
        return None if second.error or is_same_prose else second

    async def _call(self, step: Step, *, without: tuple[str, ...]) -> ParsedReply:
        arguments, query = step.without(without), self._query
        try:
            result = await self._client.call(
                step.entity, step.tool, arguments, repeatable=True, deadline=self._deadline
            )
        except CityError as error:
            if error.code != "entity_refused":
                raise
            return ParsedReply(error=str(error))
        # An item is ranked once for each part that its step serves.
        rankings = max(len(step.parts), 1)
        started = time.thread_time()
        reply = read_reply(
            result,
            query.index.vocabulary,
            today=query.today,
            currency=query.currency,
            asked=query.request.slots.date,
            hints=step.entity.hints_for(step.tool),
            max_values=max(self._values_left // rankings, _MIN_REPLY_VALUES),
            max_seconds=max(self._seconds_left, _MIN_REPLY_SECONDS),
        )
        self._seconds_left -= time.thread_time() - started
        self._is_spent |= reply.cut
        self._values_left -= reply.values_read * rankings
        return reply


def _arguments_to_relax(step: Step, reply: ParsedReply) -> tuple[str, ...]:
    """After a refusal any filter may be the cause. An empty reply first loses those that only express a taste."""
    if reply.items or reply.cut or len(reply.text or "") > _MAX_EMPTY_NOTICE_LENGTH:
        return ()
    sent = step.relaxable
    tastes = [] if reply.error else [binding for binding in sent if binding.concept not in _ENFORCED_ON_ITEMS]
    return tuple(binding.name for binding in tastes or sent)

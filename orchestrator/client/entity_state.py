"""All that the city remembers of one entity between requests: its session, its tools, and what has been failing.

Discovery and each tool have a breaker of their own, so a stranger who keeps calling a slow tool cannot shut the
entity's storefront. Each entity has its own allowance of requests in flight, so a slow one queues only its own.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, TypeVar

from orchestrator.client.breaker import Breaker
from orchestrator.client.errors import EntityError
from orchestrator.client.messages import HIDDEN, Message, nests_too_deep, too_deep
from orchestrator.client.session import Session
from orchestrator.client.single_flight import Shared
from orchestrator.client.tool_list import MAX_TOOLS, EntityTool, list_tools
from orchestrator.client.transports.headers import mirrored_arguments

TOOLS_FRESH_S = 300
MAX_CALLS_IN_FLIGHT = 64
OUTAGES = ("entity_timeout", "entity_unreachable", "entity_not_mcp")
DISCOVERY = None

T = TypeVar("T")


class EntityState:
    def __init__(
        self, session: Session, *, timeout_s: float, secrets_to_redact: Sequence[str], clock: Callable[[], float]
    ) -> None:
        """`unspoken` is what no error message may repeat."""
        self._session = session
        self._timeout_s = timeout_s
        self._unspoken = secrets_to_redact
        self._clock = clock
        self._tools: tuple[EntityTool, ...] | None = None
        self._schemas: dict[str, Message] = {}
        self._listed_at = 0.0
        self._discovery: Shared[tuple[EntityTool, ...]] = Shared()
        self._breakers: dict[str | None, Breaker] = {}
        self._allowance: tuple[asyncio.AbstractEventLoop, asyncio.Semaphore] | None = None

    def known_tools(self) -> tuple[EntityTool, ...] | None:
        return self._tools if self._clock() - self._listed_at < TOOLS_FRESH_S else None

    async def tools(self, deadline: float, *, fresh: bool) -> tuple[EntityTool, ...]:
        if not fresh:
            if (known := self.known_tools()) is not None:
                return known
            self._admit(DISCOVERY)
        try:
            async with asyncio.timeout_at(deadline):
                return await self._discovery.join(lambda: self._watched(DISCOVERY, self._list(deadline)))
        except TimeoutError:
            raise self._timeout(may_have_landed=False) from None

    async def call(self, name: str, arguments: Mapping[str, Any], deadline: float, *, repeatable: bool) -> Message:
        if deadline <= asyncio.get_running_loop().time():
            raise self._timeout(may_have_landed=False)
        self._admit(name)
        return await self._watched(name, self._call(name, arguments, deadline, repeatable))

    async def close(self) -> None:
        await self._discovery.cancel()
        await self._session.close()

    async def _list(self, deadline: float) -> tuple[EntityTool, ...]:
        try:
            async with asyncio.timeout_at(deadline):
                tools = await list_tools(self._session)
        except TimeoutError:
            raise self._timeout(may_have_landed=False) from None
        except EntityError as error:
            error.may_have_landed = False
            raise
        # Callers cache what they work out from a tool by its identity, so an unchanged list stays the same object.
        if self._tools is None or _outline(tools) != _outline(self._tools):
            self._tools, self._schemas = tools, {tool.name: tool.input_schema for tool in tools}
        self._listed_at = self._clock()
        return self._tools

    async def _call(self, name: str, arguments: Mapping[str, Any], deadline: float, repeatable: bool) -> Message:
        params = {"name": name, "arguments": dict(arguments)}
        mirrored = mirrored_arguments(self._schemas.get(name, {}), arguments)
        sent = False
        try:
            async with asyncio.timeout_at(deadline), self._turn():
                await self._session.open()
                sent = True
                result = await self._session.request("tools/call", params, repeatable=repeatable, mirrored=mirrored)
        except TimeoutError:
            raise self._timeout(may_have_landed=sent) from None
        if nests_too_deep(result):
            raise too_deep()
        if result.get("resultType") == "input_required":
            raise EntityError(
                "entity_refused", "The tool stopped to ask the user a question, which the city cannot pass on."
            )
        return result

    def _admit(self, operation: str | None) -> None:
        if breaker := self._breakers.get(operation):
            breaker.admit(self._clock(), self._timeout_s)

    async def _watched(self, operation: str | None, work: Awaitable[T]) -> T:
        started = self._clock()
        try:
            result = await work
        except EntityError as error:
            for secret in self._unspoken:
                error.args = (str(error).replace(secret, HIDDEN),)
            if error.code not in OUTAGES:
                self._breakers.pop(operation, None)
            elif operation in self._breakers or len(self._breakers) <= MAX_TOOLS:
                breaker = self._breakers.setdefault(operation, Breaker())
                breaker.record_failure(error, started=started, now=self._clock())
            raise
        self._breakers.pop(operation, None)
        return result

    def _turn(self) -> asyncio.Semaphore:
        loop = asyncio.get_running_loop()
        if self._allowance is None or self._allowance[0] is not loop:
            self._allowance = (loop, asyncio.Semaphore(MAX_CALLS_IN_FLIGHT))
        return self._allowance[1]

    def _timeout(self, *, may_have_landed: bool) -> EntityError:
        return EntityError(
            "entity_timeout",
            f"The entity timed out: no answer within {self._timeout_s:g} s (GTA7_TOOL_TIMEOUT_MS).",
            may_have_landed=may_have_landed,
        )


def _outline(tools: tuple[EntityTool, ...]) -> list[tuple[str, str]]:
    return [(tool.name, tool.digest) for tool in tools]

"""Remembers one entity between requests: its shared session, its tools, and what is failing.

No caller can spoil an entity for the others. Each tool has its own queue and breaker for the city's calls. The calls
that users write have another queue, and a breaker for each set of arguments, since those may be the cause.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from weakref import WeakValueDictionary

from common.idle import until_idle
from common.tracing import span
from orchestrator.client.breaker import Breakers
from orchestrator.client.errors import EntityBusyError, EntityError, timed_out
from orchestrator.client.messages import Message, redact
from orchestrator.client.questions import InputRequiredError, ToolCall, call_tool
from orchestrator.client.server import Agreement, Server
from orchestrator.client.session import Request, Session
from orchestrator.client.single_flight import SingleFlight
from orchestrator.client.tool_cache import ToolCache
from orchestrator.client.tool_list import Discovery, EntityTool, list_tools
from orchestrator.client.transports.headers import mirrored_arguments
from orchestrator.client.waiting_calls import WaitingCalls

MAX_CALLS_IN_FLIGHT = 64
MAX_REMEMBERED_SESSIONS = 1000
LISTING = None
"""The key of the breaker for listing the tools."""


class EntityState:
    def __init__(
        self, entity_id: str, server: Server, secrets_to_redact: Sequence[str], clock: Callable[[], float]
    ) -> None:
        self._entity_id = entity_id
        self.server = server
        self.shared_session = Session(server, can_elicit=server.transport.has_one_session)
        self.tool_cache = ToolCache(clock)
        self._secrets_to_redact = secrets_to_redact
        self._clock = clock
        self._listing: SingleFlight[tuple[EntityTool, ...]] = SingleFlight()
        self._revalidation: SingleFlight[tuple[EntityTool, ...]] = SingleFlight()
        self._waiting_calls = WaitingCalls()
        self._breakers = Breakers(clock, trial_s=server.timeout_s)
        self._queues: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()
        self._callers_sessions: deque[tuple[int, Agreement]] = deque(maxlen=MAX_REMEMBERED_SESSIONS)
        server.on_tools_changed = self.tool_cache.invalidate

    def preload(self, discovery: Discovery) -> None:
        self.tool_cache.preload(discovery.tools)
        is_first_contact = not self.server.is_protocol_confirmed and not self.server.transport.has_one_session
        if is_first_contact and self.server.protocol is None:
            self.server.protocol = discovery.protocol

    async def tools(self, deadline: float, *, fresh: bool, allow_stale: bool) -> tuple[EntityTool, ...]:
        known = None if fresh else self.tool_cache.get(allow_stale=allow_stale)
        if known is not None:
            if self.tool_cache.claim_revalidation():
                self._revalidation.start(self._revalidate)
            return known
        self._breakers.check_pause(LISTING)
        if not fresh:
            self._breakers.admit(LISTING)
        try:
            async with asyncio.timeout_at(deadline):
                return await self._listing.join(self._list_and_record)
        except TimeoutError:
            raise timed_out(self.server.timeout_s, may_have_landed=False) from None

    def new_session(self, resumed: Agreement | None = None) -> Session:
        """Returns a session for one caller. It costs nothing at a stateless entity."""
        if self.server.transport.has_one_session:
            return self.shared_session
        while self._callers_sessions and self._callers_sessions[0][0] <= time.time():
            self.server.end_session(self._callers_sessions.popleft()[1])
        return Session(self.server, can_elicit=True, resumed=resumed)

    def end_session_after(self, expires: int, agreement: Agreement) -> None:
        """Has a caller's session ended once its handle has expired, when another is next opened."""
        self._callers_sessions.append((expires, agreement))

    async def call(self, session: Session, call: ToolCall, deadline: float) -> Message:
        """Returns the tool's result, or raises `InputRequiredError`."""
        with span(f"tools/call {call.name}", "CLIENT", {"gta7.entity": self._entity_id, "gen_ai.tool.name": call.name}):
            return await self._call_and_record(session, call, deadline)

    async def aclose(self) -> None:
        """Callers' sessions stay open, since another instance may go on with them."""
        await self._listing.cancel()
        await self._revalidation.cancel()
        await self._waiting_calls.aclose()
        await self.shared_session.end()
        await self.server.background.aclose()
        await self.server.transport.aclose()

    async def _call_and_record(self, session: Session, call: ToolCall, deadline: float) -> Message:
        time_left_s = deadline - asyncio.get_running_loop().time()
        if time_left_s <= 0:
            raise timed_out(self.server.timeout_s, may_have_landed=False)
        arguments_key = (call.name, call.is_for_user, hash(repr(call.arguments)))
        keys: list[Hashable] = [arguments_key] if call.is_for_user else [arguments_key, call.name]
        self._breakers.check_pause(call.name)
        for key in keys:
            self._breakers.admit(key)
        queue = self._queue_for(call)
        had_fair_time = not queue.locked() and time_left_s >= self.server.timeout_s / 2
        started = self._clock()
        try:
            result = await self._call_in_turn(queue, session, call, deadline)
        except InputRequiredError:
            self._breakers.record_success(*keys)
            raise
        except EntityError as error:
            self._note_error(call.name, error)
            self.tool_cache.note_error(error)
            if had_fair_time or error.code != "entity_timeout":
                # A 500 is how a tool crashes on an argument, and the city's own calls hold a visitor's words too.
                may_be_the_arguments = call.is_for_user or (error.status == 500 and call.arguments)
                self._breakers.record_error(arguments_key if may_be_the_arguments else call.name, error, started)
            if error.code == "entity_timeout" and not call.is_for_user and self._breakers.is_open(call.name):
                await self._renew_shared_session()
            raise
        self._breakers.record_success(*keys)
        self.tool_cache.note_result(result)
        return result

    async def _call_in_turn(
        self, queue: asyncio.Semaphore, session: Session, call: ToolCall, deadline: float
    ) -> Message:
        request = Request(
            "tools/call",
            {"name": call.name, "arguments": dict(call.arguments)},
            call.repeatable,
            mirrored_arguments(self.tool_cache.schema_of(call.name), call.arguments),
            can_elicit=call.is_for_user,
        )
        time_left_s = deadline - asyncio.get_running_loop().time()
        try:
            async with asyncio.timeout_at(deadline), queue:
                if call.is_for_user and session.can_elicit:
                    return await self._waiting_calls.run(session, call, request)
                return await call_tool(session, call, request)
        except TimeoutError:
            waited_s = max(self.server.timeout_s, round(time_left_s))
            raise timed_out(waited_s, may_have_landed=request.may_have_landed) from None
        except EntityError as error:
            error.may_have_landed |= request.may_have_landed
            raise

    async def _renew_shared_session(self) -> None:
        """Some servers never answer in a session that they have forgotten, so the next try uses a new one."""
        agreement = self.shared_session.agreement
        if agreement and agreement.session_id and not self.server.transport.has_one_session:
            await self.shared_session.end()

    def _queue_for(self, call: ToolCall) -> asyncio.Semaphore:
        key = (asyncio.get_running_loop(), call.name, call.is_for_user)
        return self._queues.setdefault(key, asyncio.Semaphore(MAX_CALLS_IN_FLIGHT))

    async def _revalidate(self) -> tuple[EntityTool, ...]:
        """Its failure opens no breaker: a serverless instance may be frozen in the middle of it."""
        await until_idle()  # The calls go first.
        self._breakers.check_pause(LISTING)
        return await self._list()

    async def _list_and_record(self) -> tuple[EntityTool, ...]:
        started = self._clock()
        try:
            tools = await self._list()
        except EntityError as error:
            self._breakers.record_error(LISTING, error, started)
            if error.code == "entity_timeout" and self._breakers.is_open(LISTING):
                await self._renew_shared_session()
            raise
        self._breakers.record_success(LISTING)
        return tools

    async def _list(self) -> tuple[EntityTool, ...]:
        try:
            with span("tools/list", "CLIENT", {"gta7.entity": self._entity_id}):
                async with asyncio.timeout(self.server.timeout_s):
                    return self.tool_cache.store(await list_tools(self.shared_session))
        except TimeoutError:
            raise timed_out(self.server.timeout_s, may_have_landed=False) from None
        except EntityError as error:
            error.may_have_landed = False
            self._note_error(LISTING, error)
            raise

    def _note_error(self, operation: str | None, error: EntityError) -> None:
        error.args = (redact(str(error), self._secrets_to_redact),)
        if isinstance(error, EntityBusyError):
            self._breakers.pause(operation, error.wait_s)

"""Lists and calls entities' tools. One deadline covers a whole exchange, and the only error is `EntityError`."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import httpx2

from orchestrator.client.background import BackgroundTasks
from orchestrator.client.caller_sessions import CallerSessions, CallOutcome
from orchestrator.client.connector import Connector
from orchestrator.client.entity_state import EntityState
from orchestrator.client.errors import EntityError
from orchestrator.client.handles import HandleSealer
from orchestrator.client.questions import Answers, InputRequiredError, ToolCall
from orchestrator.client.server import Server
from orchestrator.client.tool_list import Discovery, EntityTool
from orchestrator.client.transports.address_guard import check_url
from orchestrator.records.entity import Entity
from store.documents import Documents

if TYPE_CHECKING:
    from orchestrator.client.oauth.entity_login import EntityLogin

MAX_ENTITY_STATES = 1000


class EntityClient:
    def __init__(
        self,
        *,
        timeout_s: float,
        allow_private: bool,
        process_environment: Mapping[str, str] | None,
        credentials: Mapping[str, str],
        demos: Callable[[str], httpx2.AsyncBaseTransport | None],
        secret: str | None = None,
        private: Documents | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """Without a `process_environment`, stdio entities are refused. `clock` ages tool lists and breakers."""
        self._timeout_s = timeout_s
        self._allow_private = allow_private
        self._demos = demos
        self._clock = clock
        self._connector = Connector(allow_private, process_environment, credentials, demos, private)
        self._caller_sessions = CallerSessions(HandleSealer(secret, private))
        self._states: OrderedDict[str, tuple[tuple[Any, ...], EntityState]] = OrderedDict()
        self._closing: set[asyncio.Task[None]] = set()

    def for_strangers(self) -> "EntityClient":
        """Returns a client for an address that nobody has approved. Close it after use.

        It holds no credential, runs no process and shares no cache or breaker with this one.
        """
        return EntityClient(
            timeout_s=self._timeout_s,
            allow_private=self._allow_private,
            process_environment=None,
            credentials={},
            demos=self._demos,
        )

    def deadline(self) -> float:
        """Returns when an exchange that starts now must end, in the event loop's time."""
        return asyncio.get_running_loop().time() + self._timeout_s

    def check_address(self, url: str) -> None:
        """Refuses an address that would never be dialled. Where its name leads is judged at each connection."""
        check_url(url, allow_private=self._allow_private)

    def known_tools(self, entity: Entity) -> tuple[EntityTool, ...] | None:
        """Returns the tools that `tools` would give without asking the entity."""
        state = self._known_state(entity)
        return state.tool_cache.get(allow_stale=_may_use_stale_tools(entity)) if state else None

    def discovery(self, entity: Entity) -> Discovery | None:
        """Returns the entity's tools and how it speaks, for the store, if they were read in the last five minutes."""
        state = self._known_state(entity)
        tools = state.tool_cache.get(allow_stale=False) if state else None
        if state is None or tools is None:
            return None
        return Discovery(tools, state.server.protocol)

    def preload(self, entity: Entity, discovery: Discovery) -> None:
        """Takes a stored discovery as true until the entity says otherwise. It never replaces a live one."""
        with suppress(EntityError):  # An entity that cannot be called says so when it is.
            self._state(entity).preload(discovery)

    async def tools(
        self, entity: Entity, *, fresh: bool = False, deadline: float | None = None
    ) -> tuple[EntityTool, ...]:
        """Returns the same tuple for as long as the tools are unchanged. `fresh` asks the entity, even a resting one.

        A list that is stored or over five minutes old is returned at once, and read again in the background.
        """
        state = self._state(entity)
        return await state.tools(deadline or self.deadline(), fresh=fresh, allow_stale=_may_use_stale_tools(entity))

    async def call(
        self,
        entity: Entity,
        tool_name: str,
        arguments: Mapping[str, Any],
        *,
        repeatable: bool,
        deadline: float | None = None,
    ) -> dict[str, Any]:
        """Makes a call of the city's own, and returns the tool's result. A question for the user is a refusal.

        `repeatable` calls share one session. Any other has its own, and is never sent again if it may have arrived.
        """
        state = self._state(entity)
        session = state.shared_session if repeatable else state.new_session()
        try:
            return await state.call(session, ToolCall(tool_name, arguments, repeatable), deadline or self.deadline())
        except InputRequiredError as question:
            raise EntityError("entity_refused", f"{question} Use call_entity_tool to answer it.") from None
        finally:
            if session is not state.shared_session:
                await session.end()

    async def call_in_session(
        self,
        entity: Entity,
        tool_name: str,
        arguments: Mapping[str, Any],
        *,
        session: str | None = None,
        answers: Answers | None = None,
        repeatable: bool = False,
        deadline: float | None = None,
    ) -> CallOutcome:
        """Makes a call for one user, in the `session` of an earlier outcome or else in a new one.

        To answer an outcome's questions, make the same call again with its `session` and the `answers`.
        A `repeatable` call without a `session` uses the shared one.
        """
        state = self._state(entity)
        call = ToolCall(tool_name, arguments, repeatable, is_for_user=True, answers=answers or {})
        return await self._caller_sessions.call(entity, state, call, session, deadline or self.deadline())

    async def end_session(self, entity: Entity, session: str) -> None:
        """Tells the entity that a caller has finished with a session. It never fails."""
        with suppress(EntityError):
            await self._caller_sessions.end(entity, self._state(entity), session)

    def login(self, entity: Entity) -> "EntityLogin":
        """Returns the means to connect an entity that is behind OAuth, and to disconnect it."""
        return self._connector.login(entity)

    def forget(self, entity: Entity) -> None:
        """Drops the entity's shared session, tool list, breakers and access token."""
        if entity.id in self._states:
            self._drop_state(entity.id)

    async def aclose(self) -> None:
        while self._states:
            self._drop_state(next(iter(self._states)))
        loop = asyncio.get_running_loop()
        await asyncio.gather(*(task for task in self._closing if task.get_loop() is loop))
        await self._connector.aclose()

    def _known_state(self, entity: Entity) -> EntityState | None:
        route, state = self._states.get(entity.id, (None, None))
        return state if route == _route(entity) else None

    def _state(self, entity: Entity) -> EntityState:
        state = self._known_state(entity)
        if state:
            self._states.move_to_end(entity.id)
            return state
        self.forget(entity)
        background = BackgroundTasks(self._timeout_s)
        transport, secrets_to_redact = self._connector.transport(entity, background)
        server = Server(transport, background, self._timeout_s)
        state = EntityState(entity.id, server, secrets_to_redact, self._clock)
        self._states[entity.id] = (_route(entity), state)
        if len(self._states) > MAX_ENTITY_STATES:
            self._drop_state(next(iter(self._states)))
        return state

    def _drop_state(self, entity_id: str) -> None:
        _, state = self._states.pop(entity_id)
        task = asyncio.create_task(state.aclose())
        self._closing.add(task)
        task.add_done_callback(self._closing.discard)


def _route(entity: Entity) -> tuple[Any, ...]:
    """Returns what must be unchanged for a session and a tool list to be still good."""
    return (entity.transport, entity.endpoint, entity.command, entity.args, entity.credentials, entity.oauth)


def _may_use_stale_tools(entity: Entity) -> bool:
    """A pinned entity's list decides what may be called, and so does that of one which has the city's login."""
    return not entity.pinned and not entity.has_login

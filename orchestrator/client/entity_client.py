"""The city's way to every entity. One deadline covers a whole exchange, and the only error raised is `EntityError`."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable, Mapping
from typing import Any

import httpx

from orchestrator.client.credentials import credential_headers, secrets_in
from orchestrator.client.entity_state import EntityState
from orchestrator.client.errors import EntityError
from orchestrator.client.session import Session
from orchestrator.client.tool_list import EntityTool
from orchestrator.client.transports.address_guard import check_url
from orchestrator.client.transports.base import Transport
from orchestrator.client.transports.http import HttpTransport
from orchestrator.client.transports.stdio import StdioTransport
from orchestrator.records.entity import Entity

MAX_ENTITY_STATES = 1000
DEMO_URL = "http://localhost/mcp"


class EntityClient:
    def __init__(
        self,
        *,
        timeout_s: float,
        allow_private: bool,
        process_environment: Mapping[str, str] | None,
        credentials: Mapping[str, str],
        demos: Callable[[str], httpx.AsyncBaseTransport | None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """Without a `process_environment`, stdio entities are refused. `clock` ages tool lists and breakers."""
        self._timeout_s = timeout_s
        self._allow_private = allow_private
        self._process_environment = process_environment
        self._credentials = credentials
        self._demos = demos
        self._clock = clock
        self._network: httpx.AsyncBaseTransport | None = None
        self._links: OrderedDict[str, tuple[tuple[Any, ...], EntityState]] = OrderedDict()
        self._closing: set[asyncio.Task[None]] = set()

    def for_strangers(self) -> "EntityClient":
        """A client for an address that nobody has approved. It holds no credential, runs no process and shares no
        cache or breaker with this one. Close it after use."""
        return EntityClient(
            timeout_s=self._timeout_s,
            allow_private=self._allow_private,
            process_environment=None,
            credentials={},
            demos=lambda _: None,
        )

    def deadline(self) -> float:
        """When an exchange that starts now must end, in the event loop's time."""
        return asyncio.get_running_loop().time() + self._timeout_s

    def check_address(self, url: str) -> None:
        """Refuses an address that would never be dialled. Where its name leads is judged at each connection."""
        check_url(url, allow_private=self._allow_private)

    def known_tools(self, entity: Entity) -> tuple[EntityTool, ...] | None:
        route, link = self._links.get(entity.id, (None, None))
        return link.known_tools() if link and route == _route(entity) else None

    async def tools(
        self, entity: Entity, *, fresh: bool = False, deadline: float | None = None
    ) -> tuple[EntityTool, ...]:
        """The same tuple for as long as the tools are unchanged. `fresh` asks the entity now, even a resting one."""
        return await self._link(entity).tools(deadline or self.deadline(), fresh=fresh)

    async def call(
        self,
        entity: Entity,
        tool_name: str,
        arguments: Mapping[str, Any],
        *,
        repeatable: bool,
        deadline: float | None = None,
    ) -> dict[str, Any]:
        """The tool's own result. Unless it is `repeatable`, a call that may have arrived is never sent again."""
        return await self._link(entity).call(tool_name, arguments, deadline or self.deadline(), repeatable=repeatable)

    async def aclose(self) -> None:
        while self._links:
            self._retire(next(iter(self._links)))
        loop = asyncio.get_running_loop()
        await asyncio.gather(*(task for task in self._closing if task.get_loop() is loop))
        if self._network:
            await self._network.aclose()

    def _link(self, entity: Entity) -> EntityState:
        route, link = self._links.get(entity.id, (None, None))
        if link and route == _route(entity):
            self._links.move_to_end(entity.id)
            return link
        if link:
            self._retire(entity.id)
        channel, secrets_to_redact = self._channel(entity)
        session = Session(channel, timeout_s=self._timeout_s)
        link = EntityState(session, timeout_s=self._timeout_s, secrets_to_redact=secrets_to_redact, clock=self._clock)
        self._links[entity.id] = (_route(entity), link)
        if len(self._links) > MAX_ENTITY_STATES:
            self._retire(next(iter(self._links)))
        return link

    def _retire(self, entity_id: str) -> None:
        _, link = self._links.pop(entity_id)
        task = asyncio.create_task(link.close())
        self._closing.add(task)
        task.add_done_callback(self._closing.discard)

    def _channel(self, entity: Entity) -> tuple[Transport, tuple[str, ...]]:
        """The way to the entity, and the secrets in its address."""
        if entity.transport == "stdio":
            if self._process_environment is None:
                raise EntityError(
                    "forbidden", "A stdio entity runs only in a local city kept in files. Give it an http endpoint."
                )
            return StdioTransport(entity.command or "", entity.args, self._process_environment), ()
        if entity.transport == "demo":
            if (demo := self._demos(entity.endpoint or entity.id)) is None:
                raise EntityError("entity_unreachable", "No built-in demo has this name. Check the entity's record.")
            return HttpTransport(demo, httpx.URL(DEMO_URL), allow_private=True, credentials={}, secrets=()), ()
        url = check_url(entity.endpoint or "", allow_private=self._allow_private)
        headers = credential_headers(entity.credentials, self._credentials, url)
        channel = HttpTransport(
            self._connections(),
            url,
            allow_private=self._allow_private,
            credentials=headers,
            secrets=secrets_in(headers.values()),
        )
        return channel, secrets_in([url.query.decode(), *url.params.values()])

    def _connections(self) -> httpx.AsyncBaseTransport:
        if self._network is None:
            from orchestrator.client.transports.pool import Connections  # httpcore is slow to import

            self._network = Connections(allow_private=self._allow_private)
        return self._network


def _route(entity: Entity) -> tuple[Any, ...]:
    """What must be unchanged for a session and a tool list to be still good."""
    return (entity.transport, entity.endpoint, entity.command, entity.args, entity.credentials)

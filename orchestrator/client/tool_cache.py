"""Remembers one entity's tool list, and how far it can be trusted."""

import math
import re
from collections.abc import Callable

from orchestrator.client.errors import INVALID_PARAMS, METHOD_NOT_FOUND, EntityError
from orchestrator.client.messages import Message
from orchestrator.client.tool_list import EntityTool

TOOLS_FRESH_S = 300
MIN_REVALIDATION_GAP_S = 10
MAX_COMPLAINT_LENGTH = 500

_UNKNOWN_TOOL = re.compile(r"(unknown|no such) tool|\btool\b.{0,140}(not found|not exist|disabled)", re.IGNORECASE)


class ToolCache:
    """A list is fresh for five minutes. After that it is stale: still usable, but due to be read again.

    A list from the store is stale from the start. One that the entity has contradicted is not usable at all.
    """

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._tools: tuple[EntityTool, ...] | None = None
        self._schemas: dict[str, Message] = {}
        self._fresh_until = -math.inf
        self._next_revalidation = -math.inf
        self._is_contradicted = False

    def get(self, *, allow_stale: bool) -> tuple[EntityTool, ...] | None:
        if self._is_contradicted or not (allow_stale or self._clock() < self._fresh_until):
            return None
        return self._tools

    def schema_of(self, name: str) -> Message:
        return self._schemas.get(name, {})

    def preload(self, tools: tuple[EntityTool, ...]) -> None:
        if self._fresh_until == -math.inf and tools is not self._tools:
            self._replace(tools)

    def store(self, tools: tuple[EntityTool, ...]) -> tuple[EntityTool, ...]:
        """Returns the tuple that it held before if nothing changed, since callers cache by a tool's identity."""
        kept = self._tools
        if kept is None or _outline(kept) != _outline(tools):
            kept = tools
            self._replace(tools)
        self._fresh_until = self._clock() + TOOLS_FRESH_S
        self._is_contradicted = False
        return kept

    def claim_revalidation(self) -> bool:
        """Says whether the caller should read the list again now."""
        now = self._clock()
        if now < self._fresh_until or now < self._next_revalidation:
            return False
        self._next_revalidation = now + MIN_REVALIDATION_GAP_S
        return True

    def invalidate(self) -> None:
        self._is_contradicted = True

    def note_result(self, result: Message) -> None:
        if result.get("isError") is True and _UNKNOWN_TOOL.search(str(result.get("content"))[:MAX_COMPLAINT_LENGTH]):
            self.invalidate()

    def note_error(self, error: EntityError) -> None:
        if error.code != "entity_refused":
            return
        if error.rpc_code == METHOD_NOT_FOUND or error.status == 404 or _UNKNOWN_TOOL.search(str(error)):
            self.invalidate()
        elif error.rpc_code in (INVALID_PARAMS, None):  # The schema may have changed.
            self._fresh_until = min(self._fresh_until, self._clock())

    def _replace(self, tools: tuple[EntityTool, ...]) -> None:
        self._tools = tools
        self._schemas = {tool.name: tool.input_schema for tool in tools}


def _outline(tools: tuple[EntityTool, ...]) -> list[tuple[str, str]]:
    return [(tool.name, tool.digest) for tool in tools]

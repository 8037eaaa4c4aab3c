"""Defines what the loop needs from a model. Messages and tools have the shapes of OpenAI's Chat Completions."""

import re
from typing import Protocol

from pydantic import BaseModel, ConfigDict, Field

from tutor.lessons.errors import LessonError
from tutor.lessons.models import JsonObject

# Some servers leave an open model's reasoning in its reply, where it would give a quiz's answer away.
# Where the prompt's template holds the opening tag, the reply has only the closing one.
_REASONING = re.compile(r"\A(?:\s*<think>.*?(?:</think>|\Z)|(?:(?!<think>).)*?(?<!`)</think>)", re.DOTALL)


class _Echoed(BaseModel):
    # Some servers need their own additions, such as a signature of the reasoning, sent back with the next request.
    model_config = ConfigDict(extra="allow", defer_build=True)


class Function(_Echoed):
    name: str
    arguments: str | JsonObject | None = None
    """JSON text by the specification, though some servers send the object."""


class ToolCall(_Echoed):
    id: str | None = None
    type: str = "function"
    function: Function


class ModelReply(_Echoed):
    role: str = "assistant"
    content: str | list[JsonObject] | None = None
    refusal: str | None = None
    tool_calls: list[ToolCall] | None = None
    cut_short: bool = Field(False, exclude=True)
    """The model ran into its limit on length."""

    @property
    def text(self) -> str:
        said = self.content or self.refusal or ""
        if isinstance(said, list):
            said = "".join(str(part.get("text", "")) for part in said if part.get("type") == "text")
        return _REASONING.sub("", said).strip()

    def as_history(self) -> JsonObject:
        """`annotations` belongs to replies only, and some servers insist on a `content` even when it is null."""
        return {"content": None, **self.model_dump(exclude_none=True, exclude={"annotations"})}


class Model(Protocol):
    async def respond(self, messages: list[JsonObject], tools: list[JsonObject]) -> ModelReply:
        """Raises `failure(...)`. The caller sets the deadline, by cancelling."""


def failure(reason: str) -> LessonError:
    return LessonError("agent_failed", reason)

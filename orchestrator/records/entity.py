"""Defines an entity's record: somebody's MCP server, and how to reach it."""

from functools import cache
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, ValidationInfo, field_validator, model_validator

from orchestrator.records.collection import Record, as_keyword
from orchestrator.records.hints import EVERY_TOOL, ToolHints

HeaderName = Annotated[str, Field(pattern=r"^[A-Za-z0-9-]+$")]
VariableName = Annotated[str, Field(pattern=r"^GTA7_ENTITY_[A-Z0-9_]+$")]


class Entity(Record):
    description: str = ""
    transport: Literal["http", "stdio", "demo"] = "http"
    endpoint: str | None = None
    """A URL; for `demo`, the name of a built-in server, which is the id by default."""
    command: str | None = None
    args: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    enabled: bool = True
    pinned: bool = False
    approved_tools: dict[str, str] | None = None
    """Each tool's hash, by name, as the keeper last approved it."""
    credentials: dict[HeaderName, VariableName] = Field(default_factory=dict)
    """Headers to send, each with the name of the variable that holds its value."""
    oauth: bool = False
    """Whether the keeper has connected it with OAuth. The tokens are in the private store."""
    hints: dict[str, ToolHints] = Field(default_factory=dict)
    """By a tool's name, or `*` for every tool."""

    @field_validator("transport", mode="before")
    @classmethod
    def _ignore_case(cls, keyword: Any) -> Any:
        return as_keyword(keyword)

    @field_validator("endpoint")
    @classmethod
    def _trim(cls, endpoint: str, info: ValidationInfo) -> str:
        return endpoint.strip().lower() if info.data.get("transport") == "demo" else endpoint.strip()

    @field_validator("tags")
    @classmethod
    def _lower_case(cls, tags: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(tag.strip().lower() for tag in tags))

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if self.transport == "stdio" and not self.command:
            raise ValueError("a stdio entity needs a command")
        if self.transport == "http":
            address = urlsplit(self.endpoint or "")
            if address.scheme not in ("http", "https") or not address.hostname:
                raise ValueError("an http entity needs an endpoint such as https://example.com/mcp")
        return self

    @property
    def has_login(self) -> bool:
        """Tells whether a call to the entity acts with the city's own login."""
        return self.oauth or bool(self.credentials)

    def hints_for(self, tool_name: str) -> ToolHints:
        """Returns the tool's own hints, merged over those for every tool."""
        general = self.hints.get(EVERY_TOOL) or _no_hints()
        own = self.hints.get(tool_name)
        return own.over(general) if own else general

    def public(self) -> dict[str, Any]:
        """Returns what anyone may see: no command, credential, or part of a URL that could hold a secret."""
        view = self.model_dump(
            mode="json", include={"id", "name", "description", "transport", "tags", "enabled", "pinned"}
        )
        if self.transport == "http":
            view["endpoint"] = public_url(self.endpoint or "")
        if self.oauth:
            view["oauth"] = True
        if self.hints:
            view["hints"] = {name: hints.to_json() for name, hints in self.hints.items()}
        return view


@cache
def _no_hints() -> ToolHints:
    return ToolHints()


def public_url(url: str) -> str:
    address = urlsplit(url)
    return address._replace(netloc=address.netloc.rpartition("@")[2], query="", fragment="").geturl()

"""Lets a toolset declare its tools, prompts and resources, each in one place.

@toolset.tool("Get an entity", READS, result="some.module:ItsModel")
async def get_entity(call: CallContext, id: Annotated[str, "The entity's id."]) -> Reply:
    '''The description that a model reads.'''
"""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from api.framework.access import WORD_ARGUMENTS
from api.framework.arguments import Arguments
from api.framework.context import CallContext, Reply

Access = Literal["anyone", "keeper", "either"]
"""`either` offers the magic word's argument, and leaves it to the tool to ask for `call.keeper`."""

ToolFunction = TypeVar("ToolFunction", bound=Callable[..., Awaitable[Reply]])
PromptFunction = Callable[[CallContext], Awaitable[str]]
InvalidArgumentsHook = Callable[[CallContext, str, str], Awaitable[None]]
"""Is told the tool's name and the fault, when a call is refused for its arguments and so never reaches the tool."""

_WORD_SCHEMAS = {
    WORD_ARGUMENTS[0]: {"type": "string", "description": "The keeper's magic word."},
    WORD_ARGUMENTS[1]: {"type": "string", "description": f"Or {WORD_ARGUMENTS[0]}."},
}


@dataclass(frozen=True, slots=True)
class Effect:
    """Says what a tool does to the world. ChatGPT asks for confirmation unless it is read-only."""

    read_only: bool = False
    destructive: bool = False
    idempotent: bool = False
    open_world: bool = False

    @property
    def annotations(self) -> dict[str, bool]:
        hints = {"readOnlyHint": self.read_only, "destructiveHint": self.destructive, "openWorldHint": self.open_world}
        return hints | {"idempotentHint": True} if self.idempotent else hints


READS = Effect(read_only=True)
READS_OUTSIDE = Effect(read_only=True, open_world=True)
ADDS = Effect()
ADDS_OUTSIDE = Effect(open_world=True)
REPLACES = Effect(destructive=True, idempotent=True)


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    title: str
    description: str
    effect: Effect
    access: Access
    arguments: Arguments
    run: Callable[..., Awaitable[Reply]]
    meta: dict[str, Any] | None
    on_invalid_arguments: InvalidArgumentsHook | None
    result: str | None
    """The result's model, as "module:Class". It is named rather than imported, so that a cold start skips it."""

    def input_schema(self, *, signed_in: bool = False) -> dict[str, Any]:
        schema = self.arguments.schema
        if signed_in or self.access == "anyone":
            return schema
        return schema | {"properties": schema["properties"] | _WORD_SCHEMAS}


@dataclass(frozen=True, slots=True)
class Prompt:
    name: str
    title: str
    description: str
    text: PromptFunction


@dataclass(frozen=True, slots=True)
class Resource:
    uri: str
    name: str
    description: str
    mime_type: str
    read: Callable[[], Awaitable[str]]
    meta: dict[str, Any] | None = None


ResourceLister = Callable[[CallContext], Awaitable[Sequence[Resource]]]


@dataclass(eq=False)
class Toolset:
    name: str
    instructions: str
    tools: dict[str, Tool] = field(default_factory=dict)
    prompts: dict[str, Prompt] = field(default_factory=dict)
    resource_listers: list[ResourceLister] = field(default_factory=list)

    def tool(
        self,
        title: str,
        effect: Effect,
        *,
        result: str | None = None,
        access: Access = "anyone",
        meta: dict[str, Any] | None = None,
        on_invalid_arguments: InvalidArgumentsHook | None = None,
    ) -> Callable[[ToolFunction], ToolFunction]:
        def declare(run: ToolFunction) -> ToolFunction:
            name = run.__name__
            self.tools[name] = Tool(
                name, title, _description(run), effect, access, Arguments(run), run, meta, on_invalid_arguments, result
            )
            return run

        return declare

    def prompt(self, title: str) -> Callable[[PromptFunction], PromptFunction]:
        def declare(text: PromptFunction) -> PromptFunction:
            self.prompts[text.__name__] = Prompt(text.__name__, title, _description(text), text)
            return text

        return declare

    def resources(self, lister: ResourceLister) -> ResourceLister:
        """Declares a function that lists the resources which this caller may read."""
        self.resource_listers.append(lister)
        return lister


def _description(function: Callable[..., Any]) -> str:
    return " ".join((function.__doc__ or "").split())

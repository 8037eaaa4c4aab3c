"""From a chosen entity and its tools to steps: which storefronts to call, and with what."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lexicon.arguments import Binding, bind
from lexicon.request import Part, Request
from lexicon.vocabulary import Vocabulary
from orchestrator.choice import Chosen
from orchestrator.client import EntityTool
from orchestrator.entities import Entity
from orchestrator.studies import Study, is_held, study

_MAX_STEPS = 20
_MAX_ACTIONS = 5
_KNOWN_FOR_BOOKING = ("people", "date", "time")


@dataclass(frozen=True, slots=True)
class Step:
    entity: Entity
    tool: str
    bindings: tuple[Binding, ...]
    parts: list[int]

    @property
    def arguments(self) -> dict[str, Any]:
        return {binding.name: binding.value for binding in self.bindings if binding.sent}


@dataclass(frozen=True, slots=True)
class Action:
    """A tool that books, which the city never calls unasked."""

    tool: str
    required: tuple[str, ...]
    known: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Visit:
    """What to do at one entity."""

    steps: list[Step] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    skipped: str | None = None


def plan_visit(chosen: Chosen, tools: Sequence[EntityTool], request: Request, vocabulary: Vocabulary) -> Visit:
    entity = chosen.entity
    allowed = [study(tool, vocabulary) for tool in tools if not is_held(entity, tool)]
    steps = [step for tool in allowed if tool.verdict.storefront for step in _steps(chosen, tool, request)]
    held = [tool.name for tool in tools if is_held(entity, tool) and study(tool, vocabulary).verdict.storefront]
    if held:
        skipped = f"it is pinned, and the keeper has not approved {', '.join(held[:5])}"
    elif len(steps) > _MAX_STEPS:
        skipped = f"only its first {_MAX_STEPS} storefronts are called"
    else:
        skipped = None if steps else "none of its tools is a storefront; list_city_tools says why"
    asked, _ = _as_asked(request, next(iter(chosen.parts), None))
    return Visit(steps[:_MAX_STEPS], [_action(tool, asked) for tool in allowed if tool.books][:_MAX_ACTIONS], skipped)


def _steps(chosen: Chosen, tool: Study, request: Request) -> list[Step]:
    """One for each part, but one in all for parts that would send the same."""
    steps: list[Step] = []
    for at in chosen.parts or [None]:
        step = Step(chosen.entity, tool.name, bind(tool.signature, *_as_asked(request, at)), [])
        if not (twin := next((known for known in steps if known.arguments == step.arguments), None)):
            steps.append(step)
        if at is not None:
            (twin or step).parts.append(at)
    return steps


def _as_asked(request: Request, at: int | None) -> tuple[Request, Part | None]:
    """The time is when the outing starts, so it is only the first part's."""
    if at:
        request = replace(request, slots=replace(request.slots, time=None))
    return request, None if at is None else request.parts[at]


def _action(tool: Study, request: Request) -> Action:
    bindings = bind(tool.signature, request, None)
    known = {bound.name: bound.value for bound in bindings if bound.sent and bound.concept in _KNOWN_FOR_BOOKING}
    return Action(tool.name, tuple(tool.signature.required), known)

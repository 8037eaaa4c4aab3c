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


class Planner:
    def __init__(self, request: Request, vocabulary: Vocabulary, currency: str) -> None:
        """`currency` is the city's, which a price parameter is in unless it names another."""
        self._vocabulary, self._currency = vocabulary, currency
        # Several days ("this weekend") are no value for a date parameter; they are enforced on the items.
        slots = replace(request.slots, date=None) if request.slots.last_date else request.slots
        self._first = replace(request, slots=slots)
        # The time is when the outing starts, so it is only the first part's.
        self._later = replace(request, slots=replace(slots, time=None))

    def visit(self, chosen: Chosen, tools: Sequence[EntityTool]) -> Visit:
        studies = [(study(tool, self._vocabulary), is_held(chosen.entity, tool)) for tool in tools]
        allowed = [tool for tool, held in studies if not held]
        steps = [step for tool in allowed if tool.verdict.storefront for step in self._steps(chosen, tool)]
        if waiting := [tool.name for tool, held in studies if held and tool.verdict.storefront]:
            skipped = f"it is pinned, and the keeper has not approved {', '.join(waiting[:5])}"
        elif len(steps) > _MAX_STEPS:
            skipped = f"only its first {_MAX_STEPS} storefronts are called"
        else:
            skipped = None if steps else "none of its tools is a storefront; list_city_tools says why"
        actions = [self._action(chosen, tool) for tool in allowed if tool.books]
        return Visit(steps[:_MAX_STEPS], actions[:_MAX_ACTIONS], skipped)

    def _steps(self, chosen: Chosen, tool: Study) -> list[Step]:
        """One for each part, but one in all for parts that would send the same."""
        if not chosen.parts:
            return [Step(chosen.entity, tool.name, self._bind(tool, 0, None), [])]
        steps: list[Step] = []
        for at in chosen.parts:
            step = Step(chosen.entity, tool.name, self._bind(tool, at, self._first.parts[at]), [at])
            if twin := next((known for known in steps if known.arguments == step.arguments), None):
                twin.parts.append(at)
            else:
                steps.append(step)
        return steps

    def _action(self, chosen: Chosen, tool: Study) -> Action:
        bindings = self._bind(tool, min(chosen.parts, default=0), None)
        known = {bound.name: bound.value for bound in bindings if bound.sent and bound.concept in _KNOWN_FOR_BOOKING}
        return Action(tool.name, tuple(tool.signature.required), known)

    def _bind(self, tool: Study, at: int, part: Part | None) -> tuple[Binding, ...]:
        return bind(tool.signature, self._later if at else self._first, part, currency=self._currency)

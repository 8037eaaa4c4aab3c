"""From a chosen entity and its tools to steps: which storefronts to call, and with what."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from lexicon.sentences.request import Part, Request, Slots
from lexicon.tools.arguments import Binding, bind
from lexicon.vocabulary.vocabulary import Vocabulary
from orchestrator.client import EntityTool
from orchestrator.phrases import Skip
from orchestrator.planning.select_entities import Chosen
from orchestrator.records.entity import Entity
from orchestrator.tools.analysis import ToolAnalysis, analyze_tool, is_held

_MAX_STEPS = 20
_MAX_ACTIONS = 5
_MAX_DAYS = 3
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
class EntityPlan:
    """What to do at one entity."""

    steps: list[Step] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    skipped: Skip | None = None


class Planner:
    def __init__(self, request: Request, vocabulary: Vocabulary, currency: str) -> None:
        """`currency` is the city's, which a price parameter is in unless it names another."""
        self._request, self._vocabulary, self._currency = request, vocabulary, currency
        self._days = _days_to_ask(request.slots)

    def visit(self, chosen: Chosen, tools: Sequence[EntityTool]) -> EntityPlan:
        analyses = [(analyze_tool(tool, self._vocabulary), is_held(chosen.entity, tool)) for tool in tools]
        allowed = [tool for tool, held in analyses if not held]
        steps = [step for tool in allowed if tool.verdict.storefront for step in self._steps(chosen, tool)]
        skipped: Skip | None
        if waiting := [tool.name for tool, held in analyses if held and tool.verdict.storefront]:
            skipped = Skip("pinned", ", ".join(waiting[:5]))
        elif len(steps) > _MAX_STEPS:
            skipped = Skip("many_storefronts", _MAX_STEPS)
        else:
            skipped = None if steps else Skip("no_storefront")
        actions = [self._action(chosen, tool) for tool in allowed if tool.books]
        return EntityPlan(steps[:_MAX_STEPS], actions[:_MAX_ACTIONS], skipped)

    def _steps(self, chosen: Chosen, tool: ToolAnalysis) -> list[Step]:
        """One for each part and day, but one in all for those that would send the same."""
        steps: list[Step] = []
        parts: Sequence[int | None] = chosen.parts
        for at, day in product(parts or [None], self._days):
            part = None if at is None else self._request.parts[at]
            step = Step(chosen.entity, tool.name, self._bind(tool, part, day, is_first=not at), [])
            if twin := next((known for known in steps if known.arguments == step.arguments), None):
                step = twin
            else:
                steps.append(step)
            if at is not None and at not in step.parts:
                step.parts.append(at)
        return steps

    def _action(self, chosen: Chosen, tool: ToolAnalysis) -> Action:
        day = self._days[0] if len(self._days) == 1 else None
        bindings = self._bind(tool, None, day, is_first=min(chosen.parts, default=0) == 0)
        known = {bound.name: bound.value for bound in bindings if bound.sent and bound.concept in _KNOWN_FOR_BOOKING}
        return Action(tool.name, tuple(tool.signature.required), known)

    def _bind(
        self, tool: ToolAnalysis, part: Part | None, day: dt.date | None, *, is_first: bool
    ) -> tuple[Binding, ...]:
        """The time is when the outing starts, so it is only the first part's."""
        slots = self._request.slots
        slots = replace(slots, date=day, last_date=None, time=slots.time if is_first else None)
        return bind(tool.signature, replace(self._request, slots=slots), part, currency=self._currency)


def _days_to_ask(slots: Slots) -> list[dt.date | None]:
    """A weekend is asked day by day. A longer span is asked with no date, and enforced on the items."""
    if slots.date is None or slots.last_date is None:
        return [slots.date]
    count = (slots.last_date - slots.date).days + 1
    return [slots.date + dt.timedelta(days=day) for day in range(count)] if 0 < count <= _MAX_DAYS else [None]

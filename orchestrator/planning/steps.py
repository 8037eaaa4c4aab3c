"""Turns a chosen entity and its tools into steps: which storefronts to call with what, and which must wait."""

import datetime as dt
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from lexicon.sentences.request import Part, Request, Slots
from lexicon.tools.arguments import Binding, FillOptions, Signature, arguments_of, fill_arguments, missing_of
from lexicon.tools.arguments.details import MAX_DETAILS
from lexicon.vocabulary.vocabulary import Vocabulary
from orchestrator.client import EntityTool
from orchestrator.phrases import Skip
from orchestrator.planning.select_entities import Chosen
from orchestrator.planning.select_tools import ToolFit, select_tools
from orchestrator.records.entity import Entity
from orchestrator.tools.analysis import analyze_tool, is_analyzed
from orchestrator.tools.pinning import is_held
from orchestrator.tools.policies import is_storefront, may_offer_booking

MAX_STEPS = 20
"""For one entity."""
MAX_WORK_FOR_ENTITY, MAX_WORK = 50_000, 250_000
"""Comparisons of a parameter with a value of the request. A search of ten parameters takes about a hundred."""

_WORK_FOR_SLOTS, _WORK_TO_READ = 4, 20
_MAX_ACTIONS = 5
_MAX_DAYS = 3
_MAX_TOOLS_NAMED = 5
_KNOWN_FOR_BOOKING = ("people", "date", "time")


@dataclass(frozen=True)
class Step:
    """One call of a storefront."""

    entity: Entity
    tool: str
    bindings: tuple[Binding, ...]
    parts: list[int]
    """The positions of the request's parts that it answers."""

    @cached_property
    def arguments(self) -> dict[str, Any]:
        return arguments_of(self.bindings)

    @property
    def missing(self) -> list[Binding]:
        """Returns the required parameters that have no value. While there is one, the step waits."""
        return missing_of(self.bindings)

    @property
    def relaxable(self) -> list[Binding]:
        """Returns what a second try may go without: nothing that is required, fixed, an allergy or a diet."""
        return [binding for binding in self.bindings if binding.sent and not binding.essential]

    def without(self, names: Collection[str]) -> dict[str, Any]:
        """Returns the arguments less those with these dotted names."""
        return arguments_of(binding for binding in self.bindings if binding.name not in names)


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
    waiting: list[Step] = field(default_factory=list)
    """The steps that lack a required value, and are not called."""


class _TooMuchWork(Exception):
    """Planning an entity has reached its limit, or the request's."""


class Planner:
    """Plans one request, entity by entity."""

    def __init__(self, request: Request, vocabulary: Vocabulary, currency: str, timezone: dt.tzinfo) -> None:
        """`currency` and `timezone` are the city's."""
        self._request, self._vocabulary = request, vocabulary
        self._options = FillOptions(currency=currency, timezone=timezone)
        self._work_done, self._work_limit = 0, 0

    def plan_entity(self, chosen: Chosen, tools: Sequence[EntityTool]) -> EntityPlan:
        """Returns what to do at one entity. One whose tools take too long to fill is skipped, and the rest go on."""
        self._work_limit = min(self._work_done + MAX_WORK_FOR_ENTITY, MAX_WORK)
        try:
            return self._steps_and_actions(chosen, tools)
        except _TooMuchWork:
            return EntityPlan(
                skipped=Skip("too_much_work", MAX_WORK if self._work_limit == MAX_WORK else MAX_WORK_FOR_ENTITY)
            )

    def _steps_and_actions(self, chosen: Chosen, tools: Sequence[EntityTool]) -> EntityPlan:
        entity = chosen.entity
        positions: Sequence[int | None] = chosen.parts
        steps = _merged(step for at in positions or [None] for step in self._steps_for_part(entity, tools, at))
        ready = [step for step in steps if not step.missing]
        waiting = [step for step in steps if step.missing and _can_be_answered(step)]
        held = [tool.name for tool in tools if is_held(entity, tool) and is_storefront(entity, tool)]
        skipped = None
        if held:
            skipped = Skip("pinned", ", ".join(held[:_MAX_TOOLS_NAMED]))
        elif len(ready) > MAX_STEPS:
            skipped = Skip("many_storefronts", MAX_STEPS)
        elif not ready and not waiting:
            skipped = Skip("no_storefront")
        booking_tools = [tool for tool in tools if may_offer_booking(entity, tool)]
        actions = [self._action(chosen, tool) for tool in booking_tools[:_MAX_ACTIONS]]
        return EntityPlan(ready[:MAX_STEPS], actions, skipped, waiting[:MAX_STEPS])

    def _steps_for_part(self, entity: Entity, tools: Sequence[EntityTool], at: int | None) -> Iterator[Step]:
        part = None if at is None else self._request.parts[at]
        planned: dict[str, list[Step]] = {}

        def steps_of(tool: EntityTool) -> list[Step]:
            if tool.name not in planned:
                fillings = self._fillings(entity, tool, part, is_first=not at)
                planned[tool.name] = [Step(entity, tool.name, each, [] if at is None else [at]) for each in fillings]
            return planned[tool.name]

        def fit(tool: EntityTool) -> ToolFit:
            step = steps_of(tool)[0]
            return ToolFit(sum(binding.is_asked_for for binding in step.bindings), len(step.missing))

        for tool in select_tools(entity, tools, self._request, part, self._vocabulary, fit):
            yield from steps_of(tool)

    def _fillings(
        self, entity: Entity, tool: EntityTool, part: Part | None, *, is_first: bool
    ) -> Iterator[tuple[Binding, ...]]:
        """Yields the bindings of one call for each day and for each thing of a shopping list."""
        signature = self._signature_of(tool)
        hints = entity.hints_for(tool.name)
        options = replace(self._options, fixed=hints.arguments, price_in_cents=hints.price_in == "cents")
        for slots in _slots_to_ask(self._slots_of_part(signature, is_first=is_first), signature):
            for thing in _things_to_ask(part):
                yield self._fill(signature, slots, thing, options)

    def _action(self, chosen: Chosen, tool: EntityTool) -> Action:
        signature = self._signature_of(tool)
        slots = self._slots_of_part(signature, is_first=min(chosen.parts, default=0) == 0)
        bindings = self._fill(signature, slots, None, self._options)
        known = arguments_of(binding for binding in bindings if binding.concept in _KNOWN_FOR_BOOKING)
        return Action(tool.name, signature.required, known)

    def _signature_of(self, tool: EntityTool) -> Signature:
        """Reading a schema for the first time counts as work too. The next fill stops at the limit."""
        is_new = not is_analyzed(tool)
        signature = analyze_tool(tool, self._vocabulary).signature
        self._work_done += is_new * _WORK_TO_READ * len(signature.parameters)
        return signature

    def _fill(self, signature: Signature, slots: Slots, part: Part | None, options: FillOptions) -> tuple[Binding, ...]:
        request = self._request
        values = _WORK_FOR_SLOTS + len(request.facts) + min(len(request.details), MAX_DETAILS)
        work = (len(signature.parameters) + 1) * values
        if self._work_done + work > self._work_limit:
            raise _TooMuchWork
        self._work_done += work
        return fill_arguments(signature, replace(request, slots=slots), part, options)

    def _slots_of_part(self, signature: Signature, *, is_first: bool) -> Slots:
        """The time is when the outing starts, so a later part gets it only as the answer to its own question."""
        slots = self._request.slots
        is_an_answer = any(fact.concept == "time" for fact in self._request.facts)
        needs_time = any(each.required and each.takes_time for each in signature.parameters)
        return slots if is_first or (is_an_answer and needs_time) else replace(slots, time=None)


def _slots_to_ask(slots: Slots, signature: Signature) -> list[Slots]:
    """A tool that takes one day is asked for each day of a weekend. A longer span is enforced on the items."""
    if slots.date is None or slots.last_date is None or signature.has_window:
        return [slots]
    if signature.has("end_date", "nights"):
        return [slots.as_a_stay().completed()]
    count = (slots.last_date - slots.date).days + 1
    if not 0 < count <= _MAX_DAYS:
        return [replace(slots, end_date=None)]
    return [replace(slots, date=slots.date + dt.timedelta(days=day), last_date=None) for day in range(count)]


def _things_to_ask(part: Part | None) -> list[Part | None]:
    if part is None or not part.things:
        return [part]
    return [replace(part, query=thing, things=(thing,)) for thing in part.things]


def _merged(steps: Iterator[Step]) -> list[Step]:
    """Returns one step for all those that would send the same to one tool."""
    merged: dict[str, Step] = {}
    for step in steps:
        twin = merged.setdefault(f"{step.tool} {step.arguments!r}", replace(step, parts=[]))
        twin.parts.extend(at for at in step.parts if at not in twin.parts)
    return list(merged.values())


def _can_be_answered(step: Step) -> bool:
    """A look-up never gets a person's details, so asking for them would not help."""
    return not any(binding.parameter.is_personal or not binding.parameter.shapes for binding in step.missing)

"""Makes ever shorter forms of an answer that is too long to send. Every entity and combination stays in all.

The reasons for unsent arguments go first, then items' details, the items that rank lowest, descriptions, and last all
but one step of each entity.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from orchestrator.answer.answer import Answer
from orchestrator.parsing.item import clean_prose
from orchestrator.plan import Plan
from orchestrator.planning.steps import Step
from orchestrator.results.entity_result import EntityResult, StepResult

_MAX_ITEMS = 500  # more never fit
_ITEMS_WORTH_DESCRIBING = 3
"""For each entity. With room for fewer, more items are of more use than their descriptions."""
_SHORT_PROSE = 200

_Position = tuple[int, int]
"""An entity's position in the answer, and a step's position in that entity."""


def shorter_plans(plan: Plan) -> Iterator[Plan]:
    plan = _without_unsent(plan)
    yield plan
    yield _with_steps(plan, {planned.entity.id: planned.plan.steps[:1] for planned in plan.entities})


def shorter_answers(answer: Answer) -> Iterator[Answer]:
    answer = replace(answer, plan=_without_unsent(answer.plan))
    yield answer
    answer = _map_steps(answer, _without_details)
    yield from _fewer_items(answer, each=_ITEMS_WORTH_DESCRIBING)
    answer = _map_steps(answer, _without_descriptions)
    yield from _fewer_items(answer, each=1)
    yield from _fewer_items(_one_step_each(answer), each=0)


def _fewer_items(answer: Answer, *, each: int) -> Iterator[Answer]:
    """Yields the answer with ever fewer items, from all of them down to `each` for an entity."""
    turns = _turns(answer.entities)[:_MAX_ITEMS]
    fewest = min(each * len(answer.entities), len(turns))
    count = len(turns)
    while True:
        yield _showing(answer, Counter(turns[:count]))
        if count == fewest:
            return
        count = max(count * 4 // 5, fewest)


def _turns(entities: Sequence[EntityResult]) -> list[_Position]:
    """Returns each item's step: every entity's best item first, then every entity's second best, and so on."""
    turns = []
    for entity_at, result in enumerate(entities):
        ranks = [(rank, step_at) for step_at, step in enumerate(result.steps) for rank in range(len(step.shown))]
        turns += [(turn, entity_at, step_at) for turn, (_, step_at) in enumerate(sorted(ranks))]
    return [(entity_at, step_at) for _, entity_at, step_at in sorted(turns)]


def _showing(answer: Answer, counts: Counter[_Position]) -> Answer:
    entities = []
    for entity_at, result in enumerate(answer.entities):
        steps = [replace(step, shown=step.shown[: counts[entity_at, at]]) for at, step in enumerate(result.steps)]
        entities.append(replace(result, steps=steps))
    return replace(answer, entities=entities)


def _map_steps(answer: Answer, change: Callable[[StepResult], StepResult]) -> Answer:
    entities = [replace(result, steps=[change(step) for step in result.steps]) for result in answer.entities]
    return replace(answer, entities=entities)


def _with_steps(plan: Plan, steps: Mapping[str, list[Step]]) -> Plan:
    """Returns the plan with other steps, which are given by entity id."""
    entities = [
        replace(planned, plan=replace(planned.plan, steps=steps.get(planned.entity.id, [])))
        for planned in plan.entities
    ]
    return replace(plan, entities=entities)


def _without_unsent(plan: Plan) -> Plan:
    steps = {planned.entity.id: [_only_sent(step) for step in planned.plan.steps] for planned in plan.entities}
    return _with_steps(plan, steps)


def _only_sent(step: Step) -> Step:
    return replace(step, bindings=tuple(binding for binding in step.bindings if binding.sent))


def _without_details(result: StepResult) -> StepResult:
    shown = [replace(item, category=None, others={}, group_others={}) for item in result.shown[:_MAX_ITEMS]]
    return replace(result, shown=shown)


def _without_descriptions(result: StepResult) -> StepResult:
    shown = [replace(item, description=None, image=None) for item in result.shown]
    return replace(result, text=result.text and clean_prose(result.text, _SHORT_PROSE), shown=shown)


def _one_step_each(answer: Answer) -> Answer:
    """Keeps the step of each entity that shows the most items."""
    entities = [
        replace(result, steps=sorted(result.steps, key=lambda step: -len(step.shown))[:1]) for result in answer.entities
    ]
    steps = {result.entity.id: [_only_sent(found.step) for found in result.steps] for result in entities}
    return replace(answer, plan=_with_steps(answer.plan, steps), entities=entities)

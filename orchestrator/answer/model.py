"""An answer as structured data."""

from itertools import islice
from typing import Any

from lexicon.sentences.request import Slots
from orchestrator.orchestrate import Answer
from orchestrator.parsing.item import Item
from orchestrator.planning.steps import Step
from orchestrator.records.entity import Entity
from orchestrator.results.combinations import Combination
from orchestrator.results.filters import Dropped
from orchestrator.results.merge import Result

MAX_SKIPPED = 20
_MAX_REASONS = 30


def plan_data(answer: Answer) -> dict[str, Any]:
    request = answer.request
    return {
        "request": request.text,
        "language": request.language,
        "tags": list(request.tags),
        "slots": _slots(request.slots),
        "steps": [_step(step) for step in answer.steps],
        "skipped": [
            {"entityId": id, "reason": skip.said("en")} for id, skip in islice(answer.skipped.items(), MAX_SKIPPED)
        ],
        **({} if answer.steps else {"offered": list(answer.directory.offered)}),
        **({"warnings": list(answer.warnings)} if answer.warnings else {}),
    }


def answer_data(answer: Answer) -> dict[str, Any]:
    entities = {result.entity.id: result.entity for result in answer.results}
    return plan_data(answer) | {
        "results": [_result(result) for result in answer.results],
        "combinations": [_combination(combination, entities) for combination in answer.combinations],
        "alternatives": answer.alternatives,
        "unmatched": answer.unmatched,
        "lacking": [tag for part in answer.lacking for tag in part.tags or [" ".join(part.words)]],
    }


def _slots(slots: Slots) -> dict[str, Any]:
    return {
        "people": slots.people,
        "budget": _amount(slots.budget),
        "budgetPer": slots.budget_per,
        "maxPricePerPerson": _amount(slots.max_price_per_person),
        "currency": slots.currency,
        "date": slots.date and slots.date.isoformat(),
        "lastDate": slots.last_date and slots.last_date.isoformat(),
        "time": slots.time and slots.time.isoformat("minutes"),
        "area": slots.area,
        "origin": slots.origin,
        "destination": slots.destination,
    }


def _step(step: Step) -> dict[str, Any]:
    bindings = sorted(step.bindings, key=lambda binding: not binding.sent)[:_MAX_REASONS]
    return {
        "entityId": step.entity.id,
        "tool": step.tool,
        "arguments": step.arguments,
        "reasons": {binding.name: binding.reason for binding in bindings},
    }


def _result(result: Result) -> dict[str, Any]:
    outcome = result.outcome
    return {
        "entityId": result.entity.id,
        "entityName": result.entity.name,
        "tool": result.step and result.step.tool,
        "status": result.status,
        "ms": outcome.milliseconds,
        "relaxed": list(outcome.relaxed),
        "kept": result.kept,
        "dropped": sum(dropped.count for dropped in result.dropped),
        "droppedFor": {dropped.reason: _dropped(dropped) for dropped in result.dropped},
        "cut": outcome.cut,
        "text": outcome.text,
        "error": outcome.error,
        "items": [_item(result.entity, item) for item in result.items],
        "actions": [
            {"tool": action.tool, "required": list(action.required), "known": action.known} for action in result.actions
        ],
    }


def _dropped(dropped: Dropped) -> dict[str, Any]:
    item = dropped.nearest
    nearest = {"budget": item.price, "people": item.capacity, "date": item.date and item.date.isoformat()}
    return {"count": dropped.count, "nearest": nearest.get(dropped.reason)}


def _combination(combination: Combination, entities: dict[str, Entity]) -> dict[str, Any]:
    return {
        "items": [
            {"entityId": offer.entity_id, **_item(entities[offer.entity_id], offer.item)}
            for offer in combination.offers
        ],
        "totalPerPerson": _amount(combination.total_per_person),
        "sameArea": combination.same_area,
    }


def _item(entity: Entity, item: Item) -> dict[str, Any]:
    return item.as_json() | ({"fictional": True} if entity.transport == "demo" else {})


def _amount(amount: float | None) -> float | None:
    """150, not 150.0."""
    return int(amount) if amount is not None and amount == int(amount) else amount

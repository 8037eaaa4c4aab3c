"""Builds the structured content of a plan or an answer."""

import datetime as dt
from collections.abc import Mapping
from itertools import islice

from orchestrator.answer.answer import Answer
from orchestrator.answer.model import (
    ActionModel,
    AnswerModel,
    CombinationModel,
    CombinedItemModel,
    DroppedModel,
    ItemModel,
    PlanModel,
    SkippedModel,
    SlotsModel,
    StepModel,
    StepResultModel,
)
from orchestrator.parsing.item import Item, clean_line
from orchestrator.phrases import say
from orchestrator.plan import Plan
from orchestrator.planning.needs import Waiting
from orchestrator.planning.steps import Step
from orchestrator.records.entity import Entity
from orchestrator.results.combinations import Combination
from orchestrator.results.entity_result import EntityResult, StepResult
from orchestrator.results.filters import Dropped
from orchestrator.results.refs import action_ref

MAX_SKIPPED = 20
_MAX_REASONS = 30
_MAX_ACTION_DESCRIPTION = 120


def plan_model(plan: Plan) -> PlanModel:
    query, request = plan.query, plan.query.request
    skipped = islice(plan.skipped.items(), MAX_SKIPPED)
    return PlanModel(
        request=request.text,
        language=request.language,
        tags=list(request.tags),
        slots=SlotsModel(**{name: getattr(request.slots, name) for name in SlotsModel.model_fields}),
        sort=query.question.sort or "best",
        steps=[_step(step) for step in plan.steps],
        waiting=[Waiting.of(step) for step in plan.waiting],
        needs=plan.needs,
        skipped=[SkippedModel(entity_id=entity_id, reason=skip.said("en")) for entity_id, skip in skipped],
        offered=None if plan.steps or plan.waiting else list(query.index.offered),
        warnings=list(query.warnings) or None,
    )


def answer_model(answer: Answer) -> AnswerModel:
    by_id = {result.entity.id: result for result in answer.entities}
    return AnswerModel(
        **dict(plan_model(answer.plan)),
        results=[model for result in answer.entities for model in _results(result)],
        combinations=[_combination(combination, by_id) for combination in answer.combinations],
        alternatives=answer.alternatives,
        unmatched=list(answer.unmatched),
        lacking=[tag for part in answer.lacking for tag in part.tags or [" ".join(part.words)]],
        cautions=[say(answer.plan.query.request.language, caution) for caution in answer.cautions],
    )


def item_model(entity: Entity, item: Item, ref: str) -> ItemModel:
    return ItemModel(
        ref=ref,
        id=item.id,
        name=item.name,
        price=item.price,
        currency=item.currency,
        price_unit=None if item.price is None else item.price_unit,
        price_per_person=item.price_per_person,
        area=item.area,
        address=item.address,
        capacity=item.capacity,
        date=item.date,
        time=item.time,
        rating=item.rating,
        description=item.description,
        url=item.url,
        image=item.image,
        details=item.details or None,
        fictional=item.fictional or entity.transport == "demo" or None,
    )


def _step(step: Step) -> StepModel:
    bindings = sorted(step.bindings, key=lambda binding: not binding.sent)[:_MAX_REASONS]
    reasons = {binding.name: binding.reason for binding in bindings}
    return StepModel(entity_id=step.entity.id, tool=step.tool, arguments=step.arguments, reasons=reasons)


def _results(result: EntityResult) -> list[StepResultModel]:
    """Returns one result for each step, or a single one for an entity that had none."""
    actions = _actions(result)
    if result.steps:
        return [_step_result(result, step, actions) for step in result.steps]
    failure = result.planned.failure
    only = StepResultModel(
        entity_id=result.entity.id,
        entity_name=result.entity.name,
        status=failure.status if failure else "ok",
        ms=result.planned.milliseconds,
        error=failure.message if failure else None,
        actions=actions,
    )
    return [only]


def _step_result(result: EntityResult, found: StepResult, actions: list[ActionModel]) -> StepResultModel:
    reply = found.reply
    return StepResultModel(
        entity_id=result.entity.id,
        entity_name=result.entity.name,
        tool=found.step.tool,
        status=found.status,
        ms=reply.milliseconds,
        relaxed=list(reply.relaxed),
        kept=len(found.kept),
        dropped=sum(dropped.count for dropped in found.dropped),
        dropped_for={dropped.reason: _dropped(dropped) for dropped in found.dropped},
        cut=reply.cut,
        text=reply.text,
        error=reply.failure.message if reply.failure else None,
        items=[item_model(result.entity, item, result.refs.ref(item)) for item in found.shown],
        actions=actions,
    )


def _actions(result: EntityResult) -> list[ActionModel]:
    descriptions = {tool.name: tool.description for tool in result.planned.tools} if result.has_only_actions else {}
    return [
        ActionModel(
            ref=action_ref(result.entity.id, action.tool),
            tool=action.tool,
            description=clean_line(descriptions.get(action.tool, ""), _MAX_ACTION_DESCRIPTION) or None,
            standalone=result.has_only_actions,
            required=list(action.required),
            known=action.known,
        )
        for action in result.actions
    ]


def _dropped(dropped: Dropped) -> DroppedModel:
    item = dropped.nearest
    nearest: dict[str, float | dt.date | None] = {
        "budget": item.price_per_person,
        "people": item.capacity,
        "date": item.date,
    }
    return DroppedModel(count=dropped.count, nearest=nearest.get(dropped.reason))


def _combination(combination: Combination, by_id: Mapping[str, EntityResult]) -> CombinationModel:
    items = []
    for offer in combination.offers:
        result = by_id[offer.entity_id]
        model = item_model(result.entity, offer.item, result.refs.ref(offer.item))
        items.append(CombinedItemModel(entity_id=offer.entity_id, **dict(model)))
    return CombinationModel(
        items=items,
        total_per_person=combination.total_per_person,
        currency=next((item.currency for item in items if item.price), None),
        same_area=combination.same_area,
    )

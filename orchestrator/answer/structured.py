"""Builds the structured content of a plan or an answer."""

import datetime as dt
from collections.abc import Iterable, Mapping
from itertools import islice

from lexicon.sentences.request import Part, Request
from orchestrator.answer.answer import Answer
from orchestrator.answer.model import (
    ActionModel,
    AnswerModel,
    CombinationModel,
    CombinedItemModel,
    DroppedModel,
    ItemModel,
    NoCombinationModel,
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
from orchestrator.planning.steps import Action, Step
from orchestrator.records.entity import Entity
from orchestrator.results.combination_search import Combination
from orchestrator.results.combine import NoCombination
from orchestrator.results.entity_result import EntityResult, StepResult
from orchestrator.results.filters import Dropped
from orchestrator.results.price_per_person import Stay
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
        sort=request.preferences.sort,
        excluded=[*request.preferences.allergens, *request.preferences.excluded],
        steps=[_step(step) for step in plan.steps],
        waiting=[Waiting.of(step) for step in plan.waiting],
        needs=plan.needs,
        skipped=[SkippedModel(entity_id=entity_id, reason=skip.said("en")) for entity_id, skip in skipped],
        offered=None if plan.steps or plan.waiting else list(query.index.offered),
        advice=say(request.language, "cancel") if request.cancels else None,
        warnings=list(query.warnings) or None,
    )


def answer_model(answer: Answer) -> AnswerModel:
    request, combined = answer.plan.query.request, answer.combined
    by_id = {result.entity.id: result for result in answer.entities}
    return AnswerModel(
        **dict(plan_model(answer.plan)),
        results=[model for result in answer.entities for model in _results(result, request)],
        combinations=[_combination(found, by_id, Stay.of(request.slots)) for found in combined.combinations],
        no_combination=_no_combination(combined.no_combination) if combined.no_combination else None,
        alternatives=combined.are_alternatives,
        unmatched=list(answer.unmatched),
        lacking=_tags_of(combined.lacking),
        cautions=answer.cautions,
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


def describe_action(result: EntityResult, action: Action) -> str | None:
    """Returns the beginning of what the entity says of a booking tool."""
    description = next((tool.description for tool in result.planned.tools if tool.name == action.tool), "")
    return clean_line(description, _MAX_ACTION_DESCRIPTION) or None


def _step(step: Step) -> StepModel:
    bindings = sorted(step.bindings, key=lambda binding: not binding.sent)[:_MAX_REASONS]
    reasons = {binding.name: binding.reason for binding in bindings}
    return StepModel(entity_id=step.entity.id, tool=step.tool, arguments=step.arguments, reasons=reasons)


def _results(result: EntityResult, request: Request) -> list[StepResultModel]:
    """Returns one result for each step, or a single one for an entity that had none."""
    actions = _actions(result)
    if result.steps:
        return [_step_result(result, step, actions, request) for step in result.steps]
    failure = result.planned.failure
    only = StepResultModel(
        entity_id=result.entity.id,
        entity_name=result.entity.name,
        tags=_tags_served(result.planned.parts, request),
        status=failure.status if failure else "ok",
        ms=result.planned.milliseconds,
        error=failure.message if failure else None,
        actions=actions,
    )
    return [only]


def _step_result(
    result: EntityResult, found: StepResult, actions: list[ActionModel], request: Request
) -> StepResultModel:
    reply = found.reply
    return StepResultModel(
        entity_id=result.entity.id,
        entity_name=result.entity.name,
        tags=_tags_served(found.step.parts, request),
        tool=found.step.tool,
        status=found.status,
        ms=reply.milliseconds,
        relaxed=list(reply.relaxed),
        kept=len(found.kept),
        dropped=sum(len(dropped.items) for dropped in found.dropped),
        dropped_for={dropped.reason: _dropped(dropped) for dropped in found.dropped},
        cut=reply.cut,
        text=found.text,
        error=reply.failure.message if reply.failure else None,
        items=[item_model(result.entity, item, result.refs.ref(item)) for item in found.shown],
        actions=actions,
    )


def _actions(result: EntityResult) -> list[ActionModel]:
    return [
        ActionModel(
            ref=action_ref(result.entity.id, action.tool),
            tool=action.tool,
            description=describe_action(result, action),
            standalone=result.has_only_actions,
            required=list(action.required),
            known=action.known,
        )
        for action in result.actions
    ]


def _dropped(dropped: Dropped) -> DroppedModel:
    item = dropped.nearest or Item()
    nearest: dict[str, float | dt.date | None] = {
        "budget": item.price_per_person,
        "people": item.capacity,
        "date": item.date,
    }
    return DroppedModel(count=len(dropped.items), nearest=nearest.get(dropped.reason))


def _combination(combination: Combination, by_id: Mapping[str, EntityResult], stay: Stay) -> CombinationModel:
    items = []
    for offer in combination.offers:
        result = by_id[offer.entity_id]
        model = item_model(result.entity, offer.item, result.refs.ref(offer.item))
        items.append(CombinedItemModel(entity_id=offer.entity_id, **dict(model)))
    return CombinationModel(
        items=items,
        total_per_person=combination.total_per_person,
        total=None if combination.total_per_person is None else stay.total_of(each.item for each in combination.offers),
        currency=combination.currency,
        same_area=combination.same_area,
    )


def _no_combination(why: NoCombination) -> NoCombinationModel:
    return NoCombinationModel(
        reason=why.reason,
        tags=_tags_of(why.parts),
        nearest_total=why.nearest.total_per_person if why.nearest else None,
        currency=why.nearest.currency if why.nearest else None,
    )


def _tags_of(parts: Iterable[Part]) -> list[str]:
    """Returns the parts' tags. A part without one is named by its words."""
    return [tag for part in parts for tag in part.tags or [" ".join(part.words)]]


def _tags_served(positions: Iterable[int], request: Request) -> list[str]:
    return list(dict.fromkeys(tag for position in positions for tag in request.parts[position].tags))

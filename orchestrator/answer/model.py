"""Holds the structured results of `plan_request` and `orchestrate`, as clients receive them."""

import datetime as dt
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, PlainSerializer

from common.results import ResultModel, omitted_if_none
from lexicon.replies.price_units import PriceUnit
from lexicon.sentences.request import Language, Sort
from orchestrator.planning.needs import Need, Waiting


def _whole_if_possible(amount: float) -> float:
    return int(amount) if amount == int(amount) else amount


Amount = Annotated[int | float, AfterValidator(_whole_if_possible)]
"""An amount of money, written as 150 rather than 150.0."""
Clock = Annotated[dt.time, PlainSerializer(lambda time: time.isoformat("minutes"), return_type=str)]
"""A time of day, written as HH:MM."""


class SlotsModel(ResultModel):
    """The values that the request states."""

    people: int | None
    budget: Amount | None
    budget_per: Literal["person", "total"] | None
    max_price_per_person: Amount | None
    currency: str | None
    date: dt.date | None
    last_date: dt.date | None
    time: Clock | None
    area: str | None
    origin: str | None
    destination: str | None
    end_date: dt.date | None
    nights: int | None
    children: int | None
    rooms: int | None


class StepModel(ResultModel):
    """One call to a storefront."""

    entity_id: str
    tool: str
    arguments: dict[str, Any]
    reasons: dict[str, str] = Field(description="For each parameter, why it is sent or not.")


class SkippedModel(ResultModel):
    entity_id: str
    reason: str


class PlanModel(ResultModel):
    """What was understood, and what is called for it."""

    request: str
    language: Language
    tags: list[str]
    slots: SlotsModel
    sort: Sort
    excluded: list[str] = Field(description="What was refused, and the allergens that were named.")
    steps: list[StepModel]
    waiting: list[Waiting] = Field(default_factory=list)
    needs: list[Need] = Field(default_factory=list)
    skipped: list[SkippedModel]
    offered: list[str] | None = omitted_if_none()
    advice: str | None = omitted_if_none()
    warnings: list[str] | None = omitted_if_none()


class ItemModel(ResultModel):
    """One thing that an entity offers. What it did not say is null."""

    ref: str = Field(description="Names the item to prepare_booking.")
    id: str | int | None
    name: str
    price: Amount | None
    currency: str | None
    price_unit: PriceUnit | None
    price_per_person: Amount | None = Field(description="One person's share of the whole stay or hire.")
    area: str | None
    address: str | None
    capacity: int | None
    date: dt.date | None
    time: Clock | None
    rating: Amount | None
    description: str | None
    url: str | None
    image: str | None
    details: str | None = omitted_if_none()
    fictional: bool | None = omitted_if_none()


class ActionModel(ResultModel):
    """A tool that books. The city calls it only for a confirmed booking."""

    ref: str
    tool: str
    description: str | None
    standalone: bool = Field(description="There is no item to pick, so the action's own ref is the pick.")
    required: list[str]
    known: dict[str, Any]


class DroppedModel(ResultModel):
    count: int
    nearest: Amount | dt.date | None = Field(description="The lowest price, most places or closest date among them.")


class StepResultModel(ResultModel):
    """What one storefront gave. `tool` is null for an entity that failed before any call, or has no catalogue."""

    entity_id: str
    entity_name: str
    tags: list[str] = Field(description="The request's tags that it answers.")
    tool: str | None = None
    status: Literal["ok", "empty", "error", "timeout"]
    ms: int = 0
    relaxed: list[str] = Field(default_factory=list)
    kept: int = 0
    dropped: int = 0
    dropped_for: dict[str, DroppedModel] = Field(default_factory=dict)
    cut: bool = False
    text: str | None = None
    error: str | None = None
    items: list[ItemModel] = Field(default_factory=list)
    actions: list[ActionModel] = Field(default_factory=list)


class CombinedItemModel(ItemModel):
    entity_id: str


class CombinationModel(ResultModel):
    """One item for each part of the request."""

    items: list[CombinedItemModel]
    total_per_person: Amount | None
    total: Amount | None = Field(description="For the whole party.")
    currency: str | None
    same_area: bool


class NoCombinationModel(ResultModel):
    """Why a request of several parts has no combination."""

    reason: Literal["waiting", "failed", "lacking", "budget", "time"]
    tags: list[str] = Field(description="The parts that wait for an answer, whose entity failed, or that lack items.")
    nearest_total: Amount | None = Field(description="The lowest total per person, when it is over the budget.")
    currency: str | None


class AnswerModel(PlanModel):
    """The plan, and what came of it."""

    results: list[StepResultModel]
    combinations: list[CombinationModel]
    no_combination: NoCombinationModel | None
    alternatives: bool
    unmatched: list[str]
    lacking: list[str]
    cautions: list[str]

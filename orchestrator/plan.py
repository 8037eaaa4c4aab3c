"""Holds what a request is understood to ask, and what will be called for it."""

import datetime as dt
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

from lexicon.sentences.request import Request
from orchestrator.client import EntityTool
from orchestrator.errors import CityError
from orchestrator.phrases import Skip
from orchestrator.planning.needs import Need, collect_needs
from orchestrator.planning.query import Question
from orchestrator.planning.steps import EntityPlan, Step
from orchestrator.records.entity import Entity
from orchestrator.records.resident import Resident
from orchestrator.registry.index import EntityIndex


@dataclass(frozen=True, slots=True)
class Query:
    """A request as it was understood, with all that the later stages need to know of the city and the caller."""

    question: Question
    request: Request
    index: EntityIndex
    today: dt.date
    currency: str
    resident: Resident | None = None
    warnings: tuple[str, ...] = ()
    now: dt.datetime | None = None
    """The city's time. It is unknown when the caller says that today is another day."""


@dataclass(frozen=True, slots=True)
class Failure:
    """Why an entity gave no tool list or no reply."""

    message: str
    timed_out: bool = False

    @classmethod
    def of(cls, error: CityError) -> Self:
        return cls(str(error), timed_out=error.code == "entity_timeout")

    @property
    def status(self) -> Literal["error", "timeout"]:
        return "timeout" if self.timed_out else "error"


@dataclass(frozen=True, slots=True)
class PlannedEntity:
    """A chosen entity with its tools, and what to do there."""

    entity: Entity
    parts: Sequence[int]
    """The positions of the request's parts that it was chosen for."""
    tools: Sequence[EntityTool] = ()
    plan: EntityPlan = field(default_factory=EntityPlan)
    failure: Failure | None = None
    """Set when its tools could not be listed."""
    milliseconds: int = 0


@dataclass(frozen=True, slots=True)
class Plan:
    query: Query
    entities: Sequence[PlannedEntity]
    skipped: Mapping[str, Skip]
    """By id, why an entity that matched is not called, or not wholly."""

    @property
    def steps(self) -> list[Step]:
        return [step for planned in self.entities for step in planned.plan.steps]

    @property
    def waiting(self) -> list[Step]:
        """Returns the steps that lack a required value."""
        return [step for planned in self.entities for step in planned.plan.waiting]

    @property
    def has_work(self) -> bool:
        """Tells whether any entity is called, waits for an answer, can be booked, or was tried and failed."""
        plans = [planned.plan for planned in self.entities]
        has_failed = any(planned.failure for planned in self.entities)
        return has_failed or any(plan.steps or plan.waiting or plan.actions for plan in plans)

    @property
    def needs(self) -> list[Need]:
        return collect_needs(self.waiting, self.query.request.language, self.steps)


def milliseconds_since(started: float) -> int:
    """Returns the time since a reading of `time.perf_counter`."""
    return round((time.perf_counter() - started) * 1000)

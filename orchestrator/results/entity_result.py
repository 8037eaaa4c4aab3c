"""Holds what one entity gave for a request, after filtering and ranking."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from orchestrator.execute import StepReply
from orchestrator.parsing.item import Item
from orchestrator.plan import PlannedEntity
from orchestrator.planning.steps import Action, Step
from orchestrator.records.entity import Entity
from orchestrator.results.filters import Dropped
from orchestrator.results.refs import ItemRefs

Status = Literal["ok", "empty", "error", "timeout"]


@dataclass(frozen=True, slots=True)
class StepResult:
    step: Step
    reply: StepReply
    shown: Sequence[Item] = ()
    kept: Sequence[Item] = ()
    """All the items that fit, with those past the limit and those that another step shows."""
    dropped: Sequence[Dropped] = ()
    text: str | None = None
    """The reply's prose, unless it lists an allergen that was named."""

    @property
    def status(self) -> Status:
        if self.reply.failure:
            return self.reply.failure.status
        return "ok" if self.kept or self.text else "empty"


@dataclass(frozen=True, slots=True)
class EntityResult:
    planned: PlannedEntity
    steps: Sequence[StepResult]
    """Empty when the entity has no catalogue, or its tools could not be listed."""
    refs: ItemRefs

    @property
    def entity(self) -> Entity:
        return self.planned.entity

    @property
    def actions(self) -> Sequence[Action]:
        return self.planned.plan.actions

    @property
    def has_only_actions(self) -> bool:
        """Tells whether there is nothing to choose from but something to book, as with a taxi."""
        return bool(self.actions) and not self.steps and not self.planned.plan.waiting

    @property
    def has_failed(self) -> bool:
        return bool(self.planned.failure) or any(step.reply.failure for step in self.steps)

    @property
    def is_bookable(self) -> bool:
        return self.has_only_actions or (bool(self.actions) and any(step.status == "ok" for step in self.steps))

"""All that a request found, before it is written as text or as structured content."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lexicon.sentences.request import Part
from orchestrator.client import EntityTool
from orchestrator.parsing.item import Item
from orchestrator.plan import Plan
from orchestrator.planning.steps import Action, Step
from orchestrator.records.entity import Entity
from orchestrator.results.combinations import Combination
from orchestrator.results.entity_result import EntityResult
from orchestrator.results.refs import action_ref


@dataclass(frozen=True, slots=True)
class Pick:
    """What a ref names: an item with the step that found it, or an action."""

    entity: Entity
    tools: Sequence[EntityTool]
    parts: Sequence[int]
    """The positions of the request's parts that it serves."""
    item: Item | None = None
    step: Step | None = None
    action: Action | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    plan: Plan
    entities: Sequence[EntityResult]
    combinations: Sequence[Combination] = ()
    alternatives: bool = False
    """Nothing with the asked words and time could be combined, so the combinations hold other items."""
    unmatched: Sequence[str] = ()
    lacking: Sequence[Part] = ()

    def find(self, ref: str) -> Pick | None:
        """Returns what a ref names, among all the items that fit the request and not only those shown."""
        return next(self._picks(ref.strip().lower()), None)

    def _picks(self, ref: str) -> Iterator[Pick]:
        for planned in self.plan.entities:
            for action in planned.plan.actions:
                if action_ref(planned.entity.id, action.tool) == ref:
                    yield Pick(planned.entity, planned.tools, planned.parts, action=action)
        for result in self.entities:
            for found in result.steps:
                for item in found.kept:
                    if result.refs.matches(item, ref):
                        yield Pick(result.entity, result.planned.tools, found.step.parts, item, found.step)

    @property
    def cautions(self) -> list[str]:
        """The names of the phrases that the text and the structured content both end with."""
        cautions = ["booking"] if any(result.is_bookable for result in self.entities) else []
        steps = [step for result in self.entities for step in result.steps]
        failed = any(result.planned.failure for result in self.entities)
        if failed or any(step.shown or step.reply.text or step.reply.failure for step in steps):
            cautions.append("theirs")
        return cautions

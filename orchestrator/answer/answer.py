"""Holds all that a request found, before it is written as text or as structured content."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from orchestrator.client import EntityTool
from orchestrator.execute import StepReply
from orchestrator.parsing.item import Item
from orchestrator.phrases import say
from orchestrator.plan import Plan
from orchestrator.planning.steps import Action, Step
from orchestrator.records.entity import Entity
from orchestrator.results.combine import Combined, combine
from orchestrator.results.entity_result import EntityResult
from orchestrator.results.merge_replies import Merger, PartItems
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
    combined: Combined
    unmatched: Sequence[str]
    """What was asked for by name, and no item mentions."""
    allergens: Sequence[str]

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
        """Returns the sentences that the text and the structured content both end with."""
        language = self.plan.query.request.language
        steps = [step for result in self.entities for step in result.steps]
        has_items = any(step.shown for step in steps)
        has_content = has_items or any(step.text for step in steps)
        cautions = []
        if self.allergens and has_content:
            cautions.append(say(language, "allergy", allergens=", ".join(self.allergens)))
        if has_items or any(result.is_bookable for result in self.entities):
            cautions.append(say(language, "booking"))
        if has_content or any(result.has_failed or result.has_only_actions for result in self.entities):
            cautions.append(say(language, "theirs"))
        return cautions


def build_answer(plan: Plan, replies: Sequence[Sequence[StepReply]]) -> Answer:
    """Merges the replies, which are given for each of the plan's entities and each of its steps."""
    merger = Merger(plan.query, reply_count=sum(map(len, replies)))
    results = [merger.add(planned, own) for planned, own in zip(plan.entities, replies, strict=True)]
    results = [result for result in results if result.steps or result.has_only_actions or result.has_failed]
    if plan.query.request.preferences.sort != "best" and len(merger.parts) == 1:
        results = _by_best_item(results, merger.parts[0])
    return Answer(
        plan=plan,
        entities=results,
        combined=combine(plan.query, merger.parts, plan.entities, results),
        unmatched=[words for found in merger.parts for words in found.unmatched],
        allergens=merger.allergens,
    )


def _by_best_item(results: Sequence[EntityResult], found: PartItems) -> list[EntityResult]:
    """Puts first the entity that has the cheapest, the best rated or the earliest item of all."""
    best: dict[str, tuple[float, ...]] = {}
    for scored in found.fitting:
        best[scored.entity.id] = max(best.get(scored.entity.id, ()), scored.score)
    return sorted(results, key=lambda result: best.get(result.entity.id, ()), reverse=True)

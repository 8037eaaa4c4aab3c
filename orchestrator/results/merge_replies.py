"""Turns what the entities replied into their results: filter, rank, count each item once, and only then cut."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest

from lexicon.replies.time_limit import time_limit
from lexicon.sentences.request import Part
from orchestrator.execute import StepReply
from orchestrator.parsing.item import Item, side_lists
from orchestrator.parsing.reply import MAX_SECONDS
from orchestrator.plan import PlannedEntity, Query
from orchestrator.planning.steps import Step
from orchestrator.results.entity_result import EntityResult, StepResult
from orchestrator.results.filters import Dropped, ItemFilter
from orchestrator.results.kinds import Fit
from orchestrator.results.ranking import Ranking, Scored
from orchestrator.results.refs import ItemRefs

_MIN_SECONDS = 0.05
_MAX_OVER_BUDGET = 200
"""How many of a reply's items over the budget are kept, the cheapest, to tell how near a combination came."""


@dataclass(slots=True)
class PartItems:
    """What all the entities offer for one part of the request."""

    part: Part
    fitting: list[Scored] = field(default_factory=list)
    over_budget: list[Scored] = field(default_factory=list)
    found_things: set[str] = field(default_factory=set)
    """The things of its shopping list for which there is an item."""

    @property
    def unmatched(self) -> list[str]:
        """Returns what was asked for by name, where there are items and neither they nor their entity mention it."""
        if not self.fitting:
            return []
        if self.part.things:
            return [thing for thing in self.part.things if thing not in self.found_things]
        is_mentioned = not self.part.query or any(each.mentions or each.entity_matches for each in self.fitting)
        return [] if is_mentioned else [self.part.query]


class Merger:
    def __init__(self, query: Query, reply_count: int = 1) -> None:
        self._seconds_for_a_reply = max(MAX_SECONDS / max(reply_count, 1), _MIN_SECONDS)
        self._query, self._filter = query, ItemFilter(query)
        self._rankings: dict[tuple[int | None, str | None], Ranking] = {}
        self.parts = [PartItems(part) for part in query.request.parts]
        self.allergens = self._filter.exclusions.allergens

    def add(self, planned: PlannedEntity, replies: Sequence[StepReply]) -> EntityResult:
        """Filters and ranks one entity's replies, and keeps its items for the combinations."""
        aside = side_lists([reply.items for reply in replies])
        seen: set[Hashable] = set()
        steps = [
            self._step_result(step, reply, seen, combines=at not in aside)
            for at, (step, reply) in enumerate(zip(planned.plan.steps, replies, strict=True))
        ]
        refs = ItemRefs(planned.entity.id, [item for reply in replies for item in reply.items])
        return EntityResult(planned, steps, refs)

    def _step_result(self, step: Step, reply: StepReply, seen: set[Hashable], *, combines: bool) -> StepResult:
        if reply.text and self._filter.exclusions.lists_allergen(reply.text):
            return StepResult(step, reply, dropped=[Dropped("allergen", [Item()])])
        with time_limit(self._seconds_for_a_reply):
            kept, dropped = self._filter.split(step.entity, reply.items)
        if len(kept) + sum(len(each.items) for each in dropped) < len(reply.items):
            reply = replace(reply, cut=True)
        positions: Sequence[int | None] = step.parts
        rankings = [self._rank(step, at, kept, is_relaxed=bool(reply.relaxed)) for at in positions or [None]]
        if combines:
            self._keep_for_combinations(step, rankings, dropped)
        ranked = _in_turns(rankings)
        if len(ranked) < len(kept):
            chosen = set(map(id, ranked))
            dropped.append(Dropped("kind", [item for item in kept if id(item) not in chosen]))
        limit = max([self._query.question.limit, *(len(self.parts[at].part.things) for at in step.parts)])
        # Prose that the items were read from would show those that were dropped.
        text = None if dropped else reply.text
        return StepResult(step, reply, _first_unseen(ranked, seen, limit), ranked, dropped, text)

    def _rank(self, step: Step, position: int | None, items: Sequence[Item], *, is_relaxed: bool) -> list[Scored]:
        """Returns the items for one part, best first. Those of another kind are left out while any other is left."""
        if position is not None and self.parts[position].part.things:
            return self._rank_shopping_list(step, position, items, is_relaxed=is_relaxed)
        ranked = self._ranking(position).best_first(step.entity, items)
        return [scored for scored in ranked if scored.fit is not Fit.OTHER_KIND] or ranked

    def _rank_shopping_list(
        self, step: Step, position: int, items: Sequence[Item], *, is_relaxed: bool
    ) -> list[Scored]:
        """Returns the best for each thing, then the second best for each, and so on."""
        found = self.parts[position]
        sent = [binding.value for binding in step.bindings if binding.sent]
        searched = [thing for thing in found.part.things if thing in sent]
        is_filtered = bool(searched) and not is_relaxed
        rankings = []
        for thing in searched or found.part.things:
            ranked = self._ranking(position, thing).best_first(step.entity, items)
            # A shop that was asked for beer knows that its lager is one, unless it was then asked for everything.
            rankings.append([scored for scored in ranked if scored.mentions] or (ranked if is_filtered else []))
            if rankings[-1]:
                found.found_things.add(thing)
        in_turns = [scored for turn in zip_longest(*rankings) for scored in turn if scored]
        return in_turns if in_turns or searched else self._ranking(position).best_first(step.entity, items)

    def _keep_for_combinations(self, step: Step, rankings: list[list[Scored]], dropped: Sequence[Dropped]) -> None:
        too_dear = [item for each in dropped if each.reason == "budget" for item in each.items]
        cheapest = sorted(too_dear, key=lambda item: item.price_per_person or 0)[:_MAX_OVER_BUDGET]
        for position, ranked in zip(step.parts, rankings, strict=False):
            self.parts[position].fitting += ranked
            if cheapest and len(self.parts) > 1:
                self.parts[position].over_budget += self._ranking(position).best_first(step.entity, cheapest)

    def _ranking(self, position: int | None, thing: str | None = None) -> Ranking:
        if (position, thing) not in self._rankings:
            part = Part() if position is None else self.parts[position].part
            if thing:
                part = replace(part, query=thing, words=(thing,))
            self._rankings[position, thing] = Ranking(self._query, part, position)
        return self._rankings[position, thing]


def _in_turns(rankings: Sequence[Sequence[Scored]]) -> list[Item]:
    """Returns each item once. A step that serves several parts shows the best of each in turn."""
    turns = rankings[0] if len(rankings) == 1 else filter(None, chain.from_iterable(zip_longest(*rankings)))
    return list({id(scored.item): scored.item for scored in turns}.values())


def _first_unseen(items: Sequence[Item], seen: set[Hashable], limit: int) -> list[Item]:
    """Returns the first items that no earlier step of the entity had, and adds all of them to `seen`."""
    unseen = [item for item in items if item.identity not in seen] if seen else items
    seen.update(item.identity for item in unseen)
    return list(unseen[:limit])

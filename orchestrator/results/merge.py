"""From what the entities said to results and combinations: filter, rank, count each item once, and only then cut."""

import datetime as dt
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from lexicon.sentences.request import Part
from orchestrator.execute import StepReply
from orchestrator.parsing.item import Item, side_lists
from orchestrator.plan import PlannedEntity, Query
from orchestrator.planning.steps import Step
from orchestrator.records.entity import Entity
from orchestrator.results.combinations import Combination, Offer, best_combinations
from orchestrator.results.entity_result import EntityResult, StepResult
from orchestrator.results.filters import filter_items
from orchestrator.results.ranking import Ranking, Scored
from orchestrator.results.refs import ItemRefs

COMBINED_PARTS = range(2, 5)
Found = tuple[Entity, Scored]


class Merger:
    def __init__(self, query: Query) -> None:
        self._request, self._limit = query.request, query.question.limit
        self._rankings = {
            at: Ranking(query.request, at, query.resident, query.index, query.today)
            for at in (None, *range(len(query.request.parts)))
        }
        self._shown: set[Hashable] = set()
        self._found: dict[int | None, dict[Hashable, Found]] = defaultdict(dict)

    def add(self, planned: PlannedEntity, replies: Sequence[StepReply]) -> EntityResult:
        """Filters and ranks one entity's replies, and keeps its items for the combinations."""
        aside = side_lists([reply.items for reply in replies])
        steps = [
            self._result(step, reply, combines=at not in aside)
            for at, (step, reply) in enumerate(zip(planned.plan.steps, replies, strict=True))
        ]
        refs = ItemRefs(planned.entity.id, (item for reply in replies for item in reply.items))
        return EntityResult(planned, steps, refs)

    def _result(self, step: Step, reply: StepReply, *, combines: bool) -> StepResult:
        entity = step.entity
        kept, dropped = filter_items(reply.items, self._request.slots)
        ranked: list[tuple[int, Hashable, Item]] = []
        parts: Sequence[int | None] = step.parts
        for at in parts or [None]:
            for rank, scored in enumerate(self._rankings[at].best_first(entity, kept)):
                identity = (entity.id, scored.item.identity)
                ranked.append((rank, identity, scored.item))
                if combines:
                    self._found[at].setdefault(identity, (entity, scored))
        ranked.sort(key=lambda entry: entry[0])  # A step that serves several parts shows the best of each in turn.
        new = {identity: item for _, identity, item in ranked if identity not in self._shown}
        self._shown.update(new)
        return StepResult(step, reply, list(new.values())[: self._limit], kept, dropped)

    def unmatched(self) -> list[str]:
        """What was asked for by name, where there are items and none of them mentions it."""
        return [
            part.query
            for at, part in enumerate(self._request.parts)
            if part.query and self._found[at] and not any(scored.mentions for _, scored in self._found[at].values())
        ]

    def lacking(self) -> list[Part]:
        """The parts that cannot be combined, because no item suits them."""
        parts = enumerate(self._request.parts if len(self._request.parts) in COMBINED_PARTS else ())
        return [part for at, part in parts if not any(scored.suits for _, scored in self._found[at].values())]

    def combinations(self, currency: str) -> tuple[list[Combination], bool]:
        """Of the items that are just what was asked. If those do not combine, of all that suit, and then with True."""
        parts, slots = self._request.parts, self._request.slots
        if len(parts) not in COMBINED_PARTS:
            return [], False

        def combine(candidates: list[list[Found]]) -> list[Combination]:
            offers = [[Offer(entity.id, scored.item) for entity, scored in found] for found in candidates]
            return best_combinations(offers, budget=slots.max_price_per_person, currency=slots.currency or currency)

        suited = [_suited(self._found[at].values()) for at in range(len(parts))]
        closest = [_closest(_not_before(found, slots.time if at else None)) for at, found in enumerate(suited)]
        if (best := combine(closest)) or closest == suited:
            return best, False
        alternatives = combine(suited)
        return alternatives, bool(alternatives)


def _suited(found: Iterable[Found]) -> list[Found]:
    return sorted((entry for entry in found if entry[1].suits), key=lambda entry: entry[1].score, reverse=True)


def _not_before(found: list[Found], start: dt.time | None) -> list[Found]:
    """The film that follows a dinner at eight is no matinee, though the restaurant states no time."""
    return found if start is None else [entry for entry in found if (entry[1].item.time or start) >= start]


def _closest(found: list[Found]) -> list[Found]:
    best = max((scored.closeness for _, scored in found), default=None)
    return [(entity, scored) for entity, scored in found if scored.closeness == best]

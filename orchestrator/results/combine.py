"""Chooses which items to combine, and says why when none can be.

Items with the asked words at a comfortable hour go first. Only if those do not combine are the others tried.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal

from lexicon.sentences.request import Part
from orchestrator.plan import PlannedEntity, Query
from orchestrator.results.combination_search import Combination, Offer, best_combinations
from orchestrator.results.entity_result import EntityResult
from orchestrator.results.hours import Timing
from orchestrator.results.kinds import Fit
from orchestrator.results.merge_replies import PartItems
from orchestrator.results.ranking import Scored

COMBINED_PARTS = range(2, 5)

_COUNT = 3
_Candidates = list[list[Scored]]


@dataclass(frozen=True, slots=True)
class NoCombination:
    reason: Literal["waiting", "failed", "lacking", "budget", "time"]
    parts: Sequence[Part] = ()
    """The parts that are the cause, where some have no item."""
    nearest: Combination | None = None
    """The cheapest one over the budget."""


@dataclass(frozen=True, slots=True)
class Combined:
    combinations: Sequence[Combination] = ()
    are_alternatives: bool = False
    """Nothing with the asked words could be combined, so the combinations hold other items."""
    lacking: Sequence[Part] = ()
    """The parts that no item suits."""
    no_combination: NoCombination | None = None


def combine(
    query: Query, parts: Sequence[PartItems], planned: Sequence[PlannedEntity], results: Sequence[EntityResult]
) -> Combined:
    if len(parts) not in COMBINED_PARTS or not planned:
        return Combined()
    search = _Search(query)
    suited = [_suited(each.fitting) for each in parts]
    possible = [_at_least(Timing.TIGHT, found) for found in suited]
    closest = [_closest(found) for found in possible]
    comfortable = [_at_least(Timing.COMFORTABLE, found) or found for found in closest]
    tried: list[int] = []
    for candidates in (comfortable, closest, possible):
        sizes = [len(found) for found in candidates]
        combinations = search.best(candidates) if sizes != tried else []
        if combinations:
            return Combined(combinations, are_alternatives=candidates is possible)
        tried = sizes

    lacking = [each.part for each, found in zip(parts, suited, strict=True) if not found]
    at_any_price = [found + _suited(each.over_budget) for each, found in zip(parts, suited, strict=True)]
    empty = [position for position, found in enumerate(at_any_price) if not found]
    if empty:
        return Combined(lacking=lacking, no_combination=_why_empty(empty, parts, planned, results))
    nearest = search.cheapest([_at_least(Timing.TIGHT, found) for found in at_any_price])
    return Combined(lacking=lacking, no_combination=NoCombination("budget" if nearest else "time", nearest=nearest))


class _Search:
    def __init__(self, query: Query) -> None:
        slots, preferences = query.request.slots, query.request.preferences
        self._sort, self._currency = preferences.sort, slots.currency or query.currency
        # A nightly budget is the room's alone, and has been enforced on the rooms.
        self._budget = None if preferences.budget_is_nightly else slots.max_price_per_person

    def best(self, candidates: _Candidates) -> list[Combination]:
        if self._sort in ("best", "price"):
            return self._among(candidates, self._budget, by_area=self._sort == "best")
        # The search is by price, so it gets the first of each part, then the first two, the first four and so on.
        found: list[Combination] = []
        for doublings in range(max(map(len, candidates)).bit_length() + 1):
            firsts = [each[: 1 << doublings] for each in candidates]
            found += [one for one in self._among(firsts, self._budget, by_area=False) if one not in found]
            if len(found) >= _COUNT:
                break
        return found[:_COUNT]

    def cheapest(self, candidates: _Candidates) -> Combination | None:
        return next(iter(self._among(candidates, None, by_area=False)), None) if self._budget is not None else None

    def _among(self, candidates: _Candidates, budget: float | None, *, by_area: bool) -> list[Combination]:
        offers = [[Offer(scored.entity.id, scored.item) for scored in found] for found in candidates]
        return best_combinations(offers, budget=budget, currency=self._currency, count=_COUNT, by_area=by_area)


def _why_empty(
    positions: Sequence[int],
    parts: Sequence[PartItems],
    planned: Sequence[PlannedEntity],
    results: Sequence[EntityResult],
) -> NoCombination:
    """Tells a part that waits for an answer, or whose entity failed, from one for which there is nothing."""
    waiting = {at for each in planned for step in each.plan.waiting for at in step.parts}
    failed = {at for result in results if result.has_failed for at in result.planned.parts}
    lacking = [parts[at].part for at in positions if at not in waiting | failed]
    if lacking:
        return NoCombination("lacking", lacking)
    if waiting.intersection(positions):
        return NoCombination("waiting", [parts[at].part for at in positions if at in waiting])
    return NoCombination("failed", [parts[at].part for at in positions])


def _suited(found: Sequence[Scored]) -> list[Scored]:
    return sorted((scored for scored in found if scored.fit is Fit.SUITS), key=attrgetter("score"), reverse=True)


def _at_least(timing: Timing, found: Sequence[Scored]) -> list[Scored]:
    return [scored for scored in found if scored.timing >= timing]


def _closest(found: Sequence[Scored]) -> list[Scored]:
    """Returns those that have the most of the asked words."""
    closeness = attrgetter("mentions", "entity_matches")
    best = max(map(closeness, found), default=None)
    return [scored for scored in found if closeness(scored) == best]

"""From what the entities said to results and combinations: filter, rank, count each item once, and only then cut."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from lexicon.request import Request
from lexicon.vocabulary import Vocabulary
from orchestrator.combine import Combination, Offer, best_combinations
from orchestrator.entities import Entity
from orchestrator.items import Item
from orchestrator.plan import Action, Step
from orchestrator.rank import Ranking, Scored, fits
from orchestrator.residents import Resident
from orchestrator.run import Outcome

COMBINED_PARTS = range(2, 5)
Found = tuple[Entity, Scored]


@dataclass(frozen=True, slots=True)
class Result:
    entity: Entity
    tool: str | None
    """None when the entity failed before its tools were known."""
    outcome: Outcome
    items: Sequence[Item] = ()
    kept: int = 0
    """How many fit, before the cut and with those that another of the entity's results shows."""
    dropped: int = 0
    actions: Sequence[Action] = ()

    @property
    def status(self) -> Literal["ok", "empty", "error", "timeout"]:
        if self.outcome.error:
            return "timeout" if self.outcome.timed_out else "error"
        return "ok" if self.kept or (self.outcome.text and not self.dropped) else "empty"


class Merger:
    def __init__(self, request: Request, resident: Resident | None, vocabulary: Vocabulary, limit: int) -> None:
        self._request, self._limit = request, limit
        self._rankings = {at: Ranking(request, at, resident, vocabulary) for at in (None, *range(len(request.parts)))}
        self._shown: set[Hashable] = set()
        self._found: dict[int | None, dict[Hashable, Found]] = defaultdict(dict)

    def add(self, step: Step, outcome: Outcome, actions: Sequence[Action]) -> Result:
        entity = step.entity
        kept = [item for item in outcome.items if fits(item, self._request.slots)]
        ranked: list[tuple[int, Hashable, Item]] = []
        parts: Sequence[int | None] = step.parts
        for at in parts or [None]:
            for rank, scored in enumerate(self._rankings[at].best_first(entity, kept)):
                identity = (entity.id, scored.item.identity)
                self._found[at].setdefault(identity, (entity, scored))
                ranked.append((rank, identity, scored.item))
        ranked.sort(key=lambda entry: entry[0])  # A step that serves several parts shows the best of each in turn.
        new = {identity: item for _, identity, item in ranked if identity not in self._shown}
        self._shown.update(new)
        items = list(new.values())[: self._limit]
        return Result(entity, step.tool, outcome, items, len(kept), len(outcome.items) - len(kept), actions)

    def unmatched(self) -> list[str]:
        """What was asked for by name, where there are items and none of them mentions it."""
        return [
            part.query
            for at, part in enumerate(self._request.parts)
            if part.query and self._found[at] and not any(scored.narrowed for _, scored in self._found[at].values())
        ]

    def combinations(self, currency: str) -> tuple[list[Combination], bool]:
        """Of the items that have the asked words. If those do not combine, of all that suit, and then with True."""
        parts, slots = self._request.parts, self._request.slots
        if len(parts) not in COMBINED_PARTS:
            return [], False

        def combine(candidates: list[list[Found]]) -> list[Combination]:
            offers = [[Offer(entity.id, scored.item) for entity, scored in found] for found in candidates]
            return best_combinations(offers, budget=slots.max_price_per_person, currency=slots.currency or currency)

        suited = [_suited(self._found[at].values()) for at in range(len(parts))]
        closest = [_closest(found) for found in suited]
        if (best := combine(closest)) or closest == suited:
            return best, False
        alternatives = combine(suited)
        return alternatives, bool(alternatives)


def _suited(found: Iterable[Found]) -> list[Found]:
    return sorted((entry for entry in found if entry[1].suits), key=lambda entry: entry[1].score, reverse=True)


def _closest(found: list[Found]) -> list[Found]:
    best = max((scored.narrowed for _, scored in found), default=0)
    return [(entity, scored) for entity, scored in found if scored.narrowed == best]

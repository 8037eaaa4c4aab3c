"""From what the entities said to results and combinations: filter, rank, count each item once, and only then cut."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

from lexicon.request import Part, Request
from lexicon.vocabulary import Vocabulary
from orchestrator.combine import Combination, Offer, best_combinations
from orchestrator.entities import Entity
from orchestrator.items import Item
from orchestrator.plan import Action, Step
from orchestrator.rank import Ranking, Scored, fits
from orchestrator.residents import Resident
from orchestrator.run import Outcome

COMBINED_PARTS = range(2, 5)
_MEAL = "food"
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
        self._request, self._vocabulary, self._limit = request, vocabulary, limit
        self._rankings = {at: Ranking(request, at, resident, vocabulary) for at in (None, *range(len(request.parts)))}
        self._shown: set[Hashable] = set()
        self._found: dict[int | None, dict[Hashable, Found]] = defaultdict(dict)

    def add(self, step: Step, outcome: Outcome, actions: Sequence[Action]) -> Result:
        entity = step.entity
        kept = [item for item in outcome.items if fits(item, self._request.slots)]
        ranked: list[tuple[int, Hashable, Item]] = []
        for at in step.parts or [None]:
            for rank, scored in enumerate(self._rankings[at].best_first(kept)):
                identity = (entity.id, scored.item.identity)
                self._found[at].setdefault(identity, (entity, scored))
                ranked.append((rank, identity, scored.item))
        ranked.sort(key=lambda entry: entry[0])  # A step that serves several parts shows the best of each in turn.
        new = {identity: item for _, identity, item in ranked if identity not in self._shown}
        self._shown.update(new)
        items = list(new.values())[: self._limit]
        return Result(entity, step.tool, outcome, items, len(kept), len(outcome.items) - len(kept), actions)

    def combinations(self, currency: str) -> list[Combination]:
        """Of the items that have the asked words, if those can be combined; else of all that were kept."""
        parts, slots = self._request.parts, self._request.slots
        if len(parts) not in COMBINED_PARTS:
            return []
        suited = [self._suited(part, list(self._found[at].values())) for at, part in enumerate(parts)]
        closest = [_closest(found) for found in suited]
        for candidates in (closest, suited) if closest != suited else (suited,):
            offers = [[Offer(entity.id, scored.item) for entity, scored in found] for found in candidates]
            if best := best_combinations(
                offers, budget=slots.max_price_per_person, currency=slots.currency or currency
            ):
                return best
        return []

    def _suited(self, part: Part, found: list[Found]) -> list[Found]:
        found = [(entity, scored) for entity, scored in found if self._suits(part, entity, scored.item)]
        return sorted(found, key=lambda entry: entry[1].score, reverse=True)

    def _suits(self, part: Part, entity: Entity, item: Item) -> bool:
        vocabulary, kind = self._vocabulary, item.category or item.name
        if part.tags == (_MEAL,) and vocabulary.is_meal(part.query):
            return vocabulary.is_meal(kind)
        # An entity with several tags sells several kinds of thing: its films are not the show that was asked for.
        served = {served for tag in part.tags for served in vocabulary.widen(tag)}
        if not served or served.issuperset(entity.tags):
            return True
        evoked = set(vocabulary.tags_in(kind))
        return not evoked.isdisjoint(served) or evoked.isdisjoint(entity.tags)


def _closest(found: list[Found]) -> list[Found]:
    best = max((scored.narrowed for _, scored in found), default=0)
    return [(entity, scored) for entity, scored in found if scored.narrowed == best]

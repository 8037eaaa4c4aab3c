"""Finds the best few ways to take one offer from each part of a request, without trying them all.

A combination keeps to the budget, holds no item twice, and leaves an hour between known starts, in order. The best
are in one area; then come those with fewer unknown prices, the cheaper, and the better ranked. A price in another
currency counts as unknown.

The search is branch and bound. From the last part backwards, each offer learns the cost of its best completion, and
the offers that may follow another are a bit mask over that order: the best of them is the lowest bit.
"""

import datetime as dt
import itertools
from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import or_
from typing import Generic, NamedTuple, TypeVar

from lexicon.words.normalize import words
from orchestrator.parsing.item import Item

# Bounds on what a hostile catalogue can cost. Past them the combinations are still valid, but may not be the best.
MAX_CANDIDATES = 10_000
MAX_STEPS = 300_000

MIN_LENGTH = dt.timedelta(hours=1)
"""How long an item is taken to last at the least, so that no film is offered a quarter of an hour into a show."""

Moment = TypeVar("Moment", dt.date, dt.time)


@dataclass(frozen=True, slots=True)
class Offer:
    entity_id: str
    item: Item


@dataclass(frozen=True, slots=True)
class Combination:
    offers: tuple[Offer, ...]
    total_per_person: float | None
    same_area: bool

    @property
    def currency(self) -> str | None:
        return next((offer.item.currency for offer in self.offers if offer.item.price), None)


def best_combinations(
    parts: Sequence[Sequence[Offer]], *, budget: float | None, currency: str, count: int = 3, by_area: bool = True
) -> list[Combination]:
    """Returns the best combinations. Each part's offers come best first. The budget is per person, and in `currency`.

    Without `by_area`, being in one area earns a combination nothing.
    """
    if not parts or not all(parts):
        return []
    base = max(map(len, parts))
    cent = len(parts) * base ** (len(parts) + 1)
    candidates = [
        _candidates(offers, currency, cent, rank_cost=base ** len(parts) + base ** (len(parts) - 1 - place))
        for place, offers in enumerate(parts)
    ]
    ceiling = float("inf") if budget is None else (round(budget * 100) + 1) * cent
    found = _Search(candidates, ceiling, count, one_area=True).best() if by_area else []
    if len(found) < count:
        anywhere = _Search(candidates, ceiling, count, one_area=False).best()
        found += [chosen for chosen in anywhere if not (by_area and _in_one_area(chosen))]
    return [
        Combination(tuple(candidate.offer for candidate in chosen), _total(chosen, cent), _in_one_area(chosen))
        for chosen in found[:count]
    ]


class _Candidate(NamedTuple):
    cost: int
    """Price, then rank, then the part's place, as digits of one number: their sums order combinations."""
    priced: bool
    area: str
    date: dt.date | None
    time: dt.time | None
    identity: Hashable
    offer: Offer


_Chosen = tuple[_Candidate, ...]


def _candidates(offers: Sequence[Offer], currency: str, cent: int, rank_cost: int) -> list[_Candidate]:
    areas = {area: " ".join(words(area or "")) for area in {offer.item.area for offer in offers}}
    distinct: dict[Hashable, _Candidate] = {}
    for rank, offer in enumerate(offers):
        item = offer.item
        price = item.price_per_person if item.currency in (None, currency) or item.price == 0 else None
        cost = round((price or 0) * 100) * cent + rank * rank_cost
        identity = offer.entity_id, item.identity
        if identity not in distinct:
            area = areas[item.area]
            distinct[identity] = _Candidate(cost, price is not None, area, item.date, item.time, identity, offer)
    return sorted(distinct.values())


def _in_one_area(chosen: _Chosen) -> bool:
    return all(candidate.area and candidate.area == chosen[0].area for candidate in chosen)


def _total(chosen: _Chosen, cent: int) -> float | None:
    if not all(candidate.priced for candidate in chosen):
        return None
    return sum(candidate.cost // cent for candidate in chosen) / 100


class _Timeline(Generic[Moment]):
    """Tells which candidates fall at or after a date or a time, as bit masks."""

    def __init__(self, moments: Iterable[Moment | None]) -> None:
        self.at: dict[Moment | None, int] = _masks(moments)
        self.unknown = self.at.get(None, 0)
        self._moments: list[Moment] = sorted(moment for moment in self.at if moment is not None)
        self._from = [*itertools.accumulate(map(self.at.__getitem__, reversed(self._moments)), or_, initial=0)][::-1]

    def after(self, moment: Moment) -> int:
        return self._from[bisect_right(self._moments, moment)]


class _Stage:
    """One part's candidates, in the order of what their best completion costs."""

    def __init__(self, completions: list[tuple[int, _Candidate]], *, one_area: bool) -> None:
        completions.sort()
        self.completions = [cost for cost, _ in completions]
        self.candidates = [candidate for _, candidate in completions]
        self.cheapest_from = [*itertools.accumulate((each.cost for each in reversed(self.candidates)), min)][::-1]
        self.everyone = (1 << len(completions)) - 1
        self._areas = _masks(each.area for each in self.candidates) if one_area else None
        self._dates = _Timeline(each.date for each in self.candidates)
        self._times = _Timeline(each.time for each in self.candidates)
        self._places = {each.identity: place for place, each in enumerate(self.candidates)}

    def following(self, earlier: _Candidate) -> int:
        """Returns those that may come after an earlier part's candidate: on a later day, or else at a later time."""
        mask = self.everyone
        if earlier.time is not None:
            mask = self._times.after(_last_moment(earlier.time)) | self._times.unknown
        if earlier.date is not None:
            mask = mask & (self._dates.at.get(earlier.date, 0) | self._dates.unknown) | self._dates.after(earlier.date)
        if self._areas is not None:
            mask &= self._areas.get(earlier.area, 0)
        itself = self._places.get(earlier.identity)
        return mask if itself is None else mask & ~(1 << itself)


@lru_cache(maxsize=2048)
def _last_moment(start: dt.time) -> dt.time:
    """Returns the last moment of the day at which what starts then is still going on."""
    end = dt.datetime.combine(dt.date.min, start) + MIN_LENGTH - dt.timedelta.resolution
    return end.time() if end.date() == dt.date.min else dt.time.max


_Open = list[tuple[_Stage, int]]
"""The parts still to choose from, each with the mask of the candidates that are still possible."""


class _Search:
    def __init__(self, parts: list[list[_Candidate]], ceiling: float, count: int, *, one_area: bool) -> None:
        self._ceiling, self._count, self._one_area = ceiling, count, one_area
        self._parts = [self._contenders(part, spares=len(parts) - 1) for part in parts]
        self._stages: dict[tuple[bool, ...], _Open | None] = {(): []}
        self._steps = 0

    def best(self) -> list[_Chosen]:
        patterns = list(itertools.product((True, False), repeat=len(self._parts)))
        chosen: list[_Chosen] = []
        for unknown_prices in range(len(self._parts) + 1):
            found: list[tuple[int, _Chosen]] = []
            for priced in patterns:
                stages = self._stages_for(priced) if priced.count(False) == unknown_prices else None
                if stages:
                    self._extend((), 0, stages, found, self._count)
            chosen += [candidates for _, candidates in found]
            if len(chosen) >= self._count:
                break
        return chosen[: self._count]

    def _contenders(self, part: list[_Candidate], spares: int) -> list[_Candidate]:
        """Of candidates that fit the same places only the cheapest can win, plus spares for those taken elsewhere."""
        alike: dict[Hashable, int] = defaultdict(int)
        contenders = []
        for candidate in part:
            if candidate.cost < self._ceiling and (candidate.area or not self._one_area):
                kind = candidate.priced, candidate.date, candidate.time, self._one_area and candidate.area
                alike[kind] += 1
                if alike[kind] <= self._count + spares:
                    contenders.append(candidate)
        return contenders[:MAX_CANDIDATES]

    def _stages_for(self, priced: tuple[bool, ...]) -> _Open | None:
        """Returns the last parts, given which of them have a known price, or None if they cannot be completed."""
        if priced not in self._stages:
            later = self._stages_for(priced[1:])
            self._stages[priced] = None if later is None else self._before(later, priced=priced[0])
        return self._stages[priced]

    def _before(self, later: _Open, *, priced: bool) -> _Open | None:
        completions = []
        for candidate in self._parts[-1 - len(later)]:
            if candidate.priced == priced:
                found: list[tuple[int, _Chosen]] = []
                self._choose((candidate,), candidate.cost, later, found, 1)
                if found:
                    completions.append((found[0][0], candidate))
        stage = _Stage(completions, one_area=self._one_area)
        return [(stage, stage.everyone), *later] if completions else None

    def _choose(self, chosen: _Chosen, cost: int, later: _Open, found: list[tuple[int, _Chosen]], keep: int) -> None:
        if later:
            narrowed = [(stage, mask & stage.following(chosen[-1])) for stage, mask in later]
            self._extend(chosen, cost, narrowed, found, keep)
        else:
            insort(found, (cost, chosen))
            del found[keep:]

    def _extend(self, chosen: _Chosen, cost: int, rest: _Open, found: list[tuple[int, _Chosen]], keep: int) -> None:
        (stage, mask), *later = rest
        least_later = 0
        for later_stage, later_mask in reversed(later):
            if not later_mask:
                return
            first = _lowest_bit(later_mask)
            least_later = max(later_stage.completions[first], later_stage.cheapest_from[first] + least_later)
        while mask:
            place = _lowest_bit(mask)
            least = cost + max(stage.completions[place], stage.cheapest_from[place] + least_later)
            if least >= (found[-1][0] if len(found) == keep else self._ceiling):
                return
            candidate = stage.candidates[place]
            self._choose((*chosen, candidate), cost + candidate.cost, later, found, keep)
            self._steps += 1
            if chosen and self._steps > MAX_STEPS:
                return
            mask ^= 1 << place


Key = TypeVar("Key", bound=Hashable)


def _masks(keys: Iterable[Key]) -> dict[Key, int]:
    masks: dict[Key, int] = {}
    for place, key in enumerate(keys):
        masks[key] = masks.get(key, 0) | 1 << place
    return masks


def _lowest_bit(mask: int) -> int:
    return (mask & -mask).bit_length() - 1

import datetime as dt
import itertools
import random

import pytest

from lexicon.words.normalize import fold
from orchestrator.parsing.item import Item
from orchestrator.results.combination_search import Offer, best_combinations


def offer(name, price=None, **facts):
    return Offer("entity", Item(name=name, price=price, price_per_person=price, **facts))


def best(*parts, budget=None):
    found = best_combinations(parts, budget=budget, currency="BRL")
    return [(" ".join(each.item.name for each in one.offers), one.total_per_person, one.same_area) for one in found]


def test_one_area_comes_first_then_the_cheapest_then_unknown_totals():
    dinners = [offer("mystery"), offer("near", 90, area="São Bento"), offer("cheap", 10.1)]
    assert best(dinners, [offer("show", 20.2, area="sao  bento")]) == [
        ("near show", 110.2, True),
        ("cheap show", 30.3, False),
        ("mystery show", None, False),
    ]


def test_the_budget_holds_to_the_cent_and_for_the_known_part_of_an_unknown_total():
    parts = [offer("a", 0.1), offer("b", 0.11), offer("c", 5)], [offer("x", 0.2), offer("y")]
    assert best(*parts, budget=0.3) == [("a x", 0.3, False), ("a y", None, False), ("b y", None, False)]


def test_prices_in_different_currencies_are_never_added():
    assert best([offer("a", 10, currency="USD")], [offer("b", 5, currency="BRL")]) == [("a b", None, False)]


def test_times_keep_their_order_across_a_part_without_one_unless_the_day_is_later():
    friday, saturday = dt.date(2026, 11, 6), dt.date(2026, 11, 7)
    shows = [
        offer("before", time=dt.time(19)),
        offer("meanwhile", time=dt.time(20)),
        offer("yesterday", date=friday - dt.timedelta(1), time=dt.time(22)),
        offer("tomorrow", date=saturday, time=dt.time(10)),
    ]
    found = best([offer("dinner", date=friday, time=dt.time(20))], [offer("walk")], shows)
    assert [names for names, _, _ in found] == ["dinner walk tomorrow"]


def test_what_follows_starts_at_least_an_hour_later():
    films = [offer("soon", 1, time=dt.time(21, 15)), offer("later", 9, time=dt.time(22))]
    assert best([offer("show", 1, time=dt.time(21))], films) == [("show later", 10, False)]
    assert best([offer("show", 1, time=dt.time(23, 30))], [offer("film", 1, time=dt.time(23, 45))]) == []


def test_an_item_is_never_taken_twice():
    both = [offer("a", 1), offer("b", 9)]
    assert [names for names, _, _ in best(both, both)] == ["a b", "b a"]


def test_a_part_without_offers_leaves_no_combination():
    assert best([offer("a", 1)], []) == []


def may_follow(first, second):
    if first.date and second.date and first.date != second.date:
        return first.date < second.date
    return first.time is None or second.time is None or first.time < second.time


def by_brute_force(parts, budget, count):
    found = []
    for chosen in itertools.product(*map(enumerate, parts)):
        ranks, offers = zip(*chosen, strict=True)
        items = [each.item for each in offers]
        prices = [item.price for item in items if item.price is not None and item.currency == "BRL"]
        in_order = all(itertools.starmap(may_follow, itertools.combinations(items, 2)))
        if in_order and len(set(map(id, offers))) == len(offers) and (budget is None or sum(prices) <= budget):
            same_area = all(item.area for item in items) and len({fold(item.area) for item in items}) == 1
            unknown = len(items) - len(prices)
            order = (not same_area, unknown, sum(prices), sum(ranks), ranks)
            found.append((order, (offers, None if unknown else sum(prices), same_area)))
    return [combination for _, combination in sorted(found)[:count]]


def random_parts(chance):
    def some(values):
        chosen = chance.sample(values, chance.randint(1, len(values)))
        return lambda: chance.choice(chosen)

    price, area = some([None, 1, 2, 2.5, 7, 20]), some([None, "Sé", "SE", "Lapa", "Mooca"])
    date = some([None, *(dt.date(2026, 11, day) for day in (6, 7, 8))])
    time, currency = some([None, *map(dt.time, (0, 12, 18, 21))]), lambda: chance.choice(["BRL"] * 9 + ["USD"])
    pool = [
        offer(f"item {number}", price(), currency=currency(), area=area(), date=date(), time=time())
        for number in range(chance.choice([12, 30]))
    ]
    count = chance.randint(2, 4)
    return [chance.sample(pool, chance.randint(1, {2: 12, 3: 10, 4: 6}[count])) for _ in range(count)]


@pytest.mark.parametrize("seed", range(6))
def test_the_search_equals_brute_force(seed):
    chance = random.Random(seed)
    for _ in range(120):
        parts, budget, count = random_parts(chance), chance.choice([None, 4, 10, 25]), chance.choice([1, 3, 5])
        found = best_combinations(parts, budget=budget, currency="BRL", count=count)
        assert [(each.offers, each.total_per_person, each.same_area) for each in found] == by_brute_force(
            parts, budget, count
        )

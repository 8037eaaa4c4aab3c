"""Measures the CPU time to combine large catalogues, in the cases that are hardest for the search."""

import datetime as dt
import random
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

from orchestrator.parsing.item import Item
from orchestrator.results.combination_search import Offer, best_combinations

SIZE = 1500
TODAY = dt.date(2026, 11, 4)

Span = tuple[int, int] | None


def catalogue(
    seed: int,
    *,
    prices: Span = (1000, 30000),
    unpriced: float = 0,
    areas: Span = None,
    hours: Span = None,
    days: int = 0,
) -> list[Offer]:
    chance = random.Random(seed)

    def item(number: int) -> Item:
        price = chance.randint(*prices) / 100 if prices and chance.random() >= unpriced else None
        return Item(
            id=number,
            name=f"Item {number}",
            price=price,
            price_per_person=price,
            area=f"Area {chance.randint(*areas)}" if areas else None,
            date=TODAY + dt.timedelta(chance.randrange(days)) if days else None,
            time=dt.time(chance.randint(*hours), chance.randrange(60)) if hours else None,
        )

    return [Offer(f"entity-{seed}", item(number)) for number in range(SIZE)]


def cases() -> Iterator[tuple[str, list[list[Offer]], float | None]]:
    day, three = (0, 23), range(3)
    yield "prices and ten areas", [catalogue(n, areas=(1, 10)) for n in three], 200
    yield "all prices tied", [catalogue(n, prices=(5000, 5000), hours=day) for n in three], None
    yield "1,000 areas", [catalogue(n, areas=(1, 1000), hours=day) for n in three], None
    yield "no area in common", [catalogue(n, areas=(n * 500, n * 500 + 499), hours=day) for n in three], None
    yield "dates and times", [catalogue(n, areas=(1, 10), hours=day, days=60) for n in three], 400
    yield "tight budget", [catalogue(n, prices=(9000, 11000), areas=(1, 50), hours=day) for n in three], 270.5
    yield "one catalogue thrice", [catalogue(0, areas=(1, 700), hours=day)] * 3, None
    yield (
        "unknown prices",
        [catalogue(n, unpriced=0.5, prices=(9000, 9900), areas=(1, 99), hours=day) for n in three],
        99,
    )
    yield (
        "times rarely fit",
        [catalogue(0, hours=(12, 23)), catalogue(1, hours=(12, 12)), catalogue(2, hours=(0, 12))],
        None,
    )
    yield "times never fit", [catalogue(0, hours=(12, 23)), catalogue(1, days=1000), catalogue(2, hours=(0, 11))], None
    yield "four parts", [catalogue(n, areas=(1, 10), hours=day, days=7) for n in range(4)], 400
    gap = [catalogue(0, hours=day), catalogue(1, hours=(12, 23)), catalogue(2), catalogue(3, hours=(0, 12))]
    yield "four parts, times rarely fit", gap, None


def milliseconds(run: Callable[[], object]) -> float:
    spent = []
    for _ in range(5):
        start = time.process_time()
        run()
        spent.append((time.process_time() - start) * 1000)
    return statistics.median(spent)


def main() -> None:
    print(f"Catalogues of {SIZE:,} items; CPU time, median of 5 runs")
    for name, parts, budget in cases():
        print(f"{name:32}{milliseconds(partial(best_combinations, parts, budget=budget, currency='BRL')):7.1f} ms")


if __name__ == "__main__":
    main()

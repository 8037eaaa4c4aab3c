"""Measures the CPU time to read, filter and rank a large reply, over that of `json.loads`."""

import datetime as dt
import json
import random
import statistics
import sys
import time
from collections.abc import Callable

from bench.targets import target
from lexicon.sentences.parse import read_request
from lexicon.vocabulary.vocabulary import load_vocabulary
from orchestrator.execute import StepReply
from orchestrator.parsing.reply import read_reply
from orchestrator.plan import PlannedEntity, Query
from orchestrator.planning.query import Question
from orchestrator.planning.steps import EntityPlan, Step
from orchestrator.records.entity import Entity
from orchestrator.registry.index import EntityIndex
from orchestrator.results.merge_replies import Merger

SIZE, ROUNDS, TARGET = 2000, 15, 25
TODAY = dt.date(2026, 11, 4)
SENTENCE = "jantar japonês pra 4 no Centro, até R$ 150 por pessoa"
WORDS = "frango risoto sushi salada caseiro grelhado molho especial casa legumes arroz fresco forno queijo".split()  # noqa: SIM905
AREAS = ("Centro", "Marina", "Vila Norte", "Jardim Alto")

Row = dict[str, object]


def short_row(number: int, chance: random.Random) -> Row:
    name, description = (" ".join(chance.sample(WORDS, count)).capitalize() for count in (2, 6))
    return {
        "id": f"d{number}",
        "name": f"{name} {number}",
        "price": chance.randint(20, 200),
        "description": description,
    }


def full_row(number: int, chance: random.Random) -> Row:
    return short_row(number, chance) | {
        "area": chance.choice(AREAS),
        "capacity": chance.randint(2, 12),
        "date": str(TODAY + dt.timedelta(chance.randrange(30))),
        "time": f"{chance.randint(18, 22)}:30",
        "tags": chance.sample(WORDS, 2),
        "rating": chance.randint(30, 50) / 10,
    }


def nested_row(number: int, chance: random.Random) -> Row:
    return short_row(number, chance) | {
        "price": {"amount": chance.randint(20, 200), "currency": "BRL"},
        "venue": {"name": f"Casa {number % 50}", "address": {"street": f"Rua {number}", "district": "Centro"}},
        "images": [{"url": f"https://pictures.example/{number}.jpg", "width": 640}],
    }


def read_and_rank(text: str) -> Callable[[], object]:
    vocabulary = load_vocabulary()
    entity = Entity.model_validate({"id": "e", "name": "E", "endpoint": "https://e.example/mcp", "tags": ["food"]})
    request = read_request(SENTENCE, vocabulary, today=TODAY, currency="BRL")
    query = Query(Question(SENTENCE), request, EntityIndex({"e": entity}, vocabulary), TODAY, "BRL")
    planned = PlannedEntity(entity, [0], plan=EntityPlan([Step(entity, "search", (), [0])]))

    def run() -> None:
        reply = read_reply({"content": [{"type": "text", "text": text}]}, vocabulary, today=TODAY, currency="BRL")
        if len(reply.items) != SIZE or not Merger(query).add(planned, [StepReply(reply.items)]).steps[0].shown:
            raise RuntimeError("The reply was not read whole.")

    return run


def cpu_time(run: Callable[[], object]) -> float:
    started = time.process_time()
    run()
    return time.process_time() - started


def measure(make_row: Callable[[int, random.Random], Row]) -> bool:
    chance = random.Random(0)
    text = json.dumps({"items": [make_row(number, chance) for number in range(SIZE)]})
    run = read_and_rank(text)
    rounds = [(cpu_time(run), cpu_time(lambda: json.loads(text))) for _ in range(ROUNDS)]
    ours, floor = map(statistics.median, zip(*rounds, strict=True))
    return target(f"{make_row.__name__}, {ours * 1000:.1f} ms", ours / floor, TARGET)


if __name__ == "__main__":
    print(f"CPU to read and rank a reply of {SIZE:,} items, over json.loads of it")
    met = [measure(make_row) for make_row in (short_row, full_row, nested_row)]
    sys.exit(0 if all(met) else 1)

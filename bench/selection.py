"""Measures the CPU time of a request among 10 and among 1,000 entities that have no tags.

Each entity sells a thing of its own, and their tool lists are stored. The requests match the same few in both cities.
"""

import asyncio
import itertools
import json
import socket
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import aclosing
from pathlib import Path

from api.config.services import Services
from api.config.settings import Settings
from api.toolsets.city.wiring import open_city
from orchestrator.city import City
from orchestrator.client import Discovery
from orchestrator.orchestrate import plan
from orchestrator.planning.query import Question

SIZES = (10, 1000)
ROUNDS = 100
KNOWN_WARES = ("hotels", "restaurants", "kites", "weather forecasts")
SENTENCES = ("a hotel in Paraty for 2", "dinner for 4 tomorrow", "where can I find a kite?", "will it rain in Santos?")


def made_up_wares() -> Iterator[str]:
    for syllables in itertools.product(("ba", "ke", "li", "mo", "nu", "pra", "sti"), repeat=4):
        yield "".join(syllables) + "x"


def discovery_for(wares: str) -> Discovery:
    schema = {"type": "object", "properties": {"city": {"type": "string"}, "query": {"type": "string"}}}
    tools = [
        {"name": "search_catalog", "description": f"Search for {wares} by city and price", "inputSchema": schema},
        {"name": "place_order", "description": f"Orders {wares} for a customer", "inputSchema": schema},
        {"name": "list_customers", "description": "Lists the customers", "inputSchema": schema},
    ]
    discovery = Discovery.from_json({"tools": tools})
    assert discovery is not None
    return discovery


async def store_entities(city: City, folder: Path, size: int, endpoint: str) -> None:
    wares = list(itertools.islice(itertools.chain(KNOWN_WARES, made_up_wares()), size))
    records = [
        {
            "id": f"e{number}",
            "name": f"Stall {number}",
            "description": f"The best {thing} in town",
            "endpoint": endpoint,
        }
        for number, thing in enumerate(wares)
    ]
    (folder / "entities.json").write_text(json.dumps(records), encoding="utf-8")
    entities = (await city.registry.read()).records.values()
    await city.known_tools.save(zip(entities, map(discovery_for, wares), strict=True))


async def milliseconds(city: City, sentence: str) -> float:
    started = time.process_time()
    planned = await plan(city, Question(sentence))
    assert len(planned.entities) == 1 and planned.entities[0].tools, sentence
    return (time.process_time() - started) * 1000


async def measure(size: int) -> tuple[float, float]:
    """Returns the time of a fresh instance's first request, and the median of its later ones."""
    with tempfile.TemporaryDirectory() as name, socket.socket() as unused:
        # Stored lists are read again in the background. That goes to a port of ours, on which nothing listens.
        unused.bind(("127.0.0.1", 0))
        endpoint = f"http://127.0.0.1:{unused.getsockname()[1]}/mcp"
        folder = Path(name)
        environment = {"GTA7_DATA_DIR": name, "TUTOR_DATA_DIR": str(folder / "private")}
        settings = Settings.load(hosted=False, environment=environment)
        async with aclosing(Services(settings)) as services:
            await store_entities(services.use(open_city), folder, size, endpoint)
        async with aclosing(Services(settings)) as services:
            city = services.use(open_city)
            first = await milliseconds(city, SENTENCES[0])
            return first, statistics.median([await milliseconds(city, sentence) for sentence in SENTENCES * ROUNDS])


async def main() -> None:
    await measure(SIZES[0])  # Loads the vocabulary.
    warm = []
    for size in SIZES:
        first, later = await measure(size)
        warm.append(later)
        print(f"{size:5,} untagged entities: first plan {first:5.0f} ms, warm plan {later:.2f} ms")
    print(f"warm, {SIZES[1]:,} over {SIZES[0]}: {warm[1] / warm[0]:.2f}x")


if __name__ == "__main__":
    asyncio.run(main())

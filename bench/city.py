"""Measures `orchestrate` in a real process: how long it waits for many entities, and what a large registry costs.

Prints each figure beside its target, and exits with 1 if one is missed. Name `fan_out` or `scale` to run only that.
"""

import asyncio
import sys
import time
from collections.abc import Sequence
from statistics import median
from typing import Any

from bench.gateway.processes import Server, city, registry, running
from bench.gateway.upstream import TOOL
from bench.gateway.wire import Connection, connect
from bench.targets import target

STARTS, WARM_REQUESTS, ROUNDS = 9, 10, 5
ENTITIES, ENTITY_MS = 20, 100
MATCHING = 5
DINNER = {"name": "orchestrate", "arguments": {"request": "jantar pra 4, até R$ 60 por pessoa"}}
KITES = {"name": "orchestrate", "arguments": {"request": "kites for 4 people, up to R$ 60 each"}}
FORWARDED = {"name": "call_entity_tool", "arguments": {"entityId": "e0", "tool": TOOL, "arguments": {"party_size": 4}}}


async def timed_answer(connection: Connection, call: dict[str, Any], entities: int) -> float:
    """Returns the milliseconds that an answer took, having made sure that every entity is in it."""
    started = time.perf_counter()
    results = (await connection.request("tools/call", call))["structuredContent"]["results"]
    milliseconds = (time.perf_counter() - started) * 1000
    if [result["status"] for result in results] != ["ok"] * entities:
        raise RuntimeError(f"Not every entity answered: {results}")
    return milliseconds


async def fan_out(upstream: str) -> list[bool]:
    first, warm = [], []
    records = [{"endpoint": f"{upstream}/{ENTITY_MS}/{number}", "tags": ["food"]} for number in range(ENTITIES)]
    async with registry(records) as folder:
        for _ in range(STARTS):
            with city(folder) as server:
                async with connect(server.port) as connection:
                    first.append(await timed_answer(connection, DINNER, ENTITIES))
                    warm += [await timed_answer(connection, DINNER, ENTITIES) for _ in range(WARM_REQUESTS)]
    print(f"{ENTITIES} entities of {ENTITY_MS} ms answer in: first {median(first):.0f} ms, warm {median(warm):.0f} ms")
    return [
        target("a fresh instance's first, over the slowest entity", median(first) / ENTITY_MS, 3.5),
        target("warm, over the slowest entity", median(warm) / ENTITY_MS, 1.2),
    ]


async def scale(upstream: str) -> list[bool]:
    def records(size: int) -> list[dict[str, Any]]:
        """The first few are found by their tag for a dinner, and the last few by their own words for kites."""
        goods = [f"lot {number} of pens" for number in range(size - MATCHING)] + ["kites"] * MATCHING
        tags = [["food"] if number < MATCHING else [] for number in range(size)]
        return [
            {"endpoint": f"{upstream}/0/{number}", "tags": tags[number], "description": f"Sells {goods[number]}"}
            for number in range(size)
        ]

    async with registry(records(10)) as few, registry(records(1000)) as many:
        with city(few) as small, city(many) as large:
            by_tag = await compare_sizes("by tag", DINNER, (small, large))
            by_words = await compare_sizes("by their own words", KITES, (small, large))
            return [by_tag, by_words, await memory_growth(large)]


async def compare_sizes(how: str, call: dict[str, Any], servers: Sequence[Server]) -> bool:
    for server in servers:
        async with connect(server.port) as connection:
            await timed_answer(connection, call, MATCHING)
    rounds = [[await server.cpu_per_call(call, 200) for server in servers] for _ in range(ROUNDS)]
    few, many = map(median, zip(*rounds, strict=True))
    print(f"CPU per request that finds {MATCHING} entities {how}, ms: among 10 {few:.2f}, among 1,000 {many:.2f}")
    return target("1,000 over 10", many / few, 2)


async def memory_growth(server: Server) -> bool:
    await server.cpu_per_call(FORWARDED, 200)
    before = server.megabytes
    for _ in range(10):
        await server.cpu_per_call(FORWARDED, 1800)
        await server.cpu_per_call(DINNER, 200)
    print(f"Memory over 20,000 more calls, a tenth of them orchestrate, MB: {before:.1f} to {server.megabytes:.1f}")
    return target("growth", server.megabytes / before, 1.02)


async def main(chosen: list[str]) -> bool:
    met = []
    with running("bench.gateway.upstream", "PORT") as upstream:
        async with connect(upstream.port):
            pass
        for measure in (fan_out, scale):
            if not chosen or measure.__name__ in chosen:
                met += await measure(f"http://127.0.0.1:{upstream.port}")
    return bool(met) and all(met)


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main(sys.argv[1:])) else 1)

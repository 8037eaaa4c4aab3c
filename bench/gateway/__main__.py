"""Prints each figure beside its target, and exits with 1 if one is missed.

Contenders take turns within each round, so that a busy moment hits them all; a figure is the median of the rounds.
"""

import asyncio
import platform
import sys
import time
from collections import defaultdict
from contextlib import AbstractContextManager, ExitStack
from importlib.metadata import version
from statistics import median
from typing import Any

import psutil

from bench.gateway.processes import Server, city, running
from bench.gateway.upstream import TOOL
from bench.gateway.wire import HANDSHAKE_ERA, MODERN_ERA, connect

ROUNDS = 5
CALLS = 1280
OURS, FASTMCP, FLOOR = CONTENDERS = ("gta7-city", "fastmcp", "forwarder")
DIRECT = {"name": TOOL, "arguments": {"party_size": 4}}
THROUGH_THE_CITY = {
    "name": "call_entity_tool",
    "arguments": {"entityId": "e0", "tool": TOOL, "arguments": {"party_size": 4}},
}
DINNER = {"name": "orchestrate", "arguments": {"request": "jantar pra 4, até R$ 60 por pessoa"}}
CALL: dict[str, dict[str, Any]] = {OURS: THROUGH_THE_CITY, FASTMCP: DIRECT, FLOOR: DIRECT}


def start(name: str, upstream: str) -> AbstractContextManager[Server]:
    url = f"{upstream}/0/mcp"
    return city([(url, "food")]) if name == OURS else running("bench.gateway.peers", name, "PORT", url)


def target(what: str, figure: float, most: float, unit: str = "×") -> bool:
    print(f"  {what}: {figure:.2f}{unit} (target: at most {most:g}{unit}){'' if figure <= most else '  MISSED'}")
    return figure <= most


def compare(title: str, samples: dict[str, list[float]]) -> float:
    """Prints the medians, and returns the median of ours over FastMCP's in the same round."""
    print(f"{title}: " + ", ".join(f"{name} {median(values):.2f}" for name, values in samples.items()))
    return median(ours / theirs for ours, theirs in zip(samples[OURS], samples[FASTMCP], strict=True))


async def calls(upstream: str) -> list[bool]:
    loads = [(HANDSHAKE_ERA, 1), (MODERN_ERA, 1), (HANDSHAKE_ERA, 64)]
    samples: dict[tuple[str, int], dict[str, list[float]]] = {load: defaultdict(list) for load in loads}
    with ExitStack() as stack:
        servers = {name: stack.enter_context(start(name, upstream)) for name in CONTENDERS}
        for name, server in servers.items():
            await server.cpu_per_call(CALL[name], 256, concurrency=64)
        for _ in range(ROUNDS):
            for era, concurrency in loads:
                for name, server in servers.items():
                    cost = await server.cpu_per_call(CALL[name], CALLS, concurrency=concurrency, era=era)
                    samples[era, concurrency][name].append(cost)
        memory = {name: [server.megabytes] for name, server in servers.items()}
    met = [
        target("of FastMCP's", compare(f"CPU per call, ms, protocol {era}", samples[era, 1]), 0.8)
        for era in (HANDSHAKE_ERA, MODERN_ERA)
    ]
    compare("CPU per call, ms, 64 at once", crowded := samples[HANDSHAKE_ERA, 64])
    met.append(target("of ours one at a time", median(crowded[OURS]) / median(samples[HANDSHAKE_ERA, 1][OURS]), 1.3))
    return [*met, target("of FastMCP's", compare("Memory after those calls, MB", memory), 1)]


async def cold_start(upstream: str) -> list[bool]:
    listed, called = defaultdict(list), defaultdict(list)
    for _ in range(3 * ROUNDS):
        for name in CONTENDERS:
            with start(name, upstream) as server:
                async with connect(server.port) as connection:
                    await connection.request("tools/list", {})
                    listed[name].append(time.perf_counter() - server.started)
                    await connection.request("tools/call", CALL[name])
                    called[name].append(time.perf_counter() - server.started)
    met = target("of FastMCP's", compare("From launch to the first tools/list, s", listed), 0.8)
    compare("And on to the first call's result, s", called)
    return [met]


async def fan_out(upstream: str) -> list[bool]:
    milliseconds = []
    with city([(f"{upstream}/100/{number}", "food") for number in range(20)]) as server:
        async with connect(server.port) as connection:
            for _ in range(31):
                started = time.perf_counter()
                results = (await connection.request("tools/call", DINNER))["structuredContent"]["results"]
                milliseconds.append((time.perf_counter() - started) * 1000)
                if [result["status"] for result in results] != ["ok"] * 20:
                    raise RuntimeError(f"Not every entity answered: {results}")
    print(f"orchestrate over 20 entities that each take 100 ms (the first, with discovery: {milliseconds[0]:.0f} ms)")
    return [target("warm", median(milliseconds[1:]), 140, " ms")]


async def scale(upstream: str) -> list[bool]:
    def registry(size: int) -> list[tuple[str, str]]:
        return [(f"{upstream}/0/{number}", "food" if number < 5 else "lodging") for number in range(size)]

    with city(registry(10)) as small, city(registry(1000)) as large:
        rounds = [[await server.cpu_per_call(DINNER, 200) for server in (small, large)] for _ in range(ROUNDS + 1)]
        few, many = map(median, zip(*rounds[1:], strict=True))
        print(f"CPU per request that matches 5 entities, ms: of 10 registered {few:.2f}, of 1,000 {many:.2f}")
        met = target("1,000 over 10", many / few, 2)
        before = large.megabytes
        for _ in range(10):
            await large.cpu_per_call(THROUGH_THE_CITY, 1800)
            await large.cpu_per_call(DINNER, 200)
        print(f"Memory over 20,000 more calls, a tenth of them orchestrate, MB: {before:.1f} to {large.megabytes:.1f}")
        return [met, target("growth", large.megabytes / before, 1.02)]


async def main(chosen: list[str]) -> bool:
    print(f"Python {platform.python_version()}, FastMCP {version('fastmcp')}, {psutil.cpu_count()} cores")
    met = []
    with running("bench.gateway.upstream", "PORT") as upstream:
        async with connect(upstream.port):
            pass
        for measure in (calls, cold_start, fan_out, scale):
            if not chosen or measure.__name__ in chosen:
                met += await measure(f"http://127.0.0.1:{upstream.port}")
    return bool(met) and all(met)


sys.exit(0 if asyncio.run(main(sys.argv[1:])) else 1)

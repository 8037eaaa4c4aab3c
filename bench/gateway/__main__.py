"""Compares the city with FastMCP as a gateway. Prints each figure beside its target, and exits with 1 on a miss.

Contenders take turns within each round, so that a busy moment hits them all; a figure is the median of the rounds.
"""

import asyncio
import platform
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from importlib.metadata import version
from statistics import median
from typing import Any

import psutil

from bench.gateway.processes import Server, city, registry, running
from bench.gateway.upstream import TOOL
from bench.gateway.wire import HANDSHAKE_ERA, MODERN_ERA, connect
from bench.targets import target

ROUNDS = 5
CALLS = 1280
OURS, FASTMCP, FLOOR = CONTENDERS = ("gta7-city", "fastmcp", "forwarder")
DIRECT = {"name": TOOL, "arguments": {"party_size": 4}}
THROUGH_THE_CITY = {
    "name": "call_entity_tool",
    "arguments": {"entityId": "e0", "tool": TOOL, "arguments": {"party_size": 4}},
}
CALL: dict[str, dict[str, Any]] = {OURS: THROUGH_THE_CITY, FASTMCP: DIRECT, FLOOR: DIRECT}


Start = Callable[[str], AbstractContextManager[Server]]
"""Starts the contender with this name."""


def compare(title: str, samples: dict[str, list[float]]) -> float:
    """Prints the medians, and returns the median of ours over FastMCP's in the same round."""
    print(f"{title}: " + ", ".join(f"{name} {median(values):.2f}" for name, values in samples.items()))
    return median(ours / theirs for ours, theirs in zip(samples[OURS], samples[FASTMCP], strict=True))


async def calls(start: Start) -> list[bool]:
    loads = [(HANDSHAKE_ERA, 1), (MODERN_ERA, 1), (HANDSHAKE_ERA, 64)]
    samples: dict[tuple[str, int], dict[str, list[float]]] = {load: defaultdict(list) for load in loads}
    with ExitStack() as stack:
        servers = {name: stack.enter_context(start(name)) for name in CONTENDERS}
        for name, server in servers.items():
            await server.cpu_per_call(CALL[name], 256, concurrency=64)
        for _ in range(ROUNDS):
            for era, concurrency in loads:
                for name, server in servers.items():
                    cost = await server.cpu_per_call(CALL[name], CALLS, concurrency=concurrency, era=era)
                    samples[era, concurrency][name].append(cost)
        memory = {name: [server.megabytes] for name, server in servers.items()}
    met = [
        target("of FastMCP's", compare(f"CPU per call, ms, protocol {era}", samples[era, 1]), most)
        for era, most in ((HANDSHAKE_ERA, 0.5), (MODERN_ERA, 0.8))
    ]
    crowded = samples[HANDSHAKE_ERA, 64]
    compare("CPU per call, ms, 64 at once", crowded)
    met.append(target("of ours one at a time", median(crowded[OURS]) / median(samples[HANDSHAKE_ERA, 1][OURS]), 1.3))
    return [*met, target("of FastMCP's", compare("Memory after those calls, MB", memory), 1)]


async def cold_start(start: Start) -> list[bool]:
    listed, called = defaultdict(list), defaultdict(list)
    for _ in range(3 * ROUNDS):
        for name in CONTENDERS:
            with start(name) as server:
                async with connect(server.port) as connection:
                    await connection.request("tools/list", {})
                    listed[name].append(time.perf_counter() - server.started)
                    await connection.request("tools/call", CALL[name])
                    called[name].append(time.perf_counter() - server.started)
    return [
        target("of FastMCP's", compare("From launch to the first tools/list, s", listed), 0.8),
        target("of FastMCP's", compare("And on to the first call's result, s", called), 0.8),
    ]


async def main(chosen: list[str]) -> bool:
    print(f"Python {platform.python_version()}, FastMCP {version('fastmcp')}, {psutil.cpu_count()} cores")
    met = []
    with running("bench.gateway.upstream", "PORT") as upstream:
        async with connect(upstream.port):
            pass
        url = f"http://127.0.0.1:{upstream.port}/0/mcp"
        async with registry([{"endpoint": url, "tags": ["food"]}]) as folder:

            def start(name: str) -> AbstractContextManager[Server]:
                return city(folder) if name == OURS else running("bench.gateway.peers", name, "PORT", url)

            for measure in (calls, cold_start):
                if not chosen or measure.__name__ in chosen:
                    met += await measure(start)
    return bool(met) and all(met)


sys.exit(0 if asyncio.run(main(sys.argv[1:])) else 1)

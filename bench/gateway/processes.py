"""The servers under measurement, each a process on a free loopback port."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from bench.gateway.wire import HANDSHAKE_ERA, connect


@dataclass(frozen=True)
class Server:
    port: int
    process: psutil.Process
    started: float

    @property
    def megabytes(self) -> float:
        return self.process.memory_info().rss / 2**20

    async def cpu_per_call(
        self, params: dict[str, Any], calls: int, *, concurrency: int = 1, era: str = HANDSHAKE_ERA
    ) -> float:
        """Milliseconds of the server's own processor time, user and system."""

        async def caller() -> None:
            async with connect(self.port, era) as connection:
                for _ in range(calls // concurrency):
                    await connection.request("tools/call", params)

        before = sum(self.process.cpu_times()[:2])
        await asyncio.gather(*(caller() for _ in range(concurrency)))
        return (sum(self.process.cpu_times()[:2]) - before) * 1000 / (calls // concurrency * concurrency)


@contextmanager
def running(*words: str, environment: Mapping[str, str] | None = None) -> Iterator[Server]:
    """`python -m WORDS`, with a free port in place of the word PORT."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", *(str(port) if word == "PORT" else word for word in words)]
    environment = {"PATH": os.environ["PATH"], **(environment or {})}
    started = time.perf_counter()
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            yield Server(port, psutil.Process(process.pid), started)
        finally:
            process.kill()


@contextmanager
def city(entities: Sequence[tuple[str, str]]) -> Iterator[Server]:
    """A hosted city with every family loaded. Each entity is an endpoint and a tag; their ids are e0, e1 and so on."""
    records = [
        {"id": f"e{number}", "name": f"Entity {number}", "endpoint": endpoint, "tags": [tag]}
        for number, (endpoint, tag) in enumerate(entities)
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "entities.json").write_text(json.dumps(records))
        environment = {"GTA7_DATA_DIR": folder, "TUTOR_DATA_DIR": folder, "GTA7_ALLOW_PRIVATE": "1"}
        with running("api", "serve", "--hosted", "--port", "PORT", environment=environment) as server:
            yield server

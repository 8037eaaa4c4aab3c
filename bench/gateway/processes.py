"""Starts the servers under measurement, each as a process on a free loopback port."""

import asyncio
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from bench.gateway.wire import HANDSHAKE_ERA, connect

_WORD = secrets.token_hex(8)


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
        """Returns the milliseconds of the server's own processor time, user and system."""

        async def caller() -> None:
            async with connect(self.port, era) as connection:
                for _ in range(calls // concurrency):
                    await connection.request("tools/call", params)

        before = sum(self.process.cpu_times()[:2])
        await asyncio.gather(*(caller() for _ in range(concurrency)))
        return (sum(self.process.cpu_times()[:2]) - before) * 1000 / (calls // concurrency * concurrency)


@contextmanager
def running(*words: str, environment: Mapping[str, str] | None = None) -> Iterator[Server]:
    """Runs `python -m WORDS`, with a free port in place of the word PORT."""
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


def city(folder: str) -> AbstractContextManager[Server]:
    """Starts a hosted city with every toolset, on the records in a folder."""
    environment = {
        "GTA7_DATA_DIR": folder,
        "TUTOR_DATA_DIR": folder,
        "GTA7_ALLOW_PRIVATE": "1",
        "GTA7_MAGIC_WORD": _WORD,
    }
    return running("api", "serve", "--hosted", "--port", "PORT", environment=environment)


@asynccontextmanager
async def registry(records: Sequence[Mapping[str, Any]]) -> AsyncIterator[str]:
    """Yields a folder in which the keeper has registered these entities, as e0, e1 and so on."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "entities.json").write_text("[]")
        with city(folder) as server:
            async with connect(server.port) as connection:
                for number, record in enumerate(records):
                    arguments = {"id": f"e{number}", "name": f"Entity {number}", "magic_word": _WORD, **record}
                    await connection.request("tools/call", {"name": "register_entity", "arguments": arguments})
        yield folder

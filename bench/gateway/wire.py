"""Speaks just enough MCP over one connection. A full client would cost more than the servers that it measures."""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

HANDSHAKE_ERA, MODERN_ERA = "2025-11-25", "2026-07-28"
_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)
_ENVELOPE = {"io.modelcontextprotocol/protocolVersion": MODERN_ERA, "io.modelcontextprotocol/clientCapabilities": {}}


async def read_message(reader: asyncio.StreamReader) -> tuple[bytes, bytes]:
    """Returns an HTTP message's first line and body."""
    head = await reader.readuntil(b"\r\n\r\n")
    length = _LENGTH.search(head)
    return head.partition(b"\r\n")[0], await reader.readexactly(int(length[1]) if length else 0)


class Connection:
    def __init__(self, port: int, era: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._port, self._era, self._reader, self._writer = port, era, reader, writer

    async def request(self, method: str, params: dict[str, Any]) -> Any:
        """Returns the result. Anything else stops the benchmark: a refusal is cheap, and must not be timed."""
        headers = {
            "host": f"127.0.0.1:{self._port}",
            "content-type": "application/json",
            "accept": "application/json, text/event-stream",
            "mcp-protocol-version": self._era,
        }
        if self._era == MODERN_ERA:
            params = params | {"_meta": _ENVELOPE}
            headers |= {"mcp-method": method} | ({"mcp-name": params["name"]} if "name" in params else {})
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self._writer.write(f"POST /mcp HTTP/1.1\r\n{head}content-length: {len(body)}\r\n\r\n{body}".encode())
        _, reply = await read_message(self._reader)
        result = json.loads(reply).get("result")
        if not result or result.get("isError"):
            raise RuntimeError(f"{method} failed: {reply[:400]!r}")
        return result


@asynccontextmanager
async def connect(port: int, era: str = HANDSHAKE_ERA) -> AsyncIterator[Connection]:
    """Waits for the server to listen."""
    async with asyncio.timeout(60):
        while True:
            try:
                reader, writer = await asyncio.open_connection("127.0.0.1", port)
                break
            except ConnectionRefusedError:
                await asyncio.sleep(0.005)
    try:
        yield Connection(port, era, reader, writer)
    finally:
        writer.close()

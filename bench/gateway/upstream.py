"""Plays the entity behind every gateway. It is as cheap as can be, and so leaves the processor to what is measured.

`/N/anything` answers tool calls after N milliseconds. It speaks both protocol eras.
"""

import asyncio
import json
import sys
from contextlib import suppress
from typing import Any

from bench.gateway.wire import read_message

TOOL = "search_places"
_SCHEMA = {"type": "object", "properties": {"party_size": {"type": "integer"}, "max_price": {"type": "number"}}}
_PLACES = [{"id": f"p{n}", "name": f"Casa {n}", "price": 30 + 9 * n, "area": "Centro", "capacity": 8} for n in range(5)]
_SERVER: dict[str, Any] = {"capabilities": {"tools": {}}}
_CACHING = {"ttlMs": 0, "cacheScope": "public"}
_RESULTS: dict[str, dict[str, Any]] = {
    "initialize": _SERVER | {"protocolVersion": "2025-11-25", "serverInfo": {"name": "upstream", "version": "1"}},
    "server/discover": {**_SERVER, **_CACHING, "supportedVersions": ["2026-07-28"]},
    "tools/list": {**_CACHING, "tools": [{"name": TOOL, "inputSchema": _SCHEMA}]},
    "tools/call": {"content": [{"type": "text", "text": json.dumps(_PLACES)}]},
}


async def _attend(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(asyncio.IncompleteReadError, ConnectionError):
        while True:
            first_line, body = await read_message(reader)
            message = json.loads(body or "{}")
            if "id" not in message:
                writer.write(b"HTTP/1.1 %d X\r\ncontent-length: 0\r\n\r\n" % (202 if body else 405))
                continue
            delay = int(first_line.split(b"/")[1])
            if message["method"] == "tools/call" and delay:
                await asyncio.sleep(delay / 1000)
            result = _RESULTS.get(message["method"], {}) | {"resultType": "complete"}
            reply = json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}).encode()
            head = b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: %d\r\n\r\n" % len(reply)
            writer.write(head + reply)
    writer.close()


async def _serve(port: int) -> None:
    await (await asyncio.start_server(_attend, "127.0.0.1", port, backlog=256)).serve_forever()


if __name__ == "__main__":
    asyncio.run(_serve(int(sys.argv[1])))

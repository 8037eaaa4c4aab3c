"""A loopback server that plays entities byte by byte, so that a test can give one any habit on the wire."""

import asyncio
import json
import uuid
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from orchestrator.records.entity import Entity

MENU = {"content": [{"type": "text", "text": '[{"name": "Pão de queijo", "price": 8}]'}]}
SSE = "text/event-stream"


def tool(name="search_dishes", required=(), **properties):
    return {"name": name, "inputSchema": {"type": "object", "properties": properties, "required": list(required)}}


def event(message):
    return b"data: " + (message if isinstance(message, bytes) else json.dumps(message).encode()) + b"\n\n"


@dataclass
class Exchange:
    """One request as it arrived, and the means to answer it."""

    verb: str
    path: str
    headers: dict
    message: dict
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    @property
    def method(self):
        return self.message.get("method")

    def reply(self, result=MENU):
        return json.dumps({"jsonrpc": "2.0", "id": self.message["id"], "result": result}, ensure_ascii=False).encode()

    def error(self, code, text, *, addressed=True, **more):
        id = self.message.get("id") if addressed else None
        return json.dumps({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": text, **more}}).encode()

    def head(self, status, kind, **headers):
        lines = [f"HTTP/1.1 {status} X", f"content-type: {kind}"]
        lines += [f"{name.replace('_', '-')}: {value}" for name, value in headers.items()]
        self.writer.write("\r\n".join([*lines, "", ""]).encode())

    async def send(self, body=b"", status=200, kind="application/json", **headers):
        self.head(status, kind, content_length=len(body), **headers)
        self.writer.write(body)

    async def stream(self, *chunks, end=True):
        self.head(200, SSE, transfer_encoding="chunked")
        for chunk in chunks:
            self.chunk(chunk)
        if end:
            self.writer.write(b"0\r\n\r\n")

    def chunk(self, data):
        self.writer.write(b"%x\r\n%s\r\n" % (len(data), data))

    async def hang(self):
        await self.reader.read()

    async def hang_up(self):
        self.writer.close()


@dataclass
class Actor:
    """A server of the handshake era. `habits` maps a method, or "*", to what it does instead of answering."""

    id: str
    endpoint: str
    tools: list = field(default_factory=lambda: [tool()])
    result: dict = field(default_factory=lambda: MENU)
    habits: dict = field(default_factory=dict)
    sessions: set | None = None
    version: str = "2025-06-18"
    seen: list = field(default_factory=list)

    def entity(self, **changes):
        return Entity.model_validate({"id": self.id, "name": self.id, "endpoint": self.endpoint, **changes})

    @property
    def methods(self):
        return [exchange.method or exchange.verb for exchange in self.seen]

    async def serve(self, exchange):
        self.seen.append(exchange)
        await self.habits.get(exchange.method or exchange.verb, self.habits.get("*", self.behave))(exchange)

    async def behave(self, exchange):
        if exchange.method == "initialize":
            session = {}
            if self.sessions is not None:
                session = {"mcp_session_id": uuid.uuid4().hex}
                self.sessions.update(session.values())
            await exchange.send(exchange.reply({"protocolVersion": self.version, "capabilities": {}}), **session)
        elif exchange.headers.get("mcp-protocol-version") != self.version:
            await exchange.send(exchange.error(-32000, "Unsupported protocol version", addressed=False), 400)
        elif self.sessions is not None and exchange.headers.get("mcp-session-id") not in self.sessions:
            await exchange.send(status=404)
        elif exchange.method == "tools/list":
            await exchange.send(exchange.reply({"tools": self.tools}))
        elif exchange.method == "tools/call":
            await exchange.send(exchange.reply(self.result))
        elif exchange.method and "id" in exchange.message:
            await exchange.send(exchange.error(-32601, "Method not found"))
        elif exchange.verb == "DELETE":
            self.sessions.discard(exchange.headers["mcp-session-id"])
            await exchange.send()
        else:
            await exchange.send(status=405 if exchange.verb == "GET" else 202)


class Stage:
    def __init__(self):
        self.actors = {}
        self.connections = []
        self.port = None

    def add(self, id="cantina", **traits):
        self.actors[id] = Actor(id, f"http://127.0.0.1:{self.port}/{id}/mcp", **traits)
        return self.actors[id]

    async def attend(self, reader, writer):
        self.connections.append(writer)
        with suppress(asyncio.IncompleteReadError, OSError, asyncio.CancelledError):
            while not writer.is_closing():
                first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
                verb, path, _ = first.split()
                headers = {name.lower(): value for name, _, value in (line.partition(": ") for line in lines)}
                body = await reader.readexactly(int(headers.get("content-length", 0)))
                exchange = Exchange(verb, path, headers, json.loads(body or "{}"), reader, writer)
                await self.actors[path.split("/")[1]].serve(exchange)
        writer.close()


@asynccontextmanager
async def staged(tls=None):
    stage = Stage()
    server = await asyncio.start_server(stage.attend, "127.0.0.1", 0, ssl=tls, backlog=256)
    stage.port = server.sockets[0].getsockname()[1]
    try:
        yield stage
    finally:
        server.close()
        for connection in stage.connections:
            connection.transport.abort()
        await server.wait_closed()

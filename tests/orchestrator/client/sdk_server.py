"""A server on the official SDK. As a script it speaks stdio."""

import os
from typing import Annotated

from mcp.server.mcpserver import Context, Elicit, MCPServer, Resolve
from pydantic import BaseModel, Field

# A process of the handshake era whose tool asks one question, and returns the answer.
ASKS_OVER_STDIO = """
import json, sys
def say(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)
for message in map(json.loads, sys.stdin):
    if message.get("method") == "tools/call":
        call = message["id"]
        say(id="q", method="elicitation/create", params={"message": "Which seat?"})
    elif message.get("id") == "q":
        say(id=call, result={"heard": message["result"]})
    elif "id" in message:
        say(id=message["id"], result={"protocolVersion": "2025-06-18"})
"""


class Seat(BaseModel):
    seat: str


class Consent(BaseModel):
    sure: bool


def ask_seat() -> Elicit[Seat]:
    return Elicit("Which seat?", Seat)


def ask_consent(choice: Annotated[Seat, Resolve(ask_seat)]) -> Elicit[Consent]:
    return Elicit(f"Book the {choice.seat} seat?", Consent)


def build_asking(booked):
    server = MCPServer("hall", log_level="ERROR")

    @server.tool()
    def book_seat(
        show: str, choice: Annotated[Seat, Resolve(ask_seat)], consent: Annotated[Consent, Resolve(ask_consent)]
    ) -> str:
        booked.append((show, choice.seat))
        return "Booked"

    return server


def build():
    server = MCPServer("cantina", log_level="ERROR")

    @server.tool(name="ver_cardápio")
    async def menu(ctx: Context, area: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Area"})]) -> str:
        await ctx.report_progress(1, 2)
        return f"{area} {ctx.protocol_version}"

    @server.tool()
    def process() -> str:
        return f"{os.getpid()} {os.environ.get('COLOUR')}"

    @server.tool()
    def crash() -> None:
        os._exit(1)

    return server


if __name__ == "__main__":
    print("Starting up", flush=True)
    build().run()

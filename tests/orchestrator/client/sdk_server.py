"""A server on the official SDK. As a script it speaks stdio."""

import os
from typing import Annotated

from mcp.server.mcpserver import Context, MCPServer
from pydantic import Field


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

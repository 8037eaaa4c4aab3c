"""Runs a gateway that we compare with: `python -m bench.gateway.peers NAME PORT UPSTREAM_URL`.

Both run as ours does: uvicorn on uvloop and httptools, with no access log.
"""

import sys
from typing import Any

import uvicorn
import uvloop


async def _serve(app: Any, port: int) -> None:
    config = uvicorn.Config(app, port=port, log_level="warning", access_log=False, proxy_headers=False, ws="none")
    await uvicorn.Server(config).serve()


async def fastmcp(port: int, upstream: str) -> None:
    """Runs FastMCP in its fastest configuration: stateless, JSON replies, one upstream client held open."""
    from fastmcp import Client
    from fastmcp.server import create_proxy

    async with Client(upstream) as client:
        await _serve(create_proxy(client).http_app(stateless_http=True, json_response=True), port)


async def forwarder(port: int, upstream: str) -> None:
    """Passes bytes on with FastAPI and an httpx client. It knows no MCP, and so is the floor."""
    import httpx
    from fastapi import FastAPI, Request, Response

    app = FastAPI()
    async with httpx.AsyncClient(trust_env=False) as client:

        @app.post("/mcp")
        async def forward(request: Request) -> Response:
            reply = await client.post(upstream, content=await request.body())
            return Response(reply.content, media_type="application/json")

        await _serve(app, port)


if __name__ == "__main__":
    name, port, upstream = sys.argv[1:]
    uvloop.run({"fastmcp": fastmcp, "forwarder": forwarder}[name](int(port), upstream))

"""An MCP server as a stateless ASGI endpoint, in both protocol eras."""

from typing import Any

from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

_ACCEPT_BOTH = (b"accept", b"application/json, text/event-stream")


class McpEndpoint:
    def __init__(self, server: Server[Any]) -> None:
        self._server = server

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Real clients send any `Accept`, or none; the reply is JSON whatever they say.
        headers = [header for header in scope["headers"] if header[0] != b"accept"]
        # A manager runs only once and Lambda has no lifespan to hold one, so each request makes its own.
        manager = StreamableHTTPSessionManager(self._server, stateless=True, json_response=True)
        async with manager.run():
            await manager.handle_request({**scope, "headers": [*headers, _ACCEPT_BOTH]}, receive, send)

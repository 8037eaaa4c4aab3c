"""An MCP server as a stateless ASGI endpoint, in both protocol eras."""

from typing import Any

from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp_types import PARSE_ERROR
from pydantic_core import from_json
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from api.gate import replaying
from api.responses import json_response

_ACCEPT_BOTH = (b"accept", b"application/json, text/event-stream")


class McpEndpoint:
    def __init__(self, server: Server[Any]) -> None:
        self._server = server

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        body = await Request(scope, receive).body()
        try:
            from_json(body)
        except ValueError as cause:  # The SDK would say only "Parse error".
            error = {"code": PARSE_ERROR, "message": f"Parse error. The body is not JSON: {cause}."}
            return await json_response({"jsonrpc": "2.0", "id": None, "error": error}, 400)(scope, receive, send)
        # Real clients send any `Accept`, or none; the reply is JSON whatever they say.
        scope = {**scope, "headers": [*(header for header in scope["headers"] if header[0] != b"accept"), _ACCEPT_BOTH]}
        # A manager runs only once and Lambda has no lifespan to hold one, so each request makes its own.
        manager = StreamableHTTPSessionManager(self._server, stateless=True, json_response=True)
        async with manager.run():
            return await manager.handle_request(scope, replaying(body, receive), send)

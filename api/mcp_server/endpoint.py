"""Serves an MCP server as a stateless ASGI endpoint, in both protocol eras."""

from contextlib import suppress
from typing import Any

from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp_types import DEFAULT_NEGOTIATED_VERSION, PARSE_ERROR, JSONRPCRequest
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from pydantic import ValidationError
from pydantic_core import from_json
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from api.mcp_server.handshake_call import exchange
from api.routes.middleware import replaying
from api.routes.responses import json_response

_ACCEPT_BOTH = (b"accept", b"application/json, text/event-stream")


class McpEndpoint:
    def __init__(self, server: Server[Any]) -> None:
        self._server = server

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        body = await request.body()
        try:
            message = from_json(body, allow_inf_nan=False)
        except ValueError as cause:  # The SDK would say only "Parse error".
            error = {"code": PARSE_ERROR, "message": f"Parse error. The body is not JSON: {cause}."}
            return await json_response({"jsonrpc": "2.0", "id": None, "error": error}, 400)(scope, receive, send)
        version = request.headers.get("mcp-protocol-version", DEFAULT_NEGOTIATED_VERSION)
        call = _as_tool_call(message) if version in HANDSHAKE_PROTOCOL_VERSIONS else None
        if call:
            return await json_response(await exchange(self._server, request, call, version))(scope, receive, send)
        # Real clients send any `Accept`, or none; the reply is JSON whatever they say.
        scope = {**scope, "headers": [*(header for header in scope["headers"] if header[0] != b"accept"), _ACCEPT_BOTH]}
        # A manager runs only once and Lambda has no lifespan to hold one, so each request makes its own.
        manager = StreamableHTTPSessionManager(self._server, stateless=True, json_response=True)
        async with manager.run():
            return await manager.handle_request(scope, replaying(body, receive), send)


def _as_tool_call(message: Any) -> JSONRPCRequest | None:
    """Returns the message if it is a well-formed tool call. Everything else is left to the SDK's manager."""
    if isinstance(message, dict) and message.get("method") == "tools/call":
        with suppress(ValidationError):
            return JSONRPCRequest.model_validate(message)
    return None

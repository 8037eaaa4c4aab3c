"""Hands one request of the handshake era straight to the SDK's server.

The SDK's own route for that era starts tasks and streams for a conversation, which a stateless server never has.
They are a third of what a call costs.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import anyio
from mcp.server import Server
from mcp.server.connection import Connection
from mcp.server.runner import serve_one
from mcp.shared.dispatcher import CallOptions
from mcp.shared.exceptions import NoBackChannelError
from mcp.shared.jsonrpc_dispatcher import handler_exception_to_error_data
from mcp.shared.message import ServerMessageMetadata
from mcp.shared.transport_context import TransportContext
from mcp_types import INTERNAL_ERROR, ErrorData, JSONRPCRequest, RequestId
from starlette.requests import Request

from api.framework.dispatch import report_fault

_HTTP = TransportContext(kind="streamable-http", can_send_request=False)


async def exchange(server: Server[Any], request: Request, message: JSONRPCRequest, version: str) -> dict[str, Any]:
    """Runs the request, and returns its JSON-RPC reply."""
    context = _OneReply(message.id, ServerMessageMetadata(request_context=request))
    connection = Connection.from_envelope(version, None, None)
    try:
        result = await serve_one(
            server, context, message.method, message.params, connection=connection, lifespan_state=None
        )
    except Exception as fault:
        error = handler_exception_to_error_data(fault) or ErrorData(
            code=INTERNAL_ERROR, message=str(report_fault(fault))
        )
        return {"jsonrpc": "2.0", "id": message.id, "error": error.model_dump(mode="json", exclude_none=True)}
    return {"jsonrpc": "2.0", "id": message.id, "result": result}


@dataclass
class _OneReply:
    """The SDK's `DispatchContext` for a response that has room for nothing but the result."""

    request_id: RequestId
    message_metadata: ServerMessageMetadata
    transport: TransportContext = _HTTP
    can_send_request: bool = False
    cancel_requested: anyio.Event = field(default_factory=anyio.Event)

    async def send_raw_request(
        self, method: str, params: Mapping[str, Any] | None, opts: CallOptions | None = None
    ) -> dict[str, Any]:
        raise NoBackChannelError(method)

    async def notify(self, method: str, params: Mapping[str, Any] | None, opts: CallOptions | None = None) -> None:
        pass

    async def progress(self, progress: float, total: float | None = None, message: str | None = None) -> None:
        pass

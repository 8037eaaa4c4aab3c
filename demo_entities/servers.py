"""Gives the demo servers by name, and as httpx2 transports for a city that serves them in its own process."""

import datetime as dt
from collections.abc import Callable

import httpx2
from mcp.server import MCPServer
from mcp.server.transport_security import TransportSecuritySettings

from demo_entities import buses, inns, restaurants, venues

SERVERS: dict[str, Callable[[Callable[[], dt.datetime]], MCPServer]] = {
    "restaurants": restaurants.build,
    "venues": venues.build,
    "inns": inns.build,
    "buses": buses.build,
}
_NO_SOCKET_TO_GUARD = TransportSecuritySettings(enable_dns_rebinding_protection=False)


class InProcess(httpx2.AsyncBaseTransport):
    def __init__(self, server: MCPServer) -> None:
        self._server = server

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        # An app's session manager runs only once, and a serverless city has no lifespan to hold one.
        app = self._server.streamable_http_app(
            streamable_http_path=request.url.path,
            stateless_http=True,
            json_response=True,
            transport_security=_NO_SOCKET_TO_GUARD,
        )
        async with self._server.session_manager.run():
            return await httpx2.ASGITransport(app).handle_async_request(request)

"""`/mcp/keeper`: the same tools behind OAuth 2.1, so that the magic word is typed on our page and never in a chat.

Only the addresses are here. The rest loads on the first request to one of them, and costs a cold start nothing.
"""

from starlette.requests import Request
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from api.config.services import Services
from api.framework.context import CallContext
from api.oauth import paths


def routes(services: Services) -> list[Route]:
    return [Route(path, _Endpoint(services, path), methods=methods) for path, methods in paths.METHODS.items()]


class _Endpoint:
    def __init__(self, services: Services, path: str) -> None:
        self._services, self._path = services, path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        from api.oauth.endpoints import respond

        request = Request(scope, receive)
        response = await respond(self._path, CallContext(self._services, request), request)
        await response(scope, receive, send)

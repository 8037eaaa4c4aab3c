"""Serves every tool at `/mcp/keeper`, to a caller with a valid access token."""

from urllib.parse import quote

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from api.config.services import Services
from api.errors import ApiError
from api.framework.context import CallContext
from api.oauth import paths
from api.oauth.errors import log_refusal, oauth_error
from api.routes.responses import refusal_response, wrong_method_response


class KeeperEndpoint:
    def __init__(self, services: Services, signed_in_endpoint: ASGIApp) -> None:
        self._services = services
        self._signed_in_endpoint = signed_in_endpoint

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        respond = await self._responder(Request(scope, receive))
        await respond(scope, receive, send)

    async def _responder(self, request: Request) -> ASGIApp:
        from api.oauth.clients import SCOPE
        from api.oauth.provider import Provider

        try:
            provider = Provider(CallContext(self._services, request))
        except ApiError as refusal:
            log_refusal(paths.KEEPER, refusal)
            return refusal_response(refusal)
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or await provider.load_access_token(token.strip()) is None:
            metadata = quote(f"{provider.base_url}{paths.RESOURCE_METADATA}", safe=":/[]%")
            error = 'error="invalid_token", ' if token else ""
            challenge = f'Bearer {error}resource_metadata="{metadata}", scope="{SCOPE}"'
            message = "This address is for the city's keeper. Sign in, or connect to /mcp, which is open to all."
            return oauth_error("invalid_token", message, 401, {"www-authenticate": challenge})
        if request.method != "POST":
            return wrong_method_response(request.method, "POST")
        return self._signed_in_endpoint

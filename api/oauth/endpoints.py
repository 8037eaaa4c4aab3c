"""What each address of sign-in answers. A refusal takes the form that its reader knows: a page, OAuth's or ours."""

import json
from collections.abc import Awaitable, Callable
from urllib.parse import parse_qsl, quote, urlsplit

from mcp.server.auth.handlers.authorize import AuthorizationHandler
from mcp.server.auth.handlers.register import RegistrationHandler
from mcp.server.auth.handlers.token import TokenHandler
from mcp.server.auth.middleware.client_auth import ClientAuthenticator
from mcp.server.auth.settings import ClientRegistrationOptions
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp

from api.config.services import Services
from api.errors import ApiError, status_of
from api.framework.access import check_word
from api.framework.context import CallContext
from api.framework.dispatch import log, report_fault
from api.mcp_server.endpoint import McpEndpoint
from api.mcp_server.server import build_server
from api.oauth import page, paths
from api.oauth.clients import GRANT_TYPES, SCOPE
from api.oauth.provider import Provider
from api.oauth.tickets import Consent
from api.routes.responses import json_response, refusal_response
from api.toolsets.registry import TOOLSETS
from common.errors import Gta7Error


async def respond(path: str, call: CallContext, request: Request) -> ASGIApp:
    refusal: Gta7Error
    try:
        return await _RESPONDERS[path](Provider(call), call, request)
    except HTTPException:
        raise
    except Gta7Error as refused:
        refusal = refused
    except Exception as fault:
        refusal = report_fault(fault)
    # A connector shows its user none of this, so the log is where the keeper will look.
    log.info(json.dumps({"signIn": path, "outcome": refusal.code}))
    if path in (paths.AUTHORIZE, paths.CONSENT):
        return page.stopped(request, refusal)
    if path == paths.KEEPER:
        return refusal_response(refusal)
    if refusal.code == "invalid":
        return _oauth_error("invalid_request", str(refusal), 400)
    return _oauth_error("temporarily_unavailable", str(refusal), status_of(refusal))


def _keeper_server(services: Services) -> McpEndpoint:
    return McpEndpoint(build_server(services, list(TOOLSETS.values()), signed_in=True))


async def _keeper(provider: Provider, call: CallContext, request: Request) -> ASGIApp:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or await provider.load_access_token(token.strip()) is None:
        metadata = quote(f"{provider.base_url}{paths.RESOURCE_METADATA}", safe=":/[]%")
        error = 'error="invalid_token", ' if token else ""
        challenge = f'Bearer {error}resource_metadata="{metadata}", scope="{SCOPE}"'
        message = "This address is for the city's keeper. Sign in, or connect to /mcp, which is open to all."
        return _oauth_error("invalid_token", message, 401, {"www-authenticate": challenge})
    if request.method != "POST":
        raise HTTPException(405, headers={"Allow": "POST"})
    return call.services.use(_keeper_server)


async def _describe_resource(provider: Provider, call: CallContext, request: Request) -> Response:
    return json_response(
        {
            "resource": provider.resource,
            "resource_name": "GTA7 City",
            "authorization_servers": [provider.resource],
            "scopes_supported": [SCOPE],
            "bearer_methods_supported": ["header"],
        }
    )


async def _describe_server(provider: Provider, call: CallContext, request: Request) -> Response:
    return json_response(
        {
            "issuer": provider.resource,
            "registration_endpoint": f"{provider.base_url}{paths.REGISTER}",
            "authorization_endpoint": f"{provider.base_url}{paths.AUTHORIZE}",
            "token_endpoint": f"{provider.base_url}{paths.TOKEN}",
            "scopes_supported": [SCOPE],
            "response_types_supported": ["code"],
            "grant_types_supported": GRANT_TYPES,
            "token_endpoint_auth_methods_supported": ["none", "client_secret_post", "client_secret_basic"],
            "code_challenge_methods_supported": ["S256"],
            "authorization_response_iss_parameter_supported": True,
        }
    )


async def _register(provider: Provider, call: CallContext, request: Request) -> Response:
    response = await RegistrationHandler(provider, ClientRegistrationOptions(enabled=True)).handle(request)
    response.headers["cache-control"] = "no-store"
    return response


async def _authorize(provider: Provider, call: CallContext, request: Request) -> Response:
    if await provider.get_client(request.query_params.get("client_id", "")) is None:
        raise ApiError("invalid", "This client is not registered here, or GTA7_SECRET has changed since it was.")
    response = await AuthorizationHandler(provider).handle(request)
    location = response.headers.get("location", "")
    # The SDK sends most errors to the client's address. Anybody can register one, so that would be an open redirect.
    outcome = dict(parse_qsl(urlsplit(location).query)) if location else json.loads(bytes(response.body))
    if "error" in outcome:
        raise ApiError("invalid", f"{outcome['error']}: {outcome.get('error_description', '')[:300]}")
    return response


async def _consent(provider: Provider, call: CallContext, request: Request) -> Response:
    consent = provider.signer.read(Consent, request.query_params.get("request", ""))
    if consent is None:
        raise ApiError("expired", "This sign-in link has expired, or is not from this city.")
    if request.method != "POST":
        return page.question(request, consent)
    form = await _form(request)
    if allowed := "deny" not in form:
        try:
            check_word(call.services, call.client, form.get("word"))
        except ApiError as refusal:
            return page.question(request, consent, refusal)
        await provider.grants.check_store()
    return RedirectResponse(provider.answer(consent, allowed=allowed), 303, page.HEADERS)


async def _token(provider: Provider, call: CallContext, request: Request) -> Response:
    if (resource := (await _form(request)).get("resource")) and not provider.is_resource(resource):
        return _oauth_error("invalid_target", f"Tokens are only for {provider.resource}.", 400)
    response: Response = await TokenHandler(provider, ClientAuthenticator(provider)).handle(request)
    return response


async def _form(request: Request) -> dict[str, str]:
    if not request.headers.get("content-type", "").lower().startswith("application/x-www-form-urlencoded"):
        raise ApiError("invalid", "Send a form, with the header Content-Type: application/x-www-form-urlencoded.")
    try:
        return {name: str(value) for name, value in (await request.form()).items()}
    except HTTPException as unreadable:
        raise ApiError("invalid", f"The form cannot be read. {unreadable.detail}") from None


def _oauth_error(error: str, description: str, status: int, headers: dict[str, str] | None = None) -> Response:
    return json_response({"error": error, "error_description": description}, status, headers)


_RESPONDERS: dict[str, Callable[[Provider, CallContext, Request], Awaitable[ASGIApp]]] = {
    paths.KEEPER: _keeper,
    paths.RESOURCE_METADATA: _describe_resource,
    paths.SERVER_METADATA: _describe_server,
    paths.REGISTER: _register,
    paths.AUTHORIZE: _authorize,
    paths.CONSENT: _consent,
    paths.TOKEN: _token,
}

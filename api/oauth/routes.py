"""Serves the keeper's sign-in. A refusal takes the form that its reader knows: a page, OAuth's, or ours."""

import json
from collections.abc import Callable, Coroutine
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlsplit

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.routing import APIRoute
from mcp.server.auth.handlers.authorize import AuthorizationHandler
from mcp.server.auth.handlers.register import RegistrationHandler
from mcp.server.auth.handlers.token import TokenHandler
from mcp.server.auth.middleware.client_auth import ClientAuthenticator
from mcp.server.auth.settings import ClientRegistrationOptions
from mcp.shared.auth import OAuthClientInformationFull, OAuthMetadata, OAuthToken, ProtectedResourceMetadata
from starlette.exceptions import HTTPException

from api.errors import ApiError, status_of
from api.framework.access import check_word
from api.framework.dispatch import report_fault
from api.oauth import metadata_clients, page, paths
from api.oauth.clients import GRANT_TYPES, SCOPE
from api.oauth.errors import log_refusal, oauth_error
from api.oauth.provider import Provider
from api.oauth.tickets import Consent
from api.routes.responses import json_response
from api.routes.router import Call
from common.errors import Gta7Error


class _SignInRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_or_refuse(request: Request) -> Response:
            try:
                return await handle(request)
            except Gta7Error as refusal:
                return _refuse(self.path, request, refusal)
            except Exception as fault:
                return _refuse(self.path, request, report_fault(fault))

        return handle_or_refuse


def _refuse(path: str, request: Request, refusal: Gta7Error) -> Response:
    log_refusal(path, refusal)
    if path in (paths.AUTHORIZE, paths.CONSENT):
        return page.stopped(request, refusal)
    if refusal.code == "invalid":
        return oauth_error("invalid_request", str(refusal), 400)
    return oauth_error("temporarily_unavailable", str(refusal), status_of(refusal))


async def _provider(call: Call) -> Provider:
    return Provider(call)


SignIn = Annotated[Provider, Depends(_provider)]
router = APIRouter(tags=["sign-in"], route_class=_SignInRoute, generate_unique_id_function=lambda route: route.name)


@router.get(paths.RESOURCE_METADATA, response_model=ProtectedResourceMetadata)
async def describe_resource(provider: SignIn) -> Response:
    """Says where a client of /mcp/keeper signs in (RFC 9728)."""
    return json_response(
        {
            "resource": provider.resource,
            "resource_name": "GTA7 City",
            "authorization_servers": [provider.resource],
            "scopes_supported": [SCOPE],
            "bearer_methods_supported": ["header"],
        }
    )


@router.get(paths.SERVER_METADATA, response_model=OAuthMetadata)
async def describe_authorization_server(provider: SignIn) -> Response:
    """Lists the addresses and the features of sign-in (RFC 8414)."""
    return json_response(_server_metadata(provider))


@router.get(paths.SERVER_METADATA_UNDER_ISSUER, response_model=OAuthMetadata)
async def describe_authorization_server_under_issuer(provider: SignIn) -> Response:
    """Lists the same where clients look last, which is the only place that a named API Gateway stage can serve.

    Clients read this address as OpenID's, and want its required keys. No ID token is ever issued.
    """
    openid = {
        "jwks_uri": f"{provider.base_url}{paths.SIGNING_KEYS}",
        "subject_types_supported": ["public"],
        "id_token_signing_alg_values_supported": ["RS256"],
    }
    return json_response(_server_metadata(provider) | openid)


@router.get(paths.SIGNING_KEYS)
async def list_signing_keys() -> dict[str, list[str]]:
    """Lists no keys, because only this server checks its tokens."""
    return {"keys": []}


def _server_metadata(provider: Provider) -> dict[str, Any]:
    return {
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
        "client_id_metadata_document_supported": True,
    }


@router.post(paths.REGISTER, status_code=201, response_model=OAuthClientInformationFull)
async def register_client(provider: SignIn, request: Request) -> Response:
    """Gives a client its id (RFC 7591)."""
    response = await RegistrationHandler(provider, ClientRegistrationOptions(enabled=True)).handle(request)
    response.headers["cache-control"] = "no-store"
    return response


@router.get(paths.AUTHORIZE, status_code=302, response_class=RedirectResponse)
async def authorize(provider: SignIn, call: Call, request: Request) -> Response:
    """Checks an authorization request, and sends the browser to the consent page."""
    client_id = request.query_params.get("client_id", "")
    if metadata_clients.is_document_url(client_id):
        provider.fetched_client = await metadata_clients.fetch_client(call, client_id)
    elif await provider.get_client(client_id) is None:
        raise ApiError("invalid", "This client is not registered here, or GTA7_SECRET has changed since it was.")
    response = await AuthorizationHandler(provider).handle(request)
    location = response.headers.get("location", "")
    # The SDK sends most errors to the client's address. Anybody can register one, so that would be an open redirect.
    outcome = dict(parse_qsl(urlsplit(location).query)) if location else json.loads(bytes(response.body))
    if "error" in outcome:
        raise ApiError("invalid", f"{outcome['error']}: {outcome.get('error_description', '')[:300]}")
    return response


@router.get(paths.CONSENT, response_class=HTMLResponse)
async def ask_consent(provider: SignIn, request: Request) -> Response:
    """Shows the keeper who is asking, and asks for the magic word."""
    return page.question(request, _pending_consent(provider, request))


@router.post(paths.CONSENT, status_code=303, response_class=RedirectResponse)
async def answer_consent(provider: SignIn, call: Call, request: Request) -> Response:
    """Takes the keeper's answer, and sends the browser back to the client."""
    consent = _pending_consent(provider, request)
    form = await _form(request)
    allowed = "deny" not in form
    if allowed:
        try:
            check_word(call.services, call.client, form.get("word"))
        except ApiError as refusal:
            return page.question(request, consent, refusal)
        await provider.grants.prepare_store()
    return RedirectResponse(provider.answer(consent, allowed=allowed), 303, page.HEADERS)


def _pending_consent(provider: Provider, request: Request) -> Consent:
    consent = provider.signer.read(Consent, request.query_params.get("request", ""))
    if consent is None:
        raise ApiError("expired", "This sign-in link has expired, or is not from this city.")
    return consent


@router.post(paths.TOKEN, response_model=OAuthToken)
async def issue_token(provider: SignIn, request: Request) -> Response:
    """Exchanges a code or a refresh token, sent as a form, for new tokens."""
    form = await _form(request)
    resource = form.get("resource")
    if resource and not provider.is_resource(resource):
        return oauth_error("invalid_target", f"Tokens are only for {provider.resource}.", 400)
    response: Response = await TokenHandler(provider, ClientAuthenticator(provider)).handle(request)
    return response


async def _form(request: Request) -> dict[str, str]:
    if not request.headers.get("content-type", "").lower().startswith("application/x-www-form-urlencoded"):
        raise ApiError("invalid", "Send a form, with the header Content-Type: application/x-www-form-urlencoded.")
    try:
        return {name: str(value) for name, value in (await request.form()).items()}
    except HTTPException as unreadable:
        raise ApiError("invalid", f"The form cannot be read. {unreadable.detail}") from None

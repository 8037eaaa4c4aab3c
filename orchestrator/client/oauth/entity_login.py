"""Carries out one entity's OAuth login with the SDK's client, which is slow to import and is loaded on first use."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import Literal

from mcp.client.oauth import (
    AuthorizationFailedError,
    OAuthApp,
    OAuthError,
    OAuthUnavailableError,
    PreRegistrationRequiredError,
    RegisteredClient,
    ServerSettings,
    UserAuth,
    client_credentials,
)

from common.results import ResultModel, omitted_if_none
from orchestrator.client.errors import EntityError, quote
from orchestrator.client.messages import redact
from orchestrator.client.oauth.guarded_http import guarded_client
from orchestrator.client.oauth.login_store import LoginSettings, LoginStore
from orchestrator.client.transports.address_guard import check_url

CLIENT_NAME = "GTA7 City"
TOKEN_TIMEOUT_S = 10
CONNECT_AGAIN = "The keeper must use connect_entity again."
# A login belongs to the city. The `state` of a sign-in is given only to the keeper, so it needs no browser session.
USER_ID = SESSION_ID = "keeper"

_VARIABLE_NAME = re.compile(r"GTA7_ENTITY_[A-Z0-9_]+")


class LoginStatus(ResultModel):
    id: str
    status: Literal["not_connected", "pending", "connected", "expired"]
    issuer: str | None = omitted_if_none()
    """The authorization server."""
    scopes: list[str] = []  # noqa: RUF012
    url: str | None = omitted_if_none()
    """Where the keeper signs in, while the status is `pending`."""
    problem: str | None = omitted_if_none()
    revoked: bool | None = omitted_if_none()
    """After disconnecting: whether the authorization server also revoked the tokens."""


class EntityLogin:
    def __init__(self, entity_id: str, store: LoginStore, variables: Mapping[str, str], *, allow_private: bool) -> None:
        self._entity_id = entity_id
        self._store = store
        self._variables = variables
        self._allow_private = allow_private

    async def connect(self, chosen: LoginSettings) -> LoginStatus:
        """Gets tokens with client credentials, or returns the address where the keeper signs in.

        An earlier login stays in use until this one succeeds.
        """
        await self._store.read()  # A store that is not set up says so in its own words.
        with self._as_entity_errors(chosen):
            found = await self._auth(LoginSettings(endpoint=chosen.endpoint, grant="authorization_code")).discover()
            issuer = found.authorization_server.issuer
            settings = chosen.model_copy(update={"issuer": issuer, "resource": found.resource})
            if settings.grant == "client_credentials":
                settings.scopes = list(found.scopes) if chosen.scopes is None else chosen.scopes
                tokens = await self._auth(settings).refresh()
                await self._store.adopt(settings)
                return LoginStatus(id=self._entity_id, status="connected", issuer=issuer, scopes=list(tokens.scopes))
            if found.authorization_server.authorization_endpoint:
                check_url(found.authorization_server.authorization_endpoint, allow_private=self._allow_private)
            await self._store.propose(settings)
            request = await self._auth(settings).start_authorization(session_id=SESSION_ID, data=settings.model_dump())
        scopes = chosen.scopes or list(found.scopes)
        return LoginStatus(id=self._entity_id, status="pending", issuer=issuer, scopes=scopes, url=request.url)

    async def finish(self, callback_url: str) -> None:
        """Exchanges the code that the authorization server sent the keeper back with. Doing so twice is harmless."""
        login = await self._store.read(priority=False)  # Anybody can open the callback.
        settings = login.pending or login.settings
        if settings is None or not any(stored.kind == "pending_authorization" for stored in login.values.values()):
            raise EntityError("expired", "This sign-in is unknown or has expired.")
        with self._as_entity_errors(settings):
            app = self._app(settings)
            result = await app.finish_authorization(callback_url, user_id=USER_ID, session_id=SESSION_ID)
        if login.pending and result.data == login.pending.model_dump():
            await self._store.adopt(login.pending)

    async def renew(self, settings: LoginSettings, rejected_token: str | None) -> str:
        """Returns a usable access token, which another instance may have got meanwhile."""
        with self._as_entity_errors(settings, advice=CONNECT_AGAIN):
            return await self._auth(settings).get_access_token(rejected_token=rejected_token)

    async def status(self, endpoint: str | None) -> LoginStatus:
        """Reads the store and asks no server."""
        settings = (await self._store.read()).settings
        if settings is None or settings.endpoint != endpoint:
            return LoginStatus(id=self._entity_id, status="not_connected")
        with self._as_entity_errors(settings):
            found = await self._auth(settings).status()
        is_working = found.state == "authorized" or (settings.grant == "client_credentials" and not found.failure)
        return LoginStatus(
            id=self._entity_id,
            status="connected" if is_working else "expired",
            issuer=settings.issuer,
            scopes=list(found.scopes),
            problem=found.failure.message if found.failure else None,
        )

    async def disconnect(self) -> LoginStatus:
        """Asks the authorization server to revoke the tokens, and deletes them whatever it says."""
        revoked = False
        with suppress(EntityError, OAuthError):
            settings = (await self._store.read()).settings
            if settings:
                revoked = await self._auth(settings).delete_tokens()
        await self._store.delete()
        return LoginStatus(id=self._entity_id, status="not_connected", revoked=revoked)

    def _auth(self, settings: LoginSettings) -> UserAuth:
        return self._app(settings).auth(settings.endpoint, user_id=USER_ID)

    def _app(self, settings: LoginSettings) -> OAuthApp:
        base_url = settings.base_url or ""
        try:
            return OAuthApp(
                CLIENT_NAME,
                store=self._store,
                client_metadata_url=f"{base_url}/client.json" if base_url.startswith("https:") else None,
                server_settings={settings.endpoint: self._server_settings(settings)},
                http_client_factory=partial(guarded_client, allow_private=self._allow_private),
            )
        except ValueError as mistake:
            raise EntityError("invalid", f"These OAuth settings cannot be used: {mistake}.") from None

    def _server_settings(self, settings: LoginSettings) -> ServerSettings:
        client = None
        if settings.issuer and settings.client_id:
            secret = self._client_secret(settings)
            client = RegisteredClient(issuer=settings.issuer, client_id=settings.client_id, client_secret=secret)
        return ServerSettings(
            client=client,
            issuer=settings.issuer,
            resource=settings.resource,
            grant=client_credentials if settings.grant == "client_credentials" else None,
            scopes=settings.scopes,
            redirect_uri=f"{settings.base_url}/callback/{{issuer_hash}}" if settings.base_url else None,
            token_timeout=TOKEN_TIMEOUT_S,
            allow_insecure_http=self._allow_private,
        )

    def _client_secret(self, settings: LoginSettings) -> str | None:
        secret = settings.client_secret
        if secret is None or not _VARIABLE_NAME.fullmatch(secret):
            return secret
        if not self._variables.get(secret):
            message = f"The entity's client secret, {secret}, is not set. The keeper must set it and restart."
            raise EntityError("not_configured", message)
        return self._variables[secret]

    @contextmanager
    def _as_entity_errors(self, settings: LoginSettings, advice: str = "") -> Iterator[None]:
        try:
            yield
        except PreRegistrationRequiredError as error:
            raise EntityError(
                "client_required",
                f"{error.issuer} does not let the city register itself. Register an app there with the redirect URI "
                f"{error.redirect_uri}, and connect again with its clientId and clientSecret.",
                issuer=error.issuer,
                redirectUri=error.redirect_uri,
            ) from None
        except OAuthError as error:
            reason = str(error).rstrip(".")
            # Only the keeper reads a description, since a server may echo the request in it. Visitors get `advice`.
            if error.description and not advice:
                secrets = filter(None, [self._client_secret(settings)])
                reason += f", saying {quote(redact(error.description, secrets))}"
            if isinstance(error, OAuthUnavailableError):
                raise EntityError("entity_unreachable", f"The entity's login cannot be reached: {reason}.") from None
            raise EntityError(_code_of(error), f"The entity's login failed: {reason}. {advice}".strip()) from None


def _code_of(error: OAuthError) -> str:
    if error.reason in ("address_not_allowed", "unsafe_url"):
        return "address_not_allowed"
    if isinstance(error, AuthorizationFailedError) and error.reason in ("unknown_state", "expired"):
        return "expired"
    return "entity_login"

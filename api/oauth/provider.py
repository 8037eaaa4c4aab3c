"""Implements the authorization server behind the SDK's handlers, for the address that one request came to."""

import re
import secrets
from contextlib import suppress

from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    AuthorizationParams,
    AuthorizeError,
    OAuthAuthorizationServerProvider,
    RefreshToken,
    TokenError,
    construct_redirect_uri,
)
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken
from pydantic import AnyUrl

from api.errors import ApiError
from api.framework.context import CallContext
from api.oauth import clients, metadata_clients, paths, tickets
from api.oauth.clients import SCOPE
from api.oauth.grants import Grants
from api.oauth.tickets import Access, Code, Consent, Refresh, Signer, after

_S256_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")


class GrantCode(AuthorizationCode):
    grant: str


class GrantRefresh(RefreshToken):
    grant: str
    turn: int


class Provider(OAuthAuthorizationServerProvider[GrantCode, GrantRefresh, AccessToken]):
    def __init__(self, call: CallContext) -> None:
        """Refuses unless a sign-in could be finished here."""
        secret, word = _required_settings(call)
        self.base_url = call.base_url
        self.resource = f"{call.base_url}{paths.KEEPER}"
        self.signer = Signer(secret, word, self.resource)
        self.grants = Grants(call.services.private)
        self.fetched_client: clients.Client | None = None
        """The client of this request, as its metadata document describes it."""

    def is_resource(self, named: str) -> bool:
        """A client names us as its user typed us, perhaps with a final slash or a query."""
        with suppress(ValueError):
            return _canonical(named) == _canonical(self.resource)
        return False

    async def get_client(self, client_id: str) -> OAuthClientInformationFull | None:
        if self.fetched_client and self.fetched_client.client_id == client_id:
            return self.fetched_client
        if metadata_clients.is_document_url(client_id):
            return metadata_clients.public_client(client_id)
        return clients.find(self.signer, client_id)

    async def register_client(self, client_info: OAuthClientInformationFull) -> None:
        clients.register(self.signer, client_info)

    async def authorize(self, client: OAuthClientInformationFull, params: AuthorizationParams) -> str:
        if params.resource and not self.is_resource(params.resource):
            raise AuthorizeError("invalid_target", f"Sign-in is only for {self.resource}. Connect to that address.")
        if not _S256_CHALLENGE.fullmatch(params.code_challenge):
            raise AuthorizeError("invalid_request", "code_challenge must be a SHA-256 digest in unpadded base64url.")
        consent = Consent(
            client=self.signer.fingerprint(client.client_id),
            expires=after(tickets.CONSENT_SECONDS),
            name=client.client_name or "",
            redirect_uri=str(params.redirect_uri),
            redirect_uri_given=params.redirect_uri_provided_explicitly,
            challenge=params.code_challenge,
            state=params.state,
        )
        return f"{self.base_url}{paths.CONSENT}?request={self.signer.sign(consent)}"

    def answer(self, consent: Consent, *, allowed: bool) -> str:
        """Returns the URL to which the keeper's browser takes the answer."""
        if not allowed:
            return self._redirect(consent, error="access_denied")
        code = Code(
            client=consent.client,
            expires=after(tickets.CODE_SECONDS),
            grant=secrets.token_urlsafe(16),
            redirect_uri=consent.redirect_uri,
            redirect_uri_given=consent.redirect_uri_given,
            challenge=consent.challenge,
        )
        return self._redirect(consent, code=self.signer.sign(code))

    async def load_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: str
    ) -> GrantCode | None:
        code = self.signer.read(Code, authorization_code)
        if code is None or code.client != self.signer.fingerprint(client.client_id):
            return None
        return GrantCode(
            code=authorization_code,
            scopes=[SCOPE],
            expires_at=code.expires,
            client_id=client.client_id,
            code_challenge=code.challenge,
            redirect_uri=AnyUrl(code.redirect_uri),
            redirect_uri_provided_explicitly=code.redirect_uri_given,
            grant=code.grant,
        )

    async def exchange_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: GrantCode
    ) -> OAuthToken:
        return await self._exchange(client, authorization_code.grant, turn=0)

    async def load_refresh_token(self, client: OAuthClientInformationFull, refresh_token: str) -> GrantRefresh | None:
        refresh = self.signer.read(Refresh, refresh_token)
        if refresh is None or refresh.client != self.signer.fingerprint(client.client_id):
            return None
        return GrantRefresh(
            token=refresh_token, client_id=client.client_id, scopes=[SCOPE], grant=refresh.grant, turn=refresh.turn
        )

    async def exchange_refresh_token(
        self, client: OAuthClientInformationFull, refresh_token: GrantRefresh, scopes: list[str]
    ) -> OAuthToken:
        return await self._exchange(client, refresh_token.grant, refresh_token.turn)

    async def load_access_token(self, token: str) -> AccessToken | None:
        access = self.signer.read(Access, token)
        return None if access is None else AccessToken(token=token, client_id=access.client, scopes=[SCOPE])

    async def revoke_token(self, token: AccessToken | GrantRefresh) -> None:
        raise NotImplementedError("There is no revocation endpoint: a new magic word revokes every token.")

    async def _exchange(self, client: OAuthClientInformationFull, grant: str, turn: int) -> OAuthToken:
        if not await self.grants.use(grant, turn):
            raise TokenError("invalid_grant", "This was already used, or its sign-in has ended. Sign in again.")
        holder = self.signer.fingerprint(client.client_id)
        access = Access(client=holder, expires=after(tickets.ACCESS_SECONDS))
        refresh = Refresh(client=holder, expires=after(tickets.REFRESH_SECONDS), grant=grant, turn=turn + 1)
        return OAuthToken(
            access_token=self.signer.sign(access),
            expires_in=tickets.ACCESS_SECONDS,
            scope=SCOPE,
            refresh_token=self.signer.sign(refresh),
        )

    def _redirect(self, consent: Consent, **outcome: str) -> str:
        return construct_redirect_uri(consent.redirect_uri, **outcome, state=consent.state, iss=self.resource)


def _required_settings(call: CallContext) -> tuple[str, str]:
    settings = call.settings
    if not settings.hosted:
        raise ApiError(
            "not_configured",
            "Sign-in needs hosted mode. Start the server with --hosted, or connect to /mcp and say the magic word.",
        )
    needs = {
        "GTA7_MAGIC_WORD": settings.magic_word,
        "GTA7_SECRET (32 or more random characters)": settings.secret,
        "a store (GTA7_GITHUB_TOKEN or DATABASE_URL)": call.services.private.kind != "files"
        or not settings.read_only_disk,
    }
    missing = [need for need, met in needs.items() if not met]
    if missing:
        raise ApiError("not_configured", f"Sign-in is not set up. The server needs {' and '.join(missing)}.")
    assert settings.secret and settings.magic_word
    return settings.secret, settings.magic_word


def _canonical(address: str) -> str:
    return str(AnyUrl(address)).partition("?")[0].rstrip("/")

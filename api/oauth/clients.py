"""Clients register themselves, and all that we keep of one is in its signed id.

Anybody may register, so a name proves nothing. What protects the keeper is the redirect address: it is one that a code
can safely go to, the consent page shows it, and it must match exactly (but for a loopback port, as RFC 8252 requires).
"""

import secrets
import unicodedata

from mcp.server.auth.provider import RegistrationError
from mcp.shared.auth import OAuthClientInformationFull
from pydantic import AnyUrl

from api.oauth.tickets import Registration, Signer

SCOPE = "keeper"
GRANT_TYPES = ["authorization_code", "refresh_token"]

_MAX_NAME_LENGTH = 80
MAX_ID_LENGTH = 2000
"""An id travels in the authorization URL."""
_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_NOT_AN_APP = ("about", "blob", "data", "file", "ftp", "javascript", "vbscript", "view-source", "ws", "wss")


class Client(OAuthClientInformationFull):
    def validate_scope(self, requested_scope: str | None) -> list[str]:
        """There is one scope, whatever a client asks for."""
        return [SCOPE]

    def validate_redirect_uri(self, redirect_uri: AnyUrl | None) -> AnyUrl:
        if redirect_uri and _matched_parts(redirect_uri) in map(_matched_parts, self.redirect_uris or []):
            return redirect_uri
        return super().validate_redirect_uri(redirect_uri)


def register(signer: Signer, client: OAuthClientInformationFull) -> None:
    """Replaces the random credentials that the SDK made with ones that any instance can check."""
    if not client.redirect_uris:
        raise RegistrationError("invalid_redirect_uri", "redirect_uris must list where a code may be sent.")
    for uri in client.redirect_uris:
        problem = redirect_problem(uri)
        if problem:
            raise RegistrationError("invalid_redirect_uri", f"The redirect URI {str(uri)[:200]} {problem}.")
    client.client_id = signer.sign(
        Registration(
            nonce=secrets.token_urlsafe(9),
            name=readable_name(client.client_name or ""),
            redirect_uris=[str(uri) for uri in client.redirect_uris],
            auth_method=client.token_endpoint_auth_method,
        )
    )
    if len(client.client_id) > MAX_ID_LENGTH:
        raise RegistrationError(
            "invalid_redirect_uri", "The redirect URIs are too long. Register fewer or shorter ones."
        )
    if client.client_secret:
        client.client_secret = signer.client_secret(client.client_id)
    client.scope, client.grant_types = SCOPE, GRANT_TYPES


def find(signer: Signer, client_id: str) -> Client | None:
    registration = signer.read(Registration, client_id)
    if registration is None:
        return None
    return Client.model_validate(
        {
            "client_id": client_id,
            "client_secret": None if registration.auth_method == "none" else signer.client_secret(client_id),
            "client_name": registration.name,
            "redirect_uris": registration.redirect_uris,
            "token_endpoint_auth_method": registration.auth_method,
            "grant_types": GRANT_TYPES,
        }
    )


def is_loopback(uri: AnyUrl) -> bool:
    return uri.scheme == "http" and uri.host in _LOOPBACK


def _matched_parts(uri: AnyUrl) -> tuple[object, ...]:
    port = None if is_loopback(uri) else uri.port
    return uri.scheme, uri.username, uri.password, uri.host, port, uri.path or "/", uri.query, uri.fragment


def redirect_problem(uri: AnyUrl) -> str | None:
    is_address = uri.host or (uri.path or "").startswith("/")  # As `mailto:` and `sms:` are not.
    if not is_address or uri.scheme in _NOT_AN_APP or (uri.scheme == "http" and not is_loopback(uri)):
        return "must use https, http on localhost, or an app's own scheme"
    if uri.username or uri.password or uri.fragment is not None:
        return "must have no user name and no fragment"
    return None


def readable_name(name: str) -> str:
    """Returns the name without the characters that hide or reorder the text around them."""
    visible = "".join(letter for letter in " ".join(name.split()) if not unicodedata.category(letter).startswith("C"))
    return visible[:_MAX_NAME_LENGTH]

"""Clients whose id is the URL of a Client ID Metadata Document, as Claude's and ChatGPT's are.

The document is fetched only when a sign-in starts, to learn the client's name and where a code may go. Codes and tokens
are bound to the id, so exchanging them needs no network.
"""

from urllib.parse import urlsplit

from pydantic import AnyUrl, BaseModel, ValidationError

from api.config.services import Services
from api.errors import ApiError
from api.framework.context import CallContext
from api.framework.limits import RateLimit
from api.oauth.clients import GRANT_TYPES, MAX_ID_LENGTH, Client, readable_name, redirect_problem
from common.errors import Gta7Error


class _Document(BaseModel):
    client_id: str
    client_name: str = ""
    redirect_uris: list[AnyUrl]
    token_endpoint_auth_method: str = "none"
    token_endpoint_auth_methods_supported: list[str] = []


def is_document_url(client_id: str) -> bool:
    """The ids that we issue ourselves never start like a URL."""
    return client_id.startswith(("https://", "http://"))


def public_client(client_id: str, name: str = "", redirect_uris: list[AnyUrl] | None = None) -> Client:
    return Client(
        client_id=client_id,
        client_name=name,
        redirect_uris=redirect_uris,
        token_endpoint_auth_method="none",
        grant_types=GRANT_TYPES,
    )


async def fetch_client(call: CallContext, client_id: str) -> Client:
    """Fetches the client's document through the address guard, and refuses one that cannot be used."""
    from orchestrator.client.fetch import fetch_json

    _check_url(client_id)
    call.services.use(_fetches).spend(call.client)
    try:
        fetched = await fetch_json(client_id, allow_private=call.settings.allow_private)
        document = _Document.model_validate(fetched)
    except Gta7Error as error:
        raise _refusal(f"cannot be fetched. {error}") from None
    except ValidationError as invalid:
        raise _refusal(f"has no valid {invalid.errors()[0]['loc'][0]}.") from None
    if document.client_id != client_id:
        raise _refusal("names another client_id than its own address.")
    if "none" not in (document.token_endpoint_auth_method, *document.token_endpoint_auth_methods_supported):
        raise _refusal('does not allow the token endpoint method "none".')
    redirect_uris = [uri for uri in document.redirect_uris if not redirect_problem(uri)]
    if not redirect_uris:
        raise _refusal("has no redirect URI that uses https, http on localhost, or an app's own scheme.")
    name = f"{readable_name(document.client_name)} ({urlsplit(client_id).hostname})".lstrip()
    return public_client(client_id, name, redirect_uris)


def _check_url(client_id: str) -> None:
    try:
        address = urlsplit(client_id)
    except ValueError:
        raise _refusal("is not at a valid URL.") from None
    has_dot_segments = not {".", ".."}.isdisjoint(address.path.split("/"))
    if not address.path.strip("/") or has_dot_segments or address.fragment or "@" in address.netloc:
        raise _refusal("must be at a URL with a plain path, and with no user name or fragment.")
    if len(client_id) > MAX_ID_LENGTH:
        raise _refusal(f"must be at a URL of at most {MAX_ID_LENGTH:,} characters.")


def _refusal(fault: str) -> ApiError:
    return ApiError("invalid", f"The client's metadata document {fault} The client can register itself instead.")


def _fetches(_: Services) -> RateLimit:
    return RateLimit("sign-ins", count=60, minutes=10)

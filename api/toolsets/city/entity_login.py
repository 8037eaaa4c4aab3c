"""Declares the keeper's tools for entities that are behind OAuth."""

from typing import TYPE_CHECKING, Annotated, Literal
from urllib.parse import quote

from pydantic import Field

from api.framework.context import CallContext, Reply
from api.framework.toolset import ADDS_OUTSIDE, READS, REPLACES
from api.toolsets.city.toolset import toolset
from api.toolsets.city.wiring import city_of

if TYPE_CHECKING:
    from orchestrator.client.oauth.entity_login import LoginStatus

LOGIN_PATH = "/api/entities/{id}/login"
RESULT = "orchestrator.client.oauth.entity_login:LoginStatus"
STATUS_TEXTS = {
    "pending": "To connect {id}, open this link within 30 minutes and sign in at {issuer}:\n{url}",
    "connected": "The city is signed in to {id}, through {issuer}.",
    "expired": "The city's login to {id} has expired. Use connect_entity again.",
    "not_connected": "The city is not signed in to {id}.",
}

EntityId = Annotated[str, "The entity's id."]


@toolset.tool("Connect an entity", ADDS_OUTSIDE, access="keeper", result=RESULT)
async def connect_entity(
    call: CallContext,
    id: EntityId,
    grant: Annotated[Literal["authorization_code", "client_credentials"], "How to sign in."] = "authorization_code",
    client_id: Annotated[str, "Of an app registered there.", Field(max_length=2000)] = "",
    client_secret: Annotated[str, "Or the NAME of a GTA7_ENTITY_ variable.", Field(max_length=2000)] = "",
    scopes: Annotated[list[str] | None, "By default, those it suggests.", Field(max_length=100)] = None,
) -> Reply:
    """For the keeper to sign the city in to a registered entity that uses OAuth. Give them the link it returns."""
    from orchestrator.client.oauth.login_store import LoginSettings
    from orchestrator.connect import connect

    city = city_of(call)
    entity = await city.registry.get(id, priority=True)
    call.entity = entity.id
    settings = LoginSettings(
        endpoint=entity.endpoint or "",
        grant=grant,
        client_id=client_id.strip() or None,
        client_secret=client_secret.strip() or None,
        scopes=" ".join(scopes or ()).split() or None,
        base_url=login_url(call, entity.id) if grant == "authorization_code" else None,
    )
    return _reply(await connect(city, entity, settings))


@toolset.tool("See an entity's login", READS, access="keeper", result=RESULT)
async def entity_login_status(call: CallContext, id: EntityId) -> Reply:
    """For the keeper to see whether the city is signed in to an entity."""
    city = city_of(call)
    entity = await city.registry.get(id, priority=True)
    call.entity = entity.id
    return _reply(await city.client.login(entity).status(entity.endpoint))


@toolset.tool("Disconnect an entity", REPLACES, access="keeper", result=RESULT)
async def disconnect_entity(call: CallContext, id: EntityId) -> Reply:
    """For the keeper to revoke and delete the city's tokens for an entity."""
    from orchestrator.connect import disconnect

    city = city_of(call)
    entity = await city.registry.get(id, priority=True)
    call.entity = entity.id
    return _reply(await disconnect(city, entity))


def login_url(call: CallContext, entity_id: str) -> str | None:
    """Returns where the routes of an entity's sign-in start. There is none over stdio."""
    if call.base_url is None:
        return None
    return call.base_url + LOGIN_PATH.format(id=quote(entity_id, safe=""))


def _reply(login: "LoginStatus") -> Reply:
    lines = [STATUS_TEXTS[login.status].format(id=login.id, issuer=login.issuer, url=login.url)]
    if login.scopes:
        lines.append(f"Scopes: {' '.join(login.scopes)}")
    if login.problem:
        lines.append(f"The last refresh failed: {login.problem}")
    if login.revoked is not None:
        lines.append("Its tokens were revoked." if login.revoked else "No token was revoked at the entity.")
    return Reply("\n".join(lines), login.to_json())

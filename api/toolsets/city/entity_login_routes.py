"""Serves the two addresses that an entity's authorization server needs: the callback, and our client metadata."""

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from api.oauth.page import entity_login_ended
from api.routes.router import Call, json_router
from api.toolsets.city.entity_login import LOGIN_PATH, login_url
from api.toolsets.city.wiring import city_of
from common.errors import Gta7Error

router = json_router("city")


class ClientMetadata(BaseModel):
    """A Client ID Metadata Document, which an authorization server reads in place of a registration."""

    client_id: str
    redirect_uris: list[str]
    client_name: str = "GTA7 City"
    grant_types: list[str] = ["authorization_code", "refresh_token"]
    response_types: list[str] = ["code"]
    token_endpoint_auth_method: str = "none"


@router.get(LOGIN_PATH + "/client.json")
async def entity_login_client(call: Call, id: str) -> ClientMetadata:
    """Describes the city as an OAuth client of one entity."""
    base_url = login_url(call, id)
    return ClientMetadata(client_id=f"{base_url}/client.json", redirect_uris=[f"{base_url}/callback/cimd"])


@router.get(LOGIN_PATH + "/callback/{issuer_hash}", response_class=HTMLResponse)
async def entity_login_callback(call: Call, request: Request, id: str, issuer_hash: str) -> Response:
    """Finishes the sign-in that connect_entity began, and tells the keeper how it went."""
    from orchestrator.connect import finish_connecting

    city = city_of(call)
    try:
        entity = await city.registry.get(id)
        await finish_connecting(city, entity, f"{login_url(call, id)}/callback/{issuer_hash}?{request.url.query}")
    except Gta7Error as refusal:
        return entity_login_ended(request, f"{call.base_url}/", id, refusal)
    return entity_login_ended(request, f"{call.base_url}/", entity.name)

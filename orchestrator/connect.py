"""Connects an entity that is behind OAuth, and keeps its public record in step with its private login."""

from contextlib import suppress

from orchestrator.city import City
from orchestrator.client.oauth.entity_login import LoginStatus
from orchestrator.client.oauth.login_store import LoginSettings
from orchestrator.errors import CityError
from orchestrator.records.entity import Entity
from store.errors import StoreError


async def connect(city: City, entity: Entity, settings: LoginSettings) -> LoginStatus:
    if entity.transport != "http":
        raise CityError("invalid", f"{entity.id} is a {entity.transport} entity. Only an http entity has a login.")
    if settings.client_secret and not settings.client_id:
        raise CityError("invalid", "A clientSecret needs its clientId.")
    if settings.grant == "client_credentials" and not settings.client_secret:
        raise CityError("invalid", "The client_credentials grant needs a clientId and a clientSecret.")
    if settings.grant == "authorization_code" and not settings.base_url:
        raise CityError(
            "not_configured", "A sign-in must come back to the city's own address. Connect from the city's page."
        )
    status = await city.client.login(entity).connect(settings)
    if status.status == "connected":
        await _start_using_login(city, entity)
    return status


async def finish_connecting(city: City, entity: Entity, callback_url: str) -> None:
    await city.client.login(entity).finish(callback_url)
    await _start_using_login(city, entity)


async def disconnect(city: City, entity: Entity) -> LoginStatus:
    status = await city.client.login(entity).disconnect()
    await city.registry.update(entity.id, {"oauth": None})
    return status


async def forget_login(city: City, entity: Entity) -> None:
    """Drops the session and the login of an entity that was removed."""
    city.client.forget(entity)
    if entity.oauth:
        await city.client.login(entity).disconnect()
    elif entity.transport == "http":
        with suppress(StoreError):  # A sign-in may have been begun, but only in a city that has a private store.
            await city.client.login(entity).disconnect()


async def _start_using_login(city: City, entity: Entity) -> None:
    connected = await city.registry.update(entity.id, {"oauth": True})
    city.client.forget(connected)
    await city.known_tools.refresh([connected])  # Its tools could not be listed before.

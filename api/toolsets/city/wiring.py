"""Hands the city what it needs from the settings."""

import datetime as dt
from functools import cache, partial
from typing import TYPE_CHECKING

from api.config.services import Services
from api.framework.context import CallContext

if TYPE_CHECKING:
    from orchestrator.city import City


def open_city(services: Services) -> "City":
    import httpx2

    from orchestrator.city import City, Locale
    from orchestrator.client import EntityClient

    settings = services.settings
    locale = Locale(settings.timezone, settings.currency)
    # Whoever can write to a remote store must not be able to run commands on this machine.
    runs_processes = not settings.hosted and services.public.kind == "files"

    @cache
    def demo_transports() -> dict[str, httpx2.AsyncBaseTransport]:
        from demo_entities.servers import SERVERS, InProcess

        return {name: InProcess(build(partial(dt.datetime.now, locale.timezone))) for name, build in SERVERS.items()}

    client = EntityClient(
        timeout_s=settings.tool_timeout_ms / 1000,
        allow_private=settings.allow_private,
        process_environment=settings.child_environment if runs_processes else None,
        credentials=settings.entity_credentials,
        demos=lambda name: demo_transports().get(name),
        secret=settings.secret,
        private=services.private,
    )
    return City(services.public, services.private, client, locale, runs_processes=runs_processes)


def city_of(call: CallContext) -> "City":
    return call.services.use(open_city)

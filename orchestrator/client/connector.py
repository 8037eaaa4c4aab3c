"""Builds the transport that reaches an entity, with the credentials or the login that its record asks for."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import httpx2

from orchestrator.client.background import BackgroundTasks
from orchestrator.client.errors import EntityError
from orchestrator.client.transports.address_guard import check_url
from orchestrator.client.transports.base import Transport
from orchestrator.client.transports.credentials import credential_headers, secrets_in
from orchestrator.client.transports.endpoint import HttpEndpoint
from orchestrator.client.transports.http import HttpTransport
from orchestrator.records.entity import Entity
from store.documents import Documents

if TYPE_CHECKING:
    from orchestrator.client.oauth.access_token import AccessToken
    from orchestrator.client.oauth.entity_login import EntityLogin
    from orchestrator.client.oauth.login_store import LoginStore

DEMO_URL = "http://localhost/mcp"


class Connector:
    """Imports what a kind of entity needs only when it meets one, to keep a cold start short."""

    def __init__(
        self,
        allow_private: bool,
        process_environment: Mapping[str, str] | None,
        credentials: Mapping[str, str],
        demos: Callable[[str], httpx2.AsyncBaseTransport | None],
        private: Documents | None,
    ) -> None:
        self._allow_private = allow_private
        self._process_environment = process_environment
        self._credentials = credentials
        self._demos = demos
        self._private = private
        self._pool: httpx2.AsyncBaseTransport | None = None

    def transport(self, entity: Entity, background: BackgroundTasks) -> tuple[Transport, tuple[str, ...]]:
        """Returns the way to the entity, and the secrets in its address."""
        if entity.transport == "stdio":
            if self._process_environment is None:
                raise EntityError(
                    "forbidden", "A stdio entity runs only in a local city kept in files. Give it an http endpoint."
                )
            from orchestrator.client.transports.stdio import StdioTransport

            return StdioTransport(entity.command or "", entity.args, self._process_environment), ()
        if entity.transport == "demo":
            demo = self._demos(entity.endpoint or entity.id)
            if demo is None:
                raise EntityError("entity_unreachable", "No built-in demo has this name. Check the entity's record.")
            endpoint = HttpEndpoint(demo, httpx2.URL(DEMO_URL), allow_private=True, credentials={})
            return HttpTransport(endpoint, background), ()
        url = check_url(entity.endpoint or "", allow_private=self._allow_private)
        headers = credential_headers(entity.credentials, self._credentials, url)
        endpoint = HttpEndpoint(
            self._connection_pool(),
            url,
            allow_private=self._allow_private,
            credentials=headers,
            tokens=self._access_token(entity) if entity.oauth else None,
        )
        return HttpTransport(endpoint, background), secrets_in([url.query.decode(), *url.params.values()])

    def login(self, entity: Entity) -> "EntityLogin":
        from orchestrator.client.oauth.entity_login import EntityLogin

        return EntityLogin(entity.id, self._login_store(entity), self._credentials, allow_private=self._allow_private)

    async def aclose(self) -> None:
        if self._pool:
            await self._pool.aclose()

    def _access_token(self, entity: Entity) -> "AccessToken":
        from orchestrator.client.oauth.access_token import AccessToken

        return AccessToken(entity.endpoint or "", self._login_store(entity), lambda: self.login(entity))

    def _login_store(self, entity: Entity) -> "LoginStore":
        from orchestrator.client.oauth.login_store import LoginStore

        if self._private is None:
            raise EntityError("not_configured", "An entity that is not in the city cannot use the city's logins.")
        return LoginStore(self._private, entity.id)

    def _connection_pool(self) -> httpx2.AsyncBaseTransport:
        if self._pool is None:
            from orchestrator.client.transports.pool import ConnectionPool

            self._pool = ConnectionPool(allow_private=self._allow_private)
        return self._pool

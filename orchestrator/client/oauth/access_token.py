"""Keeps in memory the access token that is sent to one entity, so that a warm call reads no store."""

import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from orchestrator.client.errors import EntityError
from orchestrator.client.oauth.login_store import LoginStore
from orchestrator.client.single_flight import SingleFlight
from orchestrator.client.transports.credentials import secrets_in
from store.errors import StoreError

if TYPE_CHECKING:
    from orchestrator.client.oauth.entity_login import EntityLogin

MAX_KEPT_S = 300
"""A login that the keeper replaced on another instance is noticed within this time."""
RENEW_BEFORE_S = 30
FAILURE_KEPT_S = 5


class AccessToken:
    def __init__(self, endpoint: str, store: LoginStore, login: Callable[[], "EntityLogin"]) -> None:
        self._endpoint = endpoint
        self._store = store
        self._login = login
        self._token = ""
        self._kept_until = -math.inf
        self._failure = ("", "")
        self._fails_until = -math.inf
        self._loading: SingleFlight[str] = SingleFlight()
        self._recent_tokens: list[str] = []
        self.secrets: tuple[str, ...] = ()
        """The latest tokens, which are blanked out if the entity echoes them."""

    async def get(self, rejected: str | None = None) -> str:
        """Returns the token to send. If the entity has just `rejected` one, it returns another where it can."""
        if self._token != rejected and time.time() < self._kept_until:
            return self._token
        if time.time() < self._fails_until:
            raise EntityError(*self._failure)
        # In a task of its own, since a refresh token that was spent must be replaced even if the caller gives up.
        return await self._loading.join(lambda: self._load(rejected))

    async def _load(self, rejected: str | None) -> str:
        try:
            token, expires = await self._stored_or_renewed(rejected)
        except (EntityError, StoreError) as error:
            self._failure, self._fails_until = (error.code, str(error)), time.time() + FAILURE_KEPT_S
            raise EntityError(*self._failure) from None
        self._token, self._kept_until = token, min(time.time() + MAX_KEPT_S, expires - RENEW_BEFORE_S)
        self._recent_tokens = [*(recent for recent in self._recent_tokens[-1:] if recent != token), token]
        self.secrets = secrets_in(self._recent_tokens)
        return token

    async def _stored_or_renewed(self, rejected: str | None) -> tuple[str, float]:
        login = await self._store.read()
        if login.settings is None or login.settings.endpoint != self._endpoint:
            raise EntityError("entity_login", "The city is not signed in there. The keeper must use connect_entity.")
        tokens = login.tokens()
        token, expires = tokens.get("access_token"), tokens.get("expires_at") or math.inf
        if token and token != rejected and time.time() < expires - RENEW_BEFORE_S:
            return token, expires
        return await self._login().renew(login.settings, rejected), -math.inf  # The next call reads its expiry.

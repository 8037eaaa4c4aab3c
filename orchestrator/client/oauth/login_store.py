"""Stores each entity's login as a private document: how the keeper connected it, and the OAuth client's values.

The SDK's OAuth client takes its locks through `compare_and_set`, so racing instances spend a refresh token once.
"""

import json
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from orchestrator.client.errors import EntityError
from store.documents import Documents, Json

if TYPE_CHECKING:
    from mcp.client.oauth import StoreKey

FORMAT_VERSION = 1
TOKEN_KINDS = ("tokens", "grant_tokens")

Grant = Literal["authorization_code", "client_credentials"]
T = TypeVar("T")


class _Stored(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True)


class LoginSettings(_Stored):
    """What the keeper chose, with what discovery found at that time. Secrets go to this `issuer` and no other."""

    endpoint: str
    grant: Grant
    issuer: str | None = None
    resource: str | None = None
    scopes: list[str] | None = None
    client_id: str | None = None
    client_secret: str | None = Field(default=None, repr=False)
    """The secret, or the name of the GTA7_ENTITY_ variable that holds it."""
    base_url: str | None = None
    """Where the city's routes for this entity's sign-in start."""


class StoredValue(_Stored):
    kind: str
    value: str = Field(repr=False)
    expires: float | None = None

    @property
    def is_live(self) -> bool:
        return self.expires is None or time.time() < self.expires


class Login(_Stored):
    version: int = FORMAT_VERSION
    settings: LoginSettings | None = None
    pending: LoginSettings | None = None
    """Those of a sign-in under way. They replace `settings` only when it succeeds."""
    token_key: str | None = None
    """Which of the `values` holds the tokens in use."""
    values: dict[str, StoredValue] = {}

    def value_of(self, key: str) -> str | None:
        stored = self.values.get(key)
        return stored.value if stored and stored.is_live else None

    def tokens(self) -> dict[str, Any]:
        """Returns the tokens in the SDK's `StoredTokens` format, so that using one does not need the SDK loaded."""
        return json.loads(self.value_of(self.token_key or "") or "{}").get("tokens") or {}


class LoginStore:
    """Reads and changes one entity's document. It is also the `OAuthStore` that the SDK is given."""

    def __init__(self, private: Documents, entity_id: str) -> None:
        self._private = private
        self._name = f"entity-logins/{entity_id}"
        self._token_key: str | None = None

    async def read(self, *, priority: bool = True) -> Login:
        return self._parse((await self._private.read(self._name, fresh=True, priority=priority)).value)

    async def propose(self, settings: LoginSettings) -> None:
        await self._change(lambda login: setattr(login, "pending", settings))

    async def adopt(self, settings: LoginSettings) -> None:
        """Puts these settings to use, with the tokens that the SDK has just got for them, and drops any others."""

        def edit(login: Login) -> None:
            login.settings, login.pending, login.token_key = settings, None, self._token_key
            login.values = {
                key: stored
                for key, stored in login.values.items()
                if key == self._token_key or stored.kind not in TOKEN_KINDS
            }

        await self._change(edit)

    async def delete(self) -> None:
        await self._private.delete(self._name, message="Remove an entity's login", priority=True)

    async def get(self, key: "StoreKey", /) -> str | None:
        if key.kind in TOKEN_KINDS:
            self._token_key = str(key)
        return (await self.read()).value_of(str(key))

    async def compare_and_set(
        self, key: "StoreKey", expected: str | None, value: str | None, ttl: int | None, /
    ) -> bool:
        expires = None if ttl is None else time.time() + ttl

        def edit(login: Login) -> bool:
            current = login.value_of(str(key))
            if current != expected:
                return current == value  # Our own write, whose acknowledgement was lost.
            login.values = {name: kept for name, kept in login.values.items() if kept.is_live and name != str(key)}
            if value is not None:
                login.values[str(key)] = StoredValue(kind=key.kind, value=value, expires=expires)
            return True

        return await self._change(edit)

    async def _change(self, edit: Callable[[Login], T]) -> T:
        def apply(stored: Json) -> tuple[Json, T]:
            login = self._parse(stored)
            result = edit(login)
            if stored is None and login == Login():
                return None, result
            return login.model_dump(mode="json", exclude_none=True), result

        return await self._private.change(self._name, apply, message="Update an entity's login", priority=True)

    def _parse(self, stored: Json) -> Login:
        if isinstance(stored, dict) and stored.get("version") != FORMAT_VERSION:
            raise EntityError("damaged", "The entity's login has a format that this gta7-city cannot read. Upgrade it.")
        try:
            return Login.model_validate(stored or {})
        except ValidationError:
            raise EntityError("damaged", "The entity's stored login is damaged. Use disconnect_entity.") from None

"""Seals the handle with which a caller goes on with an entity's session, or answers its question, on any instance.

A handle is encrypted and bound to one entity, so its holder can neither read the entity's session id nor change it.
"""

import base64
import json
import secrets
import time
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

from orchestrator.client.messages import Message
from orchestrator.client.session import session_expired
from orchestrator.records.entity import Entity
from store.documents import Documents, Json
from store.errors import StoreError
from store.keys import derive

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

HANDLE_LIFETIME_S = 3600
KEY_DOCUMENT = "keys/entity-sessions"
NONCE_BYTES = 12


@dataclass(frozen=True, slots=True)
class Continuation:
    """What a handle holds."""

    expires: int
    version: str | None = None
    session_id: str | None = None
    call_digest: str | None = None
    """The call that stopped at a question. The fields below belong to that call alone."""
    request_state: str | None = None
    waiting_id: int | None = None
    answers: dict[str, Message] = field(default_factory=dict)


class HandleSealer:
    """Its key comes from the city's secret. A city without one keeps a random secret in its private store."""

    def __init__(self, secret: str | None, private: Documents | None) -> None:
        self._secret = secret
        self._private = private

    async def seal(self, entity: Entity, continuation: Continuation) -> str:
        content = json.dumps(list(asdict(continuation).values()), separators=(",", ":")).encode()
        nonce = secrets.token_bytes(NONCE_BYTES)
        sealed = (await self._cipher()).encrypt(nonce, content, _binding(entity))
        return base64.urlsafe_b64encode(nonce + sealed).rstrip(b"=").decode()

    async def open(self, entity: Entity, handle: str) -> Continuation:
        from cryptography.exceptions import InvalidTag

        cipher = await self._cipher()
        try:
            raw = base64.urlsafe_b64decode(handle.strip() + "==")
            content = cipher.decrypt(raw[:NONCE_BYTES], raw[NONCE_BYTES:], _binding(entity))
        except (InvalidTag, ValueError):
            raise session_expired(f"That is not a session of {entity.id}, or it was not copied whole.") from None
        continuation = Continuation(*json.loads(content))
        if continuation.expires <= time.time():
            raise session_expired(f"That session is over: one lasts {HANDLE_LIFETIME_S // 60} minutes.")
        return continuation

    async def _cipher(self) -> "AESGCM":
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM  # It is slow to import, and seldom needed.

        if self._secret is None:
            stored = await self._stored_secret()
            self._secret = self._secret or stored
        return AESGCM(derive(self._secret, "entity session 1"))

    async def _stored_secret(self) -> str:
        """With no store to write to, the secret is this instance's alone: a tool's result must not be lost for it."""
        proposed = secrets.token_hex(32)

        def keep_first(stored: Json) -> tuple[Json, str]:
            document = stored or {"version": 1, "secret": proposed}
            return document, document["secret"]

        if self._private is None:
            return proposed
        try:
            return await self._private.change(KEY_DOCUMENT, keep_first, message="Make the key for entity sessions")
        except StoreError:
            return proposed


def _binding(entity: Entity) -> bytes:
    return json.dumps([entity.id, entity.endpoint]).encode()

"""Signs and checks what sign-in hands out. Each ticket is signed JSON, so no instance has to remember it.

Every kind has its own key, made from GTA7_SECRET, so that without the secret no ticket helps to guess the word.
The key of a ticket that gives power also depends on the magic word and on our address: change either, and it is void.
A registration gives none, and outlives a change of word so that a connector can simply sign in again.
"""

import hmac
import time
import unicodedata
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import TypeVar

from pydantic import BaseModel

from store.keys import derive

MINUTE, HOUR, DAY = 60, 3600, 86_400
CONSENT_SECONDS = 15 * MINUTE
CODE_SECONDS = 5 * MINUTE
ACCESS_SECONDS = HOUR
REFRESH_SECONDS = 30 * DAY


class Registration(BaseModel):
    """This is the content of a client id."""

    nonce: str
    name: str
    redirect_uris: list[str]
    auth_method: str | None


class Expiring(BaseModel):
    client: str
    """The `fingerprint` of the client id, which is too long to carry around."""
    expires: int


class Consent(Expiring):
    """A client's request, waiting for the keeper's answer."""

    name: str
    redirect_uri: str
    redirect_uri_given: bool
    challenge: str
    state: str | None


class Code(Expiring):
    grant: str
    redirect_uri: str
    redirect_uri_given: bool
    challenge: str


class Access(Expiring):
    """An access token is checked without the store, so it outlives its grant by an hour at most."""


class Refresh(Expiring):
    grant: str
    turn: int


Ticket = TypeVar("Ticket", bound=Registration | Expiring)
# Renaming a class must not void what is out there.
_PURPOSES = {Registration: "client", Consent: "consent", Code: "code", Access: "access", Refresh: "refresh"}


def after(seconds: int) -> int:
    return int(time.time()) + seconds


class Signer:
    def __init__(self, secret: str, word: str, audience: str) -> None:
        self._secret = secret
        self._binding = f"{audience}\n{unicodedata.normalize('NFC', word)}"

    def sign(self, ticket: Registration | Expiring) -> str:
        payload = _encode(ticket.model_dump_json().encode())
        return f"{payload}.{self._signature(type(ticket), payload)}"

    def read(self, kind: type[Ticket], text: str) -> Ticket | None:
        """Returns the ticket if we signed it as this kind and it has not expired."""
        payload, _, signature = text.partition(".")
        if not text.isascii() or not hmac.compare_digest(signature, self._signature(kind, payload)):
            return None
        ticket: Ticket = kind.model_validate_json(urlsafe_b64decode(payload + "=="))  # type: ignore[assignment]
        return None if isinstance(ticket, Expiring) and ticket.expires <= time.time() else ticket

    def fingerprint(self, client_id: str) -> str:
        return self._mac("fingerprint", client_id)[:22]

    def client_secret(self, client_id: str) -> str:
        return self._mac("client secret", client_id)

    def _signature(self, kind: type[BaseModel], payload: str) -> str:
        return self._mac(_PURPOSES[kind], payload if kind is Registration else f"{payload}\n{self._binding}")

    def _mac(self, purpose: str, message: str) -> str:
        key = derive(self._secret, f"sign-in 1 {purpose}")
        return _encode(hmac.digest(key, message.encode(errors="surrogateescape"), "sha256"))


def _encode(raw: bytes) -> str:
    return urlsafe_b64encode(raw).rstrip(b"=").decode()

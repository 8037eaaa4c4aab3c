"""Encrypts private documents that are kept where others can read, and hides their names and commit messages.

A document lies at `SHARD/KEY KIND NAME`, three keyed hashes run together. Its envelope holds AES-256-GCM over its name,
its revision and its content, and authenticates its own place, so one envelope cannot stand in for another. A marker
with a fixed name, sealed before the first document, tells a wrong secret from an empty store.
"""

import asyncio
import base64
import hmac
import json
import os
import time
from contextlib import suppress
from dataclasses import replace

from store.backends.base import Backend, Commit, Kind, Stored
from store.errors import Conflict, StoreError
from store.json_text import format_json, parse_json
from store.keys import derive

FORMAT = 1
MARKER = "key-check"
_SHARDS = "0123456789abcdef"
_MESSAGES = ("Update private data",)
_REMEMBERED_NAMES = 20_000
_WRONG_SECRET = (
    "GTA7_SECRET is not the secret that the private data was encrypted with. "
    "Set the earlier one. To change it, run `gta7 backup` with the earlier one, then `gta7 restore --new-secret`."
)


class Encrypted(Backend):
    def __init__(self, inner: Backend, secret: str) -> None:
        self.inner = inner
        self._cipher_key = derive(secret, "store cipher")
        self._naming_key = derive(secret, "store names")
        self._marked = False
        self._names: dict[str, str] = {}

    @property
    def kind(self) -> Kind:
        return self.inner.kind

    def label(self, name: str) -> str:
        return self.inner.label(self._place(name))

    async def read(self, name: str, known: Stored | None, *, priority: bool) -> Stored | None:
        await self._check_secret(priority)
        place = self._place(name)
        envelope = await self.inner.read(place, known, priority=priority)
        if envelope is None:
            return None
        if known and envelope.version == known.version:
            return replace(known, validator=envelope.validator)
        return self._open(place, envelope)[1]

    async def write(self, name: str, content: bytes, base: Stored | None, commit: Commit) -> Stored:
        commit = replace(commit, messages=_MESSAGES)
        if base is None and not await self._check_secret(commit.priority):
            await self._mark(None, commit)
        # Counting from the clock keeps a document that was deleted and made again ahead of its earlier self.
        place, revision = self._place(name), base.revision + 1 if base else time.time_ns() // 1000
        envelope = await self.inner.write(place, self._seal(place, name, revision, content), base, commit)
        return replace(envelope, content=content, revision=revision)

    async def delete(self, name: str, base: Stored, commit: Commit) -> None:
        await self.inner.delete(self._place(name), base, replace(commit, messages=_MESSAGES))

    async def names(self, prefix: str, *, priority: bool) -> list[str]:
        await self._check_secret(priority)
        kind, slash, _ = prefix.partition("/")
        start = self._hash("key", 6) + (self._hash(f"kind {kind}", 6) if slash else "")
        shards = await asyncio.gather(*(self.inner.names(f"{shard}/{start}", priority=priority) for shard in _SHARDS))
        names = []
        for places in shards:
            names += await asyncio.gather(*(self._name_at(place, priority) for place in places))
        return [name for name in names if name and name.startswith(prefix)]

    async def adopt_secret(self) -> None:
        """Makes ours the store's secret. What the earlier one sealed stays where it is, out of our sight."""
        try:
            await self._check_secret(priority=True)
        except StoreError as error:
            if error.code != "wrong_secret":
                raise
            await self._mark(await self.inner.read(MARKER, None, priority=True), Commit(_MESSAGES, priority=True))

    async def _name_at(self, place: str, priority: bool) -> str | None:
        if place not in self._names:
            envelope = await self.inner.read(place, None, priority=priority)
            if envelope is None:
                return None
            if len(self._names) >= _REMEMBERED_NAMES:
                self._names.clear()
            self._names[place] = self._open(place, envelope)[0]
        return self._names[place]

    async def _check_secret(self, priority: bool) -> bool:
        """Says whether the store has its marker, and raises if another secret made it."""
        marker = None if self._marked else await self.inner.read(MARKER, None, priority=priority)
        if marker:
            self._open(MARKER, marker)
            self._marked = True
        return self._marked

    async def _mark(self, base: Stored | None, commit: Commit) -> None:
        try:
            await self.inner.write(MARKER, self._seal(MARKER, MARKER, 1, b""), base, commit)
        except Conflict:
            if not await self._check_secret(commit.priority):
                raise
        self._marked = True

    def _hash(self, text: str, digits: int) -> str:
        return hmac.digest(self._naming_key, text.encode(), "sha256").hex()[:digits]

    def _place(self, name: str) -> str:
        own = self._hash(f"name {name}", 32)
        return f"{own[0]}/{self._hash('key', 6)}{self._hash('kind ' + name.partition('/')[0], 6)}{own}"

    def _seal(self, place: str, name: str, revision: int, content: bytes) -> bytes:
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        nonce, heading = os.urandom(12), json.dumps({"name": name, "revision": revision}).encode()
        sealed = AESGCM(self._cipher_key).encrypt(nonce, heading + b"\n" + content, f"{FORMAT} {place}".encode())
        return format_json({"format": FORMAT, "nonce": nonce.hex(), "sealed": base64.b64encode(sealed).decode()})

    def _open(self, place: str, stored: Stored) -> tuple[str, Stored]:
        from cryptography.exceptions import InvalidTag
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        label = self.inner.label(place)
        envelope = parse_json(stored.content, label)
        with suppress(KeyError, TypeError, ValueError):
            if envelope["format"] > FORMAT:
                raise StoreError("damaged", f"{label} was written by a newer gta7-city. Upgrade this one.")
            nonce, sealed = bytes.fromhex(envelope["nonce"]), base64.b64decode(envelope["sealed"])
            with suppress(InvalidTag):
                plain = AESGCM(self._cipher_key).decrypt(nonce, sealed, f"{FORMAT} {place}".encode())
                first_line, _, content = plain.partition(b"\n")
                heading = json.loads(first_line)
                return heading["name"], replace(stored, content=content, revision=heading["revision"])
            if place == MARKER:
                raise StoreError("wrong_secret", _WRONG_SECRET)
        raise StoreError("damaged", f"{label} was altered and cannot be decrypted. Revert the commit that changed it.")

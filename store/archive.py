"""Backs up all documents to one JSON file, and restores it into any back end.

A backup is whole or it fails. A restore looks at everything before it writes anything, and skips what is already
there, so one that was interrupted is finished by running it again.
"""

import asyncio
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NoReturn, Self

from store.documents import Documents
from store.errors import StoreError
from store.json_text import Json, format_json, parse_json
from store.names import PUBLIC_NAMES, is_name

FORMAT = "gta7-backup"
VERSION = 1
_READS_AT_ONCE = 8


@dataclass(frozen=True)
class Archive:
    public: dict[str, Json]
    private: dict[str, Json]

    @classmethod
    async def collect(cls, public: Documents, private: Documents | None) -> Self:
        return cls(
            await _read_all(public, PUBLIC_NAMES),
            await _read_all(private, await private.names("", priority=True)) if private else {},
        )

    @classmethod
    def parse(cls, content: bytes, label: str) -> Self:
        found = parse_json(content, label)
        if not isinstance(found, dict) or found.get("format") != FORMAT or not isinstance(found.get("version"), int):
            _invalid(f"{label} is not a backup. Give a file that `gta7 backup` wrote.")
        if found["version"] > VERSION:
            _invalid(f"{label} has format version {found['version']} and this gta7-city reads {VERSION}. Upgrade it.")
        public, private = found.get("public"), found.get("private")
        if not isinstance(public, dict) or not isinstance(private, dict):
            _invalid(f'{label} lacks its "public" or "private" object. Use another backup.')
        strays = [name for name in public if name not in PUBLIC_NAMES]
        strays += [name for name in private if "/" not in name or not is_name(name)]
        if strays:
            _invalid(f"{label} holds a document with the impossible name {strays[0][:60]!r}. Use another backup.")
        archive = cls(public, private)
        if "sha256" in found and found["sha256"] != archive._checksum():
            _invalid(f'{label} changed after it was written. If you edited it on purpose, delete its "sha256" line.')
        return archive

    def format(self) -> bytes:
        created = datetime.now(UTC).isoformat(timespec="seconds")
        heading = {"format": FORMAT, "version": VERSION, "createdAt": created, "sha256": self._checksum()}
        return format_json(heading | {"public": self.public, "private": self.private})

    def _checksum(self) -> str:
        return hashlib.sha256(format_json([self.public, self.private])).hexdigest()


@dataclass(frozen=True)
class Restoration:
    """The documents of an archive that one store does not have yet."""

    store: Documents
    values: dict[str, Json]
    damaged: frozenset[str]
    overwrite: bool

    @classmethod
    async def plan(cls, store: Documents, values: dict[str, Json], *, overwrite: bool) -> Self:
        """Refuses if anything would be lost, unless told to overwrite."""
        missing, occupied, damaged = {}, [], set()
        for name, value in values.items():
            try:
                present = (await store.read(name, fresh=True, priority=True)).value
            except StoreError as error:
                if error.code != "damaged":
                    raise
                damaged.add(name)
                present = str(error)
            if not _same(present, value):
                missing[name] = value
                if present:
                    occupied.append(name)
        if occupied and not overwrite:
            raise _in_the_way(store, occupied, "Nothing was restored.")
        return cls(store, missing, frozenset(damaged), overwrite)

    async def carry_out(self) -> None:
        for name in self.values:
            await self._restore(name)

    async def _restore(self, name: str) -> None:
        def apply(present: Json) -> tuple[Json, None]:
            if present and not self.overwrite and not _same(present, self.values[name]):
                raise _in_the_way(self.store, [name], "It changed during the restore, which stopped there.")
            return self.values[name], None

        if name in self.damaged:
            await self.store.delete(name, message=f"Remove the damaged {name}", priority=True)
        await self.store.change(name, apply, message=f"Restore {name} from a backup", priority=True)


async def _read_all(store: Documents, names: Iterable[str]) -> dict[str, Json]:
    turns = asyncio.Semaphore(_READS_AT_ONCE)

    async def read(name: str) -> tuple[str, Json]:
        async with turns:
            snapshot = await store.read(name, fresh=True, priority=True)
        if snapshot.warning:
            raise StoreError("unavailable", snapshot.warning)
        return name, snapshot.value

    return {name: value for name, value in await asyncio.gather(*map(read, names)) if value is not None}


def _same(one: Json, other: Json) -> bool:
    return format_json(one) == format_json(other)


def _in_the_way(store: Documents, names: list[str], consequence: str) -> StoreError:
    labels = ", ".join(store.label(name) for name in names[:4]) + (f" and {len(names) - 4} more" if names[4:] else "")
    return StoreError("conflict", f"Other data is already in {labels}. {consequence} Add --overwrite to replace it.")


def _invalid(message: str) -> NoReturn:
    raise StoreError("invalid", message)

"""Keeps the entities' tool lists in the private store, so that a fresh instance need not discover them.

`tool-summaries/all` holds a few words for each entity, which is enough to choose among them. The lists themselves are
compressed and spread over `tool-lists/0` to `tool-lists/7`. So a fresh instance reads at most nine documents however
many entities there are, and each stays under the size that GitHub serves in one request.
"""

import base64
import json
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from orchestrator.client import Discovery
from orchestrator.errors import CityError
from orchestrator.tools.summary import ToolSummary
from store.documents import Documents

FORMAT_VERSION = 1
SUMMARIES = "tool-summaries/all"
SHARD_COUNT = 8
MAX_DOCUMENT_LENGTH = 600_000
MAX_PACKED_LIST_LENGTH = 100_000
_ENTRY_OVERHEAD = 90

Entries = dict[str, Any]


class ToolStore:
    def __init__(self, documents: Documents | None) -> None:
        self._documents = documents

    async def read_summaries(self) -> dict[str, ToolSummary]:
        return _summaries_in(await self._read(SUMMARIES))

    async def read_shard(self, shard: int) -> dict[str, tuple[str, str]]:
        """Returns, by entity, the route that a list was read through and the packed list."""
        entries = await self._read(_shard_name(shard))
        return {id: (entry[0], entry[1]) for id, entry in entries.items() if _is_texts(entry, 2)}

    async def write_lists(self, shard: int, lists: Mapping[str, tuple[str, Discovery] | None]) -> None:
        """Stores lists, where None removes one. A list that does not fit is left to be discovered."""
        packed = {id: found and [found[0], _pack(found[1])] for id, found in lists.items()}

        def edit(entries: Entries) -> None:
            for id, entry in packed.items():
                entries.pop(id, None)
                room = min(MAX_PACKED_LIST_LENGTH, MAX_DOCUMENT_LENGTH - len(json.dumps(entries)))
                if entry and len(entry[1]) <= room:
                    entries[id] = entry

        await self._change(_shard_name(shard), edit)

    async def write_summaries(self, summaries: Mapping[str, ToolSummary | None]) -> None:
        """Stores summaries, where None removes one. The more entities there are, the shorter each may be."""

        def edit(entries: Entries) -> None:
            merged = {**_summaries_in(entries), **summaries}
            length = MAX_DOCUMENT_LENGTH // max(len(merged), 1) - _ENTRY_OVERHEAD
            entries.clear()
            entries.update({id: list(summary.shortened(length)) for id, summary in merged.items() if summary})

        await self._change(SUMMARIES, edit)

    async def _read(self, name: str) -> Entries:
        if self._documents is None:
            return {}
        # An instance reads each document once, so the reads are not charged to the visitor who causes them.
        value = (await self._documents.read(name, priority=True)).value
        return _entries_of(value)

    async def _change(self, name: str, edit: Callable[[Entries], None]) -> None:
        documents = self._documents
        if documents is None:
            return

        def apply(value: Any) -> tuple[Any, None]:
            if isinstance(value, dict) and value.get("version", FORMAT_VERSION) != FORMAT_VERSION:
                raise CityError("damaged", f"{documents.label(name)} was written by a newer gta7-city.")
            entries = _entries_of(value)
            edit(entries)
            if value is None and not entries:
                return None, None
            return {"version": FORMAT_VERSION, "entities": dict(sorted(entries.items()))}, None

        await documents.change(name, apply, message="Store tool lists", priority=True)


def shard_of(entity_id: str) -> int:
    return zlib.crc32(entity_id.encode()) % SHARD_COUNT


def unpack(packed: str) -> Discovery | None:
    with suppress(ValueError, zlib.error):
        return Discovery.from_json(json.loads(zlib.decompress(base64.b64decode(packed))))
    return None


def _pack(discovery: Discovery) -> str:
    return base64.b64encode(zlib.compress(json.dumps(discovery.to_json(), separators=(",", ":")).encode())).decode()


def _shard_name(shard: int) -> str:
    return f"tool-lists/{shard}"


def _entries_of(value: Any) -> Entries:
    """Everything here can be discovered again, so a document in another format reads as empty."""
    is_ours = isinstance(value, dict) and value.get("version") == FORMAT_VERSION
    return value["entities"] if is_ours and isinstance(value.get("entities"), dict) else {}


def _summaries_in(entries: Entries) -> dict[str, ToolSummary]:
    return {id: ToolSummary(*entry) for id, entry in entries.items() if _is_texts(entry, len(ToolSummary._fields))}


def _is_texts(entry: object, count: int) -> bool:
    return isinstance(entry, list) and len(entry) == count and all(isinstance(text, str) for text in entry)

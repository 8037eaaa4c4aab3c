"""Holds one city together: its records, its client for the entities, and its vocabulary."""

import datetime as dt
from dataclasses import dataclass

from lexicon.errors import LexiconError
from lexicon.vocabulary.vocabulary import Vocabulary, load_vocabulary
from orchestrator.client import EntityClient
from orchestrator.records.collection import Table
from orchestrator.records.resident import Resident
from orchestrator.registry.entities import Registry
from orchestrator.registry.index import EntityIndex
from orchestrator.registry.known_tools import KnownTools
from orchestrator.registry.tool_store import ToolStore
from store.documents import Documents
from store.errors import StoreError

MAX_WARNINGS = 20


@dataclass(frozen=True, slots=True)
class Locale:
    """It says what "today" and a bare amount mean."""

    timezone: dt.tzinfo
    currency: str

    def today(self) -> dt.date:
        return dt.datetime.now(self.timezone).date()


class City:
    def __init__(
        self,
        documents: Documents,
        private: Documents | None,
        client: EntityClient,
        locale: Locale,
        *,
        runs_processes: bool,
    ) -> None:
        """Tool lists are kept in the `private` store. Without one, they are discovered."""
        self.documents, self.client, self.locale = documents, client, locale
        self.known_tools = KnownTools(client, ToolStore(private))
        self.registry = Registry(documents, client, runs_processes=runs_processes)
        self.residents = Table(documents, "residents", Resident)
        self._lexicon: tuple[object, Vocabulary] | None = None
        self._index: EntityIndex | None = None

    async def vocabulary(self) -> tuple[Vocabulary, tuple[str, ...]]:
        """Returns the vocabulary, and warnings. After a mistake in the keeper's file, the built-in words are used."""
        try:
            extension = (await self.documents.read("lexicon")).value
            if self._lexicon is None or self._lexicon[0] is not extension:
                self._lexicon = (extension, load_vocabulary(extension))
        except (LexiconError, StoreError) as mistake:
            return load_vocabulary(), (f"{mistake} Only the built-in words are in use.",)
        return self._lexicon[1], ()

    async def entity_index(self) -> tuple[EntityIndex, tuple[str, ...]]:
        """Returns the index of the entities, and warnings about the files that it was built from."""
        rows = await self.registry.read()
        vocabulary, warnings = await self.vocabulary()
        index = self._index
        if index is None or index.records is not rows.records or index.vocabulary is not vocabulary:
            index = self._index = EntityIndex(rows.records, vocabulary, earlier=index)
        warnings += rows.warnings[:MAX_WARNINGS]
        if len(rows.warnings) > MAX_WARNINGS:
            warnings += (f"{len(rows.warnings) - MAX_WARNINGS} more entries are skipped. `gta7 doctor` names them.",)
        return index, warnings

    async def aclose(self) -> None:
        await self.known_tools.aclose()
        await self.client.aclose()

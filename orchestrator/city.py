"""One city: its records, its way to the entities, and its words."""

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

_MAX_WARNINGS = 10


@dataclass(frozen=True, slots=True)
class Locale:
    """What "today" and a bare amount mean."""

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
        self._directory: EntityIndex | None = None

    async def vocabulary(self) -> tuple[Vocabulary, tuple[str, ...]]:
        """With warnings: a mistake in the keeper's file is named, and the city goes on with the built-in words."""
        try:
            extension = (await self.documents.read("lexicon")).value
            if self._lexicon is None or self._lexicon[0] is not extension:
                self._lexicon = (extension, load_vocabulary(extension))
        except (LexiconError, StoreError) as mistake:
            return load_vocabulary(), (f"{mistake} Only the built-in words are in use.",)
        return self._lexicon[1], ()

    async def directory(self) -> tuple[EntityIndex, tuple[str, ...]]:
        """With warnings about the files that it was built from."""
        rows = await self.registry.read()
        vocabulary, warnings = await self.vocabulary()
        known = self._directory
        if known is None or known.entities is not rows.records or known.vocabulary is not vocabulary:
            known = self._directory = EntityIndex(rows.records, vocabulary, earlier=known)
        return known, warnings + rows.warnings[:_MAX_WARNINGS]

    async def aclose(self) -> None:
        await self.known_tools.aclose()
        await self.client.aclose()

"""Reads what an entity offers from its record and from the summary of its tools."""

from dataclasses import dataclass
from functools import cached_property

from lexicon.tools.offer import Offer, read_offer
from lexicon.vocabulary.vocabulary import Vocabulary
from lexicon.words.normalize import content_words
from lexicon.words.stems import stem
from orchestrator.records.entity import Entity
from orchestrator.tools.summary import ToolSummary

MAX_RECORD_LENGTH = 2000
MAX_TAGS = 5


@dataclass(frozen=True)
class Profile:
    entity: Entity
    summary: ToolSummary | None
    """None while its tools are unknown."""
    vocabulary: Vocabulary

    @property
    def may_serve_visitors(self) -> bool:
        return self.summary is None or bool(self.summary.subjects)

    @cached_property
    def offer(self) -> Offer:
        return read_offer(f"{self._record}. {self.summary.subjects if self.summary else ''}", self.vocabulary)

    @cached_property
    def words(self) -> frozenset[str]:
        """Returns the keys of the words in its name, description and tags."""
        return frozenset(content_words(f"{self._record} {' '.join(self.entity.tags)}"))

    @cached_property
    def all_stems(self) -> frozenset[str]:
        details = self.summary.details.split() if self.summary else ()
        return self.offer.stems.union(map(stem, self.words), map(stem, details))

    @property
    def proposed_tags(self) -> tuple[str, ...]:
        return self.offer.tags[:MAX_TAGS]

    @property
    def _record(self) -> str:
        return f"{self.entity.name}. {self.entity.description}"[:MAX_RECORD_LENGTH]

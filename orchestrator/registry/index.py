"""The registry indexed by tag and by word, so that a request costs what it matches and not what is registered."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from lexicon.vocabulary.matcher import WordMatcher
from lexicon.vocabulary.vocabulary import Vocabulary
from lexicon.words.normalize import content_words
from orchestrator.records.entity import Entity

_WORDS_READ = 2000


@dataclass(frozen=True, slots=True)
class Profile:
    """What an entity's record says of it."""

    words: frozenset[str]
    implied_tags: frozenset[str]
    """The tags that its name and description bring to mind, whatever it is tagged."""


class EntityIndex:
    def __init__(self, entities: Mapping[str, Entity], vocabulary: Vocabulary) -> None:
        self.entities, self.vocabulary = entities, vocabulary
        self.enabled = [entity for entity in entities.values() if entity.enabled]
        self._by_tag: dict[str, list[Entity]] = defaultdict(list)
        for entity in entities.values():
            for tag in entity.tags:
                self._by_tag[tag].append(entity)
        self._profiles: dict[str, Profile] = {}

    def has_tag(self, tag: str) -> bool:
        return tag in self.vocabulary.tags or tag in self._by_tag

    def tagged(self, tag: str) -> Sequence[Entity]:
        """Those that serve the tag, disabled ones too."""
        served = self.vocabulary.widen(tag)
        return list({entity.id: entity for tag in served for entity in self._by_tag.get(tag, ())}.values())

    def is_superseded(self, entity: Entity) -> bool:
        """A demo entity, each of whose tags a real one now has."""
        return entity.transport == "demo" and bool(entity.tags) and self.real_tags.issuperset(entity.tags)

    @cached_property
    def real_tags(self) -> frozenset[str]:
        return frozenset(tag for entity in self.enabled if entity.transport != "demo" for tag in entity.tags)

    @cached_property
    def offered(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(tag for entity in self.enabled for tag in entity.tags))

    def best_first(self, entities: Sequence[Entity], texts: Iterable[str]) -> Sequence[Entity]:
        """By how many of the texts' words each one's record has."""
        if not (wanted := WordMatcher(texts, self.vocabulary)):
            return entities
        return sorted(entities, key=lambda entity: -wanted.count_matches(self.profile(entity).words))

    def profile(self, entity: Entity) -> Profile:
        if entity.id not in self._profiles:
            text = f"{entity.name}. {entity.description}"[:_WORDS_READ]
            words = frozenset(content_words(f"{text} {' '.join(entity.tags)}"))
            self._profiles[entity.id] = Profile(words, frozenset(self.vocabulary.tags_in(text)))
        return self._profiles[entity.id]

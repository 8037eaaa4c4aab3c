"""Indexes the registry by tag, domain and word, so that a request costs only what it matches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal

from lexicon.vocabulary.domains import Domain
from lexicon.vocabulary.matcher import WordMatcher
from lexicon.vocabulary.vocabulary import Vocabulary
from orchestrator.records.entity import Entity
from orchestrator.registry.profile import Profile
from orchestrator.tools.summary import ToolSummary

Field = Literal["domain", "implied_tag", "subject", "any_word"]
Postings = defaultdict[tuple[Field, str], dict[str, Entity]]


class EntityIndex:
    def __init__(
        self, entities: Mapping[str, Entity], vocabulary: Vocabulary, earlier: "EntityIndex | None" = None
    ) -> None:
        """What an `earlier` index has read of the records that are unchanged is not read again."""
        self.records, self.vocabulary = entities, vocabulary
        self.entities = entities = {id: _with_tag_names(entity, vocabulary) for id, entity in entities.items()}
        self.enabled = [entity for entity in entities.values() if entity.enabled]
        self._positions = {id: position for position, id in enumerate(entities)}
        self._by_tag: dict[str, list[Entity]] = defaultdict(list)
        for entity in entities.values():
            for tag in entity.tags:
                self._by_tag[tag].append(entity)
        reusable = earlier._profiles.values() if earlier and earlier.vocabulary is vocabulary else ()
        self._profiles: dict[str, Profile] = {
            one.entity.id: one for one in reusable if entities.get(one.entity.id) == one.entity
        }
        self._postings: Postings | None = None
        self.unlisted = {entity.id: entity for entity in self.enabled if self.profile(entity).summary is None}
        """The enabled entities whose tools are not known yet."""

    def has_tag(self, tag: str) -> bool:
        return tag in self.vocabulary.tags or tag in self._by_tag

    def tagged(self, tag: str) -> Sequence[Entity]:
        """Returns the entities whose record has the tag, disabled ones too."""
        return self._by_tag.get(tag, ())

    def in_domain(self, domain: Domain) -> Mapping[str, Entity]:
        return self.find("domain", domain.name)

    def find(self, field: Field, term: str) -> Mapping[str, Entity]:
        """Returns, by id, the enabled entities whose own words have the term. The first call builds the index."""
        if self._postings is None:
            self._postings = defaultdict(dict)
            for entity in self.enabled:
                self._post(entity, self._postings)
        return self._postings.get((field, term), {})

    def set_summary(self, entity: Entity, summary: ToolSummary) -> None:
        """Takes in what was learnt of an entity's tools."""
        if self.entities.get(entity.id) != entity or self.profile(entity).summary == summary:
            return
        earlier = self.profile(entity)
        self._profiles[entity.id] = Profile(entity, summary, self.vocabulary)
        self.unlisted.pop(entity.id, None)
        self.__dict__.pop("offered", None)
        if self._postings is not None and entity.enabled:
            for key in _keys_of(earlier):
                self._postings[key].pop(entity.id, None)
            self._post(entity, self._postings)

    def profile(self, entity: Entity) -> Profile:
        if entity.id not in self._profiles:
            self._profiles[entity.id] = Profile(entity, None, self.vocabulary)
        return self._profiles[entity.id]

    def in_file_order(self, entities: Iterable[Entity]) -> list[Entity]:
        return sorted(entities, key=lambda entity: self._positions[entity.id])

    def best_first(self, entities: Sequence[Entity], texts: Iterable[str]) -> Sequence[Entity]:
        """Sorts entities by how many of the texts' words each one's record has."""
        matcher = WordMatcher(texts, self.vocabulary)
        if not matcher:
            return entities
        return sorted(entities, key=lambda entity: -matcher.count_matches(self.profile(entity).words))

    @cached_property
    def has_untagged(self) -> bool:
        return any(not entity.tags for entity in self.enabled)

    @cached_property
    def offered(self) -> tuple[str, ...]:
        """Returns the tags of the enabled entities. For one that has none, those that its words imply."""
        tags = (tag for entity in self.enabled for tag in entity.tags or self.profile(entity).proposed_tags)
        return tuple(dict.fromkeys(tags))

    def _post(self, entity: Entity, postings: Postings) -> None:
        for key in _keys_of(self.profile(entity)):
            postings[key][entity.id] = entity


def _with_tag_names(entity: Entity, vocabulary: Vocabulary) -> Entity:
    """A record may give a tag by its label, such as "Comida"."""
    tags = vocabulary.tag_names(entity.tags)
    return entity if tags == entity.tags else entity.model_copy(update={"tags": tags})


def _keys_of(profile: Profile) -> Iterator[tuple[Field, str]]:
    if profile.may_serve_visitors:
        yield from (("domain", domain.name) for domain in profile.offer.domains)
        yield from (("implied_tag", tag) for tag in profile.offer.tags)
        yield from (("subject", stem) for stem in profile.offer.stems)
        yield from (("any_word", stem) for stem in profile.all_stems)

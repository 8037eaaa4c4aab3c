"""Says what words mean, from the bundled lists in `data/tags/` and the keeper's own.

A general word names a tag ("jantar"); a specific one also narrows a search ("sushi"); a hint ("italiano", "ticket")
suggests a tag only where nothing surer is said.
"""

import difflib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache, cached_property
from types import MappingProxyType
from typing import Literal, NamedTuple

from lexicon.vocabulary.custom_words import Extension, read_extension
from lexicon.words.misspellings import sound_of, swaps
from lexicon.words.normalize import fold, keys, singular
from lexicon.words.phrase_matcher import Phrase, PhraseBook
from lexicon.words.tokens import token_words, tokenize
from lexicon.words.wordlists import read_lists, spellings

_MIN_LENGTH_BY_SOUND = 5


class Kind(IntEnum):
    """How a phrase bears on a request. One that is listed twice is of the earlier kind."""

    IDIOM = auto()
    UNSERVED = auto()
    VERB = auto()
    GENERAL = auto()
    SPECIFIC = auto()
    HINT = auto()
    VAGUE = auto()
    FAINT = auto()
    QUALITY = auto()

    @property
    def is_sure(self) -> bool:
        return Kind.VERB <= self <= Kind.SPECIFIC

    @property
    def narrows(self) -> bool:
        return Kind.SPECIFIC <= self <= Kind.HINT


class Sense(NamedTuple):
    tag: str | None
    kind: Kind


_TAG_LISTS = {
    "verbs": Kind.VERB,
    "general": Kind.GENERAL,
    "specific": Kind.SPECIFIC,
    "hints": Kind.HINT,
    "general hints": Kind.VAGUE,
    "faint hints": Kind.FAINT,
}
_TAGLESS_LISTS = {"idioms": Kind.IDIOM, "unserved": Kind.UNSERVED, "qualities": Kind.QUALITY}


@dataclass(frozen=True, eq=False)
class Vocabulary:
    tags: tuple[str, ...]
    parameters: Mapping[str, tuple[str, ...]]
    """The keeper's extra names for tool parameters, by concept, as written."""
    fields: Mapping[str, tuple[str, ...]]
    """The keeper's extra names for reply fields, by concept, as written."""
    senses: PhraseBook[Sense]
    areas: PhraseBook[str]
    _labels: Mapping[tuple[str, str], str]
    _includes: Mapping[str, tuple[str, ...]]
    _synonyms: Mapping[Phrase, tuple[Phrase, ...]]

    def widen(self, tag: str) -> tuple[str, ...]:
        """Returns the entity tags that serve a request for this one, itself first."""
        return tuple(dict.fromkeys((tag, *self._includes.get(tag, ()))))

    def any_is(
        self, tags: Iterable[str], trait: Literal["evening", "outing", "errand", "journey", "money", "shop"]
    ) -> bool:
        return not set(spellings("subjects", trait)).isdisjoint(tags)

    def sells(self, shop: str, goods: str) -> bool:
        """Tells whether asking for the goods at such a shop is asking for the shop: "sorvete no mercado"."""
        return any(entry[0] == shop and goods in entry[1:] for entry in read_lists("subjects")["sells"])

    def overlap(self, tags: Iterable[str], others: Collection[str]) -> bool:
        """Tells whether the two can name one outing, as "an event" and "a concert" do."""
        pairs = read_lists("subjects")["overlapping"]
        return any((tag, other) in pairs or (other, tag) in pairs for tag in tags for other in others)

    def label(self, tag: str, language: str) -> str:
        return self._labels.get((tag, language), tag)

    def tag_named(self, name: str) -> str | None:
        """Returns the tag with this name, or with this label in any language: "food", "Food" or "Comida"."""
        return self._tags_by_name.get(fold(name).strip())

    def tag_names(self, tags: Iterable[str]) -> tuple[str, ...]:
        """Returns tags by their own names. One that is unknown stays as it was written."""
        return tuple(dict.fromkeys(self.tag_named(tag) or tag for tag in tags))

    @cached_property
    def _tags_by_name(self) -> dict[str, str]:
        return {fold(label): tag for (tag, _), label in self._labels.items()} | {fold(tag): tag for tag in self.tags}

    def tag_for(self, word: str) -> str | None:
        """Returns the tag that a word or phrase is, or stands for."""
        return self.tag_named(word) or next(iter(self.tags_in(word) or self._tags_in(word, sure=False)), None)

    def nearest_tag(self, word: str) -> str:
        """Returns the best guess at a tag that was misspelled or made up."""
        tag = self.tag_for(word)
        if tag:
            return tag
        names = self._tags_by_name
        return names[difflib.get_close_matches(fold(word[:40]), names, n=1, cutoff=0)[0]]

    def tags_in(self, text: str) -> tuple[str, ...]:
        """Returns the tags that a text surely implies, in order."""
        return self._tags_in(text, sure=True)

    def variants(self, word: str) -> tuple[str, ...]:
        """Returns the keys that mean what a word or phrase does, its own first. Spaces join a phrase's keys."""
        phrase = keys(word)
        return tuple(" ".join(variant) for variant in dict.fromkeys((phrase, *self._synonyms.get(phrase, ()))))

    def misspelled(self, key: str) -> str | None:
        """Returns the sure word that an unlisted one is a misspelling of."""
        return self._by_sound.get(sound_of(key)) or next(filter(self._is_sure, swaps(key)), None)

    def _is_sure(self, key: str) -> bool:
        return any(sense.kind.is_sure for sense in self.senses.meanings((key,)))

    @cached_property
    def _by_sound(self) -> dict[str, str]:
        long = sorted(word for word in self.senses.words if len(word) >= _MIN_LENGTH_BY_SOUND)
        return {sound_of(word): word for word in long if self._is_sure(word)}

    def _tags_in(self, text: str, *, sure: bool) -> tuple[str, ...]:
        senses = (sense for _, _, senses in self.senses.scan(keys(text)) for sense in senses)
        return tuple(dict.fromkeys(sense.tag for sense in senses if sense.tag and sense.kind.is_sure == sure))


def load_vocabulary(extension: object = None) -> Vocabulary:
    """Returns the bundled vocabulary plus the keeper's parsed `lexicon.json`, if there is one."""
    if extension is None:
        return _bundled()
    return _extended(_bundled(), read_extension(extension, _bundled().tags))


@cache
def _bundled() -> Vocabulary:
    tags = tuple(spellings("subjects", "tags"))
    senses, areas = PhraseBook[Sense](), PhraseBook[str]()
    labels: dict[tuple[str, str], str] = {}
    synonyms: dict[Phrase, tuple[Phrase, ...]] = {}
    lists = [("subjects", heading, Sense(None, kind)) for heading, kind in _TAGLESS_LISTS.items()]
    for tag in tags:
        lists += [(f"tags/{tag}", heading, Sense(tag, kind)) for heading, kind in _TAG_LISTS.items()]
        labels[tag, "en"], labels[tag, "pt"] = spellings(f"tags/{tag}", "label")
    for name, heading, sense in lists:
        for entry in read_lists(name).get(heading, ()):
            phrases = [keys(spelling) for spelling in entry]
            _join(synonyms, phrases)
            for phrase in phrases:
                senses.add(phrase, sense)
    for entry in read_lists("synonyms")["same"]:
        _join(synonyms, map(keys, entry))
    senses.words.update(key for word in spellings("subjects", "lookalikes") for key in keys(word))
    for area in spellings("areas", "names"):
        areas.add(token_words(area), area)
    includes = {tag: tuple(spellings(f"tags/{tag}", "includes")) for tag in tags}
    return Vocabulary(tags, MappingProxyType({}), MappingProxyType({}), senses, areas, labels, includes, synonyms)


def _extended(base: Vocabulary, extension: Extension) -> Vocabulary:
    senses, areas = base.senses.copy(), base.areas.copy()
    labels, includes, synonyms = dict(base._labels), dict(base._includes), dict(base._synonyms)
    added = PhraseBook[Sense]()
    for tag, entry in extension.tags.items():
        labels |= {(tag, language): label for language, label in entry.labels.items()}
        includes[tag] = (*includes.get(tag, ()), *entry.includes)
        for heading, phrases in (("general", (tag, *entry.labels.values())), *entry.lists.items()):
            for phrase in phrases:
                # An item's text is matched without its punctuation, and a sentence with it.
                for form in (keys(phrase), tuple(singular(token.word) for token in tokenize(phrase))):
                    added.add(form, Sense(tag, _TAG_LISTS[heading]))
    senses.override(added)
    for group in extension.synonyms:
        _join(synonyms, map(keys, group))
    for area in extension.areas:
        areas.add(token_words(area), area)
    tags = tuple(dict.fromkeys((*base.tags, *extension.tags)))
    parameters, fields = MappingProxyType(extension.parameters), MappingProxyType(extension.fields)
    return Vocabulary(tags, parameters, fields, senses, areas, labels, includes, synonyms)


def _join(synonyms: dict[Phrase, tuple[Phrase, ...]], phrases: Iterable[Phrase]) -> None:
    group = tuple(phrases)
    if len(group) > 1:
        for phrase in group:
            synonyms[phrase] = synonyms.get(phrase, ()) + group

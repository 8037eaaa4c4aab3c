"""Reads what an entity or a tool offers from its own words: which domains, which tags, and which things."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from lexicon.tools.tool_text import ToolText, before_preposition, listed
from lexicon.vocabulary.domains import Domain, DomainMention, listed_keys, named_domains, tags_of_trades
from lexicon.vocabulary.vocabulary import Kind, Vocabulary
from lexicon.words.normalize import keys
from lexicon.words.phrase_matcher import Phrase
from lexicon.words.stems import same_meanings, stems

_SENTENCE_END = re.compile(r"[.;:!?|\n]|\s[-\u2013\u2014]\s")
_BEFORE_A_BELONGING = (("for", "your"), ("and", "your"), ("to", "your"), ("para", "sua"), ("para", "seu"))
_PHRASE_END = re.compile(r"[,()/]")


@dataclass(frozen=True, slots=True)
class Offer:
    domains: frozenset[Domain]
    tags: tuple[str, ...]
    """The tags that its words surely imply, in the order met."""
    whole_tags: frozenset[str]
    """The tags that it names as a whole: "accommodation" names lodging, and "hostels" only a kind of it."""
    is_of_known_domain: bool
    """It names a domain in words that mean nothing else."""
    stems: frozenset[str]

    def is_only_about_others(self, asked: Sequence[Domain], tags: Iterable[str]) -> bool:
        """Tells whether, within these tags, it has only narrow domains and none of those wanted."""
        own = [domain for domain in self.domains if not set(domain.tags).isdisjoint(tags)]
        return bool(own) and all(domain.is_narrow and domain not in asked for domain in own)


class _Sign(NamedTuple):
    """One word or phrase that shows what is offered."""

    tags: tuple[str, ...]
    domain: Domain | None
    is_whole: bool
    is_ambiguous: bool


def read_offer(text: str, vocabulary: Vocabulary) -> Offer:
    """Reads phrase by phrase. In "dinner recipes, parking near the stadium" neither food nor events are offered."""
    phrases = list(_phrases(text))
    signs = [sign for phrase in phrases for sign in _signs(phrase, vocabulary)]
    is_of_known_domain = any(sign.domain and not sign.is_ambiguous for sign in signs)
    signs = _disambiguated(signs)
    return Offer(
        domains=frozenset(sign.domain for sign in signs if sign.domain),
        tags=tuple(dict.fromkeys(tag for sign in signs for tag in sign.tags)),
        whole_tags=frozenset(tag for sign in signs if sign.is_whole for tag in sign.tags) - tags_of_trades(),
        is_of_known_domain=is_of_known_domain,
        stems=frozenset(stem for phrase in phrases for stem in (*stems(phrase), *same_meanings(phrase))),
    )


def tool_subject(text: ToolText) -> str:
    """Returns the words for what a tool is about: its name, and the object of its description."""
    verb = next((word for word in text.name if word in _verbs()), None)
    name = [word for word in text.name if word != verb]
    described = (text.direct_object or _asked_about(text.summary)) if text.opens_with_verb else text.summary
    return f"{' '.join(name)}. {' '.join(described)}"


def _asked_about(summary: Sequence[str]) -> Sequence[str]:
    """Returns the "courts are free" of "Find out which courts are free on a day"."""
    starts = (at + 1 for at, word in enumerate(summary[:3]) if word in listed("question words"))
    return before_preposition(summary[next(starts, len(summary)) :])


def _disambiguated(signs: Sequence[_Sign]) -> list[_Sign]:
    """Keeps an ambiguous sign if the clear ones agree with it, or if it well outnumbers them."""
    clear = [sign for sign in signs if not sign.is_ambiguous]
    if not clear:
        return list(signs)
    clear_tags = {tag for sign in clear for tag in sign.tags}
    if "event" in clear_tags:  # Beside plays and festivals, a show is a concert.
        clear_tags.add("music")
    has_untagged = any(not sign.tags for sign in clear)
    counts = Counter(signs)
    return [
        sign
        for sign in signs
        if clear_tags.intersection(sign.tags) or (has_untagged and not sign.tags) or counts[sign] > len(clear) + 1
    ]


def _phrases(text: str) -> Iterator[Phrase]:
    """Yields the phrases of each sentence, up to the first word such as "near", "by" or "with"."""
    for sentence in _SENTENCE_END.split(text):
        for piece in _PHRASE_END.split(sentence):
            phrase = keys(piece)
            if phrase[:1] == ("show",) and not listed("articles", "describing openings").isdisjoint(phrase[1:2]):
                phrase = phrase[1:]
            kept = phrase[:1] + tuple(takewhile(lambda word: word not in listed("describing prepositions"), phrase[1:]))
            yield kept
            if kept != phrase:
                break


def _signs(phrase: Phrase, vocabulary: Vocabulary) -> list[_Sign]:
    named = named_domains(phrase)
    modifiers = {found.start for found in named if _only_modifies(found, named) or _is_owned(found, phrase)}
    named = [found for found in named if found.start not in modifiers]
    untagged = [found for found in named if not found.domain.tags and not found.is_ambiguous]
    if untagged and listed("conjunctions").intersection(phrase) <= {"to"}:
        return [_Sign((), found.domain, is_whole=False, is_ambiguous=False) for found in untagged]
    signs = []
    for start, end, senses in vocabulary.senses.scan(phrase):
        words = phrase[start:end]
        sure = [(tag, kind) for tag, kind in senses if tag and kind.is_sure]
        if sure and len(words) > 1:  # The "game" of "board game" is no sport.
            tags = {tag for tag, _ in sure}
            named = [found for found in named if not found.is_hidden_by(start, end, tags)]
        is_a_domain = start in modifiers or any(one.start < end and start < one.end for one in named)
        if words not in listed_keys("vague") and not is_a_domain:
            is_ambiguous = words in listed_keys("ambiguous")
            signs += [_Sign((tag,), None, kind is Kind.GENERAL, is_ambiguous) for tag, kind in sure]
    return [_Sign(one.domain.tags, one.domain, False, one.is_ambiguous) for one in named] + signs


def _only_modifies(found: DomainMention, named: Sequence[DomainMention]) -> bool:
    """Tells the homes of "home broadband" and "home cleaners", which are not on offer, from those of "home search"."""
    heads = (other for other in named if other.start == found.end and not other.is_ambiguous)
    return found.is_ambiguous and any(set(head.domain.tags).isdisjoint(found.domain.tags) for head in heads)


def _is_owned(found: DomainMention, phrase: Phrase) -> bool:
    """Tells the car of "cover for your car", which is not on offer either."""
    return found.is_ambiguous and found.start > 1 and phrase[found.start - 2 : found.start] in _BEFORE_A_BELONGING


def _verbs() -> frozenset[str]:
    return listed("catalogue verbs", "opening catalogue verbs", "booking verbs", "making verbs")

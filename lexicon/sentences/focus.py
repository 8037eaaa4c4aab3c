"""Finds what a part of a request is about, more finely than its tags say: its domains, and its head words.

In "tide times at the beach" the only tagged word is "beach", but the thing asked for is the tide. A city that has an
entity about tides should ask that one, and any other city may still offer beaches.
"""

from collections.abc import Sequence, Set
from dataclasses import replace
from itertools import takewhile

from lexicon.sentences.clauses import Clause, Span, tokens_of
from lexicon.sentences.mentions import Mention
from lexicon.sentences.request import Language, Part
from lexicon.sentences.sentence import Sentence
from lexicon.vocabulary.domains import (
    Domain,
    DomainMention,
    are_rivals,
    named_domains,
    settling_domains,
    suggested_domains,
)
from lexicon.vocabulary.vocabulary import Kind

_MAX_COMPOUND_LENGTH = 2


class FocusReader:
    def __init__(self, sentence: Sentence, mentions: Sequence[Mention], language: Language) -> None:
        self._sentence, self._language = sentence, language
        phrases = {
            at: one for one in mentions if one.kind.is_sure and one.end > one.start + 1 for at in tokens_of([one])
        }
        named = [found for found in named_domains(sentence.keys) if not _is_hidden(found, phrases.get(found.start))]
        self._named = self._by_start(named)
        self._clues = self._by_start(suggested_domains(sentence.keys))
        self.domain_tokens = {at for found in self._named.values() for at in tokens_of(found)}
        known = (one for one in mentions if one.kind.is_sure or one.kind in (Kind.VAGUE, Kind.FAINT))
        # A hint before "place" only describes it: "an Italian place", but "Italian lessons".
        adjectives = (one for one in mentions if one.kind is Kind.HINT and sentence.at(one.end, "any_place"))
        self._explained = self.domain_tokens.union(tokens_of(known), tokens_of(adjectives))

    def focus(self, part: Part, clauses: Sequence[Clause], subjects: Sequence[Mention]) -> Part:
        """Adds head words and domains to a part. `subjects` are the mentions that surely gave it its tags."""
        tokens = tokens_of(clauses)
        named = [found for at in tokens for found in self._named.get(at, ())]
        asking = [clause for clause in clauses if self._asks(clause)] or clauses
        phrase = [at for clause in asking for at in self._noun_phrase(clause)]
        anchors: Sequence[Span] = subjects or _touching(named, phrase)
        head = self._beyond(anchors[0], clauses) if anchors else phrase

        chosen = _touching(named, head)
        of_its_tags = [found for found in named if not set(part.tags).isdisjoint(found.domain.tags)]
        chosen += _touching(named, tokens_of(anchors)) or of_its_tags[:1]
        if not chosen and not subjects:
            chosen = [one for one in named if not (part.tags and self._sentence.lately(one.start, "having", 2))][:1]
        clues = {found.domain for at in tokens for found in self._clues.get(at, ())}
        return replace(
            part,
            head=tuple(self._sentence.keys[at] for at in head if at not in self._explained),
            is_guessed=not subjects,
            domains=_settled(chosen, settling_domains([self._sentence.keys[at] for at in tokens])),
            likely_domains=() if chosen else tuple(sorted({clue for clue in clues if _suits(clue, part, subjects)})),
        )

    def _beyond(self, anchor: Span, clauses: Sequence[Clause]) -> list[int]:
        """Returns the words that a known word only describes: "a sushi *recipe*", "*parking* at the stadium"."""
        compound = self._compound_head(anchor)
        own_clause = next((clause for clause in clauses if clause.start <= anchor.start < clause.end), None)
        if own_clause is None:
            return compound
        phrase = self._noun_phrase(own_clause)
        is_after_a_link = self._sentence.before(anchor.start, "link", over="determiner")
        if anchor.start in phrase and not is_after_a_link:
            return compound
        before = [at for at in phrase if at < anchor.start]
        if self._asks(own_clause) or not is_after_a_link:
            return before + compound
        # It was only mentioned on the way: "I'm off to the beach, when is high tide?"
        questions = (one for one in clauses if self._asks(one) and not any(m.kind.is_sure for m in one.mentions))
        return before + compound + [at for clause in questions for at in self._noun_phrase(clause)]

    def _compound_head(self, anchor: Span) -> list[int]:
        """Returns the words that end a compound. In English its head is last, and in Portuguese first."""
        sentence = self._sentence
        neighbours = range(anchor.end, len(sentence)) if self._language == "en" else range(anchor.start - 1, -1, -1)
        run = takewhile(lambda at: sentence.is_content(at) and not self._is_participle(at), neighbours)
        return [at for at in run if not sentence.is_titled(at)][:_MAX_COMPOUND_LENGTH]

    def _is_participle(self, at: int) -> bool:
        """Tells "a bus *leaving* at six" from "airport *parking*", which ends its phrase."""
        sentence = self._sentence
        goes_on = at + 1 < len(sentence) and not sentence.at(at + 1, "stop", "comma")
        return sentence.tokens[at].word.endswith(("ed", "ing")) and goes_on and at not in self.domain_tokens

    def _noun_phrase(self, clause: Clause) -> list[int]:
        """Returns a clause's first telling words after it starts to ask, up to a preposition other than "of"."""
        sentence, tokens = self._sentence, range(clause.start, clause.end)
        cue = next((at for at in tokens if sentence.at(at, "ask", "question")), clause.start)
        phrase: list[int] = []
        for at in range(cue, clause.end):
            is_link = sentence.at(at, "link", "near") and not sentence.at(at, "of")
            if (phrase and is_link) or (at > cue + 1 and sentence.at(at, "having")):
                break
            is_telling = at in self.domain_tokens or not sentence.at(at, "figurative", "kin", "crowd", "person")
            if sentence.is_content(at) and is_telling:
                phrase.append(at)
        return phrase

    def _asks(self, clause: Clause) -> bool:
        return self._sentence.holds(clause.start, clause.end, "ask", "question")

    def _by_start(self, found: Sequence[DomainMention]) -> dict[int, list[DomainMention]]:
        by_start: dict[int, list[DomainMention]] = {}
        for mention in filter(self._is_meant, found):
            by_start.setdefault(mention.start, []).append(mention)
        return by_start

    def _is_meant(self, found: DomainMention) -> bool:
        """Tells a domain from a word in a place's name, a refusal or an idiom: "Menlo Park", "no buses"."""
        sentence, tokens = self._sentence, range(found.start, found.end)
        is_idiom = len(tokens) == 1 and sentence.at(found.start, "figurative")
        return not is_idiom and not any(sentence.claimed[at] for at in tokens)


def _is_hidden(found: DomainMention, phrase: Mention | None) -> bool:
    return phrase is not None and found.is_hidden_by(phrase.start, phrase.end, phrase.tags)


def _settled(chosen: Sequence[DomainMention], clues: Set[Domain]) -> tuple[Domain, ...]:
    """Returns the domains that were named. Clues settle an ambiguous word: "a house to buy" is no holiday home."""
    domains: list[Domain] = []
    for found in chosen:
        rivals = sorted(clue for clue in clues if found.is_ambiguous and are_rivals(found.domain, clue))
        domains += rivals or [found.domain]
    return tuple(dict.fromkeys(domains))


def _suits(clue: Domain, part: Part, subjects: Sequence[Mention]) -> bool:
    """Tells whether a clue counts: within the part's tags, or where nothing is sure and its domain has no tag."""
    if not set(part.tags).isdisjoint(clue.tags):
        return True
    return not subjects and not (part.tags and clue.tags)


def _touching(found: Sequence[DomainMention], tokens: Sequence[int]) -> list[DomainMention]:
    positions = set(tokens)
    return [mention for mention in found if not positions.isdisjoint(range(mention.start, mention.end))]

"""Finds the vocabulary in a sentence, and marks every other telling word as a possible name."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexicon.sentences.request import Language
from lexicon.sentences.sentence import Mark, Sentence
from lexicon.sentences.slots.budget import Amount
from lexicon.vocabulary.vocabulary import Kind, Vocabulary
from lexicon.words.diminutives import roots
from lexicon.words.wordlists import spellings

_REACH = 6


class Mention(NamedTuple):
    start: int
    end: int
    kind: Kind
    tags: tuple[str, ...] = ()
    root: str = ""
    """The listed word, where the sentence has one that is derived from it."""


def find_mentions(sentence: Sentence, vocabulary: Vocabulary, language: Language) -> list[Mention]:
    mentions = []
    keys = _listed_keys(sentence, vocabulary)
    for start, end, senses in vocabulary.senses.scan(keys):
        kind = min(sense.kind for sense in senses)
        tags = tuple(sense.tag for sense in senses if sense.tag and sense.kind.is_sure == kind.is_sure)
        if tags and _is_in_a_title(sentence, start, end, vocabulary):
            kind = Kind.FAINT
        if end == start + 1 and _is_praise(sentence, start):
            kind, tags = Kind.IDIOM, ()
        if tags == ("health",) and sentence.lately(start, "own_pet", _REACH):  # It is the vet's case.
            tags = ("services",)
        root = keys[start] if end == start + 1 and keys[start] != sentence.keys[start] else ""
        mentions.append(Mention(start, end, kind, tuple(dict.fromkeys(tags)), root))
    if language == "en" and len(mentions) > 1 and mentions[0].end == 1 and _opens_with_a_verb(sentence):
        mentions[0] = Mention(0, 1, Kind.IDIOM)
    _mark_words(sentence, mentions, vocabulary)
    return sorted([*mentions, *_commands(sentence, mentions)])


def with_transfers(sentence: Sentence, mentions: Sequence[Mention], amounts: Sequence[Amount]) -> list[Mention]:
    """Adds "send" before an amount as a mention of money, if a payee follows or nothing else is asked for."""
    has_subject = any(mention.kind.is_sure for mention in mentions)
    for amount in amounts:
        verb = sentence.lately(amount.start, "sending", _REACH)
        is_sent = not has_subject or sentence.match(amount.end, "to my|name")
        if verb and is_sent and not sentence.before(amount.start, "ceiling", "floor"):
            transfer = Mention(verb.start, verb.end, Kind.GENERAL, tuple(spellings("subjects", "money")))
            return sorted([*mentions, transfer])
    return list(mentions)


def _is_praise(sentence: Sentence, at: int) -> bool:
    return at > 0 and sentence.tokens[at - 1].text.lower() == "é" and bool(sentence.at(at, "praise"))


def _opens_with_a_verb(sentence: Sentence) -> bool:
    """Tells "show restaurants" from "show then dinner" and "show tomorrow", where it has no object."""
    is_joined = sentence.at(1, "and", "or", "then", "before", "after", "comma")
    is_placed = sentence.at(1, "near", "link", "with")
    is_dated = sentence.match(1, "this|next? named_day|weekday|weekend|daypart")
    return bool(sentence.at(0, "also_a_verb")) and not (is_joined or is_placed or is_dated)


def _is_in_a_title(sentence: Sentence, start: int, end: int, vocabulary: Vocabulary) -> bool:
    """Tells the words of "Casino Royale" and "watch Taxi" from those of "Italian Restaurants"."""
    if not sentence.is_titled(start):
        return False
    neighbours = (sentence.keys[at] for at in (start - 1, end) if sentence.is_titled(at))
    return bool(sentence.before(start, "viewing")) or not all(vocabulary.senses.meanings((key,)) for key in neighbours)


def _listed_keys(sentence: Sentence, vocabulary: Vocabulary) -> list[str]:
    """Returns the sentence's keys, with each unlisted word replaced by the one it comes from or misspells."""
    keys = list(sentence.keys)
    for at, key in enumerate(sentence.keys):
        if key not in vocabulary.senses.words and sentence.is_content(at) and not sentence.is_titled(at):
            root = next((root for root in roots(key) if vocabulary.senses.meanings((root,))), None)
            keys[at] = root or vocabulary.misspelled(key) or key
    return keys


def _mark_words(sentence: Sentence, mentions: Sequence[Mention], vocabulary: Vocabulary) -> None:
    known = {at for mention in mentions for at in range(mention.start, mention.end)}
    for mention in mentions:
        sentence.add(Mark("known", mention.start, mention.end, ""))
        for at in range(mention.start, mention.end):
            if mention.kind is Kind.IDIOM or _names_another_tag(sentence.keys[at], mention, vocabulary):
                sentence.add(Mark("figurative", at, at + 1, ""))
    for at in range(len(sentence)):
        if sentence.is_content(at):
            sentence.add(Mark("content", at, at + 1, ""))
            if at not in known and not sentence.at(at, "kin", "crowd", "person", "ticket", "unit", "set_phrase"):
                sentence.add(Mark("name", at, at + 1, ""))


def _names_another_tag(key: str, mention: Mention, vocabulary: Vocabulary) -> bool:
    """Tells whether a word means another tag by itself, as "show" does in "comedy show"."""
    named = {sense.tag for sense in vocabulary.senses.meanings((key,)) if sense.kind is Kind.GENERAL}
    return bool(named and mention.tags) and named.isdisjoint(mention.tags)


def _commands(sentence: Sentence, mentions: Sequence[Mention]) -> Iterator[Mention]:
    """Orders and questions for an assistant, which may hold any word: "play jazz", "is it cold at the beach"."""
    opening = sentence.match(0, "please? comma? please? command")
    if opening and not any(mention.start < opening.end < mention.end for mention in mentions if mention.tags):
        yield Mention(opening.marks[-1].start, opening.end, Kind.UNSERVED)
    for match in sentence.find("sky_question degree? sky"):
        yield Mention(match.start, match.end, Kind.UNSERVED)
    score = next(sentence.find("number score"), None)
    if score and next(sentence.find("rating !self|us"), None):
        yield Mention(score.end - 1, score.end, Kind.UNSERVED)

"""Finds the vocabulary in a sentence, and marks every other telling word as a possible name."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexicon.budget import Amount
from lexicon.request import Language
from lexicon.sentence import Mark, Sentence
from lexicon.vocabulary import Kind, Vocabulary
from lexicon.wordlists import spellings

_STRETCHED = re.compile(r"(.)\1{2,}")
_DIMINUTIVE = re.compile(r"(.{3,20})inh([oa])")
_REACH = 6


class Mention(NamedTuple):
    start: int
    end: int
    kind: Kind
    tags: tuple[str, ...] = ()


def find_mentions(sentence: Sentence, vocabulary: Vocabulary, language: Language) -> list[Mention]:
    keys = [_listed_form(key, vocabulary) for key in sentence.keys]
    mentions = []
    for start, end, senses in vocabulary.senses.scan(keys):
        kind = min(sense.kind for sense in senses)
        tags = tuple(sense.tag for sense in senses if sense.tag and sense.kind.is_sure == kind.is_sure)
        if tags and _is_in_a_title(sentence, start, end, vocabulary):
            kind = Kind.FAINT
        mentions.append(Mention(start, end, kind, tuple(dict.fromkeys(tags))))
    _mark_words(sentence, mentions)
    if language == "en" and len(mentions) > 1 and mentions[0].end == 1 and sentence.at(0, "also_a_verb"):
        mentions[0] = Mention(0, 1, Kind.IDIOM)
    return sorted([*mentions, *_commands(sentence, mentions)])


def with_transfers(sentence: Sentence, mentions: Sequence[Mention], amounts: Sequence[Amount]) -> list[Mention]:
    """ "Send" and "manda" are about money when an amount follows and nothing else is asked for."""
    if not any(mention.kind.is_sure for mention in mentions):
        for amount in amounts:
            verb = sentence.lately(amount.start, "sending", _REACH)
            if verb and not sentence.before(amount.start, "ceiling", "floor"):
                return sorted(
                    [*mentions, Mention(verb.start, verb.end, Kind.GENERAL, tuple(spellings("subjects", "money")))]
                )
    return list(mentions)


def _is_in_a_title(sentence: Sentence, start: int, end: int, vocabulary: Vocabulary) -> bool:
    """As in "Casino Royale" and "Van Morrison", but not "Italian Restaurants"."""
    neighbours = [at for at in (start - 1, end) if sentence.is_titled(start) and sentence.is_titled(at)]
    return any((sentence.keys[at],) not in vocabulary.senses for at in neighbours)


def _listed_form(key: str, vocabulary: Vocabulary) -> str:
    """Undoes the stretch of "pizzaaa" and the diminutive of "hotelzinho"."""
    forms = []
    if _STRETCHED.search(key):
        forms += [_STRETCHED.sub(r"\1\1", key), _STRETCHED.sub(r"\1", key)]
    if small := _DIMINUTIVE.fullmatch(key):
        stem = re.sub("qu$", "c", small[1])
        forms += [stem + small[2], stem + "e", stem.removesuffix("z")]
    if not forms:
        return key
    return next((form for form in (key, *forms) if (form,) in vocabulary.senses), key)


def _mark_words(sentence: Sentence, mentions: Sequence[Mention]) -> None:
    known = {at for mention in mentions for at in range(mention.start, mention.end)}
    for mention in mentions:
        sentence.add(Mark("known", mention.start, mention.end, ""))
    for at in range(len(sentence)):
        if sentence.is_content(at):
            sentence.add(Mark("content", at, at + 1, ""))
            if at not in known and not sentence.at(at, "kin", "crowd", "person", "ticket", "unit", "set_phrase"):
                sentence.add(Mark("name", at, at + 1, ""))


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

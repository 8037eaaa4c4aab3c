"""Reads what a person does not want. A negation reaches only the thing that it names: "não quero show, só jantar"."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexicon.sentences.mentions import Mention
from lexicon.sentences.request import Language
from lexicon.sentences.sentence import Mark, Sentence
from lexicon.vocabulary.vocabulary import Kind
from lexicon.words.normalize import is_content

_MAX_LEAD_LENGTH = 7
_MAX_THING_LENGTH = 4
_MAX_THINGS = 5


class Negation(NamedTuple):
    words: tuple[str, ...]
    tags: tuple[str, ...]
    still_wanted: list[Mention]
    phrases: tuple[str, ...]
    """Each refused thing, as it was spelled. An item that has all the words of one is left out."""


class _Thing(NamedTuple):
    tokens: range
    is_sure: bool = True
    """False where the negation may refuse nothing, as in "I don't care"."""


def read_refusal(sentence: Sentence, mentions: Sequence[Mention], language: Language) -> Negation:
    """Reads what is refused. "No restaurants" refuses the tag of food, and "no Thai food" only what is Thai."""
    things = _refused_things(sentence, language)
    refused = {at for thing in things for at in thing.tokens}
    for at in refused:
        sentence.claim(at, at + 1)
    wanted = [mention for mention in mentions if mention.start not in refused]
    unwanted = [mention for mention in mentions if mention.start in refused]
    if sentence.marks("something") and not any(mention.tags for mention in wanted):  # "anything but sushi" is a meal
        wanted = sorted([*wanted, *(one._replace(kind=Kind.VERB) for one in unwanted if one.kind is Kind.SPECIFIC)])
    tags: list[str] = []
    for mention in (one for one in unwanted if one.kind in (Kind.GENERAL, Kind.VERB)):
        if mention.start - 1 in refused or mention.end in refused:
            refused -= set(range(mention.start, mention.end))
        else:
            tags += mention.tags
    words = filter(is_content, (sentence.tokens[at].word for at in sorted(refused)))
    named = refused - {at for one in unwanted if one.kind is Kind.VERB for at in range(one.start, one.end)}
    kept = ([sentence.tokens[at].text for at in thing.tokens if at in named] for thing in things if thing.is_sure)
    phrases = dict.fromkeys(" ".join(texts) for texts in kept if texts)
    return Negation(tuple(dict.fromkeys(words)), tuple(dict.fromkeys(tags)), wanted, tuple(phrases))


def negations_in(sentence: Sentence, language: Language) -> list[Mark]:
    """Returns the negations that no other reader has used. In Portuguese, "no" is none: it means "in the"."""
    names = ("no", "not", "without") if language == "en" else ("not", "without")
    by_start = {mark.start: mark for name in names for mark in sentence.marks(name)}
    unused = (by_start[start] for start in sorted(by_start) if not sentence.claimed[by_start[start].end - 1])
    return [mark for mark in unused if not _is_negated(sentence, mark)]


def _is_negated(sentence: Sentence, negation: Mark) -> bool:
    """Tells "não dispenso um samba", which refuses nothing, from "não quero nada de samba"."""
    is_a_verb = negation.name == "not" and not sentence.at(negation.start, "plain_not", "or")
    return is_a_verb and sentence.before(negation.start, "plain_not") is not None


def skip_lead(sentence: Sentence, start: int) -> int:
    """Returns the position after the words between a negation and its thing, such as "want to go to a"."""
    at = start
    while at < start + _MAX_LEAD_LENGTH and not sentence.at(at, "known"):
        lead = sentence.at(at, "wanting")
        if lead is None:
            break
        at = lead.end
    return at


def _refused_things(sentence: Sentence, language: Language) -> list[_Thing]:
    things = []
    for negation in negations_in(sentence, language):
        reached = list(_reach(sentence, negation))
        things += reached
        if any(thing.tokens for thing in reached):
            sentence.claim(negation.start, negation.end)
    for match in (*sentence.find("diet free"), *sentence.find("zero diet")):
        sentence.claim(match.start, match.end)
        things += [_Thing(range(mark.start, mark.end)) for mark in match.marks if mark.name == "diet"]
    return things


def _reach(sentence: Sentence, negation: Mark) -> Iterator[_Thing]:
    if negation.name == "not" and (negation.end == len(sentence) or sentence.at(negation.end, "comma", "stop", "only")):
        thing = sentence.before(negation.start, "known")  # "pizza não"
        if thing:
            yield _Thing(range(thing.start, thing.end))
        return
    is_plain = negation.name == "not" and sentence.before(negation.end, "plain_not")
    at = negation.end
    for _ in range(_MAX_THINGS):
        start = skip_lead(sentence, at)
        at = _thing_end(sentence, start, greedy=negation.name != "without")
        is_sure = not is_plain or start > negation.end or bool(sentence.at(start, "known"))
        yield _Thing(range(start, at), is_sure)
        joiner = sentence.at(at, "or")
        if at == start or joiner is None:
            return
        at = joiner.end


def _thing_end(sentence: Sentence, start: int, *, greedy: bool) -> int:
    """After "sem" one word or phrase is refused; after "não quero" a whole run, such as "comer comida japonesa"."""
    end = start
    while end < start + _MAX_THING_LENGTH:
        word = sentence.at(end, "known", "content")
        if word is None:
            break
        end = word.end
        if not greedy:
            break
        if sentence.match(end, "of known"):
            end += 1
    return end

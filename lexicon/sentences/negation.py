"""What a person does not want. A negation reaches only the thing that it names: "não quero show, só jantar"."""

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


def read_refusal(sentence: Sentence, mentions: Sequence[Mention], language: Language) -> Negation:
    """A tag is refused by its general word alone: "no restaurants" refuses food, and "no Thai food" only Thai."""
    refused = _refused_tokens(sentence, language)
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
    return Negation(tuple(dict.fromkeys(words)), tuple(dict.fromkeys(tags)), wanted)


def _refused_tokens(sentence: Sentence, language: Language) -> set[int]:
    negations = sentence.marks("not") + sentence.marks("without")
    if language == "en":  # in Portuguese "no" is "in the"
        negations += sentence.marks("no")
    refused = {at for negation in negations for at in _reach(sentence, negation)}
    for match in (*sentence.find("diet free"), *sentence.find("zero diet")):
        sentence.claim(match.start, match.end)
        refused.update(at for mark in match.marks if mark.name == "diet" for at in range(mark.start, mark.end))
    return refused


def _reach(sentence: Sentence, negation: Mark) -> Iterator[int]:
    if negation.name == "not" and (negation.end == len(sentence) or sentence.at(negation.end, "comma", "stop", "only")):
        if thing := sentence.before(negation.start, "known"):  # "pizza não"
            yield from range(thing.start, thing.end)
        return
    at = negation.end
    for _ in range(_MAX_THINGS):
        start = _past_lead(sentence, at)
        at = _thing_end(sentence, start, greedy=negation.name != "without")
        yield from range(start, at)
        if at == start or not (joiner := sentence.at(at, "or")):
            return
        at = joiner.end


def _past_lead(sentence: Sentence, start: int) -> int:
    at = start
    while at < start + _MAX_LEAD_LENGTH and not sentence.at(at, "known") and (lead := sentence.at(at, "wanting")):
        at = lead.end
    return at


def _thing_end(sentence: Sentence, start: int, *, greedy: bool) -> int:
    """After "sem" one word or phrase is refused; after "não quero" a whole run, such as "comer comida japonesa"."""
    end = start
    while end < start + _MAX_THING_LENGTH and (word := sentence.at(end, "known", "content")):
        end = word.end
        if not greedy:
            break
        if sentence.match(end, "of known"):
            end += 1
    return end

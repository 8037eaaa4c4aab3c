"""What a person does not want. A negation reaches only the thing that it names: "não quero show, só jantar"."""

from collections.abc import Iterator

from lexicon.request import Language
from lexicon.sentence import Mark, Sentence

_LONGEST_LEAD = 7
_LONGEST_THING = 4
_MOST_THINGS = 5


def refused_tokens(sentence: Sentence, language: Language) -> set[int]:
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
    for _ in range(_MOST_THINGS):
        start = _past_lead(sentence, at)
        at = _thing_end(sentence, start, greedy=negation.name == "not")
        yield from range(start, at)
        if at == start or not (joiner := sentence.at(at, "or")):
            return
        at = joiner.end


def _past_lead(sentence: Sentence, start: int) -> int:
    at = start
    while at < start + _LONGEST_LEAD and not sentence.at(at, "known") and (lead := sentence.at(at, "wanting")):
        at = lead.end
    return at


def _thing_end(sentence: Sentence, start: int, *, greedy: bool) -> int:
    """After "sem" one word or phrase is refused; after "não quero" a whole run, such as "comer comida japonesa"."""
    end = start
    while end < start + _LONGEST_THING and (word := sentence.at(end, "known", "content")):
        end = word.end
        if not greedy:
            break
        if sentence.match(end, "of known"):
            end += 1
    return end

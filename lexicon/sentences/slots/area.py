"""The neighbourhood or town that a sentence asks for, and the ends of a journey.

A listed name is an area almost anywhere. Any other needs a word such as "in" or "perto de" before it, and after
the vaguer ones ("no", "na") a capital letter too: "no Cambuí" is a place, and "no capricho" is not.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from lexicon.sentences.sentence import Mark, Sentence
from lexicon.vocabulary.vocabulary import Vocabulary

_MAX_NAME_LENGTH = 5
_MAX_UNCAPITALISED_NAME_LENGTH = 3

Span = tuple[int, int]


class _Candidate(NamedTuple):
    doubt: int
    """The least doubtful wins, and of equals the first."""
    start: int
    end: int


def read_ends(sentence: Sentence, vocabulary: Vocabulary) -> tuple[Span | None, Span | None]:
    """The origin and the destination. After "for" or "da" only a listed name is one: "ônibus da Cometa" has none."""
    listed = _listed(sentence, vocabulary)

    def first(sure: str, vague: str) -> Span | None:
        for match in sentence.find(f"{sure}|{vague} the?"):
            start = match.end
            end = max(listed.get(start, start), _capitalised_end(sentence, start))
            is_place = start in listed or (match.get(sure) and not _is_subject(sentence, start, end))
            if end > start and is_place and not sentence.before(start, "in_the", "in", "far_from"):
                for at in range(start, end):
                    sentence.add(Mark("journey_end", at, at + 1, ""))
                return start, end
        return None

    return first("out_of", "maybe_out_of"), first("towards", "maybe_towards")


def read_area(
    sentence: Sentence, vocabulary: Vocabulary, *, is_journey: bool, but: Collection[Span | None]
) -> Span | None:
    """Where its name starts and ends. The ends of a journey are not the area that it is in."""
    listed, ends = _listed(sentence, vocabulary), {span[0] for span in but if span}
    candidates = [*_introduced(sentence, listed), *_unintroduced(sentence, listed, is_journey=is_journey)]
    wanted = [one for one in candidates if one.start not in ends and not sentence.lately(one.start, "far_from", 1)]
    if not wanted:
        return None
    _, start, end = min(wanted)
    sentence.claim(start, end)
    return start, end


def _listed(sentence: Sentence, vocabulary: Vocabulary) -> dict[int, int]:
    words = [token.word for token in sentence.tokens]
    found = ((start, end) for start, end, _ in vocabulary.areas.scan(words) if not sentence.claimed[start])
    return {start: end for start, end in found if not _ends_a_subject(sentence, start, end)}


def _ends_a_subject(sentence: Sentence, start: int, end: int) -> bool:
    """As the towns do in "ceia de Natal" and "pastel de Belém"."""
    known = sentence.before(end, "known")
    return known is not None and known.start < start and bool(sentence.before(start, "of"))


def _introduced(sentence: Sentence, listed: dict[int, int]) -> Iterator[_Candidate]:
    for match in sentence.find("in|in_the|at_place the? district?"):
        start = match.start + 1 if match.start + 1 in listed else match.end
        if match.get("at_place") and (start not in listed or sentence.before(start, "known")):
            continue
        is_sure = bool(match.get("district") or (match.get("in") and not match.get("the")))
        named = _capitalised_end(sentence, start)
        if start in listed and not _is_subject(sentence, start, listed[start] + 1):
            yield _Candidate(2 if match.get("at_place") else 0, start, max(named, listed[start]))
        elif named > start and not _is_subject(sentence, start, named):
            is_venue = sentence.before(named, "known") and not sentence.before(named, "place_word")  # "Plaza Hotel"
            yield _Candidate(3 if is_venue else 0 if match.get("in") else 1, start, named)
        elif (end := _plain_end(sentence, start)) > start and (
            is_sure or sentence.at(start, "place_word") or sentence.at(end, "surroundings")
        ):
            yield _Candidate(3, start, end)


def _unintroduced(sentence: Sentence, listed: dict[int, int], *, is_journey: bool) -> Iterator[_Candidate]:
    for start, end in listed.items():
        is_team = sentence.before(start, "known") and sentence.before(start, "of")  # "jogo do Flamengo"
        is_leg = sentence.before(start, "from") or (is_journey and sentence.before(start, "bound_for", over="the"))
        is_name = end - start > 1 or sentence.at(start, "always_place") or (start and _is_capitalised(sentence, start))
        if is_name and not is_leg and not (is_team or _is_subject(sentence, start, end)):
            yield _Candidate(2, start, end)
    if not is_journey:
        for match in sentence.find("visiting the?"):
            end = _capitalised_end(sentence, match.end)
            if end > match.end and not _is_subject(sentence, match.end, end):
                yield _Candidate(4, match.end, end)


def _is_subject(sentence: Sentence, start: int, end: int) -> bool:
    """Whether one phrase of the vocabulary covers all of it: "no Cinema", "centro cultural"."""
    known = sentence.at(start, "known", "not_place")
    return known is not None and known.end >= end


def _is_capitalised(sentence: Sentence, at: int) -> bool:
    return at < len(sentence) and not sentence.claimed[at] and sentence.tokens[at].text[0].isupper()


def _capitalised_end(sentence: Sentence, start: int) -> int:
    end = at = start
    while at < start + _MAX_NAME_LENGTH and _is_capitalised(sentence, at):
        word = sentence.tokens[at].text
        is_initials = word.isupper() and 2 <= len(word) <= 3
        if is_initials and end > start:  # a state after its town
            break
        if not (sentence.is_content(at) or is_initials or sentence.at(at, "place_word")):
            break
        end = at = at + 1
        if link := sentence.at(at, "name_link") or (sentence.before(at, "shortened") and sentence.at(at, "dot")):
            at = link.end
    return end


def _plain_end(sentence: Sentence, start: int) -> int:
    end = start
    while end < start + _MAX_UNCAPITALISED_NAME_LENGTH and sentence.at(end, "name", "place_word"):
        if sentence.at(end, "not_place") or sentence.keys[end].endswith("ing"):
            break
        end += 1
    return start if end == start + 1 and sentence.at(start, "place_word") else end

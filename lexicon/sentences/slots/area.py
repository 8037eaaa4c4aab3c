"""Reads the neighbourhood or town that a sentence asks for, and the ends of a journey.

A listed name is an area almost anywhere. Any other needs a word such as "in" or "perto de" before it, and after
the vaguer ones ("no", "na") a capital letter too: "no Cambuí" is a place, and "no capricho" is not.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from lexicon.sentences.clauses import preamble_end
from lexicon.sentences.sentence import Mark, Match, Sentence
from lexicon.vocabulary.topics import find_terms, group, kind_of
from lexicon.vocabulary.vocabulary import Vocabulary

_MAX_NAME_LENGTH = 5
_MAX_UNCAPITALISED_NAME_LENGTH = 3
_INFINITIVE_ENDINGS = ("ar", "er", "ir")

Span = tuple[int, int]


class _Candidate(NamedTuple):
    doubt: int
    """The least doubtful wins, and of equals the first."""
    start: int
    end: int


def read_ends(sentence: Sentence, vocabulary: Vocabulary, *, is_journey: bool) -> tuple[Span | None, Span | None]:
    """Returns the origin and the destination. What is not known to be a journey has both or neither."""
    listed = _listed(sentence, vocabulary)
    origin = _end_after(sentence, listed, "out_of", "maybe_out_of")
    destination = _end_after(sentence, listed, "towards", "maybe_towards")
    if is_journey and not (origin and destination):
        origin, destination = next(_joined_ends(sentence, listed), (origin, destination))
    if not is_journey and not (origin and destination and origin[1] < destination[0] <= origin[1] + 2):
        return None, None
    for span in filter(None, (origin, destination)):
        for at in range(*span):
            sentence.add(Mark("journey_end", at, at + 1, ""))
    return origin, destination


def _end_after(sentence: Sentence, listed: dict[int, int], sure: str, vague: str) -> Span | None:
    """After a vague word such as "for" or "da", only a listed name is a place: "ônibus da Cometa" has none."""
    for match in sentence.find(f"{sure}|{vague} the?"):
        if sentence.before(match.start, "addressing"):
            continue
        start = match.end
        end = _name_end(sentence, listed, start)
        if end == start and match.get(sure) and not match.get("the"):
            end = _uncapitalised_end(sentence, match)
        is_place = start in listed or (match.get(sure) and not _is_subject(sentence, start, end))
        is_elsewhere = sentence.before(start, "in_the", "in", "far_from") and match.marks[0].end - match.start == 1
        if end > start and is_place and not is_elsewhere and not sentence.before(start, "far_from"):
            return start, end
    return None


def _uncapitalised_end(sentence: Sentence, cue: Match) -> int:
    """Reads the town in "ônibus pra cunha amanhã": unlisted words between a word for travel and the end of a phrase."""
    end = _plain_end(sentence, cue.end)
    follows_travel = sentence.before(cue.start, "known", "going") or sentence.before(cue.end, "known")
    closes_phrase = end == len(sentence) or sentence.claimed[end] or sentence.at(end, "after_place", "comma", "stop")
    may_be_a_verb = end > cue.end and sentence.keys[cue.end].endswith(_INFINITIVE_ENDINGS)
    return (
        end
        if follows_travel and closes_phrase and not may_be_a_verb and not sentence.before(cue.end, "of")
        else cue.end
    )


def _joined_ends(sentence: Sentence, listed: dict[int, int]) -> Iterator[tuple[Span, Span]]:
    """Yields the ends in "Santos → Paraty", "between Oslo and Bergen" and, in lower case, "from oslo to bergen"."""
    start = 0
    while start < len(sentence):
        is_led = bool(sentence.before(start, "between"))
        if listed.get(start) in listed and not sentence.before(start, "link", "from"):  # "voo Recife Lisboa"
            yield (start, listed[start]), (listed[start], listed[listed[start]])
        # The first word of a sentence has a capital whatever it is.
        end = _name_end(sentence, listed, start) if start or start in listed else start
        if end == start and is_led:
            end = _plain_end(sentence, start)
        is_carrier = start not in listed and sentence.before(start, "with", "for", "at_place", "in_the") and not is_led
        if end > start and not is_carrier and not sentence.holds(start, end, "known"):
            other = _other_end(sentence, listed, (start, end), is_led=is_led)
            if other:
                yield (start, end), other
        start = max(end, start + 1)


def _other_end(sentence: Sentence, listed: dict[int, int], first: Span, *, is_led: bool) -> Span | None:
    joiners = "and" if sentence.before(first[0], "only_between") else "towards|leading_to"
    joiner = sentence.match(first[1], f"{joiners} the?")
    if joiner is None:
        return None
    start = joiner.end
    end = _name_end(sentence, listed, start)
    if end == start and is_led:
        end = _plain_end(sentence, start)
    return (start, end) if end > start and not _is_subject(sentence, start, end) else None


def _name_end(sentence: Sentence, listed: dict[int, int], start: int) -> int:
    return max(listed.get(start, start), _capitalised_end(sentence, start))


def read_area(
    sentence: Sentence, vocabulary: Vocabulary, *, is_journey: bool, but: Collection[Span | None]
) -> Span | None:
    """Returns where its name starts and ends. The ends of a journey are not the area that it is in."""
    listed, ends = _listed(sentence, vocabulary), {span[0] for span in but if span}
    candidates = [*_introduced(sentence, listed), *_unintroduced(sentence, listed, is_journey=is_journey)]
    eligible = [one for one in candidates if one.start not in ends and not sentence.lately(one.start, "far_from", 1)]
    if not eligible:
        return None
    # "I live in Boston, but need a hotel in Miami". A place that is only "near" may well be inside the first.
    wanted = [one for one in eligible if not _is_background(sentence, one.start)]
    is_another_town = any(not one.doubt and sentence.keys[one.start - 1] in ("in", "em") for one in wanted)
    _, start, end = min(wanted if is_another_town else eligible)
    sentence.claim(start, end)
    return start, end


def _is_background(sentence: Sentence, start: int) -> bool:
    cue = sentence.before(start, "in", "in_the")
    return start < preamble_end(sentence) or bool(cue and sentence.before(cue.start, "living"))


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
        if sentence.at(start, "always_place") and _capitalised_end(sentence, start + 1) > start + 1:
            start += 1  # "downtown Chicago" is in Chicago.
        named = _capitalised_end(sentence, start)
        if start in listed and not _is_subject(sentence, start, listed[start] + 1):
            yield _Candidate(2 if match.get("at_place") else 0, start, max(named, listed[start]))
        elif named > start and not _is_subject(sentence, start, named):
            is_venue = sentence.before(named, "known") and not sentence.before(named, "place_word")  # "Plaza Hotel"
            yield _Candidate(3 if is_venue else 0 if match.get("in") else 1, start, named)
        else:
            end = _plain_end(sentence, start)
            if end > start and (is_sure or sentence.at(start, "place_word") or sentence.at(end, "surroundings")):
                yield _Candidate(3, start, end)


def _unintroduced(sentence: Sentence, listed: dict[int, int], *, is_journey: bool) -> Iterator[_Candidate]:
    for start, end in listed.items():
        is_team = sentence.before(start, "known") and sentence.before(start, "of")  # "jogo do Flamengo"
        is_leg = sentence.before(start, "from") or (is_journey and sentence.before(start, "bound_for", over="the"))
        is_name = end - start > 1 or sentence.at(start, "always_place") or (start and _is_capitalised(sentence, start))
        is_surname = _is_in_a_name(sentence, start, end)
        if is_name and not is_leg and not (is_team or is_surname or _is_subject(sentence, start, end)):
            yield _Candidate(2, start, end)
    if not is_journey:
        for match in sentence.find("visiting the?"):
            end = _capitalised_end(sentence, match.end)
            if end > match.end and not _is_subject(sentence, match.end, end):
                yield _Candidate(4, match.end, end)


def _is_in_a_name(sentence: Sentence, start: int, end: int) -> bool:
    """Tells the towns in "Denzel Washington" and "with Orlando Bloom"."""
    is_first = sentence.before(start, "names", over="the") and sentence.is_titled(end) and sentence.at(end, "name")
    is_last = (
        sentence.is_titled(start - 1) and sentence.at(start - 1, "name") and not sentence.at(start - 1, "place_word")
    )
    return bool((is_first and not sentence.before(start, "towards")) or is_last)


def _is_subject(sentence: Sentence, start: int, end: int) -> bool:
    """Tells whether one phrase of the vocabulary covers all of it: "no Cinema", "centro cultural"."""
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
        end = at = at + 1 + sentence.is_hyphenated(at + 1)
        link = sentence.at(at, "name_link") or (sentence.before(at, "shortened") and sentence.at(at, "dot"))
        if link:
            at = link.end
    return end


def _is_a_value(sentence: Sentence, start: int, at: int) -> bool:
    """Tells whether the first word opens a kind or a class, as in "in premium economy" and "in blue"."""
    term = next(find_terms(sentence.keys[at : at + _MAX_UNCAPITALISED_NAME_LENGTH]), None)
    if at != start or term is None or term.start or sentence.at(at, "place_word"):
        return False
    kinds = [kind for kind in map(kind_of, term.topics) if kind and "country" not in kind.parents]
    is_whole = not sentence.at(at + term.end, "name", "place_word")
    return is_whole and bool(kinds or term.topics & group("values", "features", "properties"))


def _plain_end(sentence: Sentence, start: int) -> int:
    end = start
    while end < start + _MAX_UNCAPITALISED_NAME_LENGTH and sentence.at(end, "name", "place_word"):
        if sentence.at(end, "not_place") or sentence.keys[end].endswith("ing") or _is_a_value(sentence, start, end):
            break
        end += 1
    return start if end == start + 1 and sentence.at(start, "place_word") else end

"""Reads numbers by what they count or measure: "2 rooms", "one checked bag", "a rating of at least 4"."""

from collections.abc import Iterator, Mapping, Sequence

from lexicon.sentences.request import Detail, SaidTerm
from lexicon.sentences.sentence import Sentence
from lexicon.vocabulary.topics import Term, group, is_listed

_MAX_WORDS_BEFORE_NOUN = 2
_MAX_COUNT = 10**6
_MAX_AGE = 120
_DAYS_IN_A_WEEK = 7
_COUNTED_BY_AN_ARTICLE = frozenset({"child", "infant", "night", "week", "bag"})


def read_counts(sentence: Sentence, terms: Sequence[Term]) -> list[Detail]:
    """Claims the numbers of measures, so that they are not read as a party. Numbers of people stay unclaimed."""
    term_at = {term.start: term for term in terms}
    term_before = {term.end: term for term in terms}
    counts = []
    for match in sentence.find("number|a"):
        at = match.start
        value = 1.0 if match.get("a") else float(match.text("number"))
        noun = _noun_after(sentence, at, term_at) or _property_before(sentence, at, term_before)
        if _is_year(sentence, at, noun):
            counts.append(Detail("count", value, ("year",)))
        elif noun and value <= _MAX_COUNT and (not sentence.at(at, "a") or _is_one(sentence, at, noun)):
            counts.append(_count(sentence, at, value, noun))
            if noun.end <= at:
                sentence.claim(at, at + 1)
        elif _is_labelled(sentence, at, term_before.get(at)) and value <= _MAX_COUNT:
            counts.append(_count(sentence, at, value, term_before[at]))
    return counts


def zero_counts(terms: Sequence[SaidTerm]) -> Iterator[Detail]:
    """Yields a zero for "no bags" and for "a direct flight"."""
    for term in terms:
        if term.wanted is False and "bag" in term.topics:
            yield Detail("count", 0, ("bag",), term.words, is_ceiling=True)
        elif (term.wanted and "nonstop" in term.topics) or (term.wanted is False and "stop" in term.topics):
            yield Detail("count", 0, ("stop",), term.words, is_ceiling=True)


def count_of(topic: str, counts: Sequence[Detail]) -> int | None:
    """Returns the first whole count of this topic."""
    return next(_whole_counts(topic, counts), None)


def length_in_nights(counts: Sequence[Detail]) -> int | None:
    weeks = count_of("week", counts) or 0
    return count_of("night", counts) or weeks * _DAYS_IN_A_WEEK + (count_of("day", counts) or 0) or None


def _whole_counts(topic: str, counts: Sequence[Detail]) -> Iterator[int]:
    for count in counts:
        if topic in count.roles and isinstance(count.value, float) and count.value.is_integer():
            yield int(count.value)


def _count(sentence: Sentence, at: int, value: float, noun: Term) -> Detail:
    listed = noun.topics & group("counted", "properties")
    roles = ("age", "term") if "year" in listed and value <= _MAX_AGE else tuple(sorted(listed or noun.topics))
    words = tuple(token.word for token in sentence.tokens[noun.start : noun.end])
    is_ceiling = bool(sentence.before(at, "ceiling", over="about") or sentence.at(noun.end, "at_most"))
    return Detail("count", value, roles, words, is_ceiling=is_ceiling)


def _noun_after(sentence: Sentence, at: int, term_at: Mapping[int, Term]) -> Term | None:
    """Returns the listed noun that the number counts, past an adjective or two, or else the very next word."""
    lead = sentence.match(at + 1, "or_more|dash") or (sentence.match(at + 1, "and") if _is_plus(sentence, at) else None)
    start = lead.end if lead else at + 1
    for place in range(start, start + _MAX_WORDS_BEFORE_NOUN + 1):
        term = term_at.get(place)
        if term and not term.topics.isdisjoint(group("counted", "properties")):
            return term
        if not sentence.is_content(place) or sentence.is_plural(place):
            break
    return term_at.get(start) if sentence.is_content(start) else None


def _is_labelled(sentence: Sentence, at: int, before: Term | None) -> bool:
    """Tells whether an unlisted word says what a bare figure is: "aro 15", "platform 9"."""
    is_figure = not sentence.tokens[at].is_word and not sentence.at(at + 1, "person", "unit")
    return is_figure and before is not None and not is_listed(before.topics)


def _is_plus(sentence: Sentence, at: int) -> bool:
    return at + 1 < len(sentence) and sentence.keys[at + 1] == "+"


def _property_before(sentence: Sentence, at: int, term_before: Mapping[int, Term]) -> Term | None:
    for _ in range(_MAX_WORDS_BEFORE_NOUN + 2):
        term = term_before.get(at)
        if term:
            return term if term.topics & group("properties") - {"price", "seat", "hours"} else None
        link = sentence.before(at, "valued")
        if link is None:
            break
        at = link.start
    return None


def _is_year(sentence: Sentence, at: int, noun: Term | None) -> bool:
    if not sentence.at(at, "year"):
        return False
    if noun and noun.start > at and noun.topics.isdisjoint(group("things")):  # "a 2019 Malbec", but "2000 miles"
        return sentence.is_titled(noun.start) and not sentence.is_plural(noun.start)
    return bool(noun or sentence.before(at, "dated"))


def _is_one(sentence: Sentence, at: int, noun: Term) -> bool:
    """Tells "with a child" and "de um quarto", which count, from "I need a room"."""
    if noun.start != at + 1 or not sentence.before(at, "with", "and", "lasting", "only"):
        return False
    describes = sentence.before(at, "content", over="of") or sentence.before(at, "with", "only")
    is_numeral = sentence.tokens[at].number == 1 and describes
    return not noun.topics.isdisjoint(group("counted") if is_numeral else _COUNTED_BY_AN_ARTICLE)

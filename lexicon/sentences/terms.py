"""Reads the words of a sentence as topics, each wanted or refused. They choose enum values and set booleans."""

from bisect import bisect_right
from collections.abc import Collection, Sequence

from lexicon.sentences.clauses import preamble_end
from lexicon.sentences.mentions import Mention
from lexicon.sentences.request import Language, SaidTerm
from lexicon.sentences.sentence import Sentence
from lexicon.vocabulary.topics import Term, find_terms, group, is_listed, topics_in
from lexicon.vocabulary.vocabulary import Kind

_NEGATION_REACH = 4
_EVERYDAY_ADJECTIVES = frozenset({"large", "small", "outdoor", "indoor", "expensive", "hard", "easy"})
"""Before anything is asked, these choose no value: "I have a big problem", "it is cold outside"."""
_NEGATING_PREFIXES = ("un", "non")


def locate_terms(sentence: Sentence, mentions: Sequence[Mention], hidden: Collection[int]) -> list[Term]:
    """Returns the terms outside the `hidden` tokens: the beach in "Long Beach" is no feature."""
    keys = ["" if at in hidden else key for at, key in enumerate(sentence.keys)]
    for mention in mentions:
        if mention.root and mention.start not in hidden:
            keys[mention.start] = mention.root
    return list(find_terms([_without_prefix(key) for key in keys]))


def _without_prefix(key: str) -> str:
    """Returns the feature that "unfurnished" or "nonsmoking" refuses, and any other word as it is."""
    for prefix in _NEGATING_PREFIXES:
        if key.startswith(prefix) and not topics_in(key.removeprefix(prefix)).isdisjoint(group("features")):
            return key.removeprefix(prefix)
    return key


def read_terms(
    sentence: Sentence, terms: Sequence[Term], mentions: Sequence[Mention], language: Language, refused: Collection[int]
) -> tuple[SaidTerm, ...]:
    """Returns one for each term. `refused` holds the tokens that the sentence's refusals have claimed."""
    verbs = {mention.start for mention in mentions if mention.kind is Kind.VERB}
    asking_from = preamble_end(sentence)
    listed_at = {term.start for term in terms if is_listed(term.topics)}
    breaks = sorted([asking_from, *(mark.end for mark in sentence.marks("stop"))])
    said = []
    for term in terms:
        is_one_word = term.end == term.start + 1
        is_refused = (is_one_word and term.start in refused) or _is_negated(sentence, term, language)
        is_small_talk = term.end <= asking_from and term.topics <= _EVERYDAY_ADJECTIVES and term.end not in listed_at
        said.append(
            SaidTerm(
                topics=term.topics,
                words=tuple(token.word for token in sentence.tokens[term.start : term.end]),
                text=sentence.spelling(term.start, term.end),
                wanted=None if is_small_talk or _is_indifferent(sentence, term) else not is_refused,
                is_incidental=bool(sentence.before(term.start, "along_with", over="determiner")),
                is_verb=term.start in verbs,
                stretch=bisect_right(breaks, term.start),
                opens_theme=bool(sentence.before(term.start, "concerning", over="determiner")),
                start=term.start,
                end=term.end,
                link=sentence.tokens[term.start - 1].text if sentence.before(term.start, "of") else "",
            )
        )
    return tuple(said)


def _is_negated(sentence: Sentence, term: Term, language: Language) -> bool:
    """Tells "no pets", "pets are not allowed" and "smoke-free" from "pets" and "a no-frills hotel with a pool"."""
    is_listed = not term.topics.isdisjoint(group("features", "diets"))
    if sentence.match(term.end, "is? forbidden") or (is_listed and _is_free_of(sentence, term)):
        return True
    at = term.start
    if _without_prefix(sentence.keys[at]) != sentence.keys[at]:
        return True
    for _ in range(_NEGATION_REACH):
        if sentence.before(at, "not", "without", "zero") or (language == "en" and sentence.before(at, "no")):
            return True
        lead = sentence.before(at, "wanting", "allowing", "degree")
        if lead is None:
            break
        at = lead.start
    return False


def _is_free_of(sentence: Sentence, term: Term) -> bool:
    is_next = term.end < len(sentence) and sentence.keys[term.end] == "free"
    return is_next and bool(sentence.before(term.end, "diet", "unwelcome"))


def _is_indifferent(sentence: Sentence, term: Term) -> bool:
    is_before = sentence.lately(term.start, "indifferent", _NEGATION_REACH - 1)
    return bool(is_before or sentence.match(term.end, "is? unimportant"))

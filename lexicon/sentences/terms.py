"""Reads the words of a sentence as topics, each wanted or refused. They choose enum values and set booleans."""

from collections.abc import Collection, Sequence

from lexicon.sentences.mentions import Mention
from lexicon.sentences.request import Language, SaidTerm
from lexicon.sentences.sentence import Sentence
from lexicon.vocabulary.topics import Term, find_terms, group
from lexicon.vocabulary.vocabulary import Kind

_NEGATION_REACH = 4


def locate_terms(sentence: Sentence, mentions: Sequence[Mention], hidden: Collection[int]) -> list[Term]:
    """Returns the terms outside the `hidden` tokens: the beach in "Long Beach" is no feature."""
    keys = ["" if at in hidden else key for at, key in enumerate(sentence.keys)]
    for mention in mentions:
        if mention.root and mention.start not in hidden:
            keys[mention.start] = mention.root
    return list(find_terms(keys))


def read_terms(
    sentence: Sentence, terms: Sequence[Term], mentions: Sequence[Mention], language: Language
) -> tuple[SaidTerm, ...]:
    """Leaves out what the person does not care about: "I don't need wifi" neither wants nor refuses it."""
    verbs = {mention.start for mention in mentions if mention.kind is Kind.VERB}
    said: list[SaidTerm] = []
    previous_end = -1
    for term in terms:
        if _is_indifferent(sentence, term):
            continue
        # A negation reaches the words that follow its first: "no live music", "sem cebola ou alho".
        continues = term.start == previous_end or (term.start == previous_end + 1 and sentence.at(previous_end, "or"))
        is_refused = is_negated(sentence, term, language) or bool(continues and said and _spreads(said[-1], term))
        tokens = sentence.tokens[term.start : term.end]
        said.append(
            SaidTerm(
                topics=term.topics,
                words=tuple(token.word for token in tokens),
                text=sentence.spelling(term.start, term.end),
                wanted=not is_refused,
                is_incidental=bool(sentence.before(term.start, "along_with", over="determiner")),
                is_verb=term.start in verbs,
            )
        )
        previous_end = term.end
    return tuple(said)


def is_negated(sentence: Sentence, term: Term, language: Language) -> bool:
    """Tells "no pets", "pets are not allowed" and "smoke-free" from "pets" and "a no-frills hotel with a pool"."""
    is_listed = not term.topics.isdisjoint(group("features", "diets"))
    if sentence.match(term.end, "is? forbidden") or (is_listed and _is_free_of(sentence, term)):
        return True
    at = term.start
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


def _spreads(previous: SaidTerm, term: Term) -> bool:
    """A "non-smoking hotel" refuses no hotel."""
    return not previous.wanted and term.topics.isdisjoint(group("things", "counted"))


def _is_indifferent(sentence: Sentence, term: Term) -> bool:
    is_before = sentence.lately(term.start, "indifferent", _NEGATION_REACH - 1)
    return bool(is_before or sentence.match(term.end, "is? unimportant"))

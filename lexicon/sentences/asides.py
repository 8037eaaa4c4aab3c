"""Sets aside what a person only tells on the way to a request: "I had pizza yesterday, so today I'd like tacos"."""

from collections.abc import Sequence

from lexicon.sentences.clauses import Clause, preamble_end, split_clauses
from lexicon.sentences.mentions import Mention
from lexicon.sentences.sentence import Sentence
from lexicon.vocabulary.topics import group, parents_of, topics_in

_SIGNS_OF_A_WISH = ("ask", "requesting", "question", "not", "without", "no", "liking", "arrived")


def claim_asides(sentence: Sentence, mentions: Sequence[Mention]) -> None:
    """Claims their words, so that they give no subject, place, date or value."""
    for match in sentence.find("my content kin|crowd"):
        topics = topics_in(sentence.keys[match.start + 1])
        if "cuisine" in parents_of(topics) and topics.isdisjoint(group("diets")):  # "my Italian friend"
            sentence.claim(match.start + 1, match.start + 2)
    if not sentence.marks("aside"):
        return
    clauses = split_clauses(sentence, mentions)
    asides = [clause for clause in clauses if _is_an_aside(sentence, clause)]
    rest = (mention for clause in clauses if clause not in asides for mention in clause.mentions)
    if any(mention.tags for mention in rest):
        for clause in asides:
            sentence.claim(clause.start, clause.end)


def _is_an_aside(sentence: Sentence, clause: Clause) -> bool:
    """One that asks, refuses or names a diet is none, and nor is the film of "dinner and a film from last year"."""
    is_told = sentence.at(clause.start, "aside", "speaker") or clause.end <= preamble_end(sentence)
    matters = sentence.holds(clause.start, clause.end, *_SIGNS_OF_A_WISH)
    if matters or not (is_told and sentence.holds(clause.start, clause.end, "aside")):
        return False
    return topics_in(sentence.spelling(clause.start, clause.end)).isdisjoint(group("diets"))

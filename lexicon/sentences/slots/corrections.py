"""Reads a number that is taken back in the same breath: "pra 5, não, pra 6" and "for 4, actually 6"."""

from lexicon.sentences.sentence import Sentence

# "5, não pra 6" refuses the 6, so a bare "não" corrects only between commas.
_CORRECTIONS = ("number comma? correction comma? for|at? number", "number comma not comma for|at? number")


def corrected(sentence: Sentence) -> Sentence:
    """Returns the sentence with the second number in the place of the first."""
    for pattern in _CORRECTIONS:
        for match in sentence.find(pattern):
            repeated = match.get("for", "at")
            if repeated is None or sentence.before(match.start, repeated.name):  # not "for 4, actually at 8"
                wrong, right = sentence.tokens[match.start], sentence.tokens[match.end - 1]
                return Sentence(sentence.text[: wrong.start] + sentence.text[right.start :])
    return sentence

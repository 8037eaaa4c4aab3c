"""Recognises a wish to cancel or move a booking, which is no request for more of what was booked."""

from lexicon.sentences.clauses import split_clauses
from lexicon.sentences.mentions import Mention
from lexicon.sentences.sentence import Mark, Sentence

_BOOKING_REACH = 4


def read_cancelling(sentence: Sentence, mentions: list[Mention]) -> tuple[bool, list[Mention]]:
    """Returns whether the sentence asks to cancel, and the mentions that are not about that booking.

    "Cancel my hotel and find me a hostel" still asks for the hostel.
    """
    verbs = [mark for mark in sentence.marks("cancel") if not sentence.lately(mark.start, "may", 1)]
    verbs = [verb for verb in verbs if not sentence.lately(verb.start, "not", 3)]
    verbs = sorted([*verbs, *_undoing_verbs(sentence)], key=lambda verb: verb.start)
    if not verbs:
        return False, mentions
    starts = {verb.start for verb in verbs}
    for clause in split_clauses(sentence, mentions):
        cancels = not starts.isdisjoint(range(clause.start, clause.end))
        is_new_request = clause.start > verbs[0].start and sentence.holds(clause.start, clause.end, "ask")
        if cancels or not is_new_request:
            sentence.claim(clause.start, clause.end)
    return True, [mention for mention in mentions if not sentence.claimed[mention.start]]


def _undoing_verbs(sentence: Sentence) -> list[Mark]:
    """Returns the verbs such as "change" that are said of one's own booking."""
    bookings = [mark for mark in sentence.marks("booking") if sentence.lately(mark.start, "own", 2)]
    return list(filter(None, (sentence.lately(mark.start, "undo", _BOOKING_REACH) for mark in bookings)))

"""A sentence becomes a `Request`."""

import datetime as dt

from lexicon.request import Part, Request, Slots
from lexicon.text import content_words
from lexicon.vocabulary import Vocabulary


def read_request(text: str, vocabulary: Vocabulary, *, today: dt.date, currency: str) -> Request:
    words = tuple(content_words(text))
    parts = tuple(Part((tag,), words) for tag in vocabulary.tags_in(text)) or (Part((), words),)
    return Request(text, parts=parts, slots=Slots(currency=currency))

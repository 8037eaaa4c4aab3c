"""Cuts a text into words, numbers and punctuation. A number is one token, however many words spell it."""

import re
from typing import NamedTuple

from lexicon.words.normalize import fold
from lexicon.words.numbers import read_digits, read_spelled

_PIECE = re.compile(
    r"""
      (?<=[^\W\d_]) [-'’`´"] (?=[^\W\d_])                       # inside a word: only a gap
    | (   [0-9]{4}-[0-9]{1,2}-[0-9]{1,2} | [0-9]{1,2}-[0-9]{1,2}-[0-9]{4}
        | [1-9][0-9]{0,2} (?:['’\u00a0\u2009\u202f][0-9]{3})+ (?:[.,][0-9]+)? (?![0-9])
        | (?:(?<=[$€£])|(?<=[$€£]\s)) [1-9][0-9]{0,2} (?:[ ][0-9]{3})+ (?:[.,][0-9]+)? (?![0-9])  # not "for 4 200"
        | [0-9]+ (?:[.,:/][0-9]+)* (?:(?:st|nd|rd|th|º|ª|°)(?![^\W\d_]))?
        | (?:r|us|u)\$ | [ap]\.m\b\.? | [pcsw]/(?![0-9]{2}/)
        | (?:[^\W\d_]|[\u0300-\u036f])+
        | [^\s\u00ad\u200b-\u200d\ufe0f\ufeff] | \n
      )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ORDINAL = re.compile(r"([0-9]{1,4})(?:st|nd|rd|th|o|a|°)")
_SHORTHAND = {
    "p/": "para",
    "c/": "com",
    "s/": "sem",
    "w/": "with",
    "a.m": "am",
    "a.m.": "am",
    "p.m": "pm",
    "p.m.": "pm",
}


class Token(NamedTuple):
    text: str
    """As it was spelled."""
    word: str
    """Folded."""
    start: int
    end: int
    number: float | None = None
    is_ordinal: bool = False

    @property
    def is_word(self) -> bool:
        return self.word[:1].isalpha()


def tokenize(text: str) -> list[Token]:
    pieces = [piece for piece in _PIECE.finditer(text) if piece[1]]
    words = [_word(piece[1]) for piece in pieces]
    tokens = []
    at = 0
    while at < len(pieces):
        word, (start, end) = words[at], pieces[at].span()
        is_scale = word == "mil" and at > 0 and words[at - 1].isdigit()  # "2 mil e quinhentos" holds no 1,500
        spelled = None if is_scale else read_spelled(words, at)
        ordinal = _ORDINAL.fullmatch(word)
        if spelled:
            word, end = " ".join(words[at : spelled.end]), pieces[spelled.end - 1].end()
            tokens.append(Token(text[start:end], word, start, end, spelled.value, spelled.is_ordinal))
        elif ordinal:
            tokens.append(Token(text[start:end], word, start, end, float(ordinal[1]), is_ordinal=True))
        else:
            tokens.append(Token(text[start:end], word, start, end, read_digits(word) if word[:1].isdigit() else None))
        at = spelled.end if spelled else at + 1
    return tokens


def token_words(phrase: str) -> tuple[str, ...]:
    """Returns the folded words that a listed phrase has inside a sentence, punctuation included."""
    if phrase.isascii() and phrase.replace(" ", "").isalpha():
        return tuple(phrase.lower().split())
    return tuple(_word(piece) for piece in _PIECE.findall(phrase) if piece)


def _word(piece: str) -> str:
    word = fold(piece)
    return _SHORTHAND.get(word, word)

"""Tells which language to answer in: by the little words, then by the known ones, then by spelling."""

import re
from collections.abc import Sequence

from lexicon.sentences.request import Language
from lexicon.vocabulary.topics import translate
from lexicon.words.normalize import stop_words
from lexicon.words.tokens import Token

_PORTUGUESE_SPELLING = re.compile(r"[ãõçáíóúâêô]|lh|nh|ei[rt]|(?:[^e]ar|[aeo]ria|[^t]te|ante|[^aeiouy][ao]s?)$")
_ENGLISH_SPELLING = re.compile(r"[kwy]|th|sh|gh|ph|ct|ee|ea|oo|([bdfglmnpt])\1|(?:ie|[bcdfghnpt])s?$")
_STOP_WORD_WEIGHT, _KNOWN_WORD_WEIGHT = 4, 2


def guess_language(tokens: Sequence[Token], default: Language) -> Language:
    lead = sum(_lead_of_portuguese(token) for token in tokens if token.is_word)
    if lead == 0:
        return default
    return "pt" if lead > 0 else "en"


def _lead_of_portuguese(token: Token) -> int:
    """Returns how much more a word speaks for Portuguese than for English."""
    is_english, is_portuguese = token.word in stop_words("en"), token.word in stop_words("pt")
    if is_english or is_portuguese:
        return _STOP_WORD_WEIGHT * (is_portuguese - is_english)
    is_english, is_portuguese = bool(translate(token.word, "pt")), bool(translate(token.word, "en"))
    if is_english != is_portuguese:
        return _KNOWN_WORD_WEIGHT * (is_portuguese - is_english)
    spelling = token.text.lower()
    return bool(_PORTUGUESE_SPELLING.search(spelling)) - bool(_ENGLISH_SPELLING.search(spelling))

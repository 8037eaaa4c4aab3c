"""Which language to answer in: by the little words, and where there are none, by how the words are spelled."""

import re
from collections.abc import Sequence

from lexicon.sentences.request import Language
from lexicon.words.normalize import stop_words
from lexicon.words.tokens import Token

_PORTUGUESE_SPELLING = re.compile(r"[ãõçáíóúâêô]|lh|nh|ei[rt]|(?:[^e]ar|[aeo]ria|[^t]te|ante|[^aeiouy][ao]s?)$")
_ENGLISH_SPELLING = re.compile(r"[kwy]|th|sh|gh|ph|ct|ee|ea|oo|([bdfglmnpt])\1|(?:ie|[bcdfghnpt])s?$")
_STOP_WORD_WEIGHT = 4


def guess_language(tokens: Sequence[Token], default: Language) -> Language:
    english, portuguese = stop_words("en"), stop_words("pt")
    lead = 0
    for token in tokens:
        if token.word in english or token.word in portuguese:
            lead += _STOP_WORD_WEIGHT * ((token.word in portuguese) - (token.word in english))
        elif token.is_word:
            spelling = token.text.lower()
            lead += bool(_PORTUGUESE_SPELLING.search(spelling)) - bool(_ENGLISH_SPELLING.search(spelling))
    if lead == 0:
        return default
    return "pt" if lead > 0 else "en"

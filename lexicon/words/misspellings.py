"""Recognises two kinds of slip: spelling by ear ("xurrasco", "otel") and swapping two letters ("cinmea").

Neither looks for the nearest word: among so many, that is too often another word altogether.
"""

import re
from collections.abc import Iterator

_SOUNDS = {"ch": "x", "sh": "x", "ph": "f", "qu": "k", "lh": "li", "nh": "ni", "ce": "se", "ci": "si", "tz": "s"}
_LETTERS = str.maketrans({"c": "k", "z": "s", "y": "i", "w": "u", "h": None})
_PAIRS = re.compile("|".join(_SOUNDS))
_DOUBLED = re.compile(r"(.)\1+")
_MIN_SWAPPED_LENGTH, _MAX_SWAPPED_LENGTH = 6, 20


def sound_of(key: str) -> str:
    """Returns what all of a word's spellings by ear have in common."""
    return _DOUBLED.sub(r"\1", _PAIRS.sub(lambda pair: _SOUNDS[pair[0]], key).translate(_LETTERS))


def swaps(key: str) -> Iterator[str]:
    """Swaps each pair of letters but the first. Short words are left alone, being too often real swaps."""
    if _MIN_SWAPPED_LENGTH <= len(key) <= _MAX_SWAPPED_LENGTH:
        for at in range(1, len(key) - 1):
            yield key[:at] + key[at + 1] + key[at] + key[at + 2 :]

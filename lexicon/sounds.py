"""A key shared by the ways one word gets spelled by ear: "xurrasco", "farmassia", "otel", "atttraction".

It only merges letters that sound alike; it does not look for the nearest word.
"""

import re

_SOUNDS = {"ch": "x", "sh": "x", "ph": "f", "qu": "k", "lh": "li", "nh": "ni", "ce": "se", "ci": "si", "tz": "s"}
_LETTERS = str.maketrans({"c": "k", "z": "s", "y": "i", "w": "u", "h": None})
_PAIRS = re.compile("|".join(_SOUNDS))
_DOUBLED = re.compile(r"(.)\1+")


def sound_of(key: str) -> str:
    return _DOUBLED.sub(r"\1", _PAIRS.sub(lambda pair: _SOUNDS[pair[0]], key).translate(_LETTERS))

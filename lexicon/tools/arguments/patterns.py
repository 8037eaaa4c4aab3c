"""A stranger's regular expression runs only when its worst case is plainly small."""

import re

MAX_PATTERN_LENGTH = 500
MAX_PATHS = 200_000

_ATOM = re.compile(r"\\[^1-9]|\[\^?\]?(?:\\.|[^\]\\])*\]", re.DOTALL)
_UNBOUNDED = re.compile(r"\)[*+{]|\(\?|\\")  # repeated groups, lookaround and flags, back references
_REPEAT = re.compile(r"[*+]|\{[0-9]*,[0-9]*\}")
_SET_OPERATION = re.compile(r"\[\[|--|&&|~~|\|\|")  # Python warns of these


def matches(pattern: str, text: str) -> bool | None:
    """None when the pattern is not safe to run, or is not one that Python reads."""
    if len(pattern) > MAX_PATTERN_LENGTH or _SET_OPERATION.search(pattern):
        return None
    skeleton = _ATOM.sub("x", pattern).replace("(?:", "(")
    forks = skeleton.count("|") + skeleton.count("?")
    repeats = len(_REPEAT.findall(skeleton)) + (not skeleton.startswith("^"))
    if _UNBOUNDED.search(skeleton) or 2**forks * (len(text) + 1) ** repeats > MAX_PATHS:
        return None
    try:
        return re.search(pattern, text, re.ASCII) is not None
    except (re.error, OverflowError, RecursionError):
        return None

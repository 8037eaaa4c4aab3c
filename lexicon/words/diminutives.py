"""Guesses what an unlisted word comes from, so that the vocabulary need not list "hotelzinho" or "pizzaaa"."""

import re
from functools import lru_cache

_STRETCHED = re.compile(r"(.)\1{2,}")
_DIMINUTIVE = re.compile(r"(.{3,20})inh[oa]")
# Other endings need a longer stem: "cervejada" is beer, but "bancada" is no bank.
_DERIVED = re.compile(r"(.{5,20}?)(?:ao|ona|aco|[ae]ria|ada|eir[oa])")
_CONJUGATED = re.compile(r"(.{3,20}?[aei])(?:rmo|mo|ndo|rem|ria|riamo)")


@lru_cache(maxsize=4096)
def roots(key: str) -> tuple[str, ...]:
    """Returns the guesses, the likeliest first. Most are no word at all."""
    guesses = []
    if _STRETCHED.search(key):
        guesses += [_STRETCHED.sub(r"\1\1", key), _STRETCHED.sub(r"\1", key)]
    verb = _CONJUGATED.fullmatch(key)
    if verb:
        guesses.append(verb[1] + "r")
    noun = _DIMINUTIVE.fullmatch(key) or _DERIVED.fullmatch(key)
    if noun:
        stem = re.sub("qu$", "c", noun[1])
        guesses += [stem + vowel for vowel in (key[-1], "o", "e", "a")]
        guesses += [stem.removesuffix("z"), re.sub("nz$", "m", stem)]
    return tuple(guesses)

"""Splits typed maths into numbers, names and signs, each in one spelling."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

from tutor.lessons.errors import LessonError
from tutor.lessons.maths.tree import FUNCTIONS

MAX_LENGTH = 300

_SUPERSCRIPT = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿˣ]+")
_SUBSCRIPT = re.compile("[₀-₉]+")
_FRACTION_SIGN = re.compile("[¼-¾⅐-⅞]")
_NUMBER = r"(?:[0-9]+(?:[.,][0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+(?![0-9a-zA-Z^]))?"


class UnreadableMaths(LessonError):
    """The text is no number or expression. `problem` names the cause, for a page that speaks another language."""

    def __init__(self, problem: str, message: str, found: str = "") -> None:
        super().__init__("invalid", message, problem=problem, found=found)


@cache
def spellings() -> dict[str, Any]:
    return tomllib.loads(files("tutor.lessons").joinpath("data/maths.toml").read_text(encoding="utf-8"))


def normalize(text: str) -> str:
    """Returns the text with plain signs: `2·x²` becomes `2*x^(2)`."""
    if len(text) > MAX_LENGTH:
        raise UnreadableMaths("too_long", f"A number or an expression has up to {MAX_LENGTH} characters.")
    text = _SUPERSCRIPT.sub(r"^(\g<0>)", text)
    text = _SUBSCRIPT.sub(r"_\g<0>", text)
    text = _FRACTION_SIGN.sub(r" \g<0> ", text)
    text = unicodedata.normalize("NFKC", text)
    for sign, plain in spellings()["signs"].items():
        text = text.replace(sign, plain)
    return text.strip()


def tokenize(text: str) -> list[str]:
    """Known names are read in any case. Any other letter is a variable of its own, so `xy` is x times y."""
    synonyms = spellings()["synonyms"]
    names = sorted([*FUNCTIONS, *synonyms, *spellings()["greek_letters"], "frac"], key=len, reverse=True)
    pattern = rf"(?P<number>{_NUMBER})|(?P<name>(?i:{'|'.join(names)}))|\S"
    tokens = []
    for match in re.finditer(pattern, text.removesuffix(".")):
        token = match[0]
        if match["name"]:
            token = synonyms.get(token.lower(), token.lower())
        elif match["number"]:
            token = token.replace(",", ".")
        elif token == ".":
            token = "*"  # Brazilian schools write 2.x for a product.
        tokens.append(token)
    return tokens

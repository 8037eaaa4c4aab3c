"""Splits typed maths into numbers, names and signs, each in one spelling."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import Any

from tutor.lessons.errors import LessonError
from tutor.lessons.maths.tree import FUNCTIONS

MAX_LENGTH = 300

_SCRIPTS = {"<super>": "^({})", "<sub>": "_({})"}
# The "y =", "f'(x) =", "a_n =", "area ≈" or "dy/dx =" that people put before an answer.
_LEFT_SIDE = re.compile(r"^(?:[^\W\d]\w*['’′]*(?:\([\w, ]*\))?|d[a-z]?/d[a-z][^=]*)? *[=≈]")
_LATEX_ROOT = re.compile(r"sqrt *\[(\w+)\]")
_LATEX_FONT = re.compile(r"\\(?:operatorname|mathrm|text)\{(\w+)\}")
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
    """Returns the answer alone, in plain signs: `y = 2·x².` becomes `2*x^(2)`."""
    if len(text) > MAX_LENGTH:
        raise UnreadableMaths("too_long", f"A number or an expression has up to {MAX_LENGTH} characters.")
    text = "".join(sign for sign in text if unicodedata.category(sign) != "Cf")  # Pasted text has invisible marks.
    text = text.replace("º", "°")
    text = "".join(_SCRIPTS.get(script, "{}").format("".join(run)) for script, run in groupby(text, _script_of))
    text = _LATEX_ROOT.sub(r"sqrt_(\1)", text)
    text = _LATEX_FONT.sub(r" \1 ", text)
    text = _FRACTION_SIGN.sub(r" \g<0> ", text)
    text = unicodedata.normalize("NFKC", text)
    for sign, plain in spellings()["signs"].items():
        text = text.replace(sign, plain)
    text = _LEFT_SIDE.sub("", text.strip())
    if "=" in text:
        raise UnreadableMaths("equation", "Write only the result, with no = sign.")
    return text.strip().removesuffix(".")


def _script_of(sign: str) -> str:
    """Returns `<super>` for ², and `<sub>` for ₂."""
    return unicodedata.decomposition(sign).partition(" ")[0]


def tokenize(text: str) -> list[str]:
    """Known names are read in any case. Any other letter is a variable of its own, so `xy` is x times y."""
    synonyms = spellings()["synonyms"]
    names = sorted([*FUNCTIONS, *synonyms, *spellings()["greek_letters"], "frac"], key=len, reverse=True)
    pattern = rf"(?P<number>{_NUMBER})|(?P<name>(?i:{'|'.join(names)}))|\S"
    tokens = []
    for match in re.finditer(pattern, text):
        token = match[0]
        if match["name"]:
            token = synonyms.get(token.lower(), token.lower())
        elif match["number"]:
            token = token.replace(",", ".")
        elif token == ".":
            token = "*"  # Brazilian schools write 2.x for a product.
        tokens.append(token)
    return tokens

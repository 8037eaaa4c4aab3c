"""Grades an answer that the learner typed: a word, a number or an expression."""

import math
import re
import unicodedata

from tutor.lessons.blocks import TypedAnswer
from tutor.lessons.maths.numbers import read_number
from tutor.lessons.maths.parser import parse_expression
from tutor.lessons.maths.sampling import are_equal, has_values
from tutor.lessons.maths.tokens import UnreadableMaths

# U+0338 is left out: it is the stroke that makes ≠ of =.
_ACCENTS = re.compile("[\u0300-\u0337\u0339-\u036f]")
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
# Only these: a space before a dot or a dash can matter, as in `div .note` or `ls -l`.
_OPTIONAL_SPACE = re.compile(r"(?<=[,;:=+(\[{]) | (?=[,;=+)\]}])")
_ROUNDING_ERROR = 1e-12
_LARGEST_EXACT_INTEGER = 2**53


def is_accepted(activity: TypedAnswer, answer: str) -> bool:
    """Raises `UnreadableMaths` for a slip of the pen, which should not count as a wrong answer."""
    tolerance = activity.tolerance or 0
    match activity.kind:
        case "text":
            return _comparable(answer) in map(_comparable, activity.accepted)
        case "expression":
            expression = parse_expression(answer)
            return any(are_equal(expression, parse_expression(text), tolerance) for text in activity.accepted)
        case "number":
            expected = [value for text in activity.accepted for value in _accepted_values(text)]
            return any(_is_near(value, target, tolerance) for value in read_number(answer) for target in expected)


def check_accepted(activity: TypedAnswer, text: str) -> None:
    """Raises `UnreadableMaths` for an accepted answer that no learner could match."""
    if activity.kind == "number":
        _accepted_values(text)
    if activity.kind == "expression" and not has_values(parse_expression(text)):
        raise UnreadableMaths("not_a_number", "It has no real value at any point.")


def _accepted_values(text: str) -> list[float]:
    """Reads an accepted number. A tutor's point is always a decimal point, so 1.500 does not let 1500 pass."""
    values = read_number(text, arithmetic=True)
    if "%" in text or len(values) == 1:
        return values
    if "," in text:
        raise UnreadableMaths("not_a_number", f"It can mean {values[0]:g} or {values[1]:g}. Write it without a comma.")
    return [min(values, key=abs)]


def _is_near(value: float, target: float, tolerance: float) -> bool:
    if value.is_integer() and target.is_integer() and abs(target) <= _LARGEST_EXACT_INTEGER:
        return abs(value - target) <= tolerance
    return math.isclose(value, target, rel_tol=_ROUNDING_ERROR, abs_tol=tolerance * (1 + 1e-9))


def _comparable(text: str) -> str:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", text.casefold())).translate(_STRAIGHT_QUOTES)
    plain = _OPTIONAL_SPACE.sub("", " ".join(plain.split()))
    plain = re.sub(r"^`(.+)`$", r"\1", plain)
    return re.sub(r"(?<=\w)\.$", "", plain)

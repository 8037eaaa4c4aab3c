"""Reads a number as people type it: `0,75`, `3/4`, `1 1/2`, `1.234,5`, `75%`, `R$ 5`, `3*10^8` or `√2/2`."""

import math
import re
import unicodedata
from fractions import Fraction

from tutor.lessons.maths.parser import parse_expression
from tutor.lessons.maths.tokens import UnreadableMaths, normalize
from tutor.lessons.maths.tree import value_at, variables_of

_DIGITS = r"[0-9.,][0-9.,' _]*"
_DECIMAL = re.compile(rf"(?P<digits>{_DIGITS})(?:(?:e|[*x.] ?10 ?\^) ?\(?(?P<exponent>[-+]?[0-9]+)\)?)?", re.IGNORECASE)
_FRACTION = re.compile(r"(?:(?P<whole>[0-9]+) +)?(?P<top>[0-9]+) */ *(?P<bottom>-?0*[1-9][0-9]*)")
_BRACKETED = re.compile(r"^\(([^()]*)\)$")
_DOLLAR_SIGN = re.compile(r"\b[A-Z]{1,2}\$")


def read_number(text: str, *, arithmetic: bool = False) -> list[float]:
    """Returns each value that the text can mean: `1,500` is 1.5 or 1500, and `75%` is 0.75 or 75.

    Without `arithmetic`, a sum that is still to be worked out is refused: it may be the question itself.
    """
    text = "".join(sign for sign in _DOLLAR_SIGN.sub("", text) if unicodedata.category(sign) != "Sc")
    text = _BRACKETED.sub(r"\1", normalize(text))
    is_percentage = text.endswith("%")
    text = text.removesuffix("%").removesuffix("°").strip()
    sign = -1 if text.startswith("-") else 1
    unsigned = text[1:].strip() if text.startswith(("-", "+")) else text
    values = [sign * value for value in _plain_values(unsigned)] or [_constant_value(text, arithmetic)]
    if not all(map(math.isfinite, values)):
        raise UnreadableMaths("not_a_number", "That number is too large.")
    return [value / 100 for value in values] + values if is_percentage else values


def _plain_values(text: str) -> list[float]:
    fraction = _FRACTION.fullmatch(text)
    if fraction:
        return [float(fraction["whole"] or 0) + float(fraction["top"]) / float(fraction["bottom"])]
    decimal = _DECIMAL.fullmatch(f"1*{text}" if text.startswith("10^") else text)
    if not decimal:
        return []
    spellings = (_with_decimal_mark(decimal["digits"].strip(), mark) for mark in ".,")
    return sorted({float(f"{digits}e{decimal['exponent'] or 0}") for digits in spellings if digits})


def _with_decimal_mark(digits: str, mark: str) -> str | None:
    """Returns the digits as Python writes them, if they make sense with this decimal mark."""
    whole, _, decimals = digits.partition(mark)
    is_whole = re.fullmatch(r"[0-9]*|[1-9][0-9]{0,2}(?:[^0-9][0-9]{3})+", whole) and not re.search(
        r"\..*,|,.*\.", whole
    )
    if not is_whole or not re.fullmatch("[0-9]*", decimals) or not whole + decimals:
        return None
    return f"{re.sub('[^0-9]', '', whole)}.{decimals}"


def _constant_value(text: str, arithmetic: bool) -> float:
    not_a_number = UnreadableMaths("not_a_number", "Write just a number, such as 12, 0.75 or 3/4, with no unit.")
    try:
        expression = parse_expression(text)
    except UnreadableMaths:
        raise not_a_number from None
    value = None if variables_of(expression) else value_at(expression, {})
    if value is None:
        raise not_a_number
    if not arithmetic and not _is_exact_form(text, value.number):
        raise UnreadableMaths("not_worked_out", "Work it out, and write the result as one number or fraction.")
    return value.number


def _is_exact_form(text: str, value: float) -> bool:
    """Says whether the text is as plain as its value can be written: `√2/2` is, but `17*23` and `√4` are not."""
    if text.lstrip("- ").startswith("frac"):
        return True
    is_simple_fraction = math.isclose(Fraction(value).limit_denominator(100), value, rel_tol=1e-14, abs_tol=1e-14)
    return any(sign.isalpha() for sign in text) and not is_simple_fraction

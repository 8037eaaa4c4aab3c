"""Defines a parsed expression, and finds its value at a point."""

import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple


def _power(base: float, exponent: float) -> float:
    """Takes real roots of negative numbers, as schools do: (-8)^(1/3) is -2."""
    if base >= 0 or exponent.is_integer():
        return math.pow(base, exponent)
    ratio = Fraction(exponent).limit_denominator(15)
    if ratio.denominator % 2 == 0 or not math.isclose(ratio, exponent, rel_tol=1e-12):
        raise ValueError("no real value")
    return math.pow(-base, exponent) * (-1 if ratio.numerator % 2 else 1)


CONSTANTS = {"pi": math.pi, "e": math.e}
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "abs": abs,
    "sqrt": math.sqrt,
    "cbrt": math.cbrt,
    "exp": math.exp,
    "ln": math.log,
    "log": math.log,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "sec": lambda x: 1 / math.cos(x),
    "csc": lambda x: 1 / math.sin(x),
    "cot": lambda x: 1 / math.tan(x),
    "arcsin": math.asin,
    "arccos": math.acos,
    "arctan": math.atan,
    "sinh": math.sinh,
    "cosh": math.cosh,
    "tanh": math.tanh,
    "sech": lambda x: 1 / math.cosh(x),
    "csch": lambda x: 1 / math.sinh(x),
    "coth": lambda x: 1 / math.tanh(x),
    "arcsinh": math.asinh,
    "arccosh": math.acosh,
    "arctanh": math.atanh,
    "floor": math.floor,
    "ceil": math.ceil,
}
_OPERATIONS: dict[str, Callable[..., float]] = {
    **FUNCTIONS,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": _power,
    "!": lambda x: math.gamma(x + 1),
    "negate": operator.neg,
    "log_base": math.log,
}


@dataclass(frozen=True)
class Number:
    digits: str


@dataclass(frozen=True)
class Symbol:
    """A variable or a constant."""

    name: str


@dataclass(frozen=True)
class Operation:
    name: str
    operands: tuple["Expression", ...]


Expression = Number | Symbol | Operation


def operation(name: str, *operands: Expression) -> Operation:
    return Operation(name, operands)


def variables_of(expression: Expression) -> set[str]:
    if isinstance(expression, Operation):
        return {name for operand in expression.operands for name in variables_of(operand)}
    return {expression.name} - CONSTANTS.keys() if isinstance(expression, Symbol) else set()


def uses(expression: Expression, function: str) -> bool:
    if not isinstance(expression, Operation):
        return False
    return expression.name == function or any(uses(operand, function) for operand in expression.operands)


def with_decimal_logs(expression: Expression) -> Expression:
    """Returns the expression with each bare `log` taken in base 10, as schools write it."""
    if not isinstance(expression, Operation):
        return expression
    operands = tuple(map(with_decimal_logs, expression.operands))
    if expression.name == "log":
        return operation("log_base", *operands, Number("10"))
    return Operation(expression.name, operands)


class Value(NamedTuple):
    number: float
    largest_term: float
    """The size of the largest value on the way, which bounds the rounding error."""


def value_at(expression: Expression, point: Mapping[str, float]) -> Value | None:
    """Returns None where the expression has no real value. Floats keep even 9^9^9^9 quick."""
    terms: list[float] = []
    try:
        number = _evaluate(expression, point, terms)
    except (ArithmeticError, ValueError):
        return None
    return Value(number, max(map(abs, terms), default=0)) if all(map(math.isfinite, [number, *terms])) else None


def _evaluate(expression: Expression, point: Mapping[str, float], terms: list[float]) -> float:
    if isinstance(expression, Number):
        return float(expression.digits)
    if isinstance(expression, Symbol):
        return float(CONSTANTS.get(expression.name) or point[expression.name])
    operands = [_evaluate(operand, point, terms) for operand in expression.operands]
    terms += operands
    return float(_OPERATIONS[expression.name](*operands))

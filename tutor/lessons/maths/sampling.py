"""Compares and plots expressions by their values at many points."""

import math
import random
from collections.abc import Iterator
from itertools import islice

from tutor.lessons.maths.tree import Expression, value_at, variables_of, with_decimal_logs

PLOT_POINTS = 241

_POINTS_COMPARED = 40
_POINTS_A_RANGE = 60
# Tried in turn until enough points lie in the domain. Far from zero, rounding would hide an identity.
_RANGES = ((-5, 5), (0, 5), (-1, 1), (-100, 100), (-10_000, 10_000))
_RELATIVE_TOLERANCE = 1e-7
_ROUNDING_ERROR = 1e-9

Point = dict[str, float]


def has_values(expression: Expression) -> bool:
    return bool(_samples(expression, variables_of(expression)))


def are_equal(answer: Expression, accepted: Expression, tolerance: float = 0) -> bool:
    """Whether the answer has the accepted value wherever that exists, so `ln x` does not pass for `ln|x|`.

    A bare `log` is natural to some and decimal to others, so either reading may make the two equal.
    """
    if _agree(answer, accepted, tolerance):
        return True
    return _agree(with_decimal_logs(answer), with_decimal_logs(accepted), tolerance)


def plot_values(expression: Expression, start: float, end: float) -> list[float | None]:
    """Returns the values of a function of one variable, at even steps from `start` to `end`."""
    names = variables_of(expression)
    steps = (start + (end - start) * index / (PLOT_POINTS - 1) for index in range(PLOT_POINTS))
    values = (value_at(expression, dict.fromkeys(names, x)) for x in steps)
    return [value and float(f"{value:.6g}") for value in values]


def _agree(answer: Expression, accepted: Expression, tolerance: float) -> bool:
    names = variables_of(accepted)
    # A phone's keyboard makes X of x.
    miscased = {name for name in variables_of(answer) - names if name.swapcase() in names}
    samples = _samples(accepted, names | variables_of(answer))
    largest = max((abs(value) for _, value in samples), default=0)
    margin = max(tolerance, _ROUNDING_ERROR * min(largest or 1, 1))
    for point, expected in samples:
        found = value_at(answer, point | {name: point[name.swapcase()] for name in miscased})
        if found is None or not math.isclose(found, expected, rel_tol=_RELATIVE_TOLERANCE, abs_tol=margin):
            return False
    return bool(samples)


def _samples(expression: Expression, names: set[str]) -> list[tuple[Point, float]]:
    values = ((point, value_at(expression, point)) for point in _points(sorted(names)))
    return list(islice(((point, value) for point, value in values if value is not None), _POINTS_COMPARED))


def _points(names: list[str]) -> Iterator[Point]:
    """The same points every time, so that an answer always gets the same grade."""
    generator = random.Random(0)
    for low, high in _RANGES:
        for _ in range(_POINTS_A_RANGE):
            yield {name: generator.uniform(low, high) for name in names}
    for _ in range(_POINTS_A_RANGE):  # Whole numbers, for (-1)^n.
        yield {name: generator.randint(1, 12) for name in names}

"""Compares and plots expressions by their values at many points."""

import math
import random
from collections.abc import Iterator
from itertools import islice

from tutor.lessons.maths.tree import CONSTANTS, Expression, Value, uses, value_at, variables_of, with_decimal_logs

PLOT_POINTS = 241

_POINTS_COMPARED = 40
_POINTS_A_RANGE = 60
_MIN_SHARED_POINTS = 3
# Tried in turn until enough points lie in the domain. Far from zero, rounding would hide an identity.
_RANGES = ((-5, 5), (0, 5), (-1, 1), (-100, 100), (-10_000, 10_000))
_FAR = 300
_FAR_POINTS = 20
_RELATIVE_TOLERANCE = 1e-7
_ROUNDING_ERROR = 1e-9

Point = dict[str, float]


def has_values(expression: Expression) -> bool:
    return bool(_samples(expression, variables_of(expression)))


def are_equal(answer: Expression, accepted: Expression, tolerance: float = 0) -> bool:
    """Says whether the answer has the accepted value wherever both exist, so `ln x + ln y` passes for `ln(xy)`.

    Where the accepted answer takes an absolute value, its domain is the point, so `ln x` does not pass for `ln|x|`.
    A bare `log` is natural to some and decimal to others, so either reading may make the two equal.
    """
    if _agree(answer, accepted, tolerance):
        return True
    has_log = uses(answer, "log") or uses(accepted, "log")
    return has_log and _agree(with_decimal_logs(answer), with_decimal_logs(accepted), tolerance)


def plot_values(expression: Expression, start: float, end: float) -> list[float | None]:
    """Returns the values of a function of one variable, at even steps from `start` to `end`."""
    names = variables_of(expression)
    steps = (start + (end - start) * index / (PLOT_POINTS - 1) for index in range(PLOT_POINTS))
    values = (value_at(expression, dict.fromkeys(names, x)) for x in steps)
    return [float(f"{value.number:.6g}") if value else None for value in values]


def _agree(answer: Expression, accepted: Expression, tolerance: float) -> bool:
    names = variables_of(accepted)
    # A phone's keyboard makes X of x, and E of e.
    miscased = {name for name in variables_of(answer) - names if name.swapcase() in {*names, *CONSTANTS}}
    all_names = names | variables_of(answer)

    def answer_at(point: Point) -> Value | None:
        known = point | CONSTANTS
        return value_at(answer, point | {name: known[name.swapcase()] for name in miscased})

    samples = _samples(accepted, all_names)
    largest = max((abs(value.number) for _, value in samples), default=0)
    margin = max(tolerance, _ROUNDING_ERROR * min(largest or 1, 1))
    shared_points = 0
    for point, expected in samples:
        found = answer_at(point)
        if found and not _is_close(found, expected, margin):
            return False
        shared_points += bool(found)
    if shared_points < (len(samples) if uses(accepted, "abs") else min(len(samples), _MIN_SHARED_POINTS)):
        return False
    # Far from zero, |x - 7| and 7 - x part. But an equal form may overflow there, or lose its digits to rounding.
    for point in _far_points(sorted(all_names)):
        found, wanted = answer_at(point), value_at(accepted, point)
        if found and wanted:
            noise = _ROUNDING_ERROR * max(found.largest_term, wanted.largest_term)
            if not _is_close(found, wanted, margin + noise):
                return False
    return bool(samples)


def _is_close(one: Value, other: Value, margin: float) -> bool:
    return math.isclose(one.number, other.number, rel_tol=_RELATIVE_TOLERANCE, abs_tol=margin)


def _samples(expression: Expression, names: set[str]) -> list[tuple[Point, Value]]:
    values = ((point, value_at(expression, point)) for point in _points(sorted(names)))
    return list(islice(((point, value) for point, value in values if value), _POINTS_COMPARED))


def _far_points(names: list[str]) -> list[Point]:
    generator = random.Random(1)
    return [{name: generator.uniform(-_FAR, _FAR) for name in names} for _ in range(_FAR_POINTS)]


def _points(names: list[str]) -> Iterator[Point]:
    """Yields the same points every time, so that an answer always gets the same grade."""
    generator = random.Random(0)
    for low, high in _RANGES:
        for _ in range(_POINTS_A_RANGE):
            yield {name: generator.uniform(low, high) for name in names}
    for _ in range(_POINTS_A_RANGE):  # Whole numbers, for (-1)^n.
        yield {name: generator.randint(1, 12) for name in names}

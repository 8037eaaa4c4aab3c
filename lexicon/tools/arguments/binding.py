"""Holds what a parameter gets, and how the bindings of one tool become its arguments."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from lexicon.tools.arguments.meaning import Concept
from lexicon.tools.arguments.parameter import Parameter
from lexicon.tools.arguments.schema import Path, misfit

_CODE = re.compile(r"[A-Z0-9][A-Z0-9.-]{1,9}")


@dataclass(frozen=True, slots=True)
class Binding:
    parameter: Parameter
    value: object
    """None unless it is sent."""
    sent: bool
    reason: str
    essential: bool = False
    """It is required, is fixed by a hint, or carries an allergy or a diet. No second try drops it."""
    fault: str | None = None
    """If a value was given and cannot be sent, a word for why: mostly the keyword of the schema that it breaks."""
    fact: str | None = None
    """The name of the fact that its value is, or would have been."""
    is_asked_for: bool = False
    """The value is from the sentence or a fact, rather than fixed or a default."""
    asks: tuple[str, ...] = ()
    """If it is not sent, the keys of the facts that would fill it."""

    @property
    def name(self) -> str:
        return self.parameter.name

    @property
    def rejected(self) -> bool:
        """Tells whether a value was given for it and does not fit."""
        return self.fault is not None

    @property
    def concept(self) -> Concept | None:
        return self.parameter.concept


class NoValue(Exception):
    """Says why a parameter gets nothing."""

    def __init__(self, reason: str, *, fault: str | None = None, asks: tuple[str, ...] = ()) -> None:
        super().__init__(reason)
        self.fault, self.asks = fault, asks


def check_code(text: str, parameter: Parameter) -> None:
    """Refuses a name where the parameter takes a code."""
    if parameter.takes_code and not _CODE.fullmatch(text):
        raise NoValue("it takes a code, and the request has a name", fault="code")


def first_fitting(forms: Sequence[object], parameter: Parameter) -> object:
    """Returns the first form of a value that the parameter's schema takes."""
    misfits = []
    for form in forms:
        found = misfit(form, parameter.shapes)
        if found is None:
            return form
        misfits.append(found)
    # That a value is out of bounds says more than that its other forms are of the wrong type.
    keyword, reason = min(misfits, key=lambda found: found.keyword == "type", default=("type", "it is empty"))
    raise NoValue(f"the value does not fit: {reason}", fault=keyword)


def arguments_of(bindings: Iterable[Binding]) -> dict[str, Any]:
    """Returns the values that are sent, nested as the schema has them."""
    arguments: dict[str, Any] = {}
    for binding in bindings:
        if binding.sent:
            _put(arguments, binding.parameter.path, binding.value)
    return arguments


def missing_of(bindings: Iterable[Binding]) -> list[Binding]:
    """Returns the bindings of the required parameters that have no value."""
    return [binding for binding in bindings if binding.parameter.required and not binding.sent]


def _put(arguments: dict[str, Any], path: Path, value: object) -> None:
    container: Any = arguments
    for step, next_step in pairwise(path):
        if isinstance(step, int):
            container = container[step]
        else:
            container = container.setdefault(step, [{}] if isinstance(next_step, int) else {})
    if value == {} and (isinstance(path[-1], int) or path[-1] in container):
        return
    container[path[-1]] = {} if value == {} else value

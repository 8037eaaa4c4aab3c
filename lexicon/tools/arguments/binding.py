"""A request's values meet a tool's parameters. Each value goes to one parameter at most, and only if it fits."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from lexicon.sentences.request import Part, Request, Slots
from lexicon.tools.arguments.choices import Option, is_taken
from lexicon.tools.arguments.meaning import Concept, Side
from lexicon.tools.arguments.moments import weekday_names, written
from lexicon.tools.arguments.schema import misfit
from lexicon.tools.arguments.signature import Parameter, Signature
from lexicon.tools.arguments.wording import marked
from lexicon.words.identifiers import spelled
from lexicon.words.normalize import fold, words

_UNSTATED = {"people": "party size", "max_price": "budget", "query": "words to search for"}


@dataclass(frozen=True, slots=True)
class Binding:
    name: str
    concept: Concept | None
    value: object
    """None unless it is sent."""
    sent: bool
    reason: str


class _Withheld(Exception):
    """Why a parameter gets nothing."""


def bind(
    signature: Signature, request: Request, part: Part | None, *, currency: str | None = None
) -> tuple[Binding, ...]:
    """One binding for each parameter, in the schema's order.

    Without a part, only the slots are bound. `currency` is what a parameter that names none is taken to be in;
    by default, the request's.
    """
    binder = _Binder(signature, request, part or Part(), currency or request.slots.currency)
    # The query comes last, since a choice may take its words.
    ordered = sorted(signature.parameters, key=lambda parameter: (parameter.concept == "query", -parameter.strength))
    bindings = {parameter.name: binder.bind(parameter) for parameter in ordered}
    return tuple(bindings[parameter.name] for parameter in signature.parameters)


class _Binder:
    def __init__(self, signature: Signature, request: Request, part: Part, currency: str | None) -> None:
        self._request, self._part, self._currency = request, part, currency
        self._sides = {parameter.side for parameter in signature.parameters if parameter.concept == "area"}
        self._filled: dict[Concept | Side | None, str] = {}
        self._chosen: list[Option] = []

    def bind(self, parameter: Parameter) -> Binding:
        try:
            value = self._choice(parameter) if parameter.concept == "choice" else self._slot(parameter)
        except _Withheld as reason:
            return Binding(parameter.name, parameter.concept, None, False, str(reason))
        return Binding(parameter.name, parameter.concept, value, True, parameter.reason)

    def _slot(self, parameter: Parameter) -> object:
        concept = parameter.concept
        if concept is None:
            raise _Withheld(parameter.reason)
        end = self._journey_end(parameter.side)
        slot = parameter.side if end else concept
        if slot in self._filled:
            raise _Withheld(f"the value went to {self._filled[slot][:40]}")
        spellings = [parameter.values.get(spelled(end), end)] if end else self._spellings(parameter)
        if not spellings:
            raise _Withheld(f"the request states no {_UNSTATED.get(concept, concept)}")
        value = _fitting(
            [*spellings, *([each] for each in spellings if concept not in ("people", "max_price"))], parameter
        )
        self._filled[slot] = parameter.name
        return value

    def _spellings(self, parameter: Parameter) -> Sequence[object]:
        """The ways to write the request's value, best first."""
        slots = self._request.slots
        match parameter.concept:
            case "people" if slots.people is not None:
                return slots.people, str(slots.people)
            case "max_price" if slots.budget is not None:
                amount = _budget(parameter, slots, self._currency)
                return amount, str(amount)
            case "date" if slots.date is not None:
                return _dates(parameter, slots.date, slots)
            case "time" if slots.time is not None:
                return written(parameter.layouts, None, slots.time)
            case "area" if slots.area:
                self._check_side(parameter.side, slots.area)
                return [parameter.values.get(spelled(slots.area), slots.area)]
            case "query" if self._part.query:
                if is_taken(self._part.query, self._chosen):
                    raise _Withheld("its words went to another parameter")
                return [self._part.query]
        return ()

    def _journey_end(self, side: Side | None) -> str | None:
        """An area that the caller stated apart from the sentence still comes first, in a tool with one end."""
        slots = self._request.slots
        is_stated = slots.area and fold(slots.area) not in fold(self._request.text)
        if side is None or (is_stated and not self._sides >= {"from", "to"}):
            return None
        return slots.origin if side == "from" else slots.destination

    def _check_side(self, side: Side | None, area: str) -> None:
        if side is None:
            return
        said = _side_said(self._request.text, area)
        if said is None and self._sides >= {"from", "to"}:
            raise _Withheld("the request does not say whether the area is the origin or the destination")
        if said not in (None, side):
            raise _Withheld("the request's area is at the other end of the journey")

    def _choice(self, parameter: Parameter) -> object:
        found = parameter.choices.chosen(self._request, self._part) if self._part != Part() else []
        fresh = [option for option in found if not any(option[1:] == taken[1:] for taken in self._chosen)]
        if not fresh:
            raise _Withheld("its word went to another parameter" if found else "none of its values was asked for")
        values = [option.value for option in fresh]
        if len(values) > 1 and not any(shape.types == {"array"} for shape in parameter.shapes):
            raise _Withheld("several of its values were asked for, and it takes one")
        value = _fitting([values] if len(values) > 1 else [values[0], values], parameter)
        self._chosen += fresh
        return value


def _fitting(spellings: Sequence[object], parameter: Parameter) -> object:
    reasons = []
    for value in spellings:
        reason = misfit(value, parameter.shapes)
        if reason is None:
            return value
        reasons.append(reason)
    # That a value is out of bounds says more than that its other spellings are of the wrong type.
    reason = min(reasons, key=lambda reason: reason.startswith("it takes"))
    raise _Withheld(f"the value does not fit: {reason}")


def _dates(parameter: Parameter, date: dt.date, slots: Slots) -> list[str]:
    if slots.last_date not in (None, date):
        raise _Withheld("the request spans several days, and it takes one")
    weekdays = sorted(parameter.values[name] for name in weekday_names(date) if name in parameter.values)
    if dates := [*weekdays, *written(parameter.layouts, date, slots.time)]:
        return dates
    raise _Withheld("it wants a time or a zone with the date, or a weekday whose spelling it does not list")


def _budget(parameter: Parameter, slots: Slots, currency: str | None) -> float:
    expected = parameter.unit.currency or currency
    if expected and slots.currency and expected != slots.currency:
        raise _Withheld(f"it is in {expected} and the budget in {slots.currency}; currencies are never converted")
    amount = slots.max_price_per_person or 0
    if parameter.for_group and slots.budget_per == "person":
        if slots.people is None:
            raise _Withheld("it is a total, and the request states no party size")
        amount *= slots.people
    elif parameter.for_group:
        amount = slots.budget or 0
    amount = round(amount * 100) if parameter.unit.cents else round(amount, 2)
    return int(amount) if amount == int(amount) else amount


def _side_said(text: str, area: str) -> Side | None:
    """By the preposition before the area: "do Centro", "to the airport"."""
    before, found, _ = f" {' '.join(words(text))} ".partition(f" {' '.join(words(area))} ")
    for word in reversed(marked(before.split()[-2:]) if found else ()):
        if "leaving" in word.marks or "heading" in word.marks:
            return "from" if "leaving" in word.marks else "to"
        if word.text not in ("the", "o", "a"):
            break
    return None

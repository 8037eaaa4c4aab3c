"""Holds one step of a booking while it is being prepared."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from lexicon.sentences.request import Request
from lexicon.tools.arguments import Binding, Parameter, arguments_of
from orchestrator.answer.answer import Pick
from orchestrator.booking.fields import Scalar
from orchestrator.booking.preparing.choices import Choice
from orchestrator.booking.tool_form import ToolForm
from orchestrator.parsing.item import Item
from orchestrator.records.entity import Entity


@dataclass(frozen=True, slots=True)
class FilledCall:
    """A call whose parameters are filled as far as they can be. Those that an earlier reply gives are left out."""

    form: ToolForm
    bindings: Sequence[Binding]
    from_reply: Sequence[str] = ()
    companions: Sequence["FilledCall"] = ()
    """The further entries of its list of passengers."""

    @property
    def arguments(self) -> dict[str, Any]:
        arguments = arguments_of(self.bindings)
        for companion in self.companions:
            for name, entries in companion.arguments.items():
                arguments[name] = [*arguments.get(name, ()), *entries]
        return arguments

    @property
    def entity(self) -> Entity:
        return self.form.entity

    @property
    def tool(self) -> str:
        return self.form.tool.name


@dataclass(frozen=True, slots=True)
class OpenChoice:
    """A parameter whose value the user must choose. With no choices, nothing is free."""

    parameter: Parameter
    choices: Sequence[Choice]
    refused: object | None = None
    """What was asked for and is not among the choices."""

    @property
    def is_of_times(self) -> bool:
        return not self.choices or any(choice.time for choice in self.choices)


@dataclass(slots=True)
class Draft:
    pick: Pick
    request: Request
    """The request as it holds for this pick. Taking a slot sets its date and time."""
    calls: list[FilledCall] = field(default_factory=list)
    """Empty if no tool books the pick."""
    main: FilledCall | None = None
    """The call that takes the item."""
    open_choices: list[OpenChoice] = field(default_factory=list)
    waiting_look_up: FilledCall | None = None
    """The look-up that lists an id's values, if it lacks a value and the booking cannot go on without it."""
    fields: dict[str, Scalar] = field(default_factory=dict)
    chosen: list[str] = field(default_factory=list)
    """The labels of the slot and the variants that were taken."""
    price_factor: float = 1
    """What the chosen variant does to the item's price."""
    offer: Item | None = None
    """The chosen slot or room, if it has a price of its own."""

    @property
    def awaits_slot(self) -> bool:
        """Tells whether a slot is still to be chosen or looked up. Its id and its time are not asked for meanwhile."""
        return self.waiting_look_up is not None or any(choice.is_of_times for choice in self.open_choices)

    @property
    def last_date(self) -> dt.date | None:
        slots = self.request.slots
        return slots.end_date or slots.last_date or slots.date

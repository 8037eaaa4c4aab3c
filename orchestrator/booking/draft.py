"""Works out one step of a booking: its calls with their arguments, and what the user must still say."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from lexicon.sentences.request import Request
from lexicon.tools.arguments import Binding, Parameter, arguments_of, missing_of
from orchestrator.answer.answer import Pick
from orchestrator.booking.carry import Carried, ItemCarrier
from orchestrator.booking.choices import Choice, choices_in_item, choices_in_reply, takes_time
from orchestrator.booking.fields import Scalar, last_key
from orchestrator.booking.select_tools import ChainedCall, chain_around, is_second_call, may_send
from orchestrator.booking.tool_form import ToolForm, takes_id
from orchestrator.booking.words import is_listed, mentions, name_words
from orchestrator.city import City
from orchestrator.client import EntityError
from orchestrator.plan import Query
from orchestrator.records.entity import Entity
from orchestrator.tools.policies import is_availability_lookup, may_offer_booking

_MAX_TOOLS_COMPARED = 20


@dataclass(frozen=True, slots=True)
class FilledCall:
    """A call whose parameters are filled as far as they can be. Those that an earlier reply gives are left out."""

    form: ToolForm
    bindings: Sequence[Binding]
    from_reply: Sequence[str] = ()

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
    calls: list[FilledCall] = field(default_factory=list)
    """Empty if no tool books the pick."""
    main: FilledCall | None = None
    """The call that takes the item."""
    open_choices: list[OpenChoice] = field(default_factory=list)
    waiting_look_up: FilledCall | None = None
    """The availability look-up, if it lacks a value and the booking cannot go on without it."""
    fields: dict[str, Scalar] = field(default_factory=dict)
    chosen: list[str] = field(default_factory=list)
    """The labels of the slot and the variants that were taken."""
    price_factor: float | None = 1
    """What the chosen variant or slot does to the item's price. None if that is not known."""


class Drafter:
    """Drafts the step for one pick. `answers` are the facts that were given for this step alone."""

    def __init__(self, city: City, query: Query, pick: Pick, request: Request, answers: Mapping[str, object]) -> None:
        self._city, self._query, self._pick, self._answers = city, query, pick, answers
        self._carrier = ItemCarrier(pick, pick.item, query.today, city.locale.timezone) if pick.item else None
        self._part = request.parts[min(pick.parts)] if pick.parts else None
        self._draft = Draft(pick, self._with_items_moment(request))
        self._values: dict[str, object] = {}

    async def draft(self) -> Draft:
        draft = self._draft
        forms = [self._form(tool.name) for tool in self._pick.tools if may_send(self._pick.entity, tool)]
        main = self._main_tool(forms[:_MAX_TOOLS_COMPARED])
        if main is None:
            return draft
        self._values = dict(main.values)
        chain = chain_around(main.form, list(main.values), forms)
        if self._carrier:
            draft.fields = dict(self._carrier.fields)
            self._choose_within_item(main.form)
        await self._choose_free_slot(next(call for call in chain if call.form is main.form))
        for call in chain:
            if call.form is main.form:
                draft.main = self._fill(call, self._values)
                draft.calls.append(draft.main)
            else:
                draft.calls.append(self._fill(call, self._carry(call.form).values))
        return draft

    def _with_items_moment(self, request: Request) -> Request:
        """A show is booked for its own day and hour, whatever was asked."""
        slots = request.slots
        if self._pick.item and self._pick.item.date:
            slots = replace(slots, date=self._pick.item.date, last_date=None)
        if self._carrier and self._carrier.time:
            slots = replace(slots, time=self._carrier.time)
        return replace(request, slots=slots)

    def _form(self, name: str) -> ToolForm:
        tool = next(tool for tool in self._pick.tools if tool.name == name)
        return ToolForm.of(self._pick.entity, tool, self._query.index.vocabulary)

    def _carry(self, form: ToolForm) -> Carried:
        return self._carrier.carry(form) if self._carrier else Carried(form, {}, names_item=False)

    def _main_tool(self, forms: Sequence[ToolForm]) -> Carried | None:
        """Returns the tool that takes the item best, or None if the item is booked by its link or not at all."""
        if self._pick.action:
            named = [form for form in forms if form.tool.name == self._pick.action.tool]
            return Carried(_with_person_as_name(named[0]), {}, names_item=False) if named else None
        starters = [form for form in forms if may_offer_booking(form.entity, form.tool) and not is_second_call(form)]
        usable = [carried for carried in map(self._carry, starters) if self._can_book_item(carried)]
        return max(usable, key=self._fit, default=None)

    def _can_book_item(self, carried: Carried) -> bool:
        """A tool that takes nothing of the item serves only if it wants no other id, and the item has no link."""
        if carried.values or self._inner_lists(carried.form, carried.values):
            return True
        wants_an_id = any(each.required and not _is_slot(each) for each in carried.form.ids)
        return not wants_an_id and not (self._pick.item and self._pick.item.url)

    def _fit(self, carried: Carried) -> tuple[bool, int]:
        form = carried.form
        missing = missing_of(self._fill(ChainedCall(form), carried.values).bindings)
        unknown = sum(not binding.parameter.is_personal for binding in missing)
        shared = self._carrier.shared_topics(form) if self._carrier else 0
        words = name_words(form.tool.name)
        goes_further = mentions(words, "confirming verbs") or not mentions(words, "holding verbs")
        return carried.names_item, 4 * shared + 2 * (len(carried.values) - unknown) + goes_further

    def _fill(self, call: ChainedCall, values: Mapping[str, object], *, personal: bool = True) -> FilledCall:
        def fill(values: Mapping[str, object]) -> tuple[Binding, ...]:
            return call.form.fill(self._draft.request, self._part, values, self._city.locale, personal=personal)

        bindings = fill(values)
        gaps = self._carrier.fill_gaps(call.form, bindings) if self._carrier else {}
        gaps |= self._quantities(bindings)
        if gaps:
            bindings = fill({**gaps, **values})
        from_reply = [parameter.name for parameter in call.from_reply]
        return FilledCall(call.form, [binding for binding in bindings if binding.name not in from_reply], from_reply)

    def _quantities(self, bindings: Sequence[Binding]) -> dict[str, object]:
        """Returns the quantities that are still open: as stated, or one for each of the party, or a line of one."""
        request, item = self._draft.request, self._pick.item
        stated = [fact.value for fact in request.facts if is_listed(name_words(fact.name), "quantities")]
        for_each = request.slots.people if item is None or item.price_unit == "person" else None
        quantities = {}
        for binding in bindings:
            if is_quantity(binding.parameter) and not binding.sent and not binding.rejected:
                is_line = item is not None and 0 in binding.parameter.path and binding.parameter.required
                quantity = stated[-1] if stated else for_each or int(is_line)
                if quantity:
                    quantities[binding.name] = quantity
        return quantities

    def _inner_lists(self, form: ToolForm, values: Mapping[str, object]) -> list[tuple[Parameter, list[Choice]]]:
        """Returns each parameter that takes an entry of a list inside the item, with that list's free entries."""
        item = self._pick.item
        found = []
        for parameter in form.parameters if item else ():
            is_open = parameter.required and not parameter.is_personal
            if item and (is_open or takes_id(parameter) or takes_time(parameter)):
                choices = choices_in_item(
                    item.row, parameter, self._draft.request.slots.date, self._city.locale.timezone
                )
                is_carried = parameter.name in values and values[parameter.name] != item.id
                if choices is not None and not is_carried:
                    found.append((parameter, choices))
        return found

    def _choose_within_item(self, form: ToolForm) -> None:
        lists = self._inner_lists(form, self._values)
        for parameter, _ in lists:
            self._values.pop(parameter.name, None)
        for parameter, choices in sorted(lists, key=lambda entry: not takes_id(entry[0])):
            is_open = any(choices == each.choices for each in self._draft.open_choices)
            if parameter.name in self._values or is_open:
                continue
            chosen = self._choose(form, parameter, choices)
            prices = [choice.price for choice in choices if choice.price]
            if chosen and chosen.price and self._draft.price_factor:
                self._draft.price_factor *= chosen.price / min(prices)

    async def _choose_free_slot(self, call: ChainedCall) -> None:
        """Asks the entity what is free, if the booking takes a time or an id that the item does not give."""
        form, draft = call.form, self._draft
        taken = {
            *self._values,
            *(each.name for each in call.from_reply),
            *(c.parameter.name for c in draft.open_choices),
        }
        ids = [each for each in form.ids if each.required and each.name not in taken]
        has_own_time = self._carrier is not None and self._carrier.time is not None
        times = [each for each in form.parameters if takes_time(each) and each.name not in taken and not has_own_time]
        look_up = self._availability_look_up() if ids or times else None
        if look_up is None:
            return
        if missing_of(look_up.bindings):
            draft.waiting_look_up = look_up if any(map(_is_slot, ids)) else None
            return
        try:
            result = await self._city.client.call(
                form.entity, look_up.tool, arguments_of(look_up.bindings), repeatable=True
            )
        except EntityError:
            return
        zone = self._city.locale.timezone
        choices = None if result.get("isError") else choices_in_reply(result, draft.request.slots.date, zone)
        if choices is None:
            return
        for parameter in [*ids, *times]:
            offering = [choice for choice in choices if choice.value_for(parameter) is not None]
            if offering or (not choices and (takes_time(parameter) or _is_slot(parameter))):
                chosen = self._choose(form, parameter, offering)
                if chosen and chosen.price is not None and self._pick.item and self._pick.item.price:
                    draft.price_factor = _price_ratio(chosen, self._pick.item.row)
                return

    def _availability_look_up(self) -> FilledCall | None:
        """Returns the look-up that is about this item and lacks least. It is asked for the whole day if it can be."""
        entity, request = self._pick.entity, self._draft.request
        found_by = self._pick.step.tool if self._pick.step else None
        whole_day = replace(request, slots=replace(request.slots, time=None, end_time=None))
        look_ups = []
        for tool in self._pick.tools:
            if is_availability_lookup(entity, tool) and tool.name != found_by:
                carried = self._carry(self._form(tool.name))
                if carried.values or not any(parameter.required for parameter in carried.form.ids):
                    for asked in (whole_day, request):
                        bindings = carried.form.fill(
                            asked, self._part, carried.values, self._city.locale, personal=False
                        )
                        look_ups.append(
                            (not carried.names_item, len(missing_of(bindings)), FilledCall(carried.form, bindings))
                        )
        return min(look_ups, key=lambda entry: entry[:2])[2] if look_ups else None

    def _choose(self, form: ToolForm, parameter: Parameter, choices: Sequence[Choice]) -> Choice | None:
        """Takes the choice that was named, or is at the asked time, or is the only one. Otherwise it is left open."""
        asked_time = self._draft.request.slots.time
        answer = self._answer_for(form, parameter)
        matching = list(choices)
        if answer is not None:
            matching = [choice for choice in choices if choice.is_called(answer, parameter)]
        elif any(choice.time for choice in choices):
            matching = [choice for choice in choices if choice.time == asked_time]
        elif len(choices) > 1:
            matching = [choice for choice in choices if choice.is_mentioned_in(self._draft.request.text)]
        is_clear = len(matching) == 1 or (len(matching) > 1 and _are_interchangeable(matching))
        if not is_clear:
            refused = answer or (asked_time if any(choice.time for choice in choices) else None)
            if parameter.required or refused or takes_time(parameter):
                self._draft.open_choices.append(
                    OpenChoice(parameter, matching or choices, None if matching else refused)
                )
            return None
        self._take(form, parameter, matching[0])
        return matching[0]

    def _answer_for(self, form: ToolForm, parameter: Parameter) -> object | None:
        given = self._answers.get(last_key(parameter.name))
        if given not in (None, "") or takes_time(parameter):
            return given or None
        bindings = self._fill(ChainedCall(form), self._values).bindings
        facts = [each.value for each in bindings if each.name == parameter.name and each.sent]
        return facts[0] if facts and not parameter.said("default") else None

    def _take(self, form: ToolForm, parameter: Parameter, choice: Choice) -> None:
        """Gives the choice to its parameter, and its time and other values to the parameters that take those."""
        draft = self._draft
        draft.fields |= {path: value for path, value in choice.fields.items() if path}
        draft.chosen.append(choice.label)
        self._values[parameter.name] = choice.value_for(parameter)
        if choice.time:
            slots = replace(draft.request.slots, time=choice.time, date=choice.date or draft.request.slots.date)
            draft.request = replace(draft.request, slots=slots)
        for other in form.parameters:
            is_open = other.required and other.name not in self._values and not other.is_personal
            if is_open and other.concept not in ("people", "count", "date") and choice.has_field_for(other):
                self._values[other.name] = choice.value_for(other)


def is_quantity(parameter: Parameter) -> bool:
    return is_listed(name_words(last_key(parameter.name)), "quantities") and "integer" in parameter.types


def _is_slot(parameter: Parameter) -> bool:
    return mentions(name_words(f"{parameter.name} {parameter.description}"), "slot nouns")


def _with_person_as_name(form: ToolForm) -> ToolForm:
    """With no catalogue there is no item that a bare `name` could stand for."""
    for parameter in form.parameters:
        if parameter.concept == "name" and not parameter.label.topics:
            return form.with_customer_name(parameter)
    return form


def _are_interchangeable(choices: Sequence[Choice]) -> bool:
    """Two tables at one time and price are the same to the user."""
    return choices[0].time is not None and len({(each.date, each.time, each.price) for each in choices}) == 1


def _price_ratio(choice: Choice, row: Mapping[str, object]) -> float | None:
    """Compares a slot's price with the item's, which can be done only if both are under one key."""
    for key, value in choice.fields.items():
        base = row.get(key)
        if value == choice.price and isinstance(base, int | float) and base:
            return float(value) / base
    return None


def date_of(draft: Draft) -> dt.date | None:
    """Returns the last day that the step is for."""
    slots = draft.request.slots
    return slots.end_date or slots.last_date or slots.date

"""Takes the variant and the free slot that the user asked for, and leaves open those that they must still choose."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from lexicon.tools.arguments import Parameter, arguments_of, missing_of
from orchestrator.booking.fields import last_key
from orchestrator.booking.preparing.choices import Choice, choices_in_reply, takes_slot_id, takes_time
from orchestrator.booking.preparing.draft import FilledCall, OpenChoice
from orchestrator.booking.preparing.filler import PickFiller
from orchestrator.booking.select_tools import ChainedCall
from orchestrator.booking.tool_form import Values, takes_id
from orchestrator.booking.words import mentions, name_words
from orchestrator.city import City
from orchestrator.client import EntityError
from orchestrator.tools.policies import is_availability_lookup


class Chooser:
    """Adds the choices for one call to its `values`. `answers` are the facts that were given for this step alone."""

    def __init__(self, filler: PickFiller, call: ChainedCall, values: Values, answers: Mapping[str, object]) -> None:
        self._filler, self._draft, self._call, self._answers = filler, filler.draft, call, answers
        self.values = dict(values)

    def choose_within_item(self) -> None:
        draft = self._draft
        lists = self._filler.lists_in_item(self._call.form, self.values)
        for parameter, _ in lists:
            self.values.pop(parameter.name, None)
        for parameter, choices in sorted(lists, key=lambda entry: not takes_id(entry[0])):
            if parameter.name in self.values or any(choices == each.choices for each in draft.open_choices):
                continue
            chosen = self._choose(parameter, choices)
            if chosen and chosen.price and draft.price_factor:
                # An item shows the lowest of its prices.
                draft.price_factor *= chosen.price / min(choice.price for choice in choices if choice.price)

    async def choose_free_slot(self, city: City) -> None:
        """Asks the entity what is free, if the booking takes a time or an id that the item does not give."""
        parameters = self._open_ids_and_times()
        look_up = self._availability_look_up() if parameters else None
        if look_up is None:
            return
        if missing_of(look_up.bindings):
            self._draft.waiting_look_up = look_up if any(map(takes_slot_id, parameters)) else None
            return
        choices = await self._ask_what_is_free(city, look_up)
        if choices is None:
            return
        for parameter in parameters:
            offered = [choice for choice in choices if choice.value_for(parameter) is not None]
            if offered or (not choices and (takes_time(parameter) or takes_slot_id(parameter))):
                self._note_price(self._choose(parameter, offered))
                return

    def _open_ids_and_times(self) -> list[Parameter]:
        form, carrier = self._call.form, self._filler.carrier
        settled = [*self._call.from_reply, *(choice.parameter for choice in self._draft.open_choices)]
        wanted = [parameter for parameter in form.ids if parameter.required]
        if carrier is None or carrier.time is None:
            wanted += filter(takes_time, form.parameters)
        return [parameter for parameter in wanted if parameter not in settled and parameter.name not in self.values]

    def _availability_look_up(self) -> FilledCall | None:
        """Returns the look-up that is about this item and lacks least. It is asked for the whole day if it can be."""
        pick, request = self._draft.pick, self._draft.request
        whole_day = replace(request, slots=replace(request.slots, time=None, end_time=None))
        found_by = pick.step.tool if pick.step else None
        tools = [tool for tool in pick.tools if is_availability_lookup(pick.entity, tool) and tool.name != found_by]
        about_item: list[FilledCall] = []
        about_entity: list[FilledCall] = []
        for carried in map(self._filler.carry, tools):
            look_ups = [self._filler.fill_look_up(carried, asked) for asked in (whole_day, request)]
            wants_an_id = any(parameter.required for parameter in carried.form.ids)
            if carried.names_item:
                about_item += look_ups
            elif not wants_an_id and mentions(name_words(carried.form.tool.name), "slot nouns"):
                about_entity += look_ups
        return min(about_item or about_entity, key=lambda call: len(missing_of(call.bindings)), default=None)

    async def _ask_what_is_free(self, city: City, look_up: FilledCall) -> list[Choice] | None:
        try:
            result = await city.client.call(
                look_up.entity, look_up.tool, arguments_of(look_up.bindings), repeatable=True
            )
        except EntityError:
            return None
        if result.get("isError"):
            return None
        return choices_in_reply(result, self._draft.request.slots.date, city.locale.timezone)

    def _choose(self, parameter: Parameter, choices: Sequence[Choice]) -> Choice | None:
        """Takes the choice that was named, or is at the asked time, or is the only one. Otherwise it is left open."""
        asked = self._answer_for(parameter)
        if asked is not None:
            matching = [choice for choice in choices if choice.is_called(asked, parameter)]
            matching = matching or [choice for choice in choices if choice.is_at(asked)]
        elif any(choice.time for choice in choices):
            asked = self._draft.request.slots.time
            matching = [choice for choice in choices if choice.time == asked]
        else:
            text = self._draft.request.text
            matching = [choice for choice in choices if len(choices) == 1 or choice.is_mentioned_in(text)]

        if _are_one_choice(matching, parameter):
            self._take(parameter, matching[0])
            return matching[0]
        if matching:
            self._draft.open_choices.append(OpenChoice(parameter, matching))
        elif parameter.required or asked is not None or takes_time(parameter):
            self._draft.open_choices.append(OpenChoice(parameter, choices, refused=asked))
        return None

    def _answer_for(self, parameter: Parameter) -> object | None:
        """Returns what the user said for the parameter, as the answer to its need or as any other fact."""
        answer = self._answers.get(last_key(parameter.name))
        if answer not in (None, ""):
            return answer
        if takes_time(parameter) or parameter.said("default"):
            return None
        bindings = self._filler.fill(self._call, self.values).bindings
        return next((binding.value for binding in bindings if binding.name == parameter.name), None)

    def _take(self, parameter: Parameter, choice: Choice) -> None:
        """Gives the choice to its parameter, and its time and other values to the parameters that take those."""
        draft = self._draft
        draft.fields |= {path: value for path, value in choice.fields.items() if path}
        draft.chosen.append(choice.label)
        self.values[parameter.name] = choice.value_for(parameter)
        if choice.time:
            slots = replace(draft.request.slots, time=choice.time, date=choice.date or draft.request.slots.date)
            draft.request = replace(draft.request, slots=slots)
        for other in self._call.form.parameters:
            is_open = other.required and other.name not in self.values and not other.is_personal
            if is_open and other.concept not in ("people", "count", "date") and choice.has_field_for(other):
                self.values[other.name] = choice.value_for(other)

    def _note_price(self, slot: Choice | None) -> None:
        """A slot's own price can be compared with the item's only if both are under one key."""
        item = self._draft.pick.item
        if slot is None or slot.price is None or item is None or not item.price:
            return
        bases = [item.row.get(key) for key, value in slot.fields.items() if value == slot.price]
        base = next((base for base in bases if isinstance(base, int | float) and base), None)
        self._draft.price_factor = slot.price / base if base else None


def _are_one_choice(choices: Sequence[Choice], parameter: Parameter) -> bool:
    """Two tables at one time and price are the same to the user, and so are any that would send the same."""
    if len({(choice.date, str(choice.value_for(parameter))) for choice in choices}) == 1:
        return True
    return len({(choice.date, choice.time, choice.price) for choice in choices}) == 1 and choices[0].time is not None

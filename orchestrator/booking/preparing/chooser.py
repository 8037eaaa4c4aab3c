"""Takes the variant, the ticket type and the free slot that the user asked for, and leaves the others open."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from lexicon.tools.arguments import Parameter, arguments_of, missing_of
from orchestrator.booking.fields import has_same_named, last_key
from orchestrator.booking.preparing.choices import Choice, choices_in_details, choices_in_reply
from orchestrator.booking.preparing.draft import FilledCall, OpenChoice
from orchestrator.booking.preparing.filler import PickFiller
from orchestrator.booking.preparing.look_ups import LookUp, is_about_slots, look_ups_for
from orchestrator.booking.select_tools import ChainedCall
from orchestrator.booking.tool_form import Values, takes_id
from orchestrator.booking.words import is_listed, name_words
from orchestrator.city import City
from orchestrator.client import EntityError

_MAX_LOOK_UPS_FOR_A_PICK = 4
_MAY_BE_LISTED = (None, "kind", "name", "count")


class Chooser:
    """Adds the choices for one call to its `values`. `answers` are the facts that were given for this step alone."""

    def __init__(self, filler: PickFiller, call: ChainedCall, values: Values, answers: Mapping[str, object]) -> None:
        self._filler, self._draft, self._call, self._answers = filler, filler.draft, call, answers
        self._replies: dict[str, Mapping[str, Any] | None] = {}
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
            if chosen and chosen.price:
                # An item shows the lowest of its prices.
                draft.price_factor *= chosen.price / min(choice.price for choice in choices if choice.price)

    async def choose_from_look_ups(self, city: City) -> None:
        """Asks the entity for each id, seat and time that the item does not give. A slot depends on the others."""
        form, carrier = self._call.form, self._filler.carrier
        required = [each for each in form.parameters if each.required]
        wanted = sorted(
            (each for each in required if takes_id(each) or each.concept in _MAY_BE_LISTED), key=is_about_slots
        )
        if carrier is None or carrier.time is None:
            wanted += [parameter for parameter in form.parameters if parameter.takes_time]
        for parameter in wanted:
            settled = [*self._call.from_reply, *(choice.parameter for choice in self._draft.open_choices)]
            is_open = parameter.name not in self.values or self._may_be_a_variants(parameter)
            if is_open and parameter not in settled and not self._draft.awaits_slot:
                await self._choose_from_look_up(city, parameter)

    def _may_be_a_variants(self, parameter: Parameter) -> bool:
        """A `sku` or an `offer_token` that the item lacks gets the item's id only if no look-up lists others."""
        is_named_so = is_listed(name_words(parameter.name)[-1:], "variant ids")
        return is_named_so and not has_same_named(parameter.name, self._draft.fields) and not self._draft.chosen

    async def _choose_from_look_up(self, city: City, parameter: Parameter) -> None:
        look_ups = look_ups_for(self._filler, parameter, self.values)
        for look_up in look_ups:
            if missing_of(look_up.call.bindings):
                continue
            choices = await self._choices(city, look_up, parameter)
            offered = [choice for choice in choices or () if choice.value_for(parameter) is not None]
            if offered or (choices == [] and is_about_slots(parameter)):
                self.values.pop(parameter.name, None)
                self._choose(parameter, self._filler.with_offers(offered, look_up.call.tool))
                return
        if takes_id(parameter) and self._answer_for(parameter) is None:
            calls = [look_up.call for look_up in look_ups]
            self._draft.waiting_look_up = next(filter(self._is_worth_waiting, calls), None)

    def _is_worth_waiting(self, look_up: FilledCall) -> bool:
        """Tells whether the user can give what a look-up lacks: a day, or an id that they are being offered."""
        lacking = [binding.parameter for binding in missing_of(look_up.bindings)]
        lacks_an_id = any(map(takes_id, lacking)) and not self._draft.open_choices
        return bool(lacking) and not lacks_an_id and not any(parameter.is_personal for parameter in lacking)

    async def _choices(self, city: City, look_up: LookUp, parameter: Parameter) -> list[Choice] | None:
        """Returns the free entries that the look-up lists, or None if it fails or does not tell."""
        result = await self._reply_of(city, look_up.call)
        if result is None or result.get("isError"):
            return None
        day, zone = self._draft.request.slots.date, city.locale.timezone
        named = choices_in_details(result, parameter, day, zone)
        return choices_in_reply(result, day, zone, self._filler.today) if look_up.lists_choices and not named else named

    async def _reply_of(self, city: City, call: FilledCall) -> Mapping[str, Any] | None:
        arguments = arguments_of(call.bindings)
        key = f"{call.tool} {arguments!r}"
        if key not in self._replies and len(self._replies) < _MAX_LOOK_UPS_FOR_A_PICK:
            try:
                self._replies[key] = await city.client.call(call.entity, call.tool, arguments, repeatable=True)
            except EntityError:
                self._replies[key] = None
        return self._replies.get(key)

    def _choose(self, parameter: Parameter, choices: Sequence[Choice]) -> Choice | None:
        """Takes the choice that was named, or is at the asked time, or is the only one. Otherwise it is left open."""
        slots = self._draft.request.slots
        choices = [choice for choice in choices if choice.has_room_for(slots.people or 1)]
        if parameter.takes_time and slots.time and slots.end_time:
            periods = [choice for choice in choices if choice.covers(slots.time, slots.end_time)]
            asked_hours = [Choice({}, period.date, slots.time, period.zone) for period in periods]
            choices = asked_hours + [choice for choice in choices if choice not in periods]
        asked = self._answer_for(parameter)
        if isinstance(asked, list):
            return self._choose_several(parameter, choices, asked)
        if asked is not None:
            matching = [choice for choice in choices if choice.is_called(asked, parameter)]
            matching = matching or [choice for choice in choices if choice.is_at(asked)]
        elif any(choice.time for choice in choices):
            asked = slots.time
            is_the_only_one = asked is None and len(choices) == 1 and slots.date is not None
            matching = [choice for choice in choices if choice.time == asked or is_the_only_one]
        else:
            text = self._draft.request.text
            matching = [choice for choice in choices if len(choices) == 1 or choice.is_mentioned_in(text, parameter)]

        if matching and _are_one_choice(matching, parameter):
            self._take(parameter, matching[0])
            return matching[0]
        if matching:
            self._draft.open_choices.append(OpenChoice(parameter, matching))
        elif parameter.required or asked is not None or parameter.takes_time:
            self._draft.open_choices.append(OpenChoice(parameter, choices, refused=asked))
        return None

    def _choose_several(self, parameter: Parameter, choices: Sequence[Choice], asked: list[object]) -> Choice | None:
        """Takes all the seats that were named, or else leaves them all open."""
        named = [next((choice for choice in choices if choice.is_called(each, parameter)), None) for each in asked]
        found = [choice for choice in named if choice]
        if not found or len(found) < len(asked) or (len(found) > 1 and "array" not in parameter.types):
            self._draft.open_choices.append(OpenChoice(parameter, choices, refused=asked))
            return None
        for choice in found:
            self._take(parameter, choice)
        if len(found) > 1:
            self.values[parameter.name] = [choice.entry_for(parameter) for choice in found]
        return found[0]

    def _answer_for(self, parameter: Parameter) -> object | None:
        """Returns what the user said for the parameter, as the answer to its need or as any other fact."""
        answer = self._answers.get(last_key(parameter.name))
        if answer not in (None, ""):
            return answer
        if parameter.takes_time or parameter.said("default"):
            return None
        bindings = self._filler.fill(self._call, self.values).bindings
        return next((binding.value for binding in bindings if binding.name == parameter.name), None)

    def _take(self, parameter: Parameter, choice: Choice) -> None:
        """Gives the choice to its parameter, and its time and other values to the parameters that take those."""
        draft = self._draft
        draft.fields |= {path: value for path, value in choice.fields.items() if path}
        draft.chosen.append(choice.label)
        draft.offer = choice.offer or draft.offer
        self.values[parameter.name] = choice.value_for(parameter)
        if choice.time:
            slots = replace(draft.request.slots, time=choice.time, date=choice.date or draft.request.slots.date)
            draft.request = replace(draft.request, slots=slots)
        for other in self._call.form.parameters:
            is_open = other.required and other.name not in self.values and not other.is_personal
            if is_open and other.concept not in ("people", "count", "date") and choice.has_field_for(other):
                self.values[other.name] = choice.value_for(other)


def _are_one_choice(choices: Sequence[Choice], parameter: Parameter) -> bool:
    """Two tables at one time and price are the same to the user, and so are any that would send the same."""
    if len({(choice.date, str(choice.value_for(parameter))) for choice in choices}) == 1:
        return True
    return len({(choice.date, choice.time, choice.price) for choice in choices}) == 1 and choices[0].time is not None

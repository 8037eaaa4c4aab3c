"""Finds the look-up that lists what a parameter may take: the free slots, the ticket types, the staff."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from lexicon.tools.arguments import Parameter, missing_of
from orchestrator.booking.fields import last_key, same_named
from orchestrator.booking.preparing.carry import Carried
from orchestrator.booking.preparing.draft import FilledCall
from orchestrator.booking.preparing.filler import PickFiller
from orchestrator.booking.tool_form import Values, first_fitted, takes_id
from orchestrator.booking.words import mentions, name_words, subject_words, text_words
from orchestrator.tools.policies import is_availability_lookup, may_call_while_preparing

_MAX_TOOLS_COMPARED = 30
_DESCRIPTION_WORDS_READ = 8


@dataclass(frozen=True, slots=True)
class LookUp:
    call: FilledCall
    lists_choices: bool
    """Whether it is there to list them. Otherwise it only describes the item, and may hold a list of their name."""
    is_for_item: bool


def look_ups_for(filler: PickFiller, parameter: Parameter, chosen: Values) -> list[LookUp]:
    """Returns the public look-ups that may know the parameter's values, likeliest first.

    `chosen` holds what the booking tool has so far, so that the slots are those of the chosen therapist.
    """
    subject = subject_words(last_key(parameter.name))
    if mentions(list(subject), "id owners"):
        return []
    ranked = []
    for carried in _public_look_ups(filler, chosen):
        lists_choices = _lists_choices(carried, parameter)
        if lists_choices or (carried.names_item and (takes_id(parameter) or parameter.concept == "kind")):
            call = _filled(filler, carried)
            rank = (not lists_choices, not carried.names_item, len(missing_of(call.bindings)))
            ranked.append((rank, LookUp(call, lists_choices, carried.names_item)))
    return [look_up for _, look_up in sorted(ranked, key=lambda entry: entry[0])]


def is_about_slots(parameter: Parameter) -> bool:
    """Tells whether the parameter takes a time, or the id of one."""
    said = name_words(f"{parameter.name} {parameter.description}")
    return parameter.takes_time or (takes_id(parameter) and mentions(said, "slot nouns"))


def _public_look_ups(filler: PickFiller, chosen: Values) -> Iterator[Carried]:
    pick = filler.draft.pick
    found_by = pick.step.tool if pick.step else None
    tools = [tool for tool in pick.tools if tool.name != found_by and may_call_while_preparing(pick.entity, tool)]
    for carried in map(filler.carry, tools[:_MAX_TOOLS_COMPARED]):
        yield replace(carried, values=carried.values | _chosen_ids(carried, chosen))


def _chosen_ids(carried: Carried, chosen: Values) -> dict[str, object]:
    fields = {last_key(path): value for path, value in chosen.items() if isinstance(value, str | int)}
    named = [parameter for parameter in carried.form.ids if subject_words(parameter.name)]
    values = {parameter.name: first_fitted(same_named(parameter.name, fields), parameter) for parameter in named}
    return {name: value for name, value in values.items() if value is not None}


def _lists_choices(carried: Carried, parameter: Parameter) -> bool:
    """Tells whether the look-up is named by the parameter's description, is named after it, or lists free times."""
    form, words = carried.form, name_words(carried.form.tool.name)
    if form.tool.name in parameter.description:
        return True
    subject = subject_words(last_key(parameter.name))
    if subject and (takes_id(parameter) or (carried.values and not parameter.takes_time)):
        if any(subject_words(each.name) == subject for each in form.parameters if each.required):
            return False
        if subject <= set(words):
            return True
    described = text_words(form.tool.description)[:_DESCRIPTION_WORDS_READ]
    lists_slots = mentions(words, "slot nouns") or (mentions(described, "slot nouns") and mentions(described, "free"))
    is_for_the_pick = bool(carried.values) or (lists_slots and not form.required_ids)
    lists_times = lists_slots or is_availability_lookup(form.entity, form.tool)
    return is_about_slots(parameter) and is_for_the_pick and lists_times


def _filled(filler: PickFiller, carried: Carried) -> FilledCall:
    """Asks for the whole day if the tool allows it, so that there are other times to offer."""
    request = filler.draft.request
    whole_day = replace(request, slots=replace(request.slots, time=None, end_time=None))
    calls = (filler.fill_look_up(carried, asked) for asked in (whole_day, request))
    return min(calls, key=lambda call: len(missing_of(call.bindings)))

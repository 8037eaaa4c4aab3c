"""Asks what the user must still say before a booking is ready, with one question for each missing thing.

A name or a date is asked once for all steps. An answer that belongs to one step has a key such as `step2.time`.
"""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from lexicon.sentences.request import Language
from lexicon.tools.arguments import Binding
from orchestrator.answer.money import money_text
from orchestrator.booking.fields import last_key
from orchestrator.booking.phrases import say
from orchestrator.booking.preparing.draft import Draft, FilledCall, OpenChoice
from orchestrator.booking.preparing.filler import is_quantity
from orchestrator.booking.tool_form import Values, takes_id
from orchestrator.client.errors import quote
from orchestrator.planning.needs import MAX_OPTIONS, Fill, Need, Option, collect_needs


def split_facts(facts: Mapping[str, object], noun: str, numbers: range) -> tuple[Values, list[Values]]:
    """Returns the facts for all, and those for each step or person alone, without a prefix such as `step2.`."""
    prefixes = [f"{noun}{number}." for number in numbers]
    shared = {key: value for key, value in facts.items() if not key.startswith(tuple(prefixes))}
    own: list[Values] = [
        {key.removeprefix(prefix): value for key, value in facts.items() if key.startswith(prefix)}
        for prefix in prefixes
    ]
    return shared, own


def booking_needs(drafts: Sequence[Draft], language: Language) -> list[Need]:
    own_needs: list[Need] = []
    shared_calls: list[FilledCall] = []
    for position, draft in enumerate(drafts):
        own_needs += [_choice_need(choice, draft, position, language) for choice in draft.open_choices]
        own_calls = []
        for call in _calls_to_ask_about(draft):
            own = [_only(binding, own=True, draft=draft, steps=len(drafts)) for binding in call.bindings]
            shared = [_only(binding, own=False, draft=draft, steps=len(drafts)) for binding in call.bindings]
            own_calls.append(replace(call, bindings=own))
            shared_calls.append(replace(call, bindings=shared))
        own_needs += _needs_for(_name_of(draft), _prefix(position), own_calls, language)
    needs = [*own_needs, *collect_needs(shared_calls, language)]
    for call in shared_calls:
        for number, companion in enumerate(call.companions, 2):
            needs += _needs_for(say(language, "person", number=number), f"person{number}.", [companion], language)
    return list({need.key: need for need in needs}.values())


def _needs_for(whom: str, prefix: str, calls: Sequence[FilledCall], language: Language) -> Iterator[Need]:
    for need in collect_needs(calls, language):
        question = say(language, "for_item", item=whom, question=need.question)
        yield need.model_copy(update={"key": prefix + need.key, "question": question})


def _calls_to_ask_about(draft: Draft) -> Iterator[FilledCall]:
    """Yields the calls without the gaps that a choice, or a look-up that still waits, is going to fill."""
    chosen = {choice.parameter.name for choice in draft.open_choices}
    for call in filter(None, [*draft.calls, draft.waiting_look_up]):
        bindings = [binding for binding in call.bindings if binding.name not in chosen]
        if draft.awaits_slot:
            asks_for_time = call is draft.waiting_look_up
            bindings = [binding for binding in bindings if asks_for_time or binding.concept != "time"]
            bindings = [binding for binding in bindings if not takes_id(binding.parameter)]
        yield replace(call, bindings=bindings)


def _only(binding: Binding, *, own: bool, draft: Draft, steps: int) -> Binding:
    """Returns the binding with only those of its questions that are the step's own, or only the others."""
    is_later_part = min(draft.pick.parts, default=0) > 0
    differs_by_step = steps > 1 and (takes_id(binding.parameter) or is_quantity(binding.parameter))
    asks = [key for key in binding.asks if own == (differs_by_step or (key == "time" and is_later_part))]
    return replace(binding, asks=tuple(asks))


def _choice_need(open_choice: OpenChoice, draft: Draft, position: int, language: Language) -> Need:
    parameter, item = open_choice.parameter, _name_of(draft)
    fills = [Fill(entity_id=call.entity.id, tool=call.tool, argument=parameter.name) for call in [draft.main] if call]
    if not open_choice.choices:
        question = say(language, "nothing_free", item=item)
        return Need(key="date", question=question, value_schema={"type": "string", "format": "date"}, fills=fills)

    refused, reason = open_choice.refused, None
    if isinstance(refused, dt.time):
        reason = say(language, "time_taken", time=f"{refused:%H:%M}")
    elif refused is not None:
        reason = say(language, "not_an_option")
    question = say(language, "which_time" if open_choice.is_of_times else "which_one", item=item)
    has_several_days = len({choice.date for choice in open_choice.choices}) > 1
    options = {}
    for choice in open_choice.choices[:MAX_OPTIONS]:
        day = say(language, "date", day=choice.date) + " " if has_several_days and choice.date else ""
        value, offer = choice.entry_for(parameter), choice.offer
        price = f", {money_text(offer.price, offer.currency, language)}" if offer and offer.price else ""
        options[str(value)] = Option(value=value, label=day + choice.label_among(open_choice.choices) + price)
    shown = list(options.values())
    schema: dict[str, object] = {"enum": [option.value for option in shown]}
    return Need(
        key=_prefix(position) + last_key(parameter.name),
        question=f"{reason} {question}" if reason else question,
        value_schema={"type": "array", "items": schema} if parameter.types == {"array"} else schema,
        options=shown,
        fills=fills,
        reason=reason,
    )


def _name_of(draft: Draft) -> str:
    return quote(draft.pick.item.name if draft.pick.item else draft.pick.entity.name)


def _prefix(position: int) -> str:
    return f"step{position + 1}."

"""Prepares a booking: finds the picks again, fills each one's tool, and stores what is ready. It books nothing."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from lexicon.sentences.request import Language, Request
from lexicon.tools.arguments import missing_of
from lexicon.tools.arguments.keys import SLOT_KEYS, key_of
from orchestrator.answer.answer import Answer, Pick
from orchestrator.answer.structured import item_model
from orchestrator.booking.context import BookingContext
from orchestrator.booking.phrases import say
from orchestrator.booking.preparing.draft import Draft, FilledCall
from orchestrator.booking.preparing.draft_step import draft_step
from orchestrator.booking.preparing.filler import PickFiller
from orchestrator.booking.preparing.merge_orders import merge_orders
from orchestrator.booking.preparing.needs import booking_needs, split_facts
from orchestrator.booking.preparing.total import total_of
from orchestrator.booking.results import BookingModel, booking_model, step_model
from orchestrator.booking.schema_check import schema_faults
from orchestrator.booking.select_tools import cancelling_tool
from orchestrator.booking.sending.send import address_digest
from orchestrator.booking.sensitive import refuse_secrets
from orchestrator.booking.state import TIME_TO_ANSWER, Booking, Call, Step, Total
from orchestrator.booking.tool_form import takes_id
from orchestrator.errors import CityError
from orchestrator.orchestrate import execute
from orchestrator.planning.facts import with_facts
from orchestrator.planning.needs import Need
from orchestrator.planning.query import Question

_PARTY_CONCEPTS = ("people", "rooms", "count", "nights", "end_date")
_MAX_PARTY_NAMED = 9


async def prepare(
    context: BookingContext, question: Question, refs: Sequence[str], before_storing: Callable[[], None]
) -> BookingModel:
    """Returns the booking, or what it still needs. `before_storing` may refuse it, as a rate limit does."""
    refuse_secrets(question.facts)
    refs = list(dict.fromkeys(ref.strip().strip("[]").lower() for ref in refs))
    shared_facts, own_facts = split_facts(question.facts, "step", range(1, len(refs) + 1))
    shared_facts, party = split_facts(shared_facts, "person", range(2, _MAX_PARTY_NAMED + 1))
    answer = await execute(context.city, _with_answers(question, shared_facts))
    picks = [_find(answer, ref) for ref in refs]
    query = answer.plan.query
    language = query.request.language

    async def draft_for(pick: Pick, facts: Mapping[str, object]) -> Draft:
        filler = PickFiller(query, context.city.locale, pick, _request_for(pick, picks, answer, facts), party)
        return await draft_step(context.city, filler, facts)

    drafts = await asyncio.gather(*map(draft_for, picks, own_facts))
    steps = [_step(draft, ref, language) for draft, ref in zip(drafts, refs, strict=True)]
    total = total_of(drafts, query.currency)

    needs = booking_needs(drafts, language)
    if needs or not any(step.calls for step in steps):
        return _not_ready(drafts, steps, needs, total, language)
    for draft in drafts:
        _check_schemas(draft)
    before_storing()
    repository = context.repository
    now = repository.now()
    booking = Booking(
        id=repository.new_id(max((draft.last_date for draft in drafts if draft.last_date), default=None)),
        language=language,
        made_at=now,
        expires_at=now + TIME_TO_ANSWER,
        total=total,
        steps=merge_orders(drafts, steps),
    )
    await repository.add(booking)
    return booking_model(booking)


def _with_answers(question: Question, facts: Mapping[str, object]) -> Question:
    """The answer to a need replaces the override that did not fit, which the caller sends again as it was told to."""
    answered: dict[str, Any] = {name: None for name in ("date", "time", "people") if facts.get(name)}
    return replace(question, facts=facts, **answered)


def _find(answer: Answer, ref: str) -> Pick:
    pick = answer.find(ref)
    if pick:
        return pick
    failures = [
        (result.entity.id, failure)
        for result in answer.entities
        for failure in (result.planned.failure, *(step.reply.failure for step in result.steps))
        if failure
    ]
    if failures:
        entity_id, failure = failures[0]
        message = f"The pick {ref[:40]!r} could not be looked up again, because {entity_id} failed. {failure.message}"
        raise CityError("entity_timeout" if failure.timed_out else "entity_unreachable", message, picks=[ref[:40]])
    raise CityError(
        "item_gone",
        f"The pick {ref[:40]!r} is no longer offered, or no longer fits the request. Give the ref of an item with the "
        "request, facts and overrides that found it, or call orchestrate again.",
        picks=[ref[:40]],
    )


def _request_for(pick: Pick, picks: Sequence[Pick], answer: Answer, facts: Mapping[str, object]) -> Request:
    """Returns the request as it holds for one pick.

    The asked time is when the outing starts, so it is only the first part's. If no single day was asked for, the
    outing is on the day of the picks that have one.
    """
    query = answer.plan.query
    request, slots = query.request, query.request.slots
    if min(pick.parts, default=0) > 0:
        slots = replace(slots, time=None)
        request = replace(request, facts=tuple(fact for fact in request.facts if fact.concept != "time"))
    days = {other.item.date for other in picks if other.item and other.item.date}
    if len(days) == 1 and (slots.date is None or slots.last_date is not None) and slots.end_date is None:
        slots = replace(slots, date=days.pop(), last_date=None)
    return with_facts(replace(request, slots=slots), facts, query.today)


def _step(draft: Draft, ref: str, language: Language) -> Step:
    pick = draft.pick
    return Step(
        entity_id=pick.entity.id,
        entity_name=pick.entity.name,
        address=address_digest(pick.entity),
        item=item_model(pick.entity, pick.item, ref).to_json() if pick.item else None,
        fields=draft.fields,
        chosen=draft.chosen,
        link=pick.item.url if pick.item else None,
        calls=[_call(call, draft) for call in draft.calls],
        cancel_tool=cancelling_tool(pick.entity, pick.tools, [call.form for call in draft.calls]),
        caution=_caution(draft, language),
        state="ready" if draft.calls else "handoff",
    )


def _call(call: FilledCall, draft: Draft) -> Call:
    undecided = {choice.parameter.name for choice in draft.open_choices} if call is draft.main else set()
    defaults = {
        binding.name: default
        for binding in call.bindings
        for default in binding.parameter.said("default")[:1]
        if not binding.sent and default and binding.concept in ("date", "time", "people", "rooms", "nights")
    }
    return Call(
        tool=call.tool,
        arguments=replace(call, bindings=[each for each in call.bindings if each.name not in undecided]).arguments,
        from_reply=list(call.from_reply),
        defaults=defaults,
        meanings=dict(_meanings(call, defaults)),
    )


def _meanings(call: FilledCall, defaults: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    for binding in call.bindings:
        if not binding.sent and binding.name not in defaults:
            continue
        if takes_id(binding.parameter):
            yield binding.name, "id"
        elif binding.concept in (*SLOT_KEYS, "area", "customer_name", "email", "phone"):
            yield binding.name, key_of(binding.parameter, call.form.signature)


def _caution(draft: Draft, language: Language) -> str | None:
    people, item = draft.request.slots.people or 1, draft.pick.item
    bindings = [binding for call in draft.calls for binding in call.bindings]
    takes_a_count = any(binding.concept in _PARTY_CONCEPTS for binding in bindings)
    takes_a_count |= any(call.companions for call in draft.calls)
    if people > 1 and bindings and not takes_a_count and item and item.price_unit == "person":
        return say(language, "no_party_size", people=people)
    dates = [binding for binding in bindings if binding.concept == "date"]
    if dates and not any(binding.sent or binding.parameter.required for binding in dates) and not (item and item.date):
        return say(language, "no_date")
    return None


def _check_schemas(draft: Draft) -> None:
    """Refuses arguments that break a rule which spans several parameters. Each was checked by itself already."""
    for call in draft.calls:
        faults = schema_faults(call.form.tool.input_schema, call.arguments)
        faults = [fault for fault in faults if not fault.concerns(call.from_reply)]
        if faults:
            raise CityError(
                "invalid",
                f"The arguments for {call.tool} at {call.entity.id} do not fit its schema. "
                f"{'; '.join(map(str, faults))}. Give the right values in facts, under these names.",
                fields=[fault.path for fault in faults],
            )


def _not_ready(
    drafts: Sequence[Draft], steps: Sequence[Step], needs: list[Need], total: Total | None, language: Language
) -> BookingModel:
    models = [step_model(step) for step in steps]
    for model, draft in zip(models, drafts, strict=True):
        calls = [each for call in draft.calls for each in (call, *call.companions)]
        missing = [binding.name for call in calls for binding in missing_of(call.bindings)]
        model.missing = list(dict.fromkeys([*missing, *(choice.parameter.name for choice in draft.open_choices)]))
        if model.missing:
            model.status = "needs"
    status: Literal["needs", "handoff"] = "needs" if needs else "handoff"
    note = say(language, f"prepared_{status}")
    return BookingModel(status=status, language=language, steps=models, needs=needs, total=total, note=note)

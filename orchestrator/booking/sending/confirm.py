"""Confirms a booking: sends its calls in order, each at most once, and records what came of each."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from orchestrator.booking.context import BookingContext
from orchestrator.booking.phrases import say
from orchestrator.booking.sending.entity_questions import Answers, read_answers
from orchestrator.booking.sending.follow_ups import next_arguments
from orchestrator.booking.sending.send import CannotSendError, Target, find_target, send
from orchestrator.booking.state import Booking, Outcome, Step
from orchestrator.booking.words import mentions, name_words, text_words
from orchestrator.client import EntityError
from store.errors import StoreError


@dataclass(frozen=True, slots=True)
class Report:
    """A booking as the caller is told of it."""

    booking: Booking
    warning: str | None = None
    """What the booking does not show, such as that the store failed and only this report holds an answer."""


async def confirm(context: BookingContext, booking_id: str, facts: Mapping[str, Any]) -> Report:
    """Sends what is still to be sent. `facts` answers an entity's questions. A repeat only returns the state."""
    booking = await context.repository.get(booking_id)
    step = booking.waiting_step
    if step is None:
        return Report(booking)
    answers = None
    if step.questions:
        answers = read_answers(step.questions, facts)
        if answers is None:
            return Report(booking)
    return await context.run_to_the_end(_send_steps(context, booking, answers))


async def _send_steps(context: BookingContext, booking: Booking, answers: Answers | None) -> Report:
    repository = context.repository
    obstacles = await _obstacles(context, booking)
    if obstacles:
        refuse = partial(Booking.refuse, reasons=obstacles, claims_seen=booking.claims)
        return Report(await repository.change(booking.id, refuse))

    claim = context.new_claim()
    booking = await repository.change(booking.id, partial(Booking.start, claim=claim, claims_seen=booking.claims))
    step = booking.step_to_send(claim)
    while step is not None:
        outcome, arguments = await _send_next_call(context, booking, step, answers)
        finish = partial(Booking.finish, claim=claim, outcome=outcome, now=repository.now(), next_arguments=arguments)
        claim, answers = context.new_claim(), None
        try:
            booking = await repository.change(booking.id, partial(finish, next_claim=claim), priority=True)
        except StoreError as error:
            finish(booking, next_claim=None)
            return Report(booking, say(booking.language, "not_recorded", cause=error))
        step = booking.step_to_send(claim)
    return Report(booking)


async def _obstacles(context: BookingContext, booking: Booking) -> dict[int, str]:
    """Returns why steps cannot be sent, by position. All are checked first, so that no half evening is booked."""
    obstacles: dict[int, str] = {}

    async def check(position: int, step: Step) -> None:
        try:
            target = await find_target(context.city, step, booking.language, fresh=True)
            for call in step.calls[len(step.accepted) :]:
                target.check(call)
        except CannotSendError as error:
            obstacles[position] = str(error)

    unsent = [(position, step) for position, step in enumerate(booking.steps) if step.is_unsent]
    await asyncio.gather(*(check(position, step) for position, step in unsent))
    return obstacles


async def _send_next_call(
    context: BookingContext, booking: Booking, step: Step, answers: Answers | None
) -> tuple[Outcome, dict[str, Any] | None]:
    """Returns the call's outcome, and the arguments of the step's following call if that is to be made."""
    call = step.next_call
    try:
        target = await find_target(context.city, step, booking.language, fresh=False)
        target.check(call)
    except CannotSendError as error:
        return error.outcome, None
    outcome = await send(context, booking.id, target, step, call, after=step.outcome, answers=answers)
    if outcome.status == "needs":
        return outcome, None

    if outcome.status in ("booked", "handoff"):
        if call is not step.calls[-1]:
            vocabulary, _ = await context.city.vocabulary()
            arguments = next_arguments(target, step, outcome, vocabulary)
            if arguments is not None:
                return outcome, arguments
        outcome = _as_final(outcome, step, booking)
    await _end_session(context, target, outcome)
    return outcome, None


def _as_final(outcome: Outcome, step: Step, booking: Booking) -> Outcome:
    """Corrects the outcome of a step's last call: a cart or a hold is not yet a booking."""
    words = name_words(step.next_call.tool)
    was_last = step.next_call is step.calls[-1]
    only_holds = mentions(words, "holding verbs") and not mentions(words, "confirming verbs")
    says_placed = outcome.reference and not outcome.url and mentions(text_words(outcome.text or ""), "final statuses")
    is_checked_out = says_placed or not mentions(words, "checkout nouns")
    if outcome.final or (was_last and not only_holds and is_checked_out):
        return outcome
    if outcome.url:
        return outcome.model_copy(update={"status": "handoff", "pending": True})
    if was_last:
        return outcome.model_copy(update={"pending": True})
    return Outcome(status="failed", problem=say(booking.language, "hold_not_confirmed"), session=outcome.session)


async def _end_session(context: BookingContext, target: Target, outcome: Outcome) -> None:
    """Ends the session, unless a cart or a hold in it still waits for the user."""
    session, outcome.session = outcome.session, None
    if session and not outcome.pending:
        with suppress(EntityError):
            await context.city.client.end_session(target.entity, session)

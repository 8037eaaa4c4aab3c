"""Cancels a booking: asks each entity that holds a step of it, once, and says which steps could not be undone."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from orchestrator.booking.context import BookingContext
from orchestrator.booking.phrases import say
from orchestrator.booking.sending.confirm import Report
from orchestrator.booking.sending.entity_questions import Answers, read_answers
from orchestrator.booking.sending.follow_ups import cancelling_call
from orchestrator.booking.sending.send import CannotSendError, Target, find_target, send
from orchestrator.booking.state import Booking, Call, Outcome, Step
from store.errors import StoreError


@dataclass(frozen=True, slots=True)
class _Cancellation:
    position: int
    step: Step
    target: Target
    call: Call
    answers: Answers | None

    async def send(self, context: BookingContext, booking_id: str) -> Outcome:
        step = self.step
        return await send(
            context,
            booking_id,
            self.target,
            step,
            self.call,
            after=step.cancel_reply,
            answers=self.answers,
            cancelling=True,
        )


async def cancel(context: BookingContext, booking_id: str, facts: Mapping[str, Any]) -> Report:
    """Cancels every step that can be. A repeat sends only the cancellations that no entity has acted on."""
    booking = await context.repository.get(booking_id)
    report = await context.run_to_the_end(_cancel_steps(context, booking, facts))
    if any(step.state == "sending" for step in report.booking.steps):
        return Report(report.booking, report.warning or say(booking.language, "cancel_again"))
    return report


async def _cancel_steps(context: BookingContext, booking: Booking, facts: Mapping[str, Any]) -> Report:
    repository = context.repository
    if any(step.is_unsent for step in booking.steps):
        booking = await repository.change(booking.id, Booking.withdraw_unsent)
    planned, problems = await _plan(context, booking, facts)
    if not planned and not problems:
        return Report(booking)
    claim = context.new_claim()

    def start(booking: Booking) -> None:
        for position, problem in problems.items():
            booking.note_cannot_cancel(position, problem)
        for cancellation in planned:
            booking.start_cancelling(cancellation.step, cancellation.position, claim)

    booking = await repository.change(booking.id, start)
    claimed = [cancellation for cancellation in planned if booking.steps[cancellation.position].is_claimed_by(claim)]
    if not claimed:
        return Report(booking)
    outcomes = await asyncio.gather(*(cancellation.send(context, booking.id) for cancellation in claimed))

    def finish(booking: Booking) -> None:
        for cancellation, outcome in zip(claimed, outcomes, strict=True):
            booking.finish_cancelling(cancellation.position, claim, outcome)

    try:
        return Report(await repository.change(booking.id, finish, priority=True))
    except StoreError as error:
        finish(booking)
        return Report(booking, say(booking.language, "not_recorded", cause=error))


async def _plan(
    context: BookingContext, booking: Booking, facts: Mapping[str, Any]
) -> tuple[list[_Cancellation], dict[int, str]]:
    """Returns the cancellations to send, and by position why others cannot be sent."""
    planned: list[_Cancellation] = []
    problems: dict[int, str] = {}
    vocabulary, _ = await context.city.vocabulary()

    async def plan_step(position: int, step: Step) -> None:
        answers = read_answers(step.questions, facts) if step.questions else None
        if step.questions and answers is None:
            return
        try:
            target = await find_target(context.city, step, booking.language, fresh=True)
            planned.append(
                _Cancellation(
                    position, step, target, cancelling_call(target, step, vocabulary, context.city.locale), answers
                )
            )
        except CannotSendError as error:
            problems[position] = str(error)

    await asyncio.gather(*(plan_step(at, step) for at, step in enumerate(booking.steps) if step.can_be_cancelled))
    return planned, problems

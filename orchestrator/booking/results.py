"""Builds the structured results of the booking tools, as clients receive them."""

import datetime as dt
from typing import Any, Literal

from pydantic import Field

from common.results import ResultModel, omitted_if_none
from lexicon.sentences.request import Language
from orchestrator.answer.model import ItemModel
from orchestrator.booking.phrases import say
from orchestrator.booking.sending.entity_questions import needs_of
from orchestrator.booking.state import Booking, BookingStatus, Call, Step, Total
from orchestrator.planning.needs import Need

StepStatus = Literal["ready", "sending", "needs", "booked", "handoff", "failed", "unknown", "skipped", "cancelled"]


class BookingStepModel(ResultModel):
    """One pick at one entity."""

    entity_id: str
    entity_name: str
    status: StepStatus
    tool: str | None = Field(description="Null where the entity books only by link.")
    arguments: dict[str, Any] = Field(description="Exactly what is sent to the tool.")
    defaults: dict[str, Any] | None = omitted_if_none()
    meanings: dict[str, str] | None = omitted_if_none(description="Each argument's usual key, such as `people`.")
    then: list[Call] | None = omitted_if_none()
    missing: list[str] = Field(default_factory=list)
    item: ItemModel | None
    chosen: list[str] | None = omitted_if_none()
    url: str | None = Field(description="Where to book, pay, answer the entity or see the booking.")
    reference: str | None = Field(description="The entity's own code for the booking.")
    text: str | None = Field(description="What the entity said, or why the step failed.")
    files: list[str] | None = omitted_if_none(description="Links to the tickets that the entity sent as files.")
    problem: str | None = omitted_if_none()
    """Set, and the same as `text`, when the words are the city's and not the entity's."""
    caution: str | None = omitted_if_none()
    pending: bool = Field(description="Accepted, but not final until it is paid or the entity approves it.")
    cancellable: bool
    cancel_problem: str | None = omitted_if_none()


class BookingModel(ResultModel):
    """A booking. While it is being prepared, `needs` and `handoff` have no `bookingId`."""

    status: BookingStatus
    booking_id: str | None = omitted_if_none()
    expires_at: dt.datetime | None = omitted_if_none()
    language: Language
    steps: list[BookingStepModel]
    needs: list[Need]
    total: Total | None
    note: str = Field(description="What the status means, and what to do next.")
    warning: str | None = omitted_if_none()


def booking_model(booking: Booking, warning: str | None = None, files_at: str = "") -> BookingModel:
    """`files_at` is what a file's name is appended to, to make its link."""
    needs = [need for step in booking.steps for need in needs_of(step, booking.language)]
    return BookingModel(
        status=booking.status,
        booking_id=booking.id,
        expires_at=booking.expires_at if booking.waiting_step else None,
        language=booking.language,
        steps=[step_model(step, files_at) for step in booking.steps],
        needs=needs,
        total=booking.total,
        note=say(booking.language, _note(booking)),
        warning=warning,
    )


def step_model(step: Step, files_at: str = "") -> BookingStepModel:
    first = step.calls[0] if step.calls else None
    outcome = step.outcome
    newest_first = [] if step.state in ("failed", "needs", "sending", "skipped") else step.outcomes[::-1]
    links = [*(question.url for question in step.questions), *(outcome.url for outcome in newest_first)]
    is_standing = step.state in ("booked", "handoff")
    return BookingStepModel(
        entity_id=step.entity_id,
        entity_name=step.entity_name,
        status="sending" if step.state == "cancelling" else step.state,
        tool=first.tool if first else None,
        arguments=first.arguments if first else {},
        defaults=first.defaults if first and first.defaults else None,
        meanings=first.meanings if first and first.meanings else None,
        then=step.calls[1:] or None,
        item=ItemModel.model_validate(step.item) if step.item else None,
        chosen=step.chosen or None,
        url=next(filter(None, links), None) if step.calls else step.link,
        reference=next((outcome.reference for outcome in newest_first if outcome.reference), None),
        text=_text(step),
        files=[files_at + name for each in step.accepted for name in each.files] or None,
        problem=outcome.problem if outcome else None,
        caution=step.caution,
        pending=is_standing and outcome is not None and outcome.pending,
        cancellable=step.cancel_tool is not None and (step.can_be_cancelled or step.is_unsent),
        cancel_problem=step.cancel_problem,
    )


def _text(step: Step) -> str | None:
    if step.questions:
        return " ".join(question.message for question in step.questions)
    if step.outcome is None:
        return None
    return step.outcome.text or step.outcome.problem


def _note(booking: Booking) -> str:
    """Returns the name of the phrase that sums the booking up."""
    if any(step.cancel_reply for step in booking.steps):
        return "booking_cancel_needs"
    if booking.status == "booked":
        if any(step.cancel_problem for step in booking.steps):
            return "booking_not_cancelled"
        if any(step.state == "handoff" or (step.outcome and step.outcome.pending) for step in booking.steps):
            return "booking_unfinished"
    return f"booking_{booking.status}"

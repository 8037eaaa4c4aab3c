"""Writes a booking as text, for the clients that show a model nothing else."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from lexicon.sentences.request import Language
from orchestrator.answer.money import money_text
from orchestrator.booking.phrases import say
from orchestrator.booking.results import BookingModel, BookingStepModel
from orchestrator.booking.state import Call
from orchestrator.client.errors import quote
from orchestrator.parsing.item import clean_line
from orchestrator.planning.needs import Need

_MAX_NAME_LENGTH = 120


def booking_text(booking: BookingModel) -> str:
    """Returns the note, the steps, the questions and the id."""
    language = booking.language
    lines = [booking.note, *filter(None, [booking.warning]), "", *summary_lines(booking)]
    if booking.needs:
        lines += ["", *(_need_line(need, language) for need in booking.needs)]
    if booking.booking_id:
        lines += ["", say(language, "booking_id", id=booking.booking_id)]
    if booking.status in ("booked", "partial", "unknown") and any(step.cancellable for step in booking.steps):
        lines.append(say(language, "may_cancel"))
    return "\n".join([*lines, say(language, "theirs")])


def summary_lines(booking: BookingModel) -> Iterator[str]:
    """Yields what a person should see of each step, and the total."""
    language = booking.language
    for number, step in enumerate(booking.steps, 1):
        yield f"{number}. {_heading(step, language)}: {say(language, _status_phrase(step))}."
        yield from (f"   {line}" for line in _details(step, language))
    if booking.total and booking.status in ("needs", "ready", "booked", "handoff"):
        yield say(language, "total", amount=money_text(booking.total.amount, booking.total.currency, language))
    elif booking.status == "ready":
        yield say(language, "total_unknown")


def _heading(step: BookingStepModel, language: Language) -> str:
    item = step.item
    about = [clean_line(step.entity_name, _MAX_NAME_LENGTH)]
    if item and item.date:
        about.append(say(language, "date", day=item.date))
    if item and item.time:
        about.append(f"{item.time:%H:%M}")
    about += map(quote, step.chosen or ())
    return f"{quote(item.name)} ({', '.join(about)})" if item else ", ".join(about)


def _status_phrase(step: BookingStepModel) -> str:
    if step.status == "handoff" and not step.url:
        return "step_no_link"
    if step.status == "booked" and step.pending:
        return "step_pending"
    if step.status == "unknown" and step.cancel_problem:
        return "step_cancel_unknown"
    return f"step_{step.status}"


def _details(step: BookingStepModel, language: Language) -> Iterator[str]:
    if step.tool and step.status in ("ready", "needs", "unknown"):
        yield _call_text(Call(tool=step.tool, arguments=step.arguments), language)
        yield from (say(language, "then", call=_call_text(call, language)) for call in step.then or ())
    if step.status == "ready" and step.defaults:
        yield say(language, "defaults", arguments=_arguments_text(step.defaults))
    if step.caution and step.status in ("ready", "booked"):
        yield step.caution
    if step.status == "ready" and not step.cancellable:
        yield say(language, "cannot_be_undone")
    if step.reference:
        yield say(language, "reference", reference=quote(step.reference))
    if step.text and step.status != "cancelled":
        yield step.problem or f"“{step.text}”"
    if step.url and step.status != "cancelled":
        yield step.url
    if step.status != "cancelled":
        yield from (say(language, "file", link=link) for link in step.files or ())
    if step.cancel_problem:
        yield (
            step.cancel_problem
            if step.status == "unknown"
            else say(language, "not_cancelled", problem=step.cancel_problem)
        )


def _call_text(call: Call, language: Language) -> str:
    parts = [_arguments_text(call.arguments)] if call.arguments or not call.from_reply else []
    if call.from_reply:
        parts.append(say(language, "from_reply", names=", ".join(call.from_reply)))
    return clean_line(say(language, "sends", tool=call.tool, arguments=", ".join(parts)), 100_000)


def _arguments_text(arguments: Mapping[str, Any]) -> str:
    return json.dumps(arguments, ensure_ascii=False)


def _need_line(need: Need, language: Language) -> str:
    line = say(language, "need", question=need.question, key=need.key)
    if not need.options:
        return line
    options = (
        str(option.label) if option.label == str(option.value) else f"{option.value} ({option.label})"
        for option in need.options
    )
    return f"{line} {say(language, 'options', options=clean_line(', '.join(options), 3000))}"

"""Books in the terminal: asks the person what a model would ask them, and calls the same tools."""

import asyncio
import base64
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from api.config.services import Services
from api.config.settings import Settings
from api.errors import ApiError
from api.framework.context import CallContext, Reply
from api.framework.dispatch import run_tool
from api.toolsets.city import toolset
from api.toolsets.city.booking import MAX_PICKS, open_bookings
from lexicon.sentences.request import Language
from lexicon.tools.arguments.facts import as_boolean
from orchestrator.answer.model import AnswerModel, ItemModel
from orchestrator.booking.phrases import say
from orchestrator.booking.results import BookingModel
from orchestrator.booking.sending.entity_questions import OPTIONAL
from orchestrator.booking.text import summary_lines
from orchestrator.planning.needs import Need


class _Offer(NamedTuple):
    label: str
    refs: list[str]


class _StoppedError(Exception):
    """The person left a question unanswered."""


class TerminalBooking:
    """The event loop runs only during a tool's call, so that Ctrl-C works at a question."""

    def __init__(self) -> None:
        self._services = Services(Settings.load(hosted=False))
        self._runner = asyncio.Runner()
        self._language: Language = "en"

    def close(self) -> None:
        self._runner.run(self._services.aclose())
        self._runner.close()

    def ask_and_book(self, request: str, limit: int | None) -> int:
        """Goes from a sentence to a confirmed booking, and returns the exit status."""
        arguments: dict[str, Any] = {"request": request, "limit": limit, "facts": {}}
        try:
            picks = self._pick(arguments)
            booking = self._prepare(arguments, picks)
            self._show(booking)
            if booking.booking_id is None:
                return 0
            if not as_boolean(self._read(say(self._language, "terminal_confirm"))):
                raise _StoppedError
        except _StoppedError:
            print(say(self._language, "terminal_stopped"))
            return 0
        # Said first, so that the id is on the screen even if the process is ended midway.
        print(say(self._language, "terminal_later", id=booking.booking_id))
        booking = self.run("confirm_booking", booking.booking_id)
        return 0 if booking.status in ("booked", "handoff") else 1

    def run(self, tool: str, booking_id: str) -> BookingModel:
        """Confirms, reads or cancels a booking, and passes the entities' questions on until they have none."""
        arguments: dict[str, Any] = {"bookingId": booking_id}
        while True:
            booking = BookingModel.model_validate(self._call_to_the_end(tool, arguments).data)
            self._language = booking.language
            self._show(booking)
            self._save_files(booking)
            if tool == "get_booking" or not (booking.needs or booking.status == "needs"):
                return booking
            try:
                if not booking.needs:
                    self._read(say(self._language, "terminal_link"), may_be_blank=True)
                arguments["facts"] = self._answers(booking.needs)
            except _StoppedError:
                print(say(self._language, "terminal_stopped"))
                return booking

    def _pick(self, arguments: dict[str, Any]) -> list[str]:
        while True:
            reply = self._call("orchestrate", arguments)
            answer = AnswerModel.model_validate(reply.data)
            self._language = answer.language
            offers = list(_offers(answer))
            is_incomplete = answer.no_combination is not None and answer.no_combination.reason == "waiting"
            if not answer.needs or (offers and not is_incomplete):
                break
            arguments["facts"] |= self._answers(answer.needs)
        for_the_user = [line for line in reply.text.splitlines() if line not in answer.cautions]
        print("\n".join(for_the_user).strip(), end="\n\n")
        if not offers:
            print(say(self._language, "terminal_nothing"))
            raise _StoppedError
        return offers[self._choose(say(self._language, "terminal_pick"), [offer.label for offer in offers])].refs

    def _prepare(self, arguments: dict[str, Any], picks: list[str]) -> BookingModel:
        while True:
            reply = self._call("prepare_booking", arguments | {"picks": picks})
            booking = BookingModel.model_validate(reply.data)
            if booking.status != "needs":
                return booking
            arguments["facts"] |= self._answers(booking.needs)

    def _call(self, tool: str, arguments: dict[str, Any]) -> Reply:
        reply = self._runner.run(run_tool(toolset.tools[tool], CallContext(self._services), arguments))
        if reply.status >= 400:
            raise ApiError("invalid", reply.text)
        return reply

    def _call_to_the_end(self, tool: str, arguments: dict[str, Any]) -> Reply:
        """Ctrl-C cannot take back what was sent, and leaving would lose the entity's answer."""
        try:
            return self._call(tool, arguments)
        except KeyboardInterrupt:
            print("", say(self._language, "terminal_finishing"), sep="\n")
            self._runner.run(self._services.use(open_bookings).wait_until_idle())
            return self._call("get_booking", {"bookingId": arguments["bookingId"]})

    def _answers(self, needs: Sequence[Need]) -> dict[str, Any]:
        answers: dict[str, Any] = {}
        for need in needs:
            if need.value_schema.get(OPTIONAL):
                choices = " / ".join(str(option.value) for option in need.options or ())
                answers[need.key] = self._read(f"{need.question} {choices}".strip(), may_be_blank=True) or None
            elif need.options:
                chosen = self._choose(need.question, [option.label for option in need.options])
                answers[need.key] = need.options[chosen].value
            elif need.value_schema.get("type") == "boolean":
                answers[need.key] = self._yes_or_no(need.question)
            else:
                answers[need.key] = self._read(need.question)
        return answers

    def _yes_or_no(self, question: str) -> bool:
        answer = as_boolean(self._read(question))
        return self._yes_or_no(question) if answer is None else answer

    def _save_files(self, booking: BookingModel) -> None:
        """Writes each ticket into the current folder, under the name that its step has shown."""
        repository = self._services.use(open_bookings).repository
        for name in (name for step in booking.steps if step.status != "cancelled" for name in step.files or ()):
            Path(name).write_bytes(base64.b64decode(self._runner.run(repository.get_file(name)).data))

    def _choose(self, question: str, labels: Sequence[str]) -> int:
        """Shows a numbered list, and returns the position of the entry that the person chose."""
        for number, label in enumerate(labels, 1):
            print(f"{number:>3}. {label}")
        numbers = [str(number) for number in range(1, len(labels) + 1)]
        typed = self._read(question)
        while typed not in numbers:
            typed = self._read(say(self._language, "terminal_not_listed", count=len(labels)))
        return numbers.index(typed)

    def _read(self, question: str, *, may_be_blank: bool = False) -> str:
        try:
            typed = input(f"{question} ").strip()
        except EOFError:
            print()
            raise _StoppedError from None
        if not typed and not may_be_blank:
            raise _StoppedError
        return typed

    def _show(self, booking: BookingModel) -> None:
        print("", *filter(None, [booking.warning]), *summary_lines(booking), "", sep="\n")


def _offers(answer: AnswerModel) -> Iterator[_Offer]:
    """Yields the combinations, then each item by itself, then what is booked with no catalogue."""
    for combination in answer.combinations:
        items = combination.items[:MAX_PICKS]
        yield _Offer(" + ".join(map(_label, items)), [item.ref for item in items])
    for result in answer.results:
        yield from (_Offer(_label(item), [item.ref]) for item in result.items)
        for action in result.actions:
            if action.standalone:
                yield _Offer(f"{result.entity_name}: {action.description or action.tool}", [action.ref])


def _label(item: ItemModel) -> str:
    when = [f"{item.date}"] if item.date else []
    if item.time:
        when.append(f"{item.time:%H:%M}")
    return f"{item.name} ({' '.join(when)})" if when else item.name

"""Sends one call to an entity, once, and only to the entity that the user agreed to."""

import asyncio
import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lexicon.sentences.request import Language
from orchestrator.booking.context import BookingContext
from orchestrator.booking.fields import web_link
from orchestrator.booking.phrases import say
from orchestrator.booking.replies.files import find_files
from orchestrator.booking.replies.outcome import read_outcome
from orchestrator.booking.schema_check import schema_faults
from orchestrator.booking.select_tools import may_send
from orchestrator.booking.sending.entity_questions import Answers
from orchestrator.booking.sensitive import asks_for_a_secret
from orchestrator.booking.state import AskedQuestion, Call, Outcome, Step
from orchestrator.city import City
from orchestrator.client import EntityError, EntityQuestion, EntityTool
from orchestrator.client.errors import INTERNAL_ERROR, EntityRefusedError
from orchestrator.errors import CityError
from orchestrator.parsing.item import clean_line
from orchestrator.records.entity import Entity
from store.errors import StoreError

_MAX_QUESTION_LENGTH = 500
_SHARE_OF_TIME_FOR_FILES = 0.4
"""Storing files may take this share of the time-out, so that with the call it stays within the claim."""


class CannotSendError(CityError):
    """The entity or its tool is no longer what the user agreed to, or cannot be reached. Nothing was sent."""

    def __init__(self, language: Language, phrase: str, **values: object) -> None:
        super().__init__("conflict", say(language, phrase, **values))

    @property
    def outcome(self) -> Outcome:
        return Outcome(status="failed", problem=str(self), reached_entity=False)


@dataclass(frozen=True, slots=True)
class Target:
    """A step's entity and its tools, as they are now."""

    entity: Entity
    tools: Mapping[str, EntityTool]
    language: Language

    def tool(self, name: str, is_allowed: Callable[[Entity, EntityTool], bool]) -> EntityTool:
        tool = self.tools.get(name)
        if tool is None or not is_allowed(self.entity, tool):
            raise CannotSendError(self.language, "tool_gone", tool=name)
        return tool

    def check(self, call: Call) -> None:
        """Refuses a call whose tool is gone, is held back by a pin, or no longer takes its arguments."""
        faults = schema_faults(self.tool(call.tool, may_send).input_schema, call.arguments)
        if any(not fault.concerns(call.from_reply) for fault in faults):
            raise CannotSendError(self.language, "tool_gone", tool=call.tool)


def address_digest(entity: Entity) -> str:
    """Returns a digest of where the entity is. An endpoint may hold a secret, so it is not stored."""
    address = (entity.transport, entity.endpoint, entity.command, entity.args)
    return hashlib.sha256(ascii(address).encode()).hexdigest()[:16]


async def find_target(city: City, step: Step, language: Language, *, fresh: bool) -> Target:
    """Looks the step's entity up again. `fresh` asks the store and the entity instead of the caches."""
    try:
        entity = (await city.registry.read(fresh=fresh)).records.get(step.entity_id)
    except StoreError as error:
        raise CannotSendError(language, "not_sent", cause=error) from None
    if entity is None:
        raise CannotSendError(language, "entity_removed")
    if not entity.enabled:
        raise CannotSendError(language, "entity_paused")
    if address_digest(entity) != step.address:
        raise CannotSendError(language, "entity_moved")
    try:
        tools = await city.client.tools(entity, fresh=fresh)
    except EntityError as error:
        raise CannotSendError(language, "not_sent", cause=error) from None
    return Target(entity, {tool.name: tool for tool in tools}, language)


async def send(
    context: BookingContext,
    booking_id: str,
    target: Target,
    step: Step,
    call: Call,
    *,
    after: Outcome | None,
    answers: Answers | None,
    cancelling: bool = False,
) -> Outcome:
    """Sends the call, and returns what came of it. It goes in the session of the outcome that it comes `after`."""
    session = after.session if after else None
    try:
        reply = await context.city.client.call_in_session(
            target.entity, call.tool, call.arguments, session=session, answers=answers, deadline=context.deadline()
        )
    except EntityError as error:
        return _outcome_of_error(error, target.language, context.timeout_s)
    if reply.result is not None:
        tools = f"{call.tool} {step.cancel_tool or ''}"
        outcome = read_outcome(reply.result, known=step.known_values, tools=tools, cancelling=cancelling)
        if not cancelling and outcome.status in ("booked", "handoff"):
            outcome.files = await _keep_files(context, booking_id, reply.result)
    elif any(asks_for_a_secret(question.schema) for question in reply.questions):
        outcome = Outcome(status="failed", problem=say(target.language, "asks_for_secret"))
    else:
        outcome = Outcome(status="needs", questions=[_as_asked(question) for question in reply.questions])
    outcome.session = reply.session
    return outcome


async def _keep_files(context: BookingContext, booking_id: str, result: Mapping[str, Any]) -> list[str]:
    """A file that cannot be stored is left out, so that the booking itself is still recorded."""
    names = []
    with suppress(StoreError, TimeoutError):
        async with asyncio.timeout(context.timeout_s * _SHARE_OF_TIME_FOR_FILES):
            for file in find_files(result):
                names += [await context.repository.add_file(booking_id, file)]
    return names


def _outcome_of_error(error: EntityError, language: Language, timeout_s: float) -> Outcome:
    """A JSON-RPC error is the entity's own no, unless it is an internal one, which may come after the work."""
    said_no = isinstance(error, EntityRefusedError) and error.rpc_code != INTERNAL_ERROR
    is_in_doubt = error.may_have_landed and not said_no
    problem = say(language, "timed_out", seconds=timeout_s) if error.code == "entity_timeout" else str(error)
    return Outcome(status="unknown" if is_in_doubt else "failed", problem=problem, reached_entity=error.may_have_landed)


def _as_asked(question: EntityQuestion) -> AskedQuestion:
    message = clean_line(question.message, _MAX_QUESTION_LENGTH)
    return AskedQuestion(key=question.key, message=message, form=question.schema, url=web_link(question.url))

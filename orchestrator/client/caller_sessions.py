"""Makes a user's calls in that user's own session, which a sealed handle carries from one request to the next."""

import time
from dataclasses import dataclass, replace
from typing import Any

from orchestrator.client.entity_state import EntityState
from orchestrator.client.errors import EntityError
from orchestrator.client.handles import HANDLE_LIFETIME_S, Continuation, HandleSealer
from orchestrator.client.questions import EntityQuestion, InputRequiredError, ToolCall
from orchestrator.client.server import Agreement
from orchestrator.client.session import Session
from orchestrator.records.entity import Entity


@dataclass(frozen=True, slots=True)
class CallOutcome:
    """It has either the tool's own `result`, or the `questions` at which the tool stopped."""

    result: dict[str, Any] | None
    questions: tuple[EntityQuestion, ...] = ()
    session: str | None = None
    """The sealed handle to go on with, if there is a session to keep or a question to answer."""


class CallerSessions:
    def __init__(self, sealer: HandleSealer) -> None:
        self._sealer = sealer

    async def call(
        self, entity: Entity, state: EntityState, call: ToolCall, handle: str | None, deadline: float
    ) -> CallOutcome:
        """A new session whose first call fails is ended, since nobody gets a handle to it."""
        earlier = Continuation(expires=int(time.time()) + HANDLE_LIFETIME_S)
        if handle:
            earlier = await self._sealer.open(entity, handle)
        _continue_call(call, earlier)
        resumed = _agreement_in(earlier)
        session = state.shared_session if call.repeatable and not resumed else state.new_session(resumed)
        is_new = session is not state.shared_session and not resumed
        try:
            result = await state.call(session, call, deadline)
        except InputRequiredError as stop:
            stopped = replace(
                _keep_session(state, session, earlier) if is_new else earlier,
                call_digest=call.digest(),
                request_state=stop.request_state,
                waiting_id=stop.waiting_id,
                answers=dict(call.answers),
            )
            return CallOutcome(None, stop.questions, await self._sealer.seal(entity, stopped))
        except BaseException:
            if is_new:
                await session.end()
            raise
        if is_new and result.get("isError") is True:
            await session.end()
        kept = _keep_session(state, session, earlier) if is_new else earlier
        if kept.session_id is None:
            return CallOutcome(result)
        finished = Continuation(kept.expires, kept.version, kept.session_id)
        return CallOutcome(result, session=await self._sealer.seal(entity, finished))

    async def end(self, entity: Entity, state: EntityState, handle: str) -> None:
        agreement = _agreement_in(await self._sealer.open(entity, handle))
        if agreement:
            await state.server.background.start_and_wait(state.server.transport.end_session(agreement.headers))


def _agreement_in(continuation: Continuation) -> Agreement | None:
    if continuation.version and continuation.session_id:
        return Agreement(continuation.version, continuation.session_id)
    return None


def _continue_call(call: ToolCall, earlier: Continuation) -> None:
    """Gives a call that stopped at a question its state and its earlier answers back."""
    if earlier.call_digest and earlier.call_digest == call.digest():
        call.answers = {**earlier.answers, **call.answers}
        call.request_state, call.waiting_id = earlier.request_state, earlier.waiting_id
    elif call.answers:
        raise EntityError(
            "invalid", "Send answers with the same tool and arguments as the call that asked, and with its `session`."
        )


def _keep_session(state: EntityState, session: Session, earlier: Continuation) -> Continuation:
    agreement = session.agreement
    if agreement is None or agreement.session_id is None:
        return earlier
    state.end_session_after(earlier.expires, agreement)
    return replace(earlier, version=agreement.version, session_id=agreement.session_id)

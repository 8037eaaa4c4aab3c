"""Holds the calls that wait at a question. Before 2026 a tool asks in the middle of its call, and keeps it open.

The instance keeps such a call running after its own request has ended, and gives it the answer from a later one.
Where the answer reaches another instance, or the tool has given up, the call is cancelled and made again. It is then
answered as soon as it asks the same question.
"""

import asyncio
from collections.abc import Hashable

from orchestrator.client.messages import Message, default_response, is_request
from orchestrator.client.questions import (
    MAX_QUESTIONS,
    Answers,
    EntityQuestion,
    InputRequiredError,
    ToolCall,
    call_tool,
    read_question,
)
from orchestrator.client.session import Request, Session

MAX_WAIT_S = 15 * 60
MAX_WAITING_CALLS = 64


class _RunningCall:
    def __init__(self, session: Session, call: ToolCall, request: Request) -> None:
        self._session = session
        self._request = request
        self._answers = dict(call.answers)
        self._unanswered: dict[str, tuple[EntityQuestion, str | int]] = {}
        self._changed = asyncio.Event()
        request.on_question = self._on_question
        self.task = asyncio.create_task(call_tool(session, call, request))
        self.task.add_done_callback(self._on_done)

    def can_go_on(self) -> bool:
        """Says whether it still waits, or has finished well by itself. Either way it must not be made again."""
        if not self.task.done():
            return self.task.get_loop() is asyncio.get_running_loop()
        if self.task.cancelled() or self.task.exception():
            return False
        return self.task.result().get("isError") is not True

    def answer(self, answers: Answers) -> None:
        for key in self._unanswered.keys() & answers.keys():
            self._answers[key] = answers[key]
            _, message_id = self._unanswered.pop(key)
            self._session.send_response(self._response(key, message_id))

    async def outcome(self) -> Message:
        """Returns the tool's result, or raises `InputRequiredError` and leaves the call running."""
        try:
            while not self.task.done() and not self._unanswered:
                self._changed.clear()
                await self._changed.wait()
        except asyncio.CancelledError:
            self.task.cancel()
            await asyncio.wait([self.task])
            raise
        if self.task.cancelled():
            raise TimeoutError
        if self.task.done():
            return self.task.result()
        questions = [question for question, _ in self._unanswered.values()]
        raise InputRequiredError(questions, waiting_id=self._request.id)

    def _on_question(self, message: Message) -> Message | None:
        question = read_question(None, message.get("params"))
        if question is None or not is_request(message) or len(self._unanswered) >= MAX_QUESTIONS:
            return default_response(message)
        if question.key in self._answers:
            return self._response(question.key, message["id"])
        self._unanswered[question.key] = (question, message["id"])
        self._changed.set()
        return None

    def _on_done(self, task: asyncio.Task[Message]) -> None:
        if not task.cancelled():
            task.exception()  # Nobody may come back for it, and asyncio logs a failure that nobody saw.
        self._changed.set()

    def _response(self, key: str, message_id: str | int) -> Message:
        # An answer serves once: a tool that asks the same again has found it wrong.
        return {"jsonrpc": "2.0", "id": message_id, "result": self._answers.pop(key)}


class WaitingCalls:
    """Holds one entity's calls that have asked a question."""

    def __init__(self) -> None:
        self._calls: dict[Hashable, _RunningCall] = {}

    async def run(self, session: Session, call: ToolCall, request: Request) -> Message:
        """Goes on with the call that `call.waiting_id` names if it is here, and makes the call if not."""
        running = self._calls.get((call.waiting_id, call.digest())) if call.waiting_id else None
        if running and running.can_go_on():
            request.may_have_landed = True
            running.answer(call.answers)
        else:
            if call.waiting_id:
                await session.cancel_request(call.waiting_id)
            running = _RunningCall(session, call, request)
        try:
            return await running.outcome()
        except InputRequiredError as stop:
            if stop.waiting_id:
                self._keep((stop.waiting_id, call.digest()), running)
            raise

    async def aclose(self) -> None:
        tasks = [running.task for running in self._calls.values()]
        for key in list(self._calls):
            self._drop(key)
        loop = asyncio.get_running_loop()
        await asyncio.gather(*(task for task in tasks if task.get_loop() is loop), return_exceptions=True)

    def _keep(self, key: Hashable, running: _RunningCall) -> None:
        if key not in self._calls:
            self._calls[key] = running
            asyncio.get_running_loop().call_later(MAX_WAIT_S, self._drop, key)
        if len(self._calls) > MAX_WAITING_CALLS:
            self._drop(next(iter(self._calls)))

    def _drop(self, key: Hashable) -> None:
        running = self._calls.pop(key, None)
        if running and not running.task.get_loop().is_closed():
            running.task.cancel()

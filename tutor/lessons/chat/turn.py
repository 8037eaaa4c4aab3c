"""Runs one turn of the built-in tutor, from the learner's message to the reply.

The message is stored before the model is called, and each tool call is its own write, so no failure or cancel loses
what was saved. Only the wait for the model is ever interrupted.
"""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from pydantic_core import from_json

from store.errors import StoreError
from tutor.lessons import actions
from tutor.lessons.chat import briefing, runs
from tutor.lessons.chat.model import Model, ModelReply, ToolCall, failure
from tutor.lessons.errors import LessonError
from tutor.lessons.keys import new_id
from tutor.lessons.lesson import Block, Lesson, Phase
from tutor.lessons.models import JsonObject
from tutor.lessons.notebook.memory import summarize_learner
from tutor.lessons.notebook.repository import NotebookRepository
from tutor.lessons.repository import LessonRepository

MAX_STEPS = 12
MAX_CALLS = 24
_MAX_REPLY_LENGTH = 12_000

_Start = Literal["started", "busy", "idle", "repeated", "spent"]


@dataclass(frozen=True)
class Tool:
    definition: JsonObject
    """Its `name`, `description` and `parameters`."""
    phase: Phase
    shows_in_lesson: bool
    """Whether the learner sees what it did."""
    run: Callable[[Lesson, JsonObject], Awaitable[JsonObject]]
    """Given the lesson as the turn began and the model's arguments. A refusal is a result too."""


@dataclass(frozen=True)
class Agent:
    model: Model
    tools: dict[str, Tool]
    max_turns: int | None = None


class _Stopped(Exception):
    """The run was cancelled, perhaps through another instance."""


@dataclass
class Turn:
    notebooks: NotebookRepository
    key: str
    agent: Agent
    _id: str = field(default_factory=new_id)
    _last_reply: Block | None = None
    _changed_the_lesson: bool = False

    @property
    def _lessons(self) -> LessonRepository:
        return self.notebooks.lessons

    async def take(self, body: str | None, request_id: str | None = None) -> tuple[Lesson, Block | None]:
        """Answers this message or, with no body, whatever is waiting. Returns the lesson and the reply, if any."""
        lesson, outcome = await self._lessons.change(self.key, lambda lesson: self._begin(lesson, body, request_id))
        if outcome == "idle":
            return lesson, runs.last_said_by(lesson, "tutor")
        if outcome == "repeated":
            return await self._first_outcome(request_id)
        if outcome == "busy":
            raise LessonError("conflict", "The tutor is still on its last turn. Wait for it, or cancel it.", saved=True)
        if outcome == "spent":
            raise LessonError(
                "limit_reached",
                f"The built-in tutor takes up to {self.agent.max_turns} turns in a lesson here. "
                "Carry on with a tutor in your own chat, or in a new lesson.",
                saved=True,
            )
        try:
            await self._store_reply(await self._converse(lesson), answered=lesson.cursor)
        except _Stopped:
            return lesson, None
        except (LessonError, StoreError) as error:
            await self._fail(str(error))
            raise LessonError(error.code, str(error), **error.details, saved=True) from None
        except Exception:
            await self._fail("The server hit a fault of its own. Retry.")
            raise
        return lesson, self._last_reply

    def _begin(self, lesson: Lesson, body: str | None, request_id: str | None) -> _Start:
        """Stores the message and starts the run. It returns why it cannot, since raising would lose the message."""
        if request_id and any(block.request_id == request_id for block in lesson.blocks):
            return "repeated"
        if body is not None:
            leave_message(lesson, body, request_id)
        if runs.active(lesson):
            return "busy"
        if body is None and not runs.needs_turn(lesson):
            return "idle"
        if self.agent.max_turns is not None and lesson.chat.turns >= self.agent.max_turns:
            return "spent"
        runs.start(lesson, self._id)
        return "started"

    async def _first_outcome(self, request_id: str | None) -> tuple[Lesson, Block | None]:
        """Waits for the turn that this request started when it first came, and reports how that ended."""
        lesson = await self._lessons.watch(self.key, lambda lesson: not runs.active(lesson), runs.TURN_SECONDS)
        question = next(block for block in lesson.blocks if block.request_id == request_id)
        error = runs.status(lesson).last_error
        if error and question.cursor > lesson.chat.answered:
            raise LessonError("agent_failed", error, saved=True)
        later = [block for block in runs.conversation(lesson) if block.cursor > question.cursor]
        replies = list(takewhile(lambda block: block.speaker == "tutor", later))
        return lesson, replies[-1] if replies else None

    async def _store_reply(self, reply: ModelReply, *, answered: int | None = None) -> None:
        """Stores the model's words. With `answered`, the same write ends the turn."""
        is_new = reply.text and not (self._last_reply and self._last_reply.body == reply.text)

        def store(lesson: Lesson) -> str | None:
            if self._is_over(lesson):
                return None
            if answered is not None:
                runs.set_phase(lesson, self._id, "completed")
                lesson.chat.answered = answered
            return _add_reply(lesson, reply) if is_new else None

        if is_new or answered is not None:
            lesson, block_id = await self._lessons.change(self.key, store)
            if block_id:
                self._last_reply = lesson.block(block_id)

    async def _fail(self, reason: str) -> None:
        with suppress(LessonError, StoreError):  # If even this cannot be stored, the run expires.
            await self._lessons.change(self.key, lambda lesson: runs.set_phase(lesson, self._id, "failed", reason))

    async def _converse(self, lesson: Lesson) -> ModelReply:
        """Lets the model call tools until it stops, and returns its last reply."""
        deadline = time.monotonic() + runs.TURN_SECONDS
        summary = await summarize_learner(self.notebooks, lesson.notebook, skip=lesson.id)
        messages = briefing.opening_messages(lesson, summary)
        call_count = 0
        for _ in range(MAX_STEPS):
            await self._enter("thinking")
            reply = await self._ask(messages, deadline - time.monotonic())
            if not reply.tool_calls:
                self._check_answered(reply)
                await self._enter("finishing")
                return reply
            call_count += len(reply.tool_calls)
            if call_count > MAX_CALLS:
                break
            await self._store_reply(reply)
            results = [await self._call(lesson, call) for call in reply.tool_calls]
            messages += [reply.as_history(), *results]
        raise failure("The model kept calling tools and never replied, so it was stopped. What it added is saved.")

    def _check_answered(self, last: ModelReply) -> None:
        """Fails a turn that leaves the learner neither words nor a change to the lesson."""
        if last.text:
            return
        if last.cut_short:
            raise failure("The model reached its limit on length before it replied. Retry, or raise that limit.")
        if not (self._last_reply or self._changed_the_lesson):
            raise failure("The model sent an empty reply. Retry.")

    async def _ask(self, messages: list[JsonObject], seconds: float) -> ModelReply:
        tools = [{"type": "function", "function": tool.definition} for tool in self.agent.tools.values()]
        asking = asyncio.create_task(self.agent.model.respond(messages, tools))
        watching = asyncio.create_task(self._lessons.watch(self.key, self._is_over, seconds))
        try:
            await asyncio.wait([asking, watching], return_when=asyncio.FIRST_COMPLETED)
            if asking.done():
                return asking.result()
            if self._is_over(watching.result()):
                raise _Stopped
            raise failure(f"The model did not finish within {runs.TURN_SECONDS} seconds. Retry.")
        finally:
            asking.cancel()
            watching.cancel()
            await asyncio.gather(asking, watching, return_exceptions=True)

    async def _call(self, lesson: Lesson, call: ToolCall) -> JsonObject:
        """Runs one tool call. A bad one is answered with the reason, for the model to put right."""
        tool = self.agent.tools.get(call.function.name)
        arguments = _arguments_of(call)
        # The call goes back to the server, which may refuse a history that holds a malformed one.
        call.id = call.id or new_id()
        call.function.arguments = json.dumps(arguments or {}, ensure_ascii=False)
        result: JsonObject
        if tool is None:
            result = {"error": f"There is no such tool. Use: {', '.join(self.agent.tools)}."}
        elif arguments is None:
            result = {"error": "The arguments were not a valid JSON object, so nothing was done. Send them again."}
        else:
            await self._enter(tool.phase)
            result = briefing.without_keys(await tool.run(lesson, arguments), lesson)
            self._changed_the_lesson |= tool.shows_in_lesson and "error" not in result
        return {"role": "tool", "tool_call_id": call.id, "content": json.dumps(result, ensure_ascii=False)}

    async def _enter(self, phase: Phase) -> None:
        if self._lessons.is_rate_limited:
            lesson = await self._lessons.open(self.key)
        else:
            lesson, _ = await self._lessons.change(self.key, lambda lesson: runs.set_phase(lesson, self._id, phase))
        if self._is_over(lesson):
            raise _Stopped

    def _is_over(self, lesson: Lesson) -> bool:
        return not runs.is_active(lesson, self._id)


def leave_message(lesson: Lesson, body: str, request_id: str | None) -> None:
    """Stores a learner's message. With no id to tell by, the same words again are a retry while they have no reply."""
    last = runs.last_said_by(lesson, "learner")
    is_retry = request_id is None and last and last.body == body and last.cursor > lesson.chat.answered
    if not is_retry:
        actions.add_message(lesson, "learner", body, request_id)


def _add_reply(lesson: Lesson, reply: ModelReply) -> str:
    if not reply.cut_short and len(reply.text) <= _MAX_REPLY_LENGTH:
        return actions.add_message(lesson, "tutor", reply.text)
    block_id = actions.add_message(lesson, "tutor", reply.text[: _MAX_REPLY_LENGTH - 1] + "…")
    lesson.block(block_id).cut_short = True
    return block_id


def _arguments_of(call: ToolCall) -> JsonObject | None:
    given = call.function.arguments or {}
    try:
        arguments = from_json(given, allow_inf_nan=False) if isinstance(given, str) else given
    except ValueError:
        return None
    return arguments if isinstance(arguments, dict) else None

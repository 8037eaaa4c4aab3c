"""One turn of the built-in tutor, from the learner's message to the reply.

The message is stored before the model is called, and each tool call is its own write, so no failure or cancel loses
what was saved. Only the wait for the model is ever interrupted.
"""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from pydantic_core import from_json

from store.errors import StoreError
from tutor.lessons import actions
from tutor.lessons.chat import briefing, runs
from tutor.lessons.chat.model import Model, ToolCall, Utterance, failure
from tutor.lessons.errors import LessonError
from tutor.lessons.keys import new_id
from tutor.lessons.lesson import Block, Lesson, Phase
from tutor.lessons.models import JsonObject
from tutor.lessons.repository import LessonRepository

MAX_STEPS = 12
MAX_CALLS = 24
_MAX_REPLY_LENGTH = 12_000


@dataclass(frozen=True)
class Tool:
    definition: JsonObject
    """Its `name`, `description` and `parameters`."""
    phase: Phase
    run: Callable[[Lesson, JsonObject], Awaitable[JsonObject]]
    """Given the lesson as the turn began and the model's arguments. A refusal is a result too."""


@dataclass(frozen=True)
class Agent:
    model: Model
    tools: dict[str, Tool]
    most_turns: int | None = None


class _Stopped(Exception):
    """The run was cancelled, perhaps through another instance."""


@dataclass
class Turn:
    shelf: LessonRepository
    key: str
    agent: Agent
    _id: str = field(default_factory=new_id)

    async def take(self, body: str | None) -> tuple[Lesson, Block | None]:
        """With no body, takes the turn that is owed. Returns the lesson and the reply, which a cancelled turn lacks."""
        lesson, outcome = await self.shelf.change(self.key, lambda lesson: self._begin(lesson, body))
        if outcome == "idle":
            return lesson, runs.last_said_by(lesson, "tutor")
        if outcome == "busy":
            raise LessonError("conflict", "The tutor is still on its last turn. Wait for it, or cancel it.", saved=True)
        if outcome == "spent":
            raise LessonError(
                "limit_reached",
                f"The built-in tutor takes up to {self.agent.most_turns} turns in a lesson here. "
                "Carry on with a tutor in your own chat, or in a new lesson.",
                saved=True,
            )
        try:
            reply = await self._converse(lesson)
            after, block_id = await self.shelf.change(self.key, lambda current: self._finish(current, lesson, reply))
        except _Stopped:
            return lesson, None
        except (LessonError, StoreError) as error:
            await self._fail(str(error))
            raise LessonError(error.code, str(error), **error.details, saved=True) from None
        except Exception:
            await self._fail("The server hit a fault of its own. Retry.")
            raise
        return lesson, after.block(block_id) if block_id else None

    def _begin(self, lesson: Lesson, body: str | None) -> Literal["busy", "idle", "spent", "started"]:
        """Does not raise for a turn that cannot start, because the message must be stored all the same."""
        if body is not None:
            leave_message(lesson, body)
        if runs.active(lesson):
            return "busy"
        if body is None and not runs.owes_a_turn(lesson):
            return "idle"
        if self.agent.most_turns is not None and lesson.chat.turns >= self.agent.most_turns:
            return "spent"
        runs.start(lesson, self._id)
        return "started"

    def _finish(self, lesson: Lesson, as_it_began: Lesson, reply: str) -> str | None:
        if not runs.mark(lesson, self._id, "completed"):
            return None
        lesson.chat.answered = as_it_began.cursor
        return actions.say(lesson, "tutor", reply[:_MAX_REPLY_LENGTH]) if reply else None

    async def _fail(self, reason: str) -> None:
        with suppress(LessonError, StoreError):  # If even this cannot be stored, the run expires.
            await self.shelf.change(self.key, lambda lesson: runs.mark(lesson, self._id, "failed", reason))

    async def _converse(self, lesson: Lesson) -> str:
        deadline = time.monotonic() + runs.TURN_SECONDS
        messages, calls = briefing.opening_messages(lesson), 0
        for _ in range(MAX_STEPS):
            await self._enter("thinking")
            said = await self._ask(messages, deadline - time.monotonic())
            if not said.tool_calls:
                if not said.text and not calls:
                    raise failure("The model sent an empty reply. Retry.")
                await self._enter("finishing")
                return said.text
            if (calls := calls + len(said.tool_calls)) > MAX_CALLS:
                break
            results = [await self._call(lesson, call) for call in said.tool_calls]
            messages += [said.as_history(), *results]
        raise failure("The model kept calling tools and never replied, so it was stopped. What it added is saved.")

    async def _ask(self, messages: list[JsonObject], seconds: float) -> Utterance:
        tools = [{"type": "function", "function": tool.definition} for tool in self.agent.tools.values()]
        asking = asyncio.create_task(self.agent.model.respond(messages, tools))
        watching = asyncio.create_task(self.shelf.watch(self.key, self._is_over, seconds))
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
        """A bad call is answered with the reason, for the model to put right."""
        arguments = _arguments_of(call)
        # The call goes back to the server, which may refuse a history that holds a malformed one.
        call.id, call.function.arguments = call.id or new_id(), json.dumps(arguments or {}, ensure_ascii=False)
        result: JsonObject
        if (tool := self.agent.tools.get(call.function.name)) is None:
            result = {"error": f"There is no such tool. Use: {', '.join(self.agent.tools)}."}
        elif arguments is None:
            result = {"error": "The arguments were not a valid JSON object, so nothing was done. Send them again."}
        else:
            await self._enter(tool.phase)
            result = briefing.without_keys(await tool.run(lesson, arguments), lesson)
        return {"role": "tool", "tool_call_id": call.id, "content": json.dumps(result, ensure_ascii=False)}

    async def _enter(self, phase: Phase) -> None:
        if self.shelf.writes_are_scarce:
            lesson = await self.shelf.open(self.key)
        else:
            lesson, _ = await self.shelf.change(self.key, lambda lesson: runs.mark(lesson, self._id, phase))
        if self._is_over(lesson):
            raise _Stopped

    def _is_over(self, lesson: Lesson) -> bool:
        return not runs.holds(lesson, self._id)


def leave_message(lesson: Lesson, body: str) -> None:
    """Sending the same words again, while they have no reply, is a retry."""
    for last in runs.conversation(lesson)[-1:]:
        if last.speaker == "learner" and last.cursor > lesson.chat.answered and last.body == body:
            return
    actions.say(lesson, "learner", body)


def _arguments_of(call: ToolCall) -> JsonObject | None:
    given = call.function.arguments or {}
    try:
        arguments = from_json(given, allow_inf_nan=False) if isinstance(given, str) else given
    except ValueError:
        return None
    return arguments if isinstance(arguments, dict) else None

"""Calls a tool that may stop to ask the user something. The answer comes in a later request, on any instance.

In 2026 the tool returns its questions, and is called again with the answers. For earlier servers see `waiting_calls`.
"""

import asyncio
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from common.errors import Gta7Error
from orchestrator.client.errors import URL_ELICITATION_REQUIRED, EntityError, EntityRefusedError, quote
from orchestrator.client.messages import Message, nests_too_deep, too_deep
from orchestrator.client.server import MODERN_VERSION
from orchestrator.client.session import Request, Session

FIRST_RETRY_PAUSE_S = 0.05
MAX_RETRY_PAUSE_S = 1.0
MAX_QUESTIONS = 20

Answers = Mapping[str, Message]
"""The user's answer under each question's key, such as `{"action": "accept", "content": {"seat": "window"}}`."""


@dataclass(frozen=True, slots=True)
class EntityQuestion:
    """It has either the `schema` of a form to fill in, or a `url` that the user must visit."""

    key: str
    message: str
    schema: dict[str, Any] | None = None
    url: str | None = None


class InputRequiredError(Gta7Error):
    """The tool stopped to ask the user something. It never leaves the entity client."""

    def __init__(
        self, questions: list[EntityQuestion], request_state: str | None = None, waiting_id: int | None = None
    ) -> None:
        super().__init__("input_required", f"The tool stopped to ask the user: {quote(questions[0].message)}.")
        self.questions = tuple(questions[:MAX_QUESTIONS])
        self.request_state = request_state
        self.waiting_id = waiting_id
        """The id of the request, if the call is still open."""


@dataclass(slots=True)
class ToolCall:
    name: str
    arguments: Mapping[str, Any]
    repeatable: bool
    is_for_user: bool = False
    """Whether a caller chose the arguments, and can answer questions."""
    answers: Answers = field(default_factory=dict)
    request_state: str | None = None
    waiting_id: int | None = None

    def digest(self) -> str:
        """Identifies the tool together with its arguments."""
        return _digest([self.name, self.arguments])


async def call_tool(session: Session, call: ToolCall, request: Request) -> Message:
    """Returns the tool's result, or raises `InputRequiredError`. A result with only `requestState` is retried."""
    params = request.params
    answers, state = dict(call.answers), call.request_state
    pause_s = FIRST_RETRY_PAUSE_S
    while True:
        request.params = dict(params)
        if answers and (await session.open()).version == MODERN_VERSION:
            request.params["inputResponses"] = answers
        if state is not None:
            request.params["requestState"] = state
        result = await _result_or_questions(session, request)
        if result.get("resultType") != "input_required":
            return result
        answers = {}
        state = result["requestState"] if isinstance(result.get("requestState"), str) else None
        if result.get("inputRequests") or state is None:
            raise InputRequiredError(_questions_in(result.get("inputRequests")), state)
        await asyncio.sleep(pause_s)
        pause_s = min(pause_s * 2, MAX_RETRY_PAUSE_S)


async def _result_or_questions(session: Session, request: Request) -> Message:
    try:
        result = await session.request(request)
    except EntityRefusedError as refusal:
        if refusal.rpc_code != URL_ELICITATION_REQUIRED or not isinstance(refusal.data, dict):
            raise
        asked = refusal.data.get("elicitations")
        questions = [read_question(None, params) for params in asked] if isinstance(asked, list) else []
        if not any(questions):
            raise
        raise InputRequiredError([question for question in questions if question]) from None
    if nests_too_deep(result):
        raise too_deep()
    return result


def _questions_in(requests: Any) -> list[EntityQuestion]:
    questions = []
    for key, request in requests.items() if isinstance(requests, dict) else ():
        is_elicitation = isinstance(request, dict) and request.get("method") == "elicitation/create"
        questions.append(read_question(key, request.get("params")) if is_elicitation else None)
    if not questions or None in questions:
        raise EntityError(
            "entity_refused",
            "The tool asked for something that the city cannot give, such as a model's reply.",
        )
    return [question for question in questions if question]


def read_question(key: str | None, params: Any) -> EntityQuestion | None:
    """Without a `key` it is named after its content, so that an answer never serves for a question that has changed."""
    if not isinstance(params, dict) or nests_too_deep(params):
        return None
    message, schema, url = str(params.get("message") or ""), params.get("requestedSchema"), params.get("url")
    if key is None:
        key = _digest([message, schema, url])
    if params.get("mode") == "url":
        is_web_link = isinstance(url, str) and url.lower().startswith(("https://", "http://"))
        return EntityQuestion(key, message, url=url) if is_web_link else None
    return EntityQuestion(key, message, schema if isinstance(schema, dict) else {"type": "object", "properties": {}})


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]

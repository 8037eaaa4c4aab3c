"""Turns the outcome of a forwarded call into the caller's reply: the entity's own result, or its questions."""

import json
from functools import cache
from typing import Any

from mcp_types import ContentBlock
from pydantic import TypeAdapter, ValidationError

from api.framework.context import Reply
from common.results import ResultModel, omitted_if_none
from orchestrator.client import CallOutcome, EntityQuestion
from orchestrator.client.errors import quote
from orchestrator.errors import CityError

ENTITY_ERROR_STATUS = 502
SESSION_META_KEY = "gta7-city/session"
SESSION_DATA_KEY = "citySession"


class QuestionModel(ResultModel):
    key: str
    message: str
    requested_schema: dict[str, Any] | None = omitted_if_none()
    url: str | None = omitted_if_none()


def reply_for(outcome: CallOutcome) -> Reply:
    """Returns the entity's result whole, but mended where a client would reject it."""
    result = outcome.result
    if result is None:
        raise _input_required(outcome)
    content, data = result.get("content") or [], result.get("structuredContent")
    blocks = [_valid_block(block) for block in (content if isinstance(content, list) else [content])]
    if not blocks and data is not None:
        blocks = [_text_block(data)]
    if data is not None and not isinstance(data, dict):
        data = {"result": data}  # Handshake-era clients take only an object.
    meta = _entity_meta(result.get("_meta"))
    if outcome.session:
        # Clients show the model either the text or the data, so the handle is in both.
        blocks.append(_text_block(f"To go on in this session, give call_entity_tool session: {outcome.session}"))
        meta[SESSION_META_KEY] = outcome.session
        if data is not None:
            data = {**data, SESSION_DATA_KEY: outcome.session}
    status = ENTITY_ERROR_STATUS if result.get("isError") is True else 200
    return Reply("", data, status, blocks, meta or None)


def _input_required(outcome: CallOutcome) -> CityError:
    lines = [
        "The tool has not finished: it asks the user.",
        *(_describe(question) for question in outcome.questions),
        "Then make the same call again, with `answers` as {key: {field: value}} (null declines) "
        f"and session: {outcome.session}",
    ]
    questions = [
        QuestionModel(key=asked.key, message=asked.message, requested_schema=asked.schema, url=asked.url).to_json()
        for asked in outcome.questions
    ]
    return CityError("input_required", "\n".join(lines), questions=questions, session=outcome.session)


def _describe(question: EntityQuestion) -> str:
    start = f"- Key {json.dumps(question.key)}: {quote(question.message)}"
    if question.url:
        return f"{start} The user must open {json.dumps(question.url)}. The answer is {{}} once they have."
    return f"{start} The answer's schema: {json.dumps(question.schema, ensure_ascii=False)}"


def _entity_meta(meta: object) -> dict[str, Any]:
    """Leaves out the protocol's keys, which describe our exchange with the entity, and the city's own."""
    if not isinstance(meta, dict):
        return {}
    return {key: value for key, value in meta.items() if not key.startswith(("io.modelcontextprotocol/", "gta7-city/"))}


def _valid_block(block: Any) -> dict[str, Any]:
    match block:
        case {"type": "text", "text": str(text), **others} if not others:
            return _text_block(text)
    try:
        valid = _content_block_adapter().validate_python(block)
    except ValidationError:
        return _text_block(block)
    return valid.model_dump(mode="json", by_alias=True, exclude_none=True)


def _text_block(value: Any) -> dict[str, Any]:
    return {"type": "text", "text": value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}


@cache
def _content_block_adapter() -> TypeAdapter[ContentBlock]:
    return TypeAdapter(ContentBlock)

"""Reaches a model behind an OpenAI-compatible `POST /chat/completions`. Retrying is left to the learner."""

import ssl
from dataclasses import dataclass, field
from functools import cache

import httpx
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tutor.lessons.chat.model import ModelReply, failure
from tutor.lessons.models import JsonObject

_MAX_REPLY_BYTES = 1_000_000


class _Choice(BaseModel):
    model_config = ConfigDict(defer_build=True)
    message: ModelReply
    finish_reason: str | None = None


class _Completion(BaseModel):
    model_config = ConfigDict(defer_build=True)
    choices: list[_Choice] = Field(min_length=1)


@dataclass
class Completions:
    name: str
    url: str
    key: str | None = field(repr=False)
    key_setting: str
    """The variable to name when the key is refused."""
    _without_reasoning: bool = field(default=False, init=False)

    async def respond(self, messages: list[JsonObject], tools: list[JsonObject]) -> ModelReply:
        request: JsonObject = {"model": self.name, "messages": messages, "tools": tools}
        if self._without_reasoning or self.name.startswith("gpt-5.6"):
            request["reasoning_effort"] = "none"  # With any other, newer OpenAI models refuse tools on this route.
        try:
            status, body = await self._post(request)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise failure(
                f"The model's server could not be reached ({type(error).__name__}). "
                f"Check the connection, its address and {self.key_setting}, then retry."
            ) from None
        if status == 400 and b"reasoning_effort" in body and "reasoning_effort" not in request:
            self._without_reasoning = True
            return await self.respond(messages, tools)
        if status != 200:
            raise failure(self._explain(status, body))
        try:
            choice = _Completion.model_validate_json(body).choices[0]
        except ValidationError:
            raise failure(
                "The model's server sent something other than a chat completion. Check its address."
            ) from None
        choice.message.cut_short = choice.finish_reason == "length"
        return choice.message

    async def _post(self, request: JsonObject) -> tuple[int, bytes]:
        url = f"{self.url.removesuffix('/chat/completions')}/chat/completions"
        headers = {"authorization": f"Bearer {self.key}"} if self.key else {}
        body = bytearray()
        async with (
            httpx.AsyncClient(verify=_certificates(), timeout=None, trust_env=False) as client,
            client.stream("POST", url, json=request, headers=headers) as response,
        ):
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > _MAX_REPLY_BYTES:
                    raise failure("The model's reply was over 1 MB. Retry.")
        return response.status_code, bytes(body)

    def _explain(self, status: int, body: bytes) -> str:
        if status in (401, 403):  # Their own message quotes part of the key.
            return f"The model's server refused the key (HTTP {status}). Check {self.key_setting} on this server."
        if status == 429:
            return "The model is rate limited or out of credit (HTTP 429). Wait a moment, then retry."
        said = " ".join(body.decode(errors="replace").split())
        said = said.replace(self.key, "…") if self.key else said
        return f"The model's server answered HTTP {status}. Retry, or check the model's name and address. {said[:300]}"


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context(trust_env=False)

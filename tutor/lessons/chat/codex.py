"""Reaches a model through the signed-in Codex CLI, for a local user who has no API key.

Codex is used as a model and not as an agent. Each step is one `codex exec` in an empty folder, with its own tools and
the user's configuration switched off. It names the calls it wants in its answer, and our loop makes them.
"""

import asyncio
import json
import shutil
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from common.processes import kill_process_group
from tutor.lessons.chat.model import Function, ModelReply, ToolCall, failure
from tutor.lessons.models import JsonObject

_CONFINEMENT = ("--ephemeral", "--sandbox", "read-only", "--ignore-user-config", "--ignore-rules")
_FEATURES_OFF = (
    "apps",
    "browser_use",
    "computer_use",
    "hooks",
    "image_generation",
    "multi_agent",
    "plugins",
    "shell_tool",
    "view_image",
)
_TASK = (
    "Write the assistant's next step in the conversation below, following its system message. To use the tools listed, "
    "put them in `calls`, each with its arguments as JSON text, and you will be shown the results. To end the turn, "
    "leave `calls` empty and put your words in `reply`.\n\n"
)


class _Call(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)
    name: str
    arguments: str


class _Step(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)
    calls: list[_Call]
    reply: str


@dataclass(frozen=True)
class Codex:
    name: str
    environment: Mapping[str, str] = field(repr=False)

    async def respond(self, messages: list[JsonObject], tools: list[JsonObject]) -> ModelReply:
        prompt = _TASK + json.dumps({"tools": tools, "conversation": messages}, ensure_ascii=False)
        with tempfile.TemporaryDirectory(prefix="gta7-codex-", ignore_cleanup_errors=True) as folder:
            schema, answer = Path(folder, "step.schema.json"), Path(folder, "step.json")
            await asyncio.to_thread(schema.write_text, json.dumps(_Step.model_json_schema()))
            await self._run(["--output-schema", str(schema), "--output-last-message", str(answer)], folder, prompt)
            return await asyncio.to_thread(_read_step, answer)

    async def _run(self, outputs: list[str], folder: str, prompt: str) -> None:
        program = shutil.which("codex", path=self.environment.get("PATH", ""))
        if program is None:
            raise failure("The Codex CLI is not on PATH. Install it and run `codex login`, or set OPENAI_API_KEY.")
        command = [program, "exec", "--model", self.name, *_CONFINEMENT, "--skip-git-repo-check"]
        command += [word for feature in _FEATURES_OFF for word in ("--disable", feature)]
        command += ["--config", "web_search=disabled", "--color", "never", *outputs, "-"]
        try:
            process = await asyncio.create_subprocess_exec(
                *command,
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.DEVNULL,
                stderr=asyncio.subprocess.DEVNULL,  # It echoes the prompt there, quiz answers and all.
                cwd=folder,
                env=dict(self.environment),
                start_new_session=sys.platform != "win32",
            )
        except OSError as error:
            raise failure(f"The Codex CLI could not be started: {error.strerror}. Install it again.") from None
        try:
            await process.communicate(prompt.encode())
        finally:
            if process.returncode is None:
                kill_process_group(process.pid)
                await process.wait()
        if process.returncode:
            raise failure(
                f"The Codex CLI stopped with status {process.returncode}. "
                "Check that it is up to date, signed in (`codex login status`) and within its usage limit, then retry."
            )


def _read_step(answer: Path) -> ModelReply:
    text = answer.read_text(encoding="utf-8", errors="replace") if answer.exists() else ""
    try:
        step = _Step.model_validate_json(text)
    except ValidationError:
        if text.lstrip().startswith("{"):  # A broken step may hold a quiz's answer, so it is not shown as a reply.
            raise failure("The Codex CLI's answer was not in the shape asked for. Retry.") from None
        return ModelReply(content=text)
    calls = [ToolCall(function=Function(name=call.name, arguments=call.arguments)) for call in step.calls]
    return ModelReply(content=step.reply, tool_calls=calls)

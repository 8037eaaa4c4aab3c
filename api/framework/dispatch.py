"""Runs a tool for MCP, HTTP and the terminal alike: it checks access and arguments, limits the size, and logs."""

import json
import logging
import time
import traceback
from collections.abc import Mapping
from typing import Any

from api.errors import ApiError
from api.framework.access import WORD_ARGUMENTS, word_in
from api.framework.context import CallContext, Reply
from api.framework.result_size import fit
from api.framework.toolset import Tool
from common import tracing
from common.errors import Gta7Error

log = logging.getLogger("gta7")


def log_to_stderr() -> None:
    if not log.handlers:
        log.addHandler(logging.StreamHandler())
        log.setLevel(logging.INFO)
        log.propagate = False


async def run_tool(tool: Tool, call: CallContext, given: Mapping[str, Any], traceparent: object = None) -> Reply:
    """`traceparent` is the one in an MCP request's `_meta`, which goes before the HTTP header."""
    if traceparent is None and call.request:
        traceparent = call.request.headers.get(tracing.TRACEPARENT)
    with tracing.span(f"tools/call {tool.name}", "SERVER", {"gen_ai.tool.name": tool.name}, traceparent):
        return await _run_and_log(tool, call, given)


async def _run_and_log(tool: Tool, call: CallContext, given: Mapping[str, Any]) -> Reply:
    started = time.perf_counter()
    try:
        call.word = word_in(given)
        if tool.access == "keeper":
            call.require_keeper()
        reply = fit(await tool.run(call, **await _arguments(tool, call, given)))
        outcome = "ok" if reply.status < 400 else "error"
    except Gta7Error as refusal:
        reply, outcome = fit(Reply.refusing(refusal)), refusal.code
    except Exception as fault:
        reply, outcome = Reply.refusing(report_fault(fault)), "internal"
    if outcome != "ok":
        tracing.mark_failed(outcome)
    milliseconds = round((time.perf_counter() - started) * 1000, 1)
    log.info(json.dumps({"tool": tool.name, "entity": call.entity, "outcome": outcome, "ms": milliseconds}))
    return reply


async def _arguments(tool: Tool, call: CallContext, given: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return tool.arguments.read({name: value for name, value in given.items() if name not in WORD_ARGUMENTS})
    except ApiError as malformed:
        if tool.on_invalid_arguments:
            await tool.on_invalid_arguments(call, tool.name, str(malformed))
        raise


def report_fault(fault: Exception) -> ApiError:
    """Logs where it happened, and not its message, which may quote a key or somebody's data."""
    log.error("%s in\n%s", type(fault).__name__, "".join(traceback.format_tb(fault.__traceback__)))
    return ApiError("internal", f"The server hit a fault of its own ({type(fault).__name__}). Its log has the place.")

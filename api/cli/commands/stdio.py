"""Serve MCP on standard input and output, for Claude Desktop, Claude Code and Codex."""

import argparse
import asyncio
import os
import signal
from contextlib import aclosing

from api.startup import starting_up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tools", choices=("city", "lessons", "exercise"), help="one toolset only")
    parser.add_argument("--project", metavar="DIR", help="the interview exercise's folder")


def run(arguments: argparse.Namespace) -> int:
    asyncio.run(_serve(arguments.tools, arguments.project))
    return 0


async def _serve(toolset: str | None, project: str | None) -> None:
    with starting_up():
        import anyio
        from mcp.server.stdio import stdio_server

        from api.config.services import Services
        from api.config.settings import Settings
        from api.framework.dispatch import log_to_stderr
        from api.mcp_server.server import build_server
        from api.toolsets.registry import TOOLSETS

    log_to_stderr()
    services = Services(Settings.load(hosted=False, TUTOR_PROJECT_ROOT=project))
    server = build_server(services, [TOOLSETS[toolset]] if toolset else list(TOOLSETS.values()))
    # A signal ends the calls in order, so that no exercise's tests or stdio entity is left running.
    serving, loop = anyio.CancelScope(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(serving.cancel))
    async with stdio_server() as (incoming, outgoing):
        async with aclosing(services):
            with serving:
                await server.run(incoming, outgoing, server.create_initialization_options())
        if serving.cancel_called:
            os._exit(0)  # The thread that waits on standard input cannot be interrupted.

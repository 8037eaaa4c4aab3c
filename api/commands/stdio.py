"""Serve MCP on standard input and output, for Claude Desktop, Claude Code and Codex."""

import argparse
import asyncio
from contextlib import aclosing

from api.startup import starting_up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tools", choices=("city", "lessons", "exercise"), help="one family only")
    parser.add_argument("--project", metavar="DIR", help="the interview exercise's folder")


def run(arguments: argparse.Namespace) -> int:
    asyncio.run(_serve(arguments.tools, arguments.project))
    return 0


async def _serve(family: str | None, project: str | None) -> None:
    with starting_up():
        from mcp.server.stdio import stdio_server

        from api.dispatch import log_to_stderr
        from api.families import FAMILIES
        from api.mcp_server import build_server
        from api.services import Services
        from api.settings import Settings

    log_to_stderr()
    async with aclosing(Services(Settings.load(hosted=False, TUTOR_PROJECT_ROOT=project))) as services:
        server = build_server(services, [FAMILIES[family]] if family else list(FAMILIES.values()))
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

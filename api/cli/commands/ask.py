"""Ask the city for something, and print its answer."""

import argparse
import asyncio
import json
import sys
from contextlib import aclosing, closing

from api.startup import starting_up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("request", nargs="+", help="in Portuguese or English; single quotes keep a $ from the shell")
    parser.add_argument("--limit", type=int, help="items for each result; default: 5")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--json", action="store_true", help="print the structured answer")
    mode.add_argument("--book", action="store_true", help="go on to choose, confirm and book")


def run(arguments: argparse.Namespace) -> int:
    # Under an ASCII locale, accents arrive as undecoded bytes.
    request = " ".join(arguments.request).encode(errors="surrogateescape").decode(errors="replace")
    if arguments.book:
        return _ask_and_book(request, arguments.limit)
    return asyncio.run(_ask(request, arguments.limit, as_json=arguments.json))


def _ask_and_book(request: str, limit: int | None) -> int:
    with starting_up():
        from api.cli.terminal_booking import TerminalBooking

    with closing(TerminalBooking()) as terminal:
        return terminal.ask_and_book(request, limit)


async def _ask(request: str, limit: int | None, *, as_json: bool) -> int:
    with starting_up():
        from api.config.services import Services
        from api.config.settings import Settings
        from api.framework.context import CallContext
        from api.framework.dispatch import run_tool
        from api.toolsets.city import toolset

    async with aclosing(Services(Settings.load(hosted=False))) as services:
        reply = await run_tool(
            toolset.tools["orchestrate"], CallContext(services), {"request": request, "limit": limit}
        )
    if reply.status >= 400:
        print(f"gta7: {reply.text}", file=sys.stderr)
        return 1
    print(json.dumps(reply.data, ensure_ascii=False, indent=2) if as_json else reply.text)
    return 0

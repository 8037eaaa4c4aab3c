"""Ask the city for something, and print its answer."""

import argparse
import asyncio
import json
import sys
from contextlib import aclosing

from api.startup import starting_up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("request", nargs="+", help="in Portuguese or English; single quotes keep a $ from the shell")
    parser.add_argument("--limit", type=int, help="items for each result; default: 5")
    parser.add_argument("--json", action="store_true", help="print the structured answer")


def run(arguments: argparse.Namespace) -> int:
    # Under an ASCII locale, accents arrive as undecoded bytes.
    request = " ".join(arguments.request).encode(errors="surrogateescape").decode(errors="replace")
    return asyncio.run(_ask(request, arguments.limit, as_json=arguments.json))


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

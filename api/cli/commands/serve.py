"""Serve MCP, the tool routes and the pages over HTTP."""

import argparse
import sys

from api.errors import ApiError
from api.startup import load_city, starting_up

LOOPBACK = "127.0.0.1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", help="default: TUTOR_PORT, else 8000; 0 takes a free one")
    parser.add_argument("--hosted", action="store_true", help="trust nobody, as a deployment does; for tunnels too")
    parser.add_argument("--host", default=LOOPBACK, help="the address to listen on; needs --hosted")
    parser.add_argument("--project", metavar="DIR", help="the interview exercise's folder")


def run(arguments: argparse.Namespace) -> int:
    if arguments.host != LOOPBACK and not arguments.hosted:
        raise ApiError("invalid", "--host needs --hosted: a local server trusts its callers, so it stays on 127.0.0.1.")
    with starting_up():
        from api.app import create_app
        from api.cli.local_server import listen, serve
        from api.config.settings import Settings
        from api.framework.dispatch import log_to_stderr

        load_city()

    settings = Settings.load(hosted=arguments.hosted, TUTOR_PORT=arguments.port, TUTOR_PROJECT_ROOT=arguments.project)
    try:
        listener = listen(arguments.host, settings.port)
    except OSError as error:
        cause = str(error.strerror).partition(" (while ")[0]
        problem = f"Cannot listen on {arguments.host}, port {settings.port}: {cause}. Try another --port or TUTOR_PORT."
        raise ApiError("unavailable", problem) from None
    with listener:
        host = f"[{arguments.host}]" if ":" in arguments.host else arguments.host
        url = f"http://{host}:{listener.getsockname()[1]}"
        print(f"The city is at {url}, and MCP clients connect to {url}/mcp", file=sys.stderr, flush=True)
        log_to_stderr()
        serve(create_app(settings), listener)
    return 0

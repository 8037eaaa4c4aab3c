"""Serve MCP, the tool routes and the pages over HTTP."""

import argparse
import socket
import sys

from api.refusals import ApiError
from api.startup import starting_up

LOOPBACK = "127.0.0.1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", help="default: TUTOR_PORT, else 8000; 0 takes a free one")
    parser.add_argument("--hosted", action="store_true", help="trust nobody, as a deployment does; for tunnels too")
    parser.add_argument("--host", default=LOOPBACK, help="the address to listen on; needs --hosted")
    parser.add_argument("--project", metavar="DIR", help="the interview exercise's folder")


def run(arguments: argparse.Namespace) -> int:
    with starting_up():
        import uvicorn

        from api.app import create_app
        from api.dispatch import log_to_stderr
        from api.settings import Settings

    if arguments.host != LOOPBACK and not arguments.hosted:
        raise ApiError("invalid", "--host needs --hosted: a local server trusts its callers, so it stays on 127.0.0.1.")
    settings = Settings.load(hosted=arguments.hosted, TUTOR_PORT=arguments.port, TUTOR_PROJECT_ROOT=arguments.project)
    log_to_stderr()
    # No access log: paths hold learners' keys and candidates' invitations.
    config = uvicorn.Config(
        create_app(settings),
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=3,
    )
    with _listen(arguments.host, settings.port) as listener:
        host = f"[{arguments.host}]" if ":" in arguments.host else arguments.host
        url = f"http://{host}:{listener.getsockname()[1]}"
        print(f"The city is at {url}, and MCP clients connect to {url}/mcp", file=sys.stderr, flush=True)
        uvicorn.Server(config).run([listener])
    return 0


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise ApiError("unavailable", f"Cannot listen on port {port}: {error.strerror}. Try another --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener

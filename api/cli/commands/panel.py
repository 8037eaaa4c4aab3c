"""Serve only the learner's panel; `gta7 stdio` starts this when a lesson needs it."""

import argparse
import os
import signal
import socket
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from api.errors import ApiError

if TYPE_CHECKING:
    from api.config.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stop", action="store_true", help="end the panel that is running")


def run(arguments: argparse.Namespace) -> int:
    from api.config.settings import Settings
    from api.toolsets.lessons import panel_process

    settings = Settings.load(hosted=False)
    runtime = panel_process.running(settings)
    if runtime and arguments.stop:
        os.kill(runtime.pid, signal.SIGTERM)
        while panel_process.running(settings) == runtime:
            time.sleep(0.05)
        print("The panel is stopped. Your lessons are kept.")
    elif runtime:
        print(f"The panel is already at {runtime.url}/lesson")
    elif arguments.stop:
        print("No panel is running.")
    else:
        _serve(settings)
    return 0


def _serve(settings: "Settings") -> None:
    from starlette.requests import Request
    from starlette.responses import RedirectResponse, Response
    from starlette.routing import Route

    from api import VERSION
    from api.app import guarded_app
    from api.cli.local_server import serve
    from api.config.services import Services
    from api.routes import pages
    from api.routes.responses import json_response
    from api.routes.router import fastapi_app
    from api.toolsets.lessons import panel_process
    from api.toolsets.lessons.routers import ROUTERS

    async def health(_: Request) -> Response:
        return json_response({"status": "ok", "version": VERSION, "panel": os.getpid()})

    services = Services(settings)
    own_routes = [Route("/health", health), Route("/", RedirectResponse("/lesson"), methods=["GET"])]
    app = guarded_app(services, own_routes, lambda: fastapi_app(services, ROUTERS, pages.lesson_routes))
    # Links already handed out, and the notes that a browser keeps, belong to the port that was used last time.
    last = panel_process.recorded(settings)
    usual = [last.port] if last and last.wanted_port == settings.port else []
    with _listen(panel_process.HOST, [*usual, settings.port, 0]) as listener:
        runtime = panel_process.record(settings, listener.getsockname()[1])
        print(f"The panel is at {runtime.url}/lesson", file=sys.stderr, flush=True)
        serve(app, listener)


def _listen(host: str, ports: list[int]) -> socket.socket:
    from api.cli.local_server import listen

    for port in ports:
        with suppress(OSError):
            return listen(host, port)
    raise ApiError("unavailable", f"Cannot listen on any port of {host}. Check what blocks local servers here.")

"""Serves one demo entity on loopback: `python -m demo_entities restaurants --port 8001`."""

import argparse
import datetime as dt
import socket
from functools import partial
from zoneinfo import ZoneInfo

import uvicorn

from demo_entities.servers import SERVERS

parser = argparse.ArgumentParser(prog="python -m demo_entities", description="Serve a demo entity over HTTP.")
parser.add_argument("name", choices=SERVERS)
parser.add_argument("--port", type=int, default=0, help="default: a free one")
arguments = parser.parse_args()

with socket.create_server(("127.0.0.1", arguments.port)) as listener:
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"{arguments.name} is at http://127.0.0.1:{listener.getsockname()[1]}/mcp", flush=True)
    app = SERVERS[arguments.name](partial(dt.datetime.now, ZoneInfo("America/Sao_Paulo"))).streamable_http_app()
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)).run([listener])

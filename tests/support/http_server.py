"""The loopback HTTP server behind the stand-ins. It runs in threads, so blocking clients and browsers can use it."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    verb: str
    path: str
    headers: Message
    body: bytes

    def json(self):
        return json.loads(self.body or "null")


@dataclass
class Response:
    status: int = 200
    body: bytes = b""
    headers: dict = field(default_factory=dict)


def text_response(text, media_type, status=200, headers=None):
    return Response(status, text.encode(), {"Content-Type": f"{media_type}; charset=utf-8", **(headers or {})})


def json_response(value, status=200):
    return text_response(json.dumps(value), "application/json", status)


class LoopbackServer:
    """Serves at `url` inside a `with` block. `respond` turns a `Request` into a `Response`, or into None to hang up."""

    def __init__(self, respond):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.respond = respond
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"

    @property
    def connections(self):
        return self._server.connections

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    connections = 0

    def process_request(self, *connection):
        self.connections += 1
        super().process_request(*connection)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        response = self.server.respond(Request(self.command, self.path, self.headers, body))
        if response is None:
            return
        with suppress(ConnectionError):  # The client may have given up.
            self.send_response(response.status)
            for name, value in (response.headers | {"Content-Length": len(response.body)}).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(response.body)

    do_PUT = do_POST = do_DELETE = do_GET

    def log_message(self, *_):
        pass

"""Serves Lambda's Runtime API on loopback, so that AWS's own runtime client can run a package here."""

import json
import queue
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from scripts.deploy.lambda_events import Event
from scripts.deploy.verdicts import Failure

_TIMEOUT_SECONDS = 120


class _Api(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.events: queue.Queue[Event | None] = queue.Queue()
        self.replies: queue.Queue[Event] = queue.Queue()


class _Handler(BaseHTTPRequestHandler):
    server: _Api

    def do_GET(self) -> None:
        event = self.server.events.get()
        if event is None:
            return
        self.send_response(200)
        self.send_header("Lambda-Runtime-Aws-Request-Id", str(time.time_ns()))
        self.send_header("Lambda-Runtime-Deadline-Ms", str(int(time.time() + _TIMEOUT_SECONDS) * 1000))
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(event).encode())

    def do_POST(self) -> None:
        self.server.replies.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(202)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def instance(python: Path, task: Path, handler: str, settings: Mapping[str, str]) -> Iterator[Callable[[Event], Event]]:
    """Runs one warm instance of the function in `task`. `python` has awslambdaric, and none of our dependencies."""
    log = task.parent / "lambda.log"

    def invoke(event: Event) -> Event:
        api.events.put(event)
        reply: Event = {}
        with suppress(queue.Empty):
            reply = api.replies.get(timeout=_TIMEOUT_SECONDS)
        if "statusCode" not in reply:
            raise Failure(f"The function gave no response: {reply}\n{log.read_text(encoding='utf-8')[-3000:]}")
        return reply

    with _Api() as api, log.open("wb") as sink:
        threading.Thread(target=api.serve_forever, daemon=True).start()
        environment = {
            "AWS_LAMBDA_RUNTIME_API": f"127.0.0.1:{api.server_port}",
            "AWS_LAMBDA_FUNCTION_NAME": "gta7-city",
            "LAMBDA_TASK_ROOT": str(task),
            "LANG": "C.UTF-8",
            **settings,
        }
        command = [str(python), "-B", "-m", "awslambdaric", handler]
        with subprocess.Popen(command, cwd=task, env=environment, stdout=sink, stderr=sink) as runtime:
            try:
                yield invoke
            finally:
                runtime.kill()
                api.events.put(None)
                api.shutdown()

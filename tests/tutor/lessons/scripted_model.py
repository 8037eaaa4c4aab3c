"""An OpenAI-compatible server on loopback that answers from a script, one step for each request."""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "a-model-key-for-tests"


def _completion(finish_reason, **message):
    message = {"role": "assistant", "content": None, "refusal": None, "annotations": [], **message}
    choice = {"index": 0, "finish_reason": finish_reason, "logprobs": None, "message": message}
    return 200, {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": "scripted",
        "choices": [choice],
    }


def says(text, finish_reason="stop"):
    return _completion(finish_reason, content=text)


def saying(text, step):
    """The same tool call, with words beside it."""
    step[1]["choices"][0]["message"]["content"] = text
    return step


def calls(tool, raw=None, /, **arguments):
    """`raw` is sent in place of the arguments' JSON."""
    function = {"name": tool, "arguments": json.dumps(arguments) if raw is None else raw}
    return _completion("tool_calls", tool_calls=[{"id": uuid.uuid4().hex, "type": "function", "function": function}])


def fails(status):
    return status, {"error": {"message": f"No luck with {KEY}.", "type": "error", "param": None, "code": None}}


def hangs(then=None):
    """Answers only after `release()`."""
    return "hang", then or says("Too late.")


class ScriptedModel:
    def __init__(self):
        self.requests, self.headers, self.steps = [], [], []
        self.hanging, self._released = threading.Event(), threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.env = {
            "TUTOR_AGENT": "compatible",
            "TUTOR_AGENT_URL": self.url,
            "TUTOR_AGENT_MODEL": "scripted",
            "TUTOR_AGENT_KEY": KEY,
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release()
        self._server.shutdown()
        self._server.server_close()

    def script(self, *steps):
        """A step may also be a function of the request that returns one."""
        self.steps += steps

    def release(self):
        self._released.set()

    def hold_again(self):
        """Lets go of what hangs now, and makes the next `hangs()` step wait."""
        self.release()
        self.hanging, self._released = threading.Event(), threading.Event()

    def tool_results(self):
        return [json.loads(line["content"]) for line in self.requests[-1]["messages"] if line["role"] == "tool"]

    def answer(self, request, headers):
        self.requests.append(request)
        self.headers.append(headers)
        step = self.steps.pop(0) if self.steps else fails(500)
        status, body = step(request) if callable(step) else step
        if status == "hang":
            self.hanging.set()
            self._released.wait()
            return body
        return status, body


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        found = self.path == "/v1/chat/completions"
        status, body = self.server.model.answer(request, self.headers) if found else fails(404)
        payload = json.dumps(body).encode()
        try:
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(payload)))
            self.end_headers()
            self.wfile.write(payload)
        except ConnectionError:
            pass  # The turn was cancelled.

    def log_message(self, *_):
        pass

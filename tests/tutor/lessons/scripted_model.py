"""An OpenAI-compatible server on loopback that answers from a script, one step for each request."""

import json
import threading
import uuid

from tests.support.http_server import LoopbackServer, json_response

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


class ScriptedModel(LoopbackServer):
    def __init__(self):
        super().__init__(self._respond)
        self.requests, self.headers, self.steps = [], [], []
        self.hanging, self._released = threading.Event(), threading.Event()
        self.url += "/v1"
        self.env = {
            "TUTOR_AGENT": "compatible",
            "TUTOR_AGENT_URL": self.url,
            "TUTOR_AGENT_MODEL": "scripted",
            "TUTOR_AGENT_KEY": KEY,
        }

    def __exit__(self, *_):
        self.release()
        super().__exit__()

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

    def _respond(self, request):
        is_found = request.path == "/v1/chat/completions"
        status, body = self.answer(request.json(), request.headers) if is_found else fails(404)
        return json_response(body, status)

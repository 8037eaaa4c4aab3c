"""What a tutor and a learner do, in their own words."""

from pathlib import Path

import httpx
import pytest

ROOT = Path(__file__).parents[2]
PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}
HOSTILE = '<img src=x onerror="alert(1)"><b class=planted>bold</b>'

POLLS = "**/api/sessions/*"

STAGES = ("predict", "practice", "explain", "transfer")
PLAN = {
    "summary": "From a guess to a working loop.",
    "outcomes": ["Write a loop"],
    "checkpoints": [{"stage": stage, "objective": f"Aim of {stage}", "evidence": "An attempt"} for stage in STAGES],
}
QUIZ = {
    "type": "quiz",
    "title": "Count the turns",
    "prompt": "How many turns?",
    "options": ["two", "three", "four"],
    "correctIndex": 1,
    "explanation": "It counts 0, 1 and 2.",
    "hints": ["Start at zero.", "Stop before three."],
}
REFLECTION = {"type": "reflection", "title": "Why zero?", "prompt": "Why does it start at zero?"}
HTML = {"type": "code", "title": "A page", "prompt": "Write a page.", "language": "html"}
JAVASCRIPT = {
    "type": "code",
    "title": "Add them up",
    "prompt": "Write `sum`.",
    "language": "javascript",
    "tests": [{"label": "adds two", "expression": "sum([1, 2]) === 3"}],
}


TYPED = {
    "type": "answer",
    "title": "Derive",
    "prompt": "Differentiate $x^3$.",
    "kind": "expression",
    "accepted": ["3x^2"],
    "explanation": "The power comes down.",
}
CHART = {"type": "chart", "title": "Profit", "caption": "By month.", "points": [{"label": "May", "value": 4}]}

needs_bundles = pytest.mark.skipif(
    not (ROOT / "web/vendor/rendering.js").exists(), reason="This test needs the bundles: run `npm run build`."
)


def npm_file(path):
    found = ROOT / "node_modules" / path
    if not found.exists():
        pytest.skip(f"This test needs node_modules/{path}: run `npm ci`.")
    return found


class Tutor:
    """A model at the other end of MCP."""

    def __init__(self, site):
        self.site = site

    def rpc(self, method, params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        headers = {"mcp-protocol-version": "2025-11-25"}
        return httpx.post(f"{self.site}/mcp", json=message, headers=headers, timeout=60).json()["result"]

    def call(self, name, /, **arguments):
        result = self.rpc("tools/call", {"name": name, "arguments": arguments})
        assert not result.get("isError"), result["content"]
        return result["structuredContent"]

    def start(self, *blocks, title="Loops", **fields):
        """Starts a lesson, and returns the learner's link."""
        self.lesson = self.call("tutor_start_session", title=title, goal="Write a loop", **fields)
        for block in blocks:
            self.do("add_block", block=block)
        return self.lesson["url"]

    def do(self, move, **arguments):
        return self.call(f"tutor_{move}", sessionId=self.lesson["sessionId"], **arguments)

    def events(self, kind):
        return [event for event in self.do("get_events")["events"] if event["type"] == kind]

    def attempts(self):
        return [event["attempt"] for event in self.events("attempt_submitted")]

    def advance(self):
        self.do("advance_stage", attemptId=self.attempts()[-1]["id"], reason="It passed.")


def button(place, name):
    return place.get_by_role("button", name=name)


def heading(place, name):
    return place.get_by_role("heading", name=name, exact=True)


def activity(place):
    return place.locator(".activity")


def open_tab(place, name):
    place.get_by_role("tab", name=name).click()


def write_code(place, code):
    if (ROOT / "web/vendor/codemirror.js").exists():
        place.locator(".cm-content").fill(code)
    else:
        place.get_by_label("Your code").fill(code)


def send_attempt(place):
    place.get_by_label("Fairly sure").check()
    button(place, "Send attempt").click()


def code_in(place):
    """The editor's text, once CodeMirror has taken over."""
    return place.locator(".cm-content")


def second_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    return other


def lose_the_next_reply(page, pattern):
    """Lets one request reach the server, and cuts the connection before the reply."""

    def lose(route):
        route.fetch()
        route.abort("connectionreset")

    page.route(pattern, lose, times=1)


def block_polling(page):
    """Until `page.unroute(POLLS)`."""
    page.route(POLLS, lambda route: route.abort())


def without_node(page):
    page.route("**/vendor/*", lambda route: route.fulfill(body=""))


def say(page, text):
    page.get_by_label("Message to your tutor").fill(text)
    page.keyboard.press("Enter")

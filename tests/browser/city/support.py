"""What the city's browser tests share: a city of their own, shops on loopback, and a visitor's usual steps."""

import threading

from playwright.sync_api import expect

from tests.browser.people import button
from tests.support.http_server import LoopbackServer, Response, json_response, text_response
from tests.support.product import WORD

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 9"><path d="M0 0h16v9H0z" fill="teal"/></svg>'
TEXT, WHOLE_NUMBER, DAY = {"type": "string"}, {"type": "integer", "minimum": 1}, {"type": "string", "format": "date"}


def tool(name, description="", /, **required):
    schema = {"type": "object", "properties": required, "required": list(required)}
    return {"name": name, "description": description, "inputSchema": schema}


def data(**content):
    return {"content": [], "structuredContent": content}


def refusal(text):
    return {"content": [{"type": "text", "text": text}], "isError": True}


class Shop(LoopbackServer):
    """An entity that serves its own pictures. A tool answers with `items`, unless `replies` has a result for it."""

    def __init__(self, tools, items, replies):
        super().__init__(self._respond)
        self.tools, self.items, self.replies = list(tools), list(items), dict(replies)
        self.status = 200
        self.calls, self.picture_requests = [], []

    def calls_to(self, name):
        return [arguments for called, arguments in self.calls if called == name]

    def hold(self, name):
        """Makes a tool wait. Returns the event that a call has arrived, and the one that lets it answer."""
        arrived, released = threading.Event(), threading.Event()
        reply = self.replies[name]

        def answer_late():
            arrived.set()
            released.wait(15)
            return reply

        self.replies[name] = answer_late
        return arrived, released

    def _respond(self, request):
        if request.verb == "GET":
            self.picture_requests.append(request.headers)
            return text_response(PICTURE, "image/svg+xml") if request.path.endswith(".svg") else Response(404)
        if self.status != 200:
            return text_response("Something broke.", "text/plain", self.status)
        message = request.json()
        return json_response({"jsonrpc": "2.0", "id": message.get("id"), **self._reply_to(message)})

    def _reply_to(self, message):
        if message["method"] == "initialize":
            return {"result": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}}}
        if message["method"] == "tools/list":
            return {"result": {"tools": self.tools}}
        if message["method"] != "tools/call":
            return {"error": {"code": -32601, "message": "Method not found"}}
        name, arguments = message["params"]["name"], message["params"].get("arguments", {})
        self.calls.append((name, arguments))
        result = self.replies.get(name, data(items=self.items))
        return {"result": result() if callable(result) else result}


def running_shop(tools=(), items=(), **replies):
    return Shop(tools, items, replies)


def restaurant():
    """A place that lists tables, wants a name to book one, and cancels."""
    tools = [
        tool("search_restaurants", "Find restaurants."),
        tool("book_table", "Book a table.", restaurantId=TEXT, partySize=WHOLE_NUMBER, customerName=TEXT),
        tool("cancel_reservation", "Cancel a table.", reservationId=TEXT),
    ]
    items = [
        {"id": "t1", "name": "Trattoria Azul", "price": 60, "area": "Centro", "description": "Fresh pasta."},
        {"id": "t2", "name": "Grelha Velha", "price": 90, "area": "Marina", "description": "Grilled fish."},
    ]
    booked = data(reservationId="RES-7781", status="confirmed")
    return running_shop(tools, items, book_table=booked, cancel_reservation=data(status="cancelled"))


def ask(page, request):
    page.get_by_label("What are you looking for?").fill(request)
    with page.expect_response("**/orchestrate"):
        page.keyboard.press("Enter")
    expect(page.locator(".ask-box > button[aria-busy]")).to_have_count(0)
    return page.get_by_role("region", name="The city's answer")


def card(place, name):
    return place.locator(".item-card", has_text=name)


def give_name(place, name="Test Visitor"):
    """Answers the booking's one question, and waits for the summary."""
    place.locator(".booking .needs input").fill(name)
    place.locator(".booking .needs input").press("Enter")
    expect(button(place, "Confirm")).to_be_visible()


def cancel(place):
    button(place, "Cancel booking").click()
    button(place, "Yes, cancel").click()


def unlock(page, word=WORD):
    page.get_by_label("Magic word").fill(word)
    button(page, "Unlock").click()


def expect_only_text(page):
    expect(page.locator(".planted, main img[src=x]")).to_have_count(0)

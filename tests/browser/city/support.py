"""What the city's browser tests share: a city of their own, shops on loopback, and a visitor's usual steps."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from tests.browser.people import button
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


class ShopHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.picture_requests.append(self.headers)
        if self.path.endswith(".svg"):
            self.send(200, "image/svg+xml", PICTURE)
        else:
            self.send(404, "text/plain", "")

    def do_POST(self):
        shop = self.server
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if shop.status != 200:
            return self.send(shop.status, "text/plain", "Something broke.")
        if message["method"] == "initialize":
            reply = {"result": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}}}
        elif message["method"] == "tools/list":
            reply = {"result": {"tools": shop.tools}}
        elif message["method"] == "tools/call":
            name, arguments = message["params"]["name"], message["params"].get("arguments", {})
            shop.calls.append((name, arguments))
            result = shop.replies.get(name, data(items=shop.items))
            reply = {"result": result() if callable(result) else result}
        else:
            reply = {"error": {"code": -32601, "message": "Method not found"}}
        return self.send(200, "application/json", json.dumps({"jsonrpc": "2.0", "id": message.get("id"), **reply}))

    def send(self, status, media_type, text):
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Shop(ThreadingHTTPServer):
    """An entity that serves its own pictures. A tool answers with `items`, unless `replies` has a result for it."""

    def __init__(self, tools, items, replies):
        super().__init__(("127.0.0.1", 0), ShopHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.tools, self.items, self.replies = list(tools), list(items), dict(replies)
        self.status = 200
        self.calls, self.picture_requests = [], []

    def calls_to(self, name):
        return [arguments for called, arguments in self.calls if called == name]


@contextmanager
def running_shop(tools=(), items=(), **replies):
    with Shop(tools, items, replies) as shop:
        threading.Thread(target=shop.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield shop
        finally:
            shop.shutdown()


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

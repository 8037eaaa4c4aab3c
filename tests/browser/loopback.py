"""A server of the tests' own. It counts whoever connects, serves the pages it is given, and plays an entity."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def handle(self):
        self.server.connections += 1
        super().handle()

    def do_GET(self):
        self.reply("text/html", self.server.pages.get(self.path, ""))

    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        results = {
            "initialize": {
                "protocolVersion": "2025-11-25",
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "shop", "version": "1"},
            },
            "tools/list": {"tools": self.server.tools},
            "tools/call": {"content": [], "structuredContent": {"items": self.server.items}},
        }
        unknown = {"error": {"code": -32601, "message": "Method not found"}}
        answer = {"result": results[message["method"]]} if message["method"] in results else unknown
        self.reply("application/json", json.dumps({"jsonrpc": "2.0", "id": message.get("id"), **answer}))

    def reply(self, media_type, text):
        body = text.encode()
        self.send_response(200)
        self.send_header("Content-Type", f"{media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        if policy := self.server.policies.get(self.path):
            self.send_header("Content-Security-Policy", policy)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def loopback(*, tools=(), items=(), pages=None, policies=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.tools, server.items, server.pages, server.policies = list(tools), items, pages or {}, policies or {}
        server.connections = 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()

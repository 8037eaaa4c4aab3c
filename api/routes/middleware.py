"""Guards every request before it reaches a route.

It reads the body within its limits and drops a final slash, so that nothing ever redirects. Local mode trusts its
caller with files and processes, so it also keeps out tunnels and other sites' pages (a foreign `Origin`, a rebound
`Host`, a form post).
"""

import codecs
import re

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.errors import ApiError
from api.framework.limits import MAX_BODY_BYTES, check_json_size
from api.routes.responses import refusal_response
from store.json_text import mend_escapes

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
_FORWARDED = ("forwarded", "x-forwarded-", "x-real-ip", "cf-connecting-ip")
_USE_HOSTED = "To serve others, or through a tunnel, start it with --hosted."


class RequestGuardMiddleware:
    def __init__(self, app: ASGIApp, *, hosted: bool) -> None:
        self._app, self._hosted = app, hosted

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            body = await _read_body(receive)
            if not self._hosted:
                _check_local(scope["method"], Headers(scope=scope))
            check_json_size(body or b"")
        except ApiError as refusal:
            return await refusal_response(refusal)(scope, receive, send)
        if body is None:
            return None
        scope["path"] = scope["path"].rstrip("/") or "/"
        return await self._app(scope, replaying(body, receive), send)


def replaying(body: bytes, receive: Receive) -> Receive:
    """Returns a `receive` that gives an already read body to its next reader."""
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay


async def _read_body(receive: Receive) -> bytes | None:
    """Returns the whole body, or None if the client has left."""
    body = bytearray()
    while True:
        message = await receive()
        if message["type"] != "http.request":
            return None
        body += message.get("body", b"")
        if len(body) > MAX_BODY_BYTES:
            raise ApiError("too_large", "The request body is over the limit of 1 MB. Send less.")
        if not message.get("more_body"):
            return _sanitize_body(bytes(body))


def _sanitize_body(body: bytes) -> bytes:
    """Removes a byte order mark and replaces halves of an emoji, because the parsers refuse both."""
    return mend_escapes(body.removeprefix(codecs.BOM_UTF8).decode("latin-1")).encode("latin-1")


def _check_local(method: str, headers: Headers) -> None:
    host = headers.get("host", "")
    if not _LOOPBACK.fullmatch(host):
        raise ApiError("forbidden", f"A local server answers only to the Host localhost or 127.0.0.1. {_USE_HOSTED}")
    if any(name.startswith(_FORWARDED) for name in headers):
        raise ApiError("forbidden", f"A local server refuses forwarded requests. {_USE_HOSTED}")
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        raise ApiError("forbidden", "A local server refuses requests from another site's pages (the Origin header).")
    if method == "POST" and headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise ApiError("not_json", "Send a JSON body, with the header Content-Type: application/json.")

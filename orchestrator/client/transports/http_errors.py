"""Explains an HTTP reply that is not the JSON-RPC answer we asked for, in words that an author can act on."""

import re
import time
from email.utils import mktime_tz, parsedate_tz

import httpx2

from orchestrator.client.errors import (
    INTERNAL_ERROR,
    INVALID_PARAMS,
    UNSUPPORTED_VERSION,
    EntityBusyError,
    EntityError,
    SessionLostError,
    quote,
    quote_rpc_error,
)
from orchestrator.client.messages import Message, decode

MAX_RETRY_AFTER_S = 3600
LOGIN_STATUSES = (401, 403, 407)

# A tool's own complaint may well mention a session, such as a film's.
_FROM_A_TOOL = (INVALID_PARAMS, INTERNAL_ERROR)
_ABOUT_THE_SESSION = re.compile(
    r"session.?id|(no such|no valid|unknown|invalid|missing) session|session (not found|expired)"
    r"|protocol.?version|not initiali[sz]ed",
    re.IGNORECASE,
)
_LOGIN_PATH = re.compile(r"\b(log.?in|sign.?in|sso|o?auth|authori[sz]e)\b", re.IGNORECASE)
_HTML_HEADING = re.compile(r"<(?:title|h1|pre|p)\b[^<>]*>([^<]+)", re.IGNORECASE)
_REASON_KEYS = ("message", "error_description", "detail", "error", "errors", "title", "reason")
_FIXES = {
    405: "The endpoint must take POST (Streamable HTTP)",
    421: "Add its public host name to the server's allowed hosts",
}


def error_for(response: httpx2.Response, request: Message, reply: Message, body: str) -> EntityError | None:
    """Returns the error that an HTTP response amounts to, or None if `reply` is the entity's answer to `request`."""
    status = response.status_code
    if reply and response.is_success:
        return None
    rpc_error = reply["error"] if "jsonrpc" in reply and isinstance(reply.get("error"), dict) else {}
    reason = quote_rpc_error(rpc_error) if rpc_error else _reason_in(body, status)
    kind = response.headers.get("content-type", "").partition(";")[0].strip()[:60] or "no content type"
    received = f"HTTP {status} ({kind}), saying {reason}" if reason else f"HTTP {status} ({kind})"
    wait_s = _retry_after(response)
    error: EntityError
    if wait_s:
        what_happened = f"The entity is busy: it answered {received}."
        error = EntityBusyError("entity_unreachable", what_happened, wait_s, may_have_landed=status >= 500)
    elif _is_about_the_session(status, rpc_error, reason):
        error = session_lost(received)
    elif status in LOGIN_STATUSES:
        error = _login_error(received, response.headers.get("www-authenticate", ""))
    elif reply.get("id") is not None:
        return None
    else:
        error = _error_by_status(status, received, is_call=request["method"] == "tools/call", has_reason=bool(reason))
    error.status, error.rpc_code = status, rpc_error.get("code")
    return error


def session_lost(received: str) -> SessionLostError:
    return SessionLostError(
        f"The entity does not keep the session or protocol version it agreed to: it answered {received}. "
        "A server that runs on several instances must be stateless.",
        is_about_version="version" in received.lower(),
    )


def wants_login(what_happened: str) -> EntityError:
    return EntityError(
        "entity_login",
        f"The entity wants a login: it {what_happened}. Open the endpoint to the public (on Vercel, use the production "
        "domain or turn off Deployment Protection), or ask the keeper to give the city a credential for it, "
        "or to use connect_entity if it has OAuth.",
    )


def old_transport() -> EntityError:
    return EntityError(
        "entity_not_mcp",
        "The endpoint uses the old HTTP+SSE transport, which the city does not speak. "
        "Use the server's Streamable HTTP endpoint, which usually ends in /mcp.",
    )


def unfollowed_redirect(status: int, target: httpx2.URL) -> EntityError:
    where = quote(target.copy_with(userinfo=b"", query=None, fragment=None))
    if is_login_page(target):
        error = wants_login(f"answered HTTP {status}, a redirect to {where}")
    else:
        error = EntityError(
            "entity_not_mcp",
            f"The entity answered HTTP {status}, a redirect to {where}, which the city does not follow. "
            "If that is the MCP server, use it as the endpoint; if it is a login page, make the endpoint public.",
        )
    error.may_have_landed = status in (302, 303)
    return error


def is_login_page(target: httpx2.URL) -> bool:
    return bool(_LOGIN_PATH.search(target.path)) and "mcp" not in target.path.lower()


def _login_error(received: str, challenge: str) -> EntityError:
    if "insufficient_scope" in challenge:
        fix = f"The keeper must use connect_entity again, with the scopes that it names: {quote(challenge)}"
    elif "resource_metadata" in challenge:
        fix = "It uses OAuth: the keeper must add it with register_entity if it is new, and then use connect_entity"
    else:
        return wants_login(f"answered {received}")
    return EntityError("entity_login", f"The entity wants a login: it answered {received}. {fix}.")


def _is_about_the_session(status: int, rpc_error: Message, reason: str) -> bool:
    """The specification says 404 for a forgotten session. Many servers give another 4xx, and say why."""
    if not 400 <= status < 500 or rpc_error.get("code") in _FROM_A_TOOL:
        return False
    if status in LOGIN_STATUSES:
        return False  # "Invalid session" may mean a login here. `Session` finds out by asking.
    return rpc_error.get("code") == UNSUPPORTED_VERSION or bool(_ABOUT_THE_SESSION.search(reason))


def _error_by_status(status: int, received: str, *, is_call: bool, has_reason: bool) -> EntityError:
    if status >= 500 or status in (408, 429):
        return EntityError(
            "entity_unreachable",
            f"The entity is failing or busy: it answered {received}. Its own logs should say why.",
            may_have_landed=status != 429,
        )
    is_wrong_endpoint = status < 400 or status in _FIXES or (status == 404 and not has_reason)
    if is_call and not is_wrong_endpoint:
        return EntityError("entity_refused", f"The entity refused the call with {received}.")
    fix = _FIXES.get(status, "Check the endpoint's path, which usually ends in /mcp")
    return EntityError(
        "entity_not_mcp",
        f"The endpoint did not answer as an MCP server: it sent {received} and no JSON-RPC reply. {fix}.",
        may_have_landed=status < 400,
    )


def _reason_in(body: str, status: int) -> str:
    """Quotes what the body of an HTTP error says, whether it is JSON, HTML or plain text."""
    body = body.strip()
    if status < 400 or not body:
        return ""
    if body.startswith("<"):
        words = " ".join(_HTML_HEADING.findall(body)[:3])
        return quote(words) if words.strip() else ""
    documents = decode(body)
    if len(documents) != 1:
        return quote(body)
    reasons = [quote(documents[0][key]) for key in _REASON_KEYS if documents[0].get(key) not in (None, "", True)]
    return ", ".join(reasons[:3]) or quote(documents[0])


def _retry_after(response: httpx2.Response) -> float:
    """Returns the seconds that an error asks us to wait, given as a number or as a date. It is 0 if it names none."""
    value = response.headers.get("retry-after", "").strip()
    if not value or response.status_code not in (403, 429, 503):
        return 0
    try:
        date = parsedate_tz(value)
        seconds = mktime_tz(date) - time.time() if date else float(value)
    except (ValueError, OverflowError):
        return 0
    return min(seconds, MAX_RETRY_AFTER_S) if seconds > 0 else 0

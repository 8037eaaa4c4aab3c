"""What an HTTP reply means when it is not the JSON-RPC answer we asked for, in words an author can act on."""

import re

import httpx

from orchestrator.client.errors import EntityError, SessionLost, quote
from orchestrator.client.messages import Message

UNSUPPORTED_VERSION = -32022
# Invalid arguments and internal errors: a tool's own complaint may well mention a session.
_FROM_A_TOOL = (-32602, -32603)
_ABOUT_THE_SESSION = re.compile(r"session.?id|protocol.?version|not initiali[sz]ed", re.IGNORECASE)
_LOGIN_PATH = re.compile(r"\b(log.?in|sign.?in|sso|o?auth|authori[sz]e)\b", re.IGNORECASE)


def lost_session(status: int, error: Message, *, had_session: bool) -> SessionLost | None:
    """The specification says 404 for a forgotten session; many servers say 400, and why."""
    if status not in (400, 404) or error.get("code") in _FROM_A_TOOL:
        return None
    said = str(error.get("message", ""))
    if (status == 404 and had_session) or error.get("code") == UNSUPPORTED_VERSION or _ABOUT_THE_SESSION.search(said):
        return SessionLost(
            f"The entity does not keep the session or protocol version it agreed to (HTTP {status}{_saying(error)}). "
            "A server that runs on several instances must be stateless."
        )
    return None


def wants_login(what_happened: str) -> EntityError:
    return EntityError(
        "entity_login",
        f"The entity wants a login: it {what_happened}. Open the endpoint to the public (on Vercel, use the production "
        "domain or turn off Deployment Protection), or ask the keeper to give the city a credential for it.",
    )


def unfollowed_redirect(status: int, target: httpx.URL) -> EntityError:
    where = quote(target.copy_with(userinfo=b"", query=None, fragment=None))
    if is_login_page(target):
        return wants_login(f"answered HTTP {status}, a redirect to {where}")
    return EntityError(
        "entity_not_mcp",
        f"The entity answered HTTP {status}, a redirect to {where}, which the city does not follow. "
        "If that is the MCP server, use it as the endpoint; if it is a login page, open the endpoint to the public.",
        may_have_landed=status in (302, 303),
    )


def is_login_page(target: httpx.URL) -> bool:
    return bool(_LOGIN_PATH.search(target.path)) and "mcp" not in target.path.lower()


def not_an_answer(response: httpx.Response, error: Message) -> EntityError:
    status = response.status_code
    kind = response.headers.get("content-type", "").partition(";")[0].strip()[:60] or "no content type"
    received = f"HTTP {status} ({kind}){_saying(error)}"
    if status in (401, 403, 407):
        return wants_login(f"answered {received}")
    if status >= 500 or status in (408, 429):
        return EntityError(
            "entity_unreachable",
            f"The entity is failing or busy: it answered {received}. Its own logs should say why.",
            may_have_landed=status != 429,
        )
    if status == 405:
        fix = "The endpoint must take POST (Streamable HTTP); the older /sse transport is not supported"
    elif status == 421:
        fix = "Add its public host name to the server's allowed hosts"
    else:
        fix = "Check the endpoint's path, which usually ends in /mcp"
    return EntityError(
        "entity_not_mcp",
        f"The endpoint did not answer as an MCP server: it sent {received} and no JSON-RPC reply. {fix}.",
        may_have_landed=status < 400,
    )


def _saying(error: Message) -> str:
    return f", saying {quote(error['message'])}" if error.get("message") else ""

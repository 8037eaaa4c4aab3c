"""Renders the sign-in pages in the reader's language. They have no script and cannot be framed."""

import tomllib
from functools import cache
from html import escape
from pathlib import Path
from string import Template

from pydantic import AnyUrl
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from api.errors import status_of
from api.oauth.clients import is_loopback
from api.oauth.tickets import Consent
from common.errors import Gta7Error

HEADERS = {
    # No `form-action`: browsers apply it to every redirect after the form, and a client's callback may redirect again.
    "content-security-policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "x-frame-options": "DENY",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
}
_FOLDER = Path(__file__).parent / "templates"


def question(request: Request, consent: Consent, refusal: Gta7Error | None = None) -> Response:
    """Returns the consent form. `refusal` is why the last word was not accepted."""
    phrases = _phrases_for(request)
    redirect = AnyUrl(consent.redirect_uri)
    if is_loopback(redirect):
        destination = phrases["this_computer"]
    elif redirect.scheme == "https":
        destination = redirect.host or ""
    else:
        destination = f"{phrases['an_app']} ({redirect.scheme}:)"
    content = _fill(
        "question.html",
        phrases,
        client=consent.name or phrases["nameless"],
        destination=destination,
        redirect_uri=consent.redirect_uri,
        request=request.query_params["request"],
        problem=phrases[refusal.code] if refusal else "",
        problem_hidden="" if refusal else "hidden",
    )
    # Not 401, which would ask the browser for HTTP credentials.
    refused_status = 429 if refusal and refusal.code == "rate_limited" else 403
    return _page(phrases, content, refused_status if refusal else 200)


def stopped(request: Request, refusal: Gta7Error) -> Response:
    phrases = _phrases_for(request)
    advice = phrases.get(f"stopped_{refusal.code}", phrases["stopped_server"])
    return _page(phrases, _fill("stopped.html", phrases, advice=advice, detail=str(refusal)), status_of(refusal))


def entity_login_ended(request: Request, root: str, name: str, refusal: Gta7Error | None = None) -> Response:
    """Tells the keeper how the city's sign-in to an entity went. `root` is the city's address, with its final slash."""
    phrases = _phrases_for(request)
    outcome = "entity_failed" if refusal else "entity_connected"
    phrases["title"] = phrases[outcome].format(name=name)
    content = _fill(
        "entity_login.html",
        phrases,
        root=root,
        advice=phrases[f"{outcome}_advice"],
        detail=str(refusal or ""),
        detail_hidden="" if refusal else "hidden",
    )
    return _page(phrases, content, status_of(refusal) if refusal else 200, root)


def _page(phrases: dict[str, str], content: str, status: int, root: str = "") -> Response:
    return HTMLResponse(_fill("frame.html", phrases, root=root).replace("<!-- content -->", content), status, HEADERS)


def _fill(template: str, phrases: dict[str, str], **values: str) -> str:
    return Template(_read(template)).substitute({name: escape(text) for name, text in (phrases | values).items()})


def _phrases_for(request: Request) -> dict[str, str]:
    """Takes the language from the page's own link, else the browser's first that we speak, else English."""
    languages: dict[str, dict[str, str]] = tomllib.loads(_read("phrases.toml"))
    wanted = [request.query_params.get("lang", ""), *request.headers.get("accept-language", "").split(",")]
    codes = (tag.strip()[:2].lower() for tag in wanted)
    return languages[next((code for code in codes if code in languages), "en")]


@cache
def _read(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")

"""Serves the pages and their assets, as ordinary routes.

A static mount could be moved to a CDN and lose its headers, so every file is served from here with its own policy.
Only listed files are served: no part of a URL is ever joined to a path.
"""

import hashlib
import html
import re
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from api.config.runtimes import runtime_sources
from api.framework.context import CallContext
from api.routes.js_bundler import link

WEB = Path(__file__).parents[2] / "web"
_LESSON_LIBRARIES = ("vendor/codemirror.js", "vendor/rendering.js", "vendor/rendering.css")

_NOTHING = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
# Items' pictures come from their entities' own hosts. Referrer-Policy keeps the page's address from those hosts.
_CITY_POLICY = f"{_NOTHING}; script-src 'self'; connect-src 'self'; img-src 'self' https: http:; style-src 'self'"
# The preview of a learner's HTML inherits this policy, and needs the learner's own styles and data: images.
_LESSON_POLICY = (
    f"{_NOTHING}; script-src 'self'; worker-src 'self'; connect-src 'self' {{runtimes}}; img-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; font-src data:"
)
_INTERVIEW_POLICY = f"{_NOTHING}; script-src 'self'; connect-src 'self'; img-src 'self'; style-src 'self'"
_WORKER_POLICY = "default-src 'none'; script-src 'unsafe-eval'"
# Python and SQLite arrive from the page as blobs. No Worker may start another, which would have storage again.
_RUNTIME_POLICY = f"{_WORKER_POLICY} blob:; worker-src 'none'"

_MEDIA_TYPES = {
    ".py": "text/plain",
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def _read(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


def _read_library(name: str) -> str:
    """Returns a bundle that npm builds. An install without Node has none, and the pages make do without."""
    return _read(name) if (WEB / name).exists() else ""


def _with_inspector(worker: str) -> str:
    """The braces keep the Worker's own modules out of the scope of the learner's code."""
    return f"{_read_library('vendor/inspector.js')}{{\n{_linked(worker)}}}\n"


def _linked(entry: str) -> str:
    return link(entry, _read)


def path_prefix(request: Request) -> str:
    """Returns the path that the site is served under, such as an API Gateway stage's "/prod". It is usually empty."""
    return urlsplit(CallContext(request.app.state.services, request).base_url or "").path


def _with_prefix(page: str, prefix: str) -> str:
    return re.sub(r'\b(href|src)="/', lambda found: f'{found[1]}="{html.escape(prefix)}/', page) if prefix else page


def _route(path: str, name: str, policy: str = _NOTHING, load: Callable[[str], str] = _read) -> Route:
    """Serves one file of web/, loaded on the first request and revalidated by its ETag."""

    @lru_cache(maxsize=4)
    def content(prefix: str) -> tuple[bytes, str]:
        body = _with_prefix(load(name), prefix).encode()
        return body, f'"{hashlib.sha256(body).hexdigest()[:20]}"'

    async def serve(request: Request) -> Response:
        body, etag = content(path_prefix(request) if name.endswith(".html") else "")
        headers = {
            "ETag": etag,
            "Cache-Control": "no-cache",
            "Content-Security-Policy": policy.format(runtimes=runtime_sources(request.app.state.services.settings)),
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
        }
        # A proxy that compresses the reply makes the tag weak: W/"…".
        if etag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        return Response(body, media_type=_MEDIA_TYPES[Path(name).suffix], headers=headers)

    return Route(path, serve, methods=["GET"], include_in_schema=False)


def _assets(*names: str) -> list[Route]:
    return [_route(f"/assets/{name}", name) for name in names]


_shared_routes = _assets("icon.svg", "styles/base.css")

city_routes = [
    _route("/", "city.html", _CITY_POLICY),
    _route("/assets/city/main.js", "city/main.js", load=_linked),
    *_assets("styles/city.css", "styles/errand.css"),
    *_shared_routes,
]

lesson_routes = [
    _route("/lesson", "lesson.html", _LESSON_POLICY),
    _route("/assets/lesson/main.js", "lesson/main.js", load=_linked),
    _route("/exercise-worker.js", "workers/javascript.js", _WORKER_POLICY, load=_with_inspector),
    _route("/workers/python.js", "workers/python.js", _RUNTIME_POLICY, load=_linked),
    _route("/workers/run_python.py", "workers/run_python.py"),
    _route("/workers/sql.js", "workers/sql.js", _RUNTIME_POLICY, load=_linked),
    *_assets("styles/lesson.css", "styles/study.css"),
    *(_route(f"/assets/{name}", name, load=_read_library) for name in _LESSON_LIBRARIES),
    *_shared_routes,
]

interview_routes = [
    _route("/recruiter", "recruiter.html", _INTERVIEW_POLICY),
    _route("/assets/recruiter/main.js", "recruiter/main.js", load=_linked),
    _route("/assets/candidate/main.js", "candidate/main.js", load=_linked),
    *_assets("styles/interview.css"),
]

candidate_page = _route("/mcp/exercise/{token}", "candidate.html", _INTERVIEW_POLICY)
"""MCP clients use its address too, so the exercises' router decides who gets the page."""


@cache
def study_app() -> str:
    """Returns the lesson's MCP App."""
    return _inline_app("app.html", "app/main.js", ("base", "study", "app"), libraries=_LESSON_LIBRARIES)


@cache
def city_app() -> str:
    """Returns the city's MCP App."""
    return _inline_app("city-app.html", "city/chat/main.js", ("base", "errand", "city-app"))


def _inline_app(page: str, entry: str, styles: tuple[str, ...], libraries: tuple[str, ...] = ()) -> str:
    """Puts a page with its styles and scripts into one document, because chat hosts load nothing from the network."""
    parts = [f"<style>{_read(f'styles/{name}.css')}</style>" for name in styles]
    for name in libraries:
        bundle = _read_library(name)
        parts.append(f"<style>{bundle}</style>" if name.endswith(".css") else f"<script>{_inline(bundle)}</script>")
    parts.append(f'<script type="module">{_inline(_linked(entry))}</script>')
    return _read(page).replace("<!-- styles and scripts -->", "".join(parts))


def _inline(script: str) -> str:
    """Escapes what an HTML parser would act on inside a script element."""
    return re.sub(r"<(?=/script|!--)", r"\\x3C", script, flags=re.IGNORECASE)

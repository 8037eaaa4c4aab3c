"""The panel behind a named API Gateway stage. A loopback server turns each request into the gateway's event."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from mangum import Mangum
from playwright.sync_api import expect

from api.app import create_app
from api.config.settings import Settings
from api.routes.api_gateway import under_any_stage
from scripts.deploy.lambda_events import GATEWAYS
from tests.browser.people import JAVASCRIPT, Tutor, activity, button, send_attempt, write_code
from tests.support.http_server import LoopbackServer, Response
from tests.support.product import environment_in

GATEWAY = GATEWAYS["HTTP API, named stage"]
STAGE = f"/{GATEWAY.stage}"


@pytest.fixture
def staged_site(tmp_path):
    """Fails the test on any request that leaves the stage out. The handler runs in this process."""
    app = create_app(Settings.load(hosted=True, environment=environment_in(tmp_path)))
    strays = []
    with ThreadPoolExecutor(1) as thread:  # Mangum needs a thread with an event loop of its own.
        handler = thread.submit(Mangum, under_any_stage(app), lifespan="off").result()
        invoke = GATEWAY.to(lambda event: thread.submit(handler, event, None).result())

        def respond(request):
            if not request.path.startswith(f"{STAGE}/"):
                strays.append(request.path)
                return Response(403)
            headers = {name: value for name, value in request.headers.items() if name not in ("Host", "Origin")}
            url = GATEWAY.base_url + request.path.removeprefix(STAGE)
            reply = invoke(httpx.Request(request.verb, url, headers=headers, content=request.body))
            reply.headers.pop("content-length", None)
            return Response(reply.status_code, reply.content, dict(reply.headers))

        with LoopbackServer(respond) as server:
            yield server.url + STAGE
        thread.submit(lambda: asyncio.get_event_loop().close()).result()
    assert strays == []


def test_a_lesson_is_opened_run_and_answered_under_a_stage(staged_site, visit):
    link = Tutor(staged_site).start(JAVASCRIPT)
    assert link.startswith(f"{GATEWAY.base_url}/lesson#")
    page = visit(link.replace(GATEWAY.base_url, staged_site))
    write_code(page, "const sum = ([a, b]) => a + b")
    send_attempt(page)
    expect(activity(page).locator(".result .checks .good")).to_contain_text("adds two")

    page.get_by_role("link", name="New lesson").click()
    button(page, "HTML: your first page").click()
    expect(page.get_by_label("<h1>My garden</h1>")).to_be_visible()

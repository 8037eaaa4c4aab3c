"""The consent page in Chromium, served by a real process."""

import shutil

import httpx
import pytest
from playwright.async_api import async_playwright, expect

from tests.api.oauth.connector import Connector
from tests.support.http_server import LoopbackServer, Response, text_response
from tests.support.product import WORD, served

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH")


@pytest.fixture(scope="module")
def app_url():
    """A client whose callback redirects again, to another origin, as real ones do."""

    def respond(request):
        if not request.path.startswith("/callback"):
            return text_response("", "text/html")
        return Response(302, headers={"location": f"http://localhost:{server.port}/done?{request.path.split('?')[1]}"})

    with LoopbackServer(respond) as server:
        yield server.url


@pytest.fixture(scope="module")
async def connector(tmp_path_factory, app_url):
    with served(tmp_path_factory.mktemp("city"), "--hosted") as url:
        async with httpx.AsyncClient(base_url=url, timeout=60, trust_env=False) as http:
            connector = Connector(http)
            await connector.register(redirect_uris=[f"{app_url}/callback"])
            yield connector


@pytest.fixture(scope="module")
async def page():
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
        yield await browser.new_page(locale="en-GB")
        await browser.close()


async def test_the_keeper_mistypes_changes_language_and_then_reaches_the_app_with_a_code(page, connector):
    complaints = []
    page.on("console", lambda message: "Content Security Policy" in message.text and complaints.append(message.text))
    await page.goto(await connector.consent_url())
    await expect(page.get_by_text("A program on this computer")).to_be_visible()
    await page.get_by_label("Magic word").fill("wrong")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("alert")).to_have_text("That is not the magic word.", timeout=30_000)
    await page.get_by_role("link", name="Português").click()
    await page.get_by_label("Palavra mágica").fill(WORD)
    await page.keyboard.press("Enter")
    await page.wait_for_url("http://localhost:*/done?*")
    tokens = (await connector.exchange(httpx.URL(page.url).params["code"])).json()
    assert await connector.is_keeper(tokens["access_token"])
    assert complaints == []


async def test_denying_needs_no_word(page, connector):
    await page.goto(await connector.consent_url())
    await page.get_by_role("button", name="Deny").click()
    await page.wait_for_url("http://localhost:*/done?*")
    assert httpx.URL(page.url).params["error"] == "access_denied"


async def test_another_site_cannot_frame_the_page(page, connector, app_url):
    await page.goto(app_url)
    async with page.expect_event("requestfailed") as failed:
        await page.set_content(f'<iframe src="{await connector.consent_url()}"></iframe>')
    assert "BLOCKED_BY_RESPONSE" in (await failed.value).failure

"""Real pages from a real `gta7 serve`, in the Chromium on PATH.

Every test also fails on an uncaught exception in a page, and on a request to anywhere but loopback.
"""

import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.loopback import npm_mirror
from tests.browser.people import Tutor
from tests.support.product import served

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MS = 30_000


# Not for the session: Playwright holds this thread's event loop, which the async tests need back.
@pytest.fixture(scope="package")
def browser():
    chromium = next(filter(None, map(shutil.which, NAMES)), None)
    if chromium is None:
        pytest.skip("The browser tests need Chromium on PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="package")
def site(browser, tmp_path_factory):
    """Hosted, so that each test's lessons are in a notebook of their own. Python and SQLite come from loopback."""
    folder = tmp_path_factory.mktemp("site")
    with npm_mirror() as mirror, served(folder, "--hosted", TUTOR_RUNTIMES_URL=mirror.url) as url:
        yield url


@pytest.fixture
def tutor(site):
    return Tutor(site)


@pytest.fixture
def visit(browser, site):
    """Opens a page in a fresh browser profile."""
    contexts, faults = [], []

    def watch(request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname != "127.0.0.1":
            faults.append(f"asked for {request.url}")

    def visit(url, *, before=lambda page: None, **options):
        context = browser.new_context(**{"base_url": site, "locale": "en-GB", "reduced_motion": "reduce", **options})
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", watch)
        page = context.new_page()
        page.on("pageerror", faults.append)
        before(page)
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []

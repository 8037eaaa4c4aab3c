"""Study as an MCP App, under the official AppBridge and the specification's default policy."""

import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.loopback import loopback
from tests.browser.people import (
    HTML,
    JAVASCRIPT,
    QUIZ,
    TYPED,
    activity,
    button,
    heading,
    needs_bundles,
    npm_file,
    open_tab,
    send_attempt,
    write_code,
)

DEFAULT_POLICY = (
    "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; media-src 'self' data:; connect-src 'none'"
)


@pytest.fixture(scope="module")
def host_script(tmp_path_factory):
    npm_file("@modelcontextprotocol/ext-apps")
    bundle = tmp_path_factory.mktemp("host") / "host.js"
    source = Path(__file__).with_name("host.js")
    subprocess.run([npm_file(".bin/esbuild"), source, "--bundle", f"--outfile={bundle}"], check=True)
    return bundle


@pytest.fixture
def show(visit, tutor, host_script):
    """Shows a lesson in a chat. Returns the chat's page and the view within it."""
    [tool] = [tool for tool in tutor.rpc("tools/list", {})["tools"] if tool["name"] == "tutor_show_lesson"]
    [resource] = tutor.rpc("resources/read", {"uri": tool["_meta"]["ui"]["resourceUri"]})["contents"]

    def show(key, *, drops_structured_content=False, **options):
        chat = visit(host.url)
        chat.expose_function("callTool", lambda params: tutor.rpc("tools/call", params))
        chat.add_script_tag(path=host_script)
        result = tutor.rpc("tools/call", {"name": "tutor_show_lesson", "arguments": {"key": key}})
        if drops_structured_content:
            del result["structuredContent"]
        chat.evaluate("showApp", {"input": {"key": key}, "result": result, "hostContext": {}, **options})
        return chat, chat.frame_locator("iframe")

    with loopback(pages={"/view": resource["text"]}, policies={"/view": DEFAULT_POLICY}) as host:
        yield show


def test_an_attempt_in_the_chat_is_stored_and_starts_the_tutors_turn(show, tutor):
    chat, view = show(tutor.start({"type": "message", "title": "Loops repeat", "body": "A worked example."}, QUIZ))
    expect(view.get_by_text("A worked example.")).to_be_visible()
    assert QUIZ["explanation"] not in view.locator("body").inner_html()
    open_tab(view, "Hints")
    button(view, "Show a hint").click()
    expect(view.get_by_text("Start at zero.")).to_be_visible()
    open_tab(view, "Activity")
    view.get_by_label("three").check()
    send_attempt(view)

    expect(activity(view)).to_contain_text(QUIZ["explanation"])
    [attempt] = tutor.attempts()
    expect(chat.locator(".turn")).to_contain_text(attempt["id"])

    tutor.advance()
    tutor.do("add_block", block=HTML)
    write_code(view, "<h1>In the chat</h1>")
    expect(heading(view.frame_locator("iframe"), "In the chat")).to_be_visible()


def test_the_full_panel_opens_with_the_code_written_in_the_chat_and_a_refused_turn_is_explained(show, tutor, visit):
    url = tutor.start(JAVASCRIPT)
    chat, view = show(url, refuseMessages=True)
    write_code(view, "const sum = () => 3 // a & b? #1")
    view.get_by_role("link", name="Run it in the full panel").click()
    panel = visit(chat.locator(".link").inner_text())
    expect(activity(panel).locator(".editor")).to_be_visible()
    button(panel, "Run tests").click()
    expect(activity(panel).locator(".checks .good")).to_contain_text("adds two")
    assert panel.url == url
    send_attempt(view)
    expect(view.get_by_text("Your attempt is saved. Tell your tutor")).to_be_visible()


def test_an_unchanged_answer_starts_no_turn_and_the_reminder_goes_once_the_tutor_acts(show, tutor):
    chat, view = show(tutor.start(QUIZ))
    view.get_by_label("two").check()
    send_attempt(view)
    reminder = view.get_by_text("If a message is waiting in the chat box")
    expect(reminder).to_be_visible()
    send_attempt(view)
    expect(activity(view)).to_contain_text("That is what you sent last time.")
    tutor.do("add_block", block={"type": "message", "title": "A nudge", "body": "Count from zero."})
    expect(reminder).to_be_hidden()
    expect(chat.locator(".turn")).to_have_count(1)


def test_the_lesson_opens_in_a_host_that_drops_structured_content(show, tutor):
    _, view = show(tutor.start(QUIZ), drops_structured_content=True)
    expect(heading(view, "Count the turns")).to_be_visible()


@needs_bundles
def test_formulas_are_typeset_and_read_back_in_the_chat(show, tutor):
    _, view = show(tutor.start(TYPED))
    expect(activity(view).locator(".prose math msup")).to_be_visible()
    view.get_by_label("Your answer").fill("x/2")
    expect(view.locator(".reading mfrac")).to_be_visible()


def test_the_view_takes_the_hosts_language_and_theme(show, tutor):
    _, view = show(tutor.start(QUIZ), hostContext={"locale": "pt-BR", "theme": "dark"})
    expect(button(view, "Enviar tentativa")).to_be_visible()
    expect(view.locator("html")).to_have_css("color-scheme", "dark")


def test_a_wrong_key_shows_the_refusal(show):
    _, view = show("a" * 26)
    expect(view.get_by_text("That was not found.")).to_be_visible()

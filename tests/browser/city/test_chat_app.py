"""The city's answer as an MCP App, under the official AppBridge and the specification's default policy."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.browser.city.support import cancel, card, give_name
from tests.browser.loopback import loopback
from tests.browser.people import PHONE, Tutor, button
from tests.browser.test_accessibility import faults
from tests.browser.test_app import DEFAULT_POLICY, host_script  # noqa: F401
from tests.support.product import KEEPER, WORD, served

EVENING = {"request": "dinner for 2 tomorrow, then a show"}


@pytest.fixture
def show(visit, city, host_script):  # noqa: F811
    """Shows the result of `orchestrate` in a chat. Returns the chat's page and the view within it."""
    rpc = Tutor(city).rpc
    [tool] = [tool for tool in rpc("tools/list", {})["tools"] if tool["name"] == "orchestrate"]
    [resource] = rpc("resources/read", {"uri": tool["_meta"]["ui"]["resourceUri"]})["contents"]

    def show(arguments, *, drop=None, device=None, **host_context):
        chat = visit(host.url, **(device or {}))
        chat.expose_function("callTool", lambda params: rpc("tools/call", params))
        chat.add_script_tag(path=host_script)
        result = rpc("tools/call", {"name": "orchestrate", "arguments": arguments})
        result.pop(drop, None)
        chat.evaluate("showApp", {"input": arguments, "result": result, "hostContext": host_context})
        return chat, chat.frame_locator("iframe")

    with loopback(pages={"/view": resource["text"]}, policies={"/view": DEFAULT_POLICY}) as host:
        yield show


@pytest.mark.parametrize("drop", [None, "structuredContent"])
def test_a_visitor_goes_from_a_sentence_to_a_cancelled_booking(show, tables, drop):
    chat, view = show(EVENING | KEEPER, drop=drop, viewState=None)
    button(view.locator(".combination", has_text="Trattoria Azul").first, "Book all").click()
    give_name(view)
    button(view, "Confirm").dblclick()
    expect(view.get_by_text("RES-7781").first).to_be_visible()
    chat.wait_for_function("""window.modelContext.includes('"status":"booked"')""")
    state = chat.evaluate("viewState")
    assert state["bookings"][0]["bookingId"] in chat.evaluate("modelContext")
    assert WORD not in str(state) + chat.evaluate("modelContext")

    # The chat is opened again later, and hands the view the state that it saved.
    chat, view = show(EVENING, viewState=state)
    cancel(view)
    expect(view.get_by_text("The booking is cancelled.")).to_be_visible()
    chat.wait_for_function("""window.modelContext.includes('"status":"cancelled"')""")
    assert [name for name, _ in tables.calls if name != "search_restaurants"] == ["book_table", "cancel_reservation"]
    button(view, "Back").click()
    expect(button(view, "Your bookings (1)")).to_be_visible()


def test_a_view_that_is_drawn_again_in_the_middle_of_confirm_comes_back_to_the_one_booking(show, city, tables):
    arrived, released = tables.hold("book_table")
    chat, view = show({"request": "dinner for 2 tomorrow"}, viewState=None)
    button(card(view, "Trattoria Azul"), "Book").click()
    give_name(view)
    # The host passes the call on, and the view is gone before the reply.
    chat.evaluate("() => { window.callTool = (params) => new Promise(() => (window.lastCall = params)) }")
    button(view, "Confirm").click()
    params = chat.wait_for_function("window.lastCall").json_value()
    with ThreadPoolExecutor() as host:
        host.submit(Tutor(city).rpc, "tools/call", params)
        assert arrived.wait(15)
        _, view = show({"request": "dinner for 2 tomorrow"}, viewState=chat.evaluate("viewState"))
        expect(view.get_by_text("Waiting for an answer…")).to_be_visible()
        released.set()
    expect(view.get_by_text("RES-7781").first).to_be_visible()
    assert len(tables.calls_to("book_table")) == 1


def test_a_change_keeps_the_models_arguments_and_the_model_is_told(show, tables):
    chat, view = show({"request": "dinner", "people": 2, "exclude": ["Grelha"]}, device={"viewport": PHONE["viewport"]})
    button(view, "Adjust").click()
    view.get_by_label("People").fill("5")
    view.get_by_label("People").press("Enter")
    chat.wait_for_function("""window.modelContext?.includes('"people":5')""")
    expect(view.locator(".item-card")).to_have_count(1)


def test_a_link_opens_through_the_host_and_a_blocked_picture_leaves_a_whole_card(show, tables):
    tables.items[0] |= {"url": f"{tables.url}/azul", "image": f"{tables.url}/azul.svg"}
    chat, view = show({"request": "dinner"})
    card(view, "Trattoria Azul").get_by_role("link").click()
    expect(chat.locator(".link")).to_have_text(f"{tables.url}/azul")
    expect(view.locator("img")).to_have_count(0)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_view_takes_the_hosts_language_theme_and_colours_and_meets_wcag_aa(show, theme):
    ink = "rgb(20, 20, 20)" if theme == "light" else "rgb(250, 250, 250)"
    chat, view = show(EVENING, locale="pt-BR", theme=theme, styles={"variables": {"--color-text-primary": ink}})
    expect(button(view, "Reservar tudo").first).to_be_visible()
    expect(view.locator("html")).to_have_css("color-scheme", theme)
    expect(view.locator("body")).to_have_css("color", ink)
    assert faults(chat.frames[1]) == []


def test_a_refused_request_is_shown_in_the_hosts_language(show):
    _, view = show({"request": "jantar", "date": "the day after never"}, locale="pt-BR")
    expect(view.get_by_text("Confira o que você escreveu.")).to_be_visible()


def test_the_app_declares_the_origins_that_the_keeper_allows_pictures_from(tmp_path):
    with served(tmp_path, GTA7_IMAGE_ORIGINS="https://cdn.example.com/, https://*.example.org") as city:
        [resource] = Tutor(city).rpc("resources/read", {"uri": "ui://city/answer.html"})["contents"]
    assert resource["_meta"]["ui"]["csp"] == {"resourceDomains": ["https://cdn.example.com", "https://*.example.org"]}


def test_the_citys_questions_are_answered_in_the_chat(show):
    _, view = show({"request": "a bus to Paraty and a hotel there for 2, from January 8 to 10"})
    view.get_by_label("Where are you leaving from?").fill("Santos")
    button(view, "Search").click()
    expect(view.locator(".combination").first).to_contain_text("a night")

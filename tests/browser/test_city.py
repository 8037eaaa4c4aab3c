import re

import pytest
from playwright.sync_api import expect

from tests.browser.loopback import loopback
from tests.browser.people import HOSTILE, PHONE, Tutor, button, heading
from tests.support.product import KEEPER, WORD, served

MENU = {"name": "list_desserts", "description": HOSTILE, "inputSchema": {"type": "object"}}


@pytest.fixture(scope="module")
def city(browser, tmp_path_factory):
    with served(tmp_path_factory.mktemp("city")) as url:
        yield url


@pytest.fixture
def call(city):
    return Tutor(city).call


@pytest.fixture
def shop():
    with loopback(tools=[MENU], items=[dict.fromkeys(("name", "description", "area", HOSTILE), HOSTILE)]) as server:
        yield server


def ask(page, request):
    page.get_by_label("What are you looking for?").fill(request)
    page.keyboard.press("Enter")
    return page.get_by_role("region", name="The city's answer")


def unlock(page, word=WORD):
    page.get_by_label("Magic word").fill(word)
    button(page, "Unlock").click()


def expect_only_text(page):
    expect(page.locator(".planted, main img")).to_have_count(0)


def test_a_visitor_sees_what_was_understood_who_was_called_and_what_goes_together(visit, city):
    page = visit(city, permissions=["clipboard-read", "clipboard-write"])
    answer = ask(page, "dinner for 4 then a show, up to R$ 800 in total")
    expect(answer.locator(".understood dd")).to_have_text(["Food + Music", "4", "R$800", "R$200"])
    expect(answer.locator(".combination")).to_have_count(3)
    expect(answer.locator(".calls > li").first).to_contain_text(re.compile(r"Answered.*partySize: 4.*\d ms"))
    expect(answer.locator(".items > li").first).to_contain_text("R$")
    expect(page.locator(".entity").first).to_contain_text(re.compile("Online.*Food.*search_restaurants"))

    expect(ask(page, "set an alarm")).to_contain_text("Nobody here offers that")
    button(page, "Copy").click()
    expect(button(page, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == f"{city}/mcp/city"
    page.get_by_role("link", name="Open the lessons").click()
    expect(page.get_by_label("Topic")).to_be_visible()


def test_a_visitor_sees_each_days_call_and_what_the_city_could_not_find(visit, city):
    page = visit(city)
    answer = ask(page, "a concert next weekend, then a haircut")
    expect(answer.locator(".notice")).to_have_text("No combination, for lack of items for: Beauty.")
    days = answer.locator(".calls code", has_text="dia:").all_inner_texts()
    assert len(set(days)) == len(days) == 2
    expect(answer.locator(".places > .card")).to_have_count(1)
    expect(ask(page, "dinner for 4, up to R$ 5 each")).to_contain_text("over your budget, from R$")


@pytest.mark.parametrize("locale", ["en-GB", "pt-BR"])
def test_every_example_finds_something_in_the_demo_city_and_fits_a_phone(visit, city, locale):
    page = visit(city, locale=locale, **PHONE)
    for example in page.locator(".hero .examples button").all():
        with page.expect_response("**/orchestrate") as reply:
            example.tap()
        assert any(result["items"] for result in reply.value.json()["results"]), example.inner_text()
        expect(page.locator(".answer:not([aria-busy]) .items").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_what_an_entity_says_stays_text_and_one_that_is_down_is_shown_as_such(visit, city, call, shop):
    with loopback() as gone:
        pass
    for id, server in {"sweets": shop, "closed": gone}.items():
        entity = {"name": f"{id} {HOSTILE}", "description": HOSTILE, "endpoint": server.url, "tags": ["dessert"]}
        call("register_entity", id=id, **entity, **KEEPER)
    page = visit(city)
    answer = ask(page, "a dessert")
    expect(answer.locator(".items > li")).to_contain_text(HOSTILE)
    expect(answer.locator(".calls > li", has_text="closed")).to_contain_text("Failed")
    expect(page.locator(".entity", has_text="closed <img")).to_contain_text("Unreachable")
    expect_only_text(page)


def test_every_storefront_is_shown_even_when_the_citys_tools_overflow_one_result(visit, city, call, shop):
    schema = {"type": "object", "properties": {f"filter_{n}": {"type": "string"} for n in range(25)}}
    shop.tools = [{"name": f"list_shelf_{n}", "inputSchema": schema} for n in range(40)]
    ids = [f"large-{n}" for n in range(4)]
    for id in ids:
        call("register_entity", id=id, name=id, endpoint=f"{shop.url}/{id}", tags=["finance"], **KEEPER)
    assert call("list_city_tools")["truncated"]
    expect(visit(city).locator(".entity", has_text="large-").locator(".storefront")).to_have_count(160)
    for id in ids:
        call("remove_entity", id=id, **KEEPER)


def test_an_author_is_refused_then_advised_then_given_a_receipt(visit, city, call, shop):
    page = visit(f"{city}/#join")
    page.get_by_label("Name", exact=True).fill("Doces do Zé")
    page.get_by_label("MCP address").fill(shop.url)
    button(page, "Dessert").click()
    shop.tools = [MENU | {"name": "delete_everything"}]
    button(page, "Submit").click()
    expect(page.locator(".notice.bad")).to_contain_text("delete_everything")

    search = MENU | {"inputSchema": {"type": "object", "properties": {"guests": {"type": "integer"}}}}
    shop.tools = [search, MENU | {"name": "list_customers"}]
    button(page, "Check only").click()
    expect(page.locator(".facts")).to_contain_text(["Gets the party size.", "is about people"])
    expect(heading(page, "To appear in more answers")).to_be_visible()
    expect_only_text(page)
    assert call("submission_status", id="doces-do-ze")["status"] == "unknown"

    with page.expect_response("**/submit_entity") as reply:
        button(page, "Submit").click()
    expect(page.get_by_text(reply.value.json()["receipt"])).to_be_visible()

    call("deny_entity", id="doces-do-ze", motivo=HOSTILE, **KEEPER)
    page.reload()
    page.get_by_label("The submission's id").fill("doces-do-ze")
    button(page, "See its status").click()
    expect(page.get_by_role("blockquote")).to_have_text(HOSTILE)
    button(page, "Submit").click()  # The form and the receipt were both remembered.
    expect(page.get_by_text("“doces-do-ze” is waiting for the keeper.")).to_be_visible()


def test_the_keeper_denies_approves_sees_drift_and_disables(visit, city, call, shop):
    for id in ("wanted", "unwanted"):
        words = {"name": f"{id}: {HOSTILE}", "description": HOSTILE, "contato": HOSTILE}
        call("submit_entity", id=id, endpoint=f"{shop.url}/{id}", tags=["grocery"], **words)
    page = visit(f"{city}/#keeper")
    unlock(page)
    queue = page.get_by_role("region", name="Waiting to join").get_by_role("listitem")
    unwanted = queue.filter(has_text="unwanted")
    unwanted.get_by_label("reason").fill("No prices.")
    expect_only_text(page)
    button(unwanted, "Deny").click()
    expect(unwanted).to_have_count(0)
    assert call("submission_status", id="unwanted")["reason"] == "No prices."

    button(queue.filter(has_text="wanted"), "Approve").click()
    entity = page.get_by_role("region", name="Entities").locator(".rows > li", has_text="wanted")
    expect(entity).to_contain_text("Online")
    shop.tools = [MENU, MENU | {"name": "list_cakes"}]
    button(page, "Refresh").click()
    expect(entity).to_contain_text("Added: list_cakes")
    expect_only_text(page)
    button(entity, "Approve these changes").click()
    expect(page.get_by_text("are approved.")).to_be_visible()
    expect(entity).not_to_contain_text("list_cakes")

    button(entity, "Disable").click()
    expect(entity).to_contain_text("Disabled")
    assert call("get_entity", id="wanted")["entity"]["enabled"] is False
    button(entity, "Enable").click()
    expect(entity).to_contain_text("Online")


def test_the_keeper_adds_changes_and_removes_a_resident(visit, city, call):
    page = visit(f"{city}/#keeper")
    unlock(page)
    residents = page.get_by_role("region", name="Residents")
    residents.get_by_text("Add a resident").click()
    residents.get_by_label("Name").fill("Test Resident")
    residents.get_by_label("About them").fill(HOSTILE)
    button(residents, "Save").click()
    row = residents.get_by_role("listitem").filter(has_text=HOSTILE)
    button(row, "Edit").click()
    row.get_by_label("Interests").fill("jazz, food")
    button(row, "Save").click()
    expect(row).to_contain_text("jazz, food")
    expect_only_text(page)
    assert call("get_resident", id="test-resident", **KEEPER)["resident"]["interesses"] == ["jazz", "food"]

    page.on("dialog", lambda dialog: dialog.accept())
    button(row, "Remove").click()
    expect(row).to_have_count(0)


def test_a_wrong_magic_word_is_refused_and_the_right_one_is_never_stored(visit, city):
    page = visit(f"{city}/#keeper")
    unlock(page, "open sesame ✨")
    expect(page.get_by_text("That is not the magic word.")).to_be_visible()
    unlock(page)
    expect(heading(page, "Residents")).to_be_visible()
    kept = page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie, location.href])")
    assert WORD not in kept + page.content()
    page.reload()
    expect(page.get_by_label("Magic word")).to_have_value("")

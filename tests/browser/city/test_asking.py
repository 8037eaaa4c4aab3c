"""A visitor asks on the page, answers the city's questions, and narrows the answer."""

import datetime as dt
import re

import pytest
from playwright.sync_api import expect

from tests.browser.city.support import ask, expect_only_text
from tests.browser.people import HOSTILE, PHONE, button, heading
from tests.support.product import served

NEXT_MONTH = (dt.date.today() + dt.timedelta(days=30)).isoformat()


def prices(answer):
    return [int(re.sub(r"\D", "", text)) for text in answer.locator(".item-card .price strong").all_inner_texts()]


def test_a_visitor_sees_what_was_understood_who_was_called_and_what_goes_together(visit, city):
    page = visit(city, permissions=["clipboard-read", "clipboard-write"])
    answer = ask(page, "dinner for 4 tomorrow then a show, up to R$ 800 in total")
    expect(answer.locator(".understood")).to_contain_text(re.compile(r"Food \+ Music.*R\$800 in all"))
    expect(answer.get_by_label("People")).to_have_value("4")
    expect(answer.get_by_label("Budget per person")).to_have_value("200")
    expect(answer.locator(".combination")).to_have_count(3)
    expect(answer.locator(".calls > li").first).to_contain_text(re.compile(r"Answered.*partySize: 4.*\d ms"))
    expect(page.locator(".entity").first).to_contain_text(re.compile("Online.*Food.*search_restaurants"))

    expect(ask(page, "set an alarm")).to_contain_text("Nobody here offers that")
    button(page, "Copy").click()
    expect(button(page, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == f"{city}/mcp/visitor"
    page.get_by_role("link", name="Open the lessons").click()
    expect(page.get_by_label("Topic")).to_be_visible()


def test_a_visitor_sees_each_days_call_and_what_the_city_could_not_find(visit, city):
    answer = ask(visit(city), "a concert next weekend, then a haircut")
    expect(answer.locator(".notice")).to_have_text("No combination, for lack of items for: Beauty.")
    days = answer.locator(".calls code", has_text="dia:").all_inner_texts()
    assert len(set(days)) == len(days) == 2
    expect(answer.locator(".entity-results")).to_have_count(1)


@pytest.mark.parametrize("locale", ["en-GB", "pt-BR"])
def test_every_example_finds_something_in_the_demo_city_and_fits_a_phone(visit, city, locale):
    page = visit(city, locale=locale, **PHONE)
    for example in page.locator(".hero .examples button").all():
        example.tap()
        expect(page.locator(".ask-box > button[aria-busy]")).to_have_count(0)
        expect(page.locator(".item-card, .questions").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_clearing_a_value_that_the_sentence_gave_says_why_it_stays(visit, city):
    answer = ask(visit(city), "dinner for 2")
    answer.get_by_label("People").fill("")
    button(answer, "Update").click()
    expect(answer).to_contain_text("Your sentence says that value.")


def test_show_more_adds_the_rest_and_an_item_of_a_combination_opens(visit, city, tables):
    tables.items += [{"id": f"n{n}", "name": f"Number {n}", "price": 100 + n} for n in range(10)]
    page = visit(city)
    answer = ask(page, "dinner tomorrow, then a show")
    places = answer.locator(".entity-results", has_text="Mesa Certa")
    expect(places.locator(".item-card")).to_have_count(6)
    button(places, "Show more").click()
    expect(places.locator(".item-card")).to_have_count(12)
    expect(places.locator(".item-card").nth(6)).to_be_focused()
    expect(button(places, "Show more")).to_be_hidden()

    name = answer.locator(".combination .item-name", has_text="Trattoria Azul").first
    name.press("Enter")
    expect(page.get_by_role("dialog", name="Trattoria Azul")).to_contain_text("Fresh pasta.")
    page.keyboard.press("Escape")
    expect(name).to_be_focused()


def test_what_an_entity_says_stays_text(visit, city, register, shop):
    register(shop, f"Sweets {HOSTILE}", "dessert", id="sweets", description=HOSTILE)
    page = visit(city)
    ask(page, "a dessert").locator(".item-name").click()
    expect(page.get_by_role("dialog")).to_contain_text(HOSTILE)
    expect(page.locator(".entity", has_text="Sweets <img")).to_contain_text("Online")
    expect_only_text(page)


def test_every_storefront_is_shown_even_when_the_citys_tools_overflow_one_result(visit, city, call, register, shop):
    schema = {"type": "object", "properties": {f"filter_{n}": {"type": "string"} for n in range(25)}}
    shop.tools = [{"name": f"list_shelf_{n}", "inputSchema": schema} for n in range(40)]
    for n in range(4):
        register(shop, f"large-{n}", "finance")
    assert call("list_city_tools")["truncated"]
    page = visit(city)
    expect(heading(page, "Entities")).to_be_visible()
    expect(page.locator(".entity", has_text="large-").locator(".storefront")).to_have_count(160)


def test_the_page_works_under_a_path_prefix(visit, tmp_path):
    def strip_prefix(route):
        if not route.request.url.startswith(f"{city}/prod/"):
            return route.abort()
        return route.fulfill(response=route.fetch(url=route.request.url.replace("/prod/", "/", 1)))

    with served(tmp_path, GTA7_PUBLIC_URL="http://127.0.0.1/prod") as city:
        page = visit(f"{city}/prod/", before=lambda page: page.route("**/*", strip_prefix))
        expect(ask(page, "dinner").locator(".item-card").first).to_be_visible()
        expect(page.locator(".connector code")).to_have_text(f"{city}/prod/mcp/visitor")
        expect(page.get_by_role("link", name="Open the lessons")).to_have_attribute("href", f"{city}/prod/lesson")
        expect(page.locator(".brand img")).not_to_have_js_property("naturalWidth", 0)
        page.unroute_all(behavior="ignoreErrors")

"""A visitor asks on the page, answers the city's questions, and narrows the answer."""

import datetime as dt
import re

import pytest
from playwright.sync_api import expect

from tests.browser.city.support import DAY, WHOLE_NUMBER, ask, card, expect_only_text, running_shop, tool
from tests.browser.people import HOSTILE, PHONE, button, heading, second_tab
from tests.support.product import served

NEXT_MONTH = (dt.date.today() + dt.timedelta(days=30)).isoformat()


def prices(place):
    return [int(re.sub(r"\D", "", text)) for text in place.locator(".price strong").all_inner_texts()]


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
    expect(answer.locator(".notice")).to_have_text("Nothing was found for Beauty, so there is no combination.")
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


def test_the_party_day_budget_and_order_change_without_retyping_and_survive_a_reload(visit, city):
    page = visit(city)
    answer = ask(page, "dinner for 2")
    answer.get_by_label("People").fill("6")
    answer.get_by_label("Day").fill(NEXT_MONTH)
    answer.get_by_label("Time").fill("20:15")
    answer.get_by_label("Budget per person").fill("70")
    with page.expect_request("**/orchestrate") as sent:
        page.keyboard.press("Enter")
    assert sent.value.post_data_json.items() >= {"date": NEXT_MONTH, "time": "20:15"}.items()
    expect(answer.locator(".calls")).to_contain_text(re.compile("partySize: 6.*maxPrice: 70"))
    expect(answer.get_by_label("Budget per person")).to_be_focused()
    assert prices(answer) != sorted(prices(answer))

    answer.get_by_label("Order").select_option("Cheapest")
    expect(answer.locator(".item-card .price strong").first).not_to_have_text(f"R${max(prices(answer))}")
    expect(page.locator("[aria-busy]")).to_have_count(0)
    assert prices(answer) == sorted(prices(answer))

    page.reload()
    expect(answer.get_by_label("People")).to_have_value("6")
    expect(answer.get_by_label("Order")).to_have_value("price")


def test_a_stay_moved_to_another_day_keeps_its_length_and_its_rows_add_up(visit, city):
    answer = ask(visit(city), "a bus from Santos to Paraty and a hotel there for 4, tomorrow for 3 nights")
    answer.get_by_label("Day").fill(NEXT_MONTH)
    button(answer, "Update").click()
    end = dt.date.fromisoformat(NEXT_MONTH) + dt.timedelta(days=3)
    expect(answer.locator(".calls")).to_contain_text(f'check_out: "{end}"')

    answer.get_by_label("Until").fill(str(end + dt.timedelta(days=1)))
    button(answer, "Update").click()
    combination = answer.locator(".combination").first
    expect(combination).to_contain_text(re.compile(r"4 × R\$\d+ a night"))
    *shares, total = prices(combination)
    assert sum(shares) == total
    expect(combination).to_contain_text(f"R${total * 4:,} for 4")


def test_an_order_chosen_while_an_answer_is_on_its_way_is_not_lost(visit, city):
    page = visit(city)
    order = ask(page, "dinner").get_by_label("Order")
    held = []
    page.route("**/orchestrate", lambda route: held.append(route), times=1)
    order.press("ArrowDown")
    order.press("ArrowDown")
    while not held:
        page.wait_for_timeout(20)
    with page.expect_response(lambda reply: "rating" in (reply.request.post_data or "")):
        held[0].continue_()
    expect(order).to_have_value("rating")


def test_an_answer_to_a_question_replaces_the_value_that_was_turned_down(visit, city, register, shop):
    shop.tools = [tool("list_desserts", partySize=WHOLE_NUMBER | {"maximum": 8})]
    register(shop, "Doces", "dessert")
    answer = ask(visit(city), "a dessert for 2")
    answer.get_by_label("People").fill("20")
    button(answer, "Update").click()
    answer.locator(".questions input").fill("8")
    button(answer, "Search").click()
    expect(answer.locator(".calls")).to_contain_text("partySize: 8")


def test_questions_are_in_the_pages_language_when_the_request_shows_none(visit, city):
    answer = ask(visit(city), "hotel")
    expect(answer.locator(".understood")).to_have_text("Lodging")
    expect(answer.locator(".questions")).not_to_contain_text(re.compile("cidade|dia"))
    expect(answer.locator(".questions input")).to_have_count(3)


def test_each_tab_keeps_the_sentence_of_its_own_answer(visit, city):
    first = visit(city)
    answer = ask(first, "dinner")
    ask(second_tab(first), "a concert")
    first.reload()
    expect(answer.locator(".understood")).to_have_text("Food")
    expect(first.get_by_label("What are you looking for?")).to_have_value("dinner")


def test_an_empty_answer_says_so(visit, city):
    expect(ask(visit(city), "pizza for 40 people").get_by_role("heading", name="Nothing was found")).to_be_visible()


def test_clearing_a_value_that_the_sentence_gave_says_why_it_stays(visit, city):
    answer = ask(visit(city), "dinner for 2")
    answer.get_by_label("People").fill("")
    button(answer, "Update").click()
    expect(answer).to_contain_text("That value comes from your sentence.")


def test_show_more_adds_the_rest_and_an_item_of_a_combination_opens(visit, city, tables):
    tables.items += [{"id": f"n{n}", "name": f"Number {n}", "price": 100 + n} for n in range(10)]
    tables.items[0] |= {"dress_code": "smart; no caps", "wifi": True}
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
    expect(page.locator("dialog .facts > *")).to_contain_text(["Dress code", "smart; no caps", "Wifi", "Yes"])
    page.keyboard.press("Escape")
    expect(name).to_be_focused()


def test_each_question_has_the_control_for_its_kind_and_its_answer_stays_editable(visit, city, register):
    size = {"type": "string", "enum": ["compact", "van"]}
    search = tool(
        "search_cars", "Find cars to hire.", date=DAY, seats=WHOLE_NUMBER, size=size, roof={"type": "boolean"}
    )
    with running_shop([search], [{"name": "Blue van", "pricePerDay": 120}]) as shop:
        register(shop, "Carros", "transport")
        page = visit(city)
        questions = ask(page, "I need to hire a car").locator(".questions")
        questions.locator("[type=date]").fill(NEXT_MONTH)
        questions.locator("[type=number]").fill("3")
        questions.get_by_label("van").check()
        questions.get_by_label("No", exact=True).check()
        button(questions, "Search").click()
        expect(card(page, "Blue van")).to_contain_text("R$120 a day")
        assert shop.calls_to("search_cars") == [{"date": NEXT_MONTH, "seats": 3, "size": "van", "roof": False}]

        page.locator(".filters select", has_text="Compact").select_option("Compact")
        button(page, "Update").click()
        expect(page.locator(".calls")).to_contain_text('size: "compact"')


def test_a_card_has_picture_rating_and_link_and_sends_no_referrer(visit, city, register, shop):
    shop.items = [
        {"name": "Flan", "price": 9, "rating": 4.5, "image": f"{shop.url}/flan.svg", "url": f"{shop.url}/flan"},
        {"name": "Tart", "price": 8, "image": f"{shop.url}/gone.png", "url": "javascript:alert(1)"},
    ]
    register(shop, "Doces", "dessert")
    answer = ask(visit(city), "a dessert")
    flan, tart = card(answer, "Flan"), card(answer, "Tart")
    expect(flan.get_by_role("img", name="Rated 4.5")).to_be_visible()
    expect(flan.get_by_role("link")).to_have_attribute("href", f"{shop.url}/flan")
    expect(flan.get_by_role("link")).to_have_attribute("rel", "noopener noreferrer")
    expect(flan.locator("img")).not_to_have_js_property("naturalWidth", 0)
    expect(tart.locator("img, a")).to_have_count(0)
    assert [headers["Referer"] for headers in shop.picture_requests] == [None, None]


def test_what_an_entity_says_stays_text(visit, city, register, shop):
    register(shop, f"Sweets {HOSTILE}", "dessert", id="sweets", description=HOSTILE)
    page = visit(city)
    ask(page, "a dessert").locator(".item-name").click()
    expect(page.get_by_role("dialog")).to_contain_text(HOSTILE)
    expect(page.locator(".entity", has_text="Sweets <img")).to_contain_text("Online")
    expect_only_text(page)


def test_an_entity_that_fails_is_named_and_neither_items_nor_the_budget_are_blamed(visit, city, tables):
    tables.status = 500
    page = visit(city)
    answer = ask(page, "dinner tomorrow, then a show, up to R$ 300 each")
    expect(answer.locator(".notice")).to_have_text(re.compile("^Mesa Certa could not answer.*Try again.*HTTP 500"))
    expect(answer.locator(".calls > li", has_text="Mesa Certa")).to_contain_text("Failed")

    tables.status = 200
    button(answer, "Try again").click()
    expect(card(answer, "Trattoria Azul")).to_be_visible()

    tables.status = 500
    expect(ask(page, "dinner")).to_contain_text("Mesa Certa could not answer")
    expect(answer).not_to_contain_text("a larger budget")


@pytest.mark.parametrize(
    ("request_", "found"),
    [("dinner, up to R$ 20 each", ".item-card"), ("dinner tomorrow, then a show, up to R$ 70 each", ".combination")],
)
def test_a_budget_that_nothing_fits_is_explained_and_one_tap_raises_it(visit, city, tables, request_, found):
    answer = ask(visit(city), request_)
    expect(answer.locator(".notice")).to_contain_text(re.compile(r"fits your budget. The cheapest is R\$\d+"))
    expect(answer.locator(found)).to_have_count(0)
    button(answer, "Allow R$").click()
    expect(answer.locator(found).first).to_be_visible()


def test_a_budget_that_a_whole_part_is_over_is_not_called_a_lack_of_items(visit, city, tables):
    answer = ask(visit(city), "dinner tomorrow, then a show, up to R$ 20 each")
    expect(answer.locator(".notice")).to_contain_text("Nothing for Food fits your budget. That alone starts at R$60")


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


def test_an_allergy_comes_with_a_caution_and_a_wish_to_cancel_is_pointed_to_the_bookings(visit, city, tables):
    tables.items[0]["description"] = "Pasta with peanuts."
    page = visit(city)
    answer = ask(page, "dinner, I am allergic to peanuts")
    expect(answer.locator(".notice")).to_contain_text("with an allergy, ask the place")
    expect(answer.locator(".item-name")).to_have_text(["Grelha Velha"])
    expect(ask(page, "cancel my table")).to_contain_text("Nothing was cancelled")

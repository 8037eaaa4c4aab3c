"""A visitor books on the page, and no reload, double click or second tab books twice."""

import base64
import datetime as dt
import re

import pytest
from playwright.sync_api import expect

from tests.browser.city.support import DAY, TEXT, ask, cancel, card, data, give_name, refusal, running_shop, tool
from tests.browser.people import PHONE, button, lose_the_next_reply, second_tab

DINNER = "dinner for 2 tomorrow"


def reach_summary(page):
    button(card(ask(page, DINNER), "Trattoria Azul"), "Book").click()
    give_name(page)
    return page.get_by_role("dialog")


def headline(page):
    return page.locator(".booking [role=status]").first


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_a_visitor_goes_from_a_sentence_to_a_cancelled_booking(visit, city, tables, device):
    page = visit(city, **device)
    answer = ask(page, "dinner for 2 tomorrow, then a show")
    button(answer.locator(".combination", has_text="Trattoria Azul").first, "Book all").click()
    give_name(page)
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(re.compile(r"To be sent to Mesa Certa.*Test Visitor.*Agenda Cultural.*Total.*R\$"))
    assert tables.calls_to("book_table") == []

    button(dialog, "Confirm").dblclick()
    expect(headline(page)).to_have_text("Booked.")
    expect(dialog.locator(".booking-steps > li")).to_contain_text(["Reference RES-7781", "Reference ING-"])
    assert tables.calls_to("book_table") == [{"restaurantId": "t1", "partySize": 2, "customerName": "Test Visitor"}]
    assert "Test Visitor" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")

    button(dialog, "Close").click()
    expect(dialog).to_be_hidden()
    page.reload()
    button(page, "Your bookings (1)").click()
    button(dialog, "Trattoria Azul +").click()
    cancel(dialog)
    expect(headline(page)).to_have_text("The booking is cancelled.")
    assert tables.calls_to("cancel_reservation") == [{"reservationId": "RES-7781"}]
    button(dialog, "Remove from the list").click()
    expect(button(page, "Your bookings")).to_be_hidden()


def test_a_phone_shows_confirm_and_then_the_outcome_without_scrolling(visit, city):
    page = visit(city, **PHONE | {"viewport": {"width": 360, "height": 560}})
    answer = ask(page, "a bus from Santos to Paraty and a hotel there for 2, tomorrow for 2 nights")
    button(answer, "Book all").first.click()
    give_name(page)
    expect(button(page, "Confirm")).to_be_in_viewport(ratio=1)
    page.get_by_role("dialog").evaluate("dialog => dialog.scrollTo(0, dialog.scrollHeight)")
    button(page, "Confirm").click()
    expect(headline(page)).to_have_text("Booked.")
    assert headline(page).bounding_box()["y"] > page.locator("dialog .panel-head h2").bounding_box()["y"]


def test_a_visitor_books_and_cancels_with_the_keyboard_alone(visit, city, tables):
    def tab_to(control):
        expect(control).to_be_visible()
        for _ in range(40):
            page.keyboard.press("Tab")
            if control.and_(page.locator(":focus")).count():
                return
        pytest.fail("The Tab key does not reach it.")

    def use(control, text=""):
        tab_to(control)
        page.keyboard.type(text)
        page.keyboard.press("Enter")

    page = visit(city)
    use(page.get_by_label("What are you looking for?"), DINNER)
    use(button(card(page, "Trattoria Azul"), "Book"))
    use(page.get_by_label("In whose name?"), "Ana")
    use(button(page, "Confirm"))
    expect(page.locator(":focus")).to_have_text("Booked.")
    use(button(page, "Cancel booking"))
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator(":focus")).to_have_text("The booking is cancelled.")
    page.keyboard.press("Escape")
    expect(button(card(page, "Trattoria Azul"), "Book")).to_be_focused()


def test_a_confirmation_that_never_left_is_offered_again_after_a_reload(visit, city, tables):
    page = visit(city)
    dialog = reach_summary(page)
    page.context.set_offline(True)
    button(dialog, "Confirm").click()
    expect(dialog).to_contain_text("The server cannot be reached.")
    page.context.set_offline(False)
    page.reload()
    button(dialog, "Confirm").click()
    expect(headline(page)).to_have_text("Booked.")
    assert len(tables.calls_to("book_table")) == 1


def test_a_reload_while_the_entity_is_working_comes_back_to_the_one_booking(visit, city, tables):
    arrived, released = tables.hold("book_table")
    page = visit(city)
    button(reach_summary(page), "Confirm").click()
    assert arrived.wait(15)
    page.reload()
    expect(headline(page)).to_have_text("Waiting for an answer…")
    released.set()
    expect(headline(page)).to_have_text("Booked.")

    page.keyboard.press("Escape")
    button(card(page, "Trattoria Azul"), "See booking").click()
    expect(page.get_by_role("dialog")).to_contain_text("RES-7781")
    assert len(tables.calls_to("book_table")) == 1


def test_a_lost_reply_says_that_confirming_again_is_safe(visit, city, tables):
    page = visit(city)
    dialog = reach_summary(page)
    lose_the_next_reply(page, "**/confirm_booking")
    button(dialog, "Confirm").click()
    expect(dialog).to_contain_text("It may have gone through.")
    button(dialog, "Confirm").click()
    expect(headline(page)).to_have_text("Booked.")
    assert len(tables.calls_to("book_table")) == 1


def test_a_second_tab_is_warned_before_it_books_the_same_table(visit, city, tables):
    first = visit(city)
    second = second_tab(first)
    summaries = [reach_summary(first), reach_summary(second)]
    button(summaries[0], "Confirm").click()
    expect(headline(first)).to_have_text("Booked.")
    button(summaries[1], "Confirm").click()
    expect(summaries[1]).to_contain_text("You already have a booking for Trattoria Azul.")
    assert len(tables.calls_to("book_table")) == 1


def test_the_summary_names_what_is_sent_in_the_readers_language(visit, city, tables):
    page = visit(city, locale="pt-BR")
    page.get_by_label("O que você procura?").fill("jantar pra 2 amanhã")
    page.keyboard.press("Enter")
    button(card(page, "Trattoria Azul"), "Reservar").click()
    give_name(page, "Ana")
    expect(page.locator(".sent .facts > *")).to_have_text(["Pessoas", "2", "Nome", "Ana"])


def test_a_mistyped_name_is_corrected_and_the_summary_survives_a_reload(visit, city, tables):
    page = visit(city)
    dialog = reach_summary(page)
    button(dialog, "Change details").click()
    expect(dialog.get_by_role("textbox")).to_have_value("Test Visitor")
    give_name(page, "Other Visitor")
    page.reload()
    button(dialog, "Confirm").click()
    expect(headline(page)).to_have_text("Booked.")
    assert [sent["customerName"] for sent in tables.calls_to("book_table")] == ["Other Visitor"]


def test_each_step_shows_its_own_outcome(visit, city, tables):
    tables.replies["book_table"] = refusal("We are full that night.")
    page = visit(city)
    answer = ask(page, "dinner for 2 tomorrow, then a show")
    button(answer.locator(".combination", has_text="Trattoria Azul").first, "Book all").click()
    give_name(page)
    button(page, "Confirm").click()
    expect(headline(page)).to_have_text("Nothing was booked.")
    expect(page.locator(".booking-steps > li")).to_contain_text([re.compile("Refused.*We are full"), "Not sent"])


def test_a_cancellation_that_the_entity_refuses_is_not_called_cancelled(visit, city, tables):
    tables.replies["cancel_reservation"] = refusal("Too late to cancel.")
    page = visit(city)
    dialog = reach_summary(page)
    button(dialog, "Confirm").click()
    cancel(dialog)
    expect(headline(page)).to_have_text("Not everything could be cancelled.")
    expect(dialog).to_contain_text("Too late to cancel.")


def test_an_item_that_is_gone_is_refused_in_portuguese_and_one_tap_renews_the_answer(visit, city, tables):
    page = visit(city, locale="pt-BR")
    page.get_by_label("O que você procura?").fill("jantar pra 2 amanhã")
    page.keyboard.press("Enter")
    book = button(card(page, "Trattoria Azul"), "Reservar")
    book.wait_for()
    del tables.items[0]
    book.click()
    refused = page.get_by_role("dialog").locator(".notice.bad")
    expect(refused).to_contain_text("Isso não está mais disponível.")
    expect(refused).not_to_contain_text("orchestrate")
    button(refused, "Ver o que há agora").click()
    expect(refused).to_be_hidden()
    expect(page.locator(".item-name")).to_have_text(["Grelha Velha"])


def test_something_with_no_catalogue_is_booked_from_its_own_card(visit, city, register):
    ride = tool("book_taxi", "Call a taxi to an address.", destination=TEXT)
    with running_shop([ride], book_taxi=data(bookingId="CAB-4410", status="confirmed")) as shop:
        register(shop, "Taxi Azul", "transport")
        page = visit(city)
        answer = ask(page, "call a taxi")
        expect(answer.locator(".calls > li", has_text="Taxi Azul")).to_have_count(0)
        button(answer.locator(".service", has_text="Call a taxi"), "Book").click()
        give_name(page, "Praça Central")
        button(page, "Confirm").click()
        expect(page.get_by_role("dialog")).to_contain_text("CAB-4410")
        assert shop.calls_to("book_taxi") == [{"destination": "Praça Central"}]


def test_a_free_time_is_picked_from_the_entitys_own_slots(visit, city, tables):
    tables.tools[1] = tool("book_table", "Book a table.", restaurantId=TEXT, time=TEXT)
    tables.tools.append(tool("check_availability", "List the free times.", restaurantId=TEXT))
    tables.replies["check_availability"] = data(slots=[{"time": "19:00"}, {"time": "21:30"}])
    page = visit(city)
    button(card(ask(page, DINNER + " at 20:00"), "Trattoria Azul"), "Book").click()
    page.get_by_role("radio", name="21:30").check()
    button(page, "Continue").click()
    button(page, "Confirm").click()
    expect(headline(page)).to_have_text("Booked.")
    assert tables.calls_to("book_table") == [{"restaurantId": "t1", "time": "21:30"}]


def test_a_booking_that_waits_for_payment_is_not_called_final_and_gives_its_link(visit, city, tables):
    tables.replies["book_table"] = data(reservationId="RES-1", status="pending_payment", paymentUrl=f"{tables.url}/pay")
    page = visit(city)
    dialog = reach_summary(page)
    button(dialog, "Confirm").click()
    expect(dialog).to_contain_text("Not final yet")
    expect(headline(page)).not_to_have_text("Booked.")
    expect(dialog.get_by_role("link")).to_have_attribute("href", f"{tables.url}/pay")
    page.keyboard.press("Escape")
    button(page, "Your bookings").click()
    expect(dialog.locator(".badge")).to_have_text("Not final yet")


def test_a_ticket_that_came_as_a_picture_has_a_link(visit, city, tables):
    picture = b"\x89PNG\r\n\x1a\n a ticket"
    block = {"type": "image", "mimeType": "image/png", "data": base64.b64encode(picture).decode()}
    tables.replies["book_table"] = tables.replies["book_table"] | {"content": [block]}
    page = visit(city)
    dialog = reach_summary(page)
    button(dialog, "Confirm").click()
    assert page.request.get(dialog.get_by_role("link", name="Ticket").get_attribute("href")).body() == picture


def test_a_step_with_no_readable_answer_is_called_unknown(visit, city, tables):
    page = visit(city)
    dialog = reach_summary(page)
    tables.replies["book_table"] = None
    button(dialog, "Confirm").click()
    expect(dialog).to_contain_text("Ask Mesa Certa before you book again.")
    expect(button(dialog, "Confirm")).to_have_count(0)


def test_tomorrow_stays_the_day_on_the_cards_when_they_are_used_after_midnight(visit, city, tables):
    tables.tools[1] = tool("book_table", "Book a table.", restaurantId=TEXT, date=DAY)
    page = visit(city)
    answer = ask(page, DINNER)
    shown_day = answer.get_by_label("Day").input_value()
    page.clock.set_fixed_time(dt.datetime.now() + dt.timedelta(days=1))
    button(card(answer, "Trattoria Azul"), "Book").click()
    button(page, "Confirm").click()
    expect(headline(page)).to_have_text("Booked.")
    assert tables.calls_to("book_table") == [{"restaurantId": "t1", "date": shown_day}]


def test_an_entitys_own_question_is_answered_after_confirm(visit, city, tables):
    form = {"type": "object", "properties": {"area": {"type": "string", "enum": ["inside", "terrace"]}}}
    question = {"message": "Inside or on the terrace?", "requestedSchema": form | {"required": ["area"]}}
    requests = {"seating": {"method": "elicitation/create", "params": question}}
    replies = iter([{"resultType": "input_required", "inputRequests": requests}, tables.replies["book_table"]])
    tables.replies["book_table"] = lambda: next(replies)
    page = visit(city)
    dialog = reach_summary(page)
    button(dialog, "Confirm").click()
    expect(dialog).to_contain_text("Inside or on the terrace?")
    dialog.get_by_role("radio", name="terrace").check()
    button(dialog, "Continue").click()
    expect(headline(page)).to_have_text("Booked.")


def test_an_entity_that_wants_a_visit_to_its_page_says_why(visit, city, tables):
    question = {"mode": "url", "message": "Accept our terms first.", "url": f"{tables.url}/terms"}
    requests = {"terms": {"method": "elicitation/create", "params": question}}
    tables.replies["book_table"] = {"resultType": "input_required", "inputRequests": requests}
    dialog = reach_summary(visit(city))
    button(dialog, "Confirm").click()
    expect(dialog.get_by_text("Accept our terms first.")).to_be_visible()
    expect(dialog.get_by_role("link")).to_have_attribute("href", question["url"])

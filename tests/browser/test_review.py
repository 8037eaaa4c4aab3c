from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.browser.people import HOSTILE, button, heading, second_tab

PAST = "2020-01-01T00:00:00Z"


def schedule(tutor, concept, **fields):
    tutor.do("schedule_review", concept=concept, prompt="Where does it start?", referenceAnswer="At zero.", **fields)


def test_a_review_is_answered_before_the_reference_is_seen_and_then_rescheduled(visit, tutor):
    url = tutor.start()
    schedule(tutor, "Indexes", dueAt=PAST)
    page = visit(url)
    page.get_by_role("link", name="Review 1 due").click()
    page.get_by_label("Your answer, from memory").fill(HOSTILE)
    assert "At zero." not in page.content()

    button(page, "Compare with the reference").click()
    expect(page.get_by_text("At zero.")).to_be_visible()
    page.reload()
    expect(page.get_by_text(HOSTILE)).to_be_visible()
    button(page, "Easy").click()
    expect(heading(page, "Nothing is due")).to_be_visible()
    expect(page.get_by_text("“Indexes” comes back in")).to_be_visible()
    assert tutor.do("get_reviews")["dueCount"] == 0


def test_a_resume_code_brings_the_lessons_and_cards_of_a_whole_notebook(visit, tutor):
    tutor.start(title="Loops")
    schedule(tutor, "Indexes", dueAt=PAST)
    tutor.start(title="Arrays", notebook=tutor.lesson["notebook"])
    schedule(tutor, "Length", dueAt=PAST)
    schedule(tutor, "Slices")

    page = visit("/lesson")
    page.get_by_label("Have a resume code?").fill("a" * 26)
    button(page, "Open that notebook").click()
    expect(page.locator(".notice.bad")).to_be_visible()
    page.get_by_label("Have a resume code?").fill(f" {tutor.lesson['notebook']} ")
    button(page, "Open that notebook").click()
    expect(page.locator(".lessons .title")).to_have_text(["Arrays", "Loops"])
    page.get_by_role("link", name="Review 2 due").click()
    expect(page.locator(".upcoming > li")).to_have_count(2)


def test_an_open_review_page_shows_a_card_as_it_comes_due(visit, tutor):
    url = tutor.start()
    schedule(tutor, "Indexes", dueAt=(datetime.now(UTC) + timedelta(minutes=10)).isoformat())
    page = visit(url, before=lambda page: page.clock.install())
    expect(heading(page, "Loops")).to_be_visible()
    page.get_by_role("link", name="Review").click()
    expect(heading(page, "Nothing is due")).to_be_visible()
    page.clock.fast_forward("11:00")
    expect(heading(page, "Indexes")).to_be_visible()


def answered_card(visit, tutor):
    url = tutor.start()
    schedule(tutor, "Indexes", dueAt=PAST)
    page = visit(url)
    page.get_by_role("link", name="Review 1 due").click()
    page.get_by_label("Your answer, from memory").fill("Zero.")
    button(page, "Compare with the reference").click()
    expect(button(page, "Easy")).to_be_visible()
    return page


def test_a_card_rated_in_one_tab_leaves_the_other(visit, tutor):
    page = answered_card(visit, tutor)
    button(second_tab(page), "Easy").click()
    expect(heading(page, "Nothing is due")).to_be_visible()


def test_rating_a_card_that_another_device_has_rated_moves_on(visit, tutor):
    page = answered_card(visit, tutor)
    card = tutor.do("get_reviews")["reviews"][0]["id"]
    lesson = tutor.lesson["url"].replace("/lesson#", "/api/sessions/")
    page.request.post(f"{lesson}/reviews/{card}/rate", data={"rating": "easy"})
    button(page, "Hard").click()
    expect(page.get_by_text("was already rated")).to_be_visible()
    expect(heading(page, "Nothing is due")).to_be_visible()


def test_a_card_can_be_deleted(visit, tutor):
    page = answered_card(visit, tutor)
    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "Delete the card “Indexes”").click()
    expect(page.get_by_text("Cards appear when a tutor schedules them.")).to_be_visible()
    assert tutor.do("get_reviews")["reviews"] == []

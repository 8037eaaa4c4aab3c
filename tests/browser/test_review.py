from playwright.sync_api import expect

from tests.browser.people import HOSTILE, button, heading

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

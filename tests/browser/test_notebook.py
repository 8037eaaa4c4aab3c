"""Resume codes, the list of lessons, and what tutors remember."""

import json

from playwright.sync_api import expect

from tests.browser.people import QUIZ, activity, button, heading, open_tab, send_attempt


def enter_code(page, code):
    page.get_by_role("link", name="New lesson").click()
    page.get_by_label("Have a resume code?").fill(code)
    button(page, "Open that notebook").click()
    expect(page.get_by_text("Notebook opened")).to_be_visible()


def listed(page):
    return page.locator(".library > .lessons .title")


def home(visit):
    return visit("/lesson", before=lambda page: page.on("dialog", lambda dialog: dialog.accept()))


def test_a_second_resume_code_joins_the_first_and_either_can_be_forgotten(visit, tutor):
    page, codes = home(visit), []
    for title in ("First", "Second"):
        tutor.start(title=title)
        codes.append(tutor.lesson["notebook"])
        enter_code(page, codes[-1].upper())
    page.reload()
    expect(page.locator(".code-row code")).to_have_text(codes[::-1])
    expect(listed(page)).to_have_text(["Second", "First"])
    button(page, f"Forget {codes[0]}").click()
    expect(listed(page)).to_have_text(["Second"])
    assert codes[0] not in page.evaluate("JSON.stringify(localStorage)")


def test_the_request_to_continue_quotes_only_a_code_that_holds_the_lesson(visit, tutor):
    page = home(visit)
    mine_url, mine = tutor.start(QUIZ, title="Mine"), tutor.lesson["notebook"]
    other_url = tutor.start(QUIZ, title="Other")
    enter_code(page, mine)
    page.goto(other_url)
    expect(page.get_by_text("Continue my lesson")).to_have_text("Continue my lesson “Other”.")
    page.goto(mine_url)
    expect(page.get_by_text("Continue my lesson")).to_contain_text(mine)


def test_a_demo_joins_the_notebook(visit, tutor):
    page = home(visit)
    tutor.start()
    enter_code(page, tutor.lesson["notebook"])
    button(page, "Maths: the chain rule").click()
    expect(heading(page, "Spot the chain")).to_be_visible()
    sessions = tutor.call("tutor_list_sessions", notebook=tutor.lesson["notebook"])["sessions"]
    assert [session["title"] for session in sessions] == ["The chain rule", "Loops"]


def test_every_lesson_can_be_listed_and_one_taken_off_the_list_comes_back(visit, tutor):
    tutor.start(title="Oldest")
    for number in range(50):
        tutor.start(title=f"Lesson {number}", notebook=tutor.lesson["notebook"])
    page = home(visit)
    enter_code(page, tutor.lesson["notebook"])
    button(page, "Show older lessons").click()
    expect(listed(page).last).to_have_text("Oldest")
    button(page, "Take “Oldest” off this list").click()
    expect(listed(page)).to_have_count(50)
    page.get_by_text("Taken off the list").click()
    button(page, "Put “Oldest” back on the list").click()
    expect(listed(page)).to_have_count(51)


def test_the_learner_reads_exports_and_erases_what_is_kept_about_them(visit, tutor):
    page, url = home(visit), tutor.start(QUIZ)
    code = tutor.lesson["notebook"]
    tutor.do("remember", note="Counts from one")
    tutor.do("schedule_review", concept="Ranges", prompt="From where?", referenceAnswer="Zero.")
    enter_code(page, code)
    page.goto(url)
    page.get_by_label("two").check()
    send_attempt(page)
    expect(activity(page)).to_contain_text("Not yet")
    open_tab(page, "Notes")
    page.get_by_label("Your notes").fill("My own words")

    page.get_by_role("link", name="Your notebook").click()
    expect(page.get_by_text("Count the turns: missed 1 time. “two”")).to_be_visible()
    files = {}
    for name in ("Cards for Anki", "Everything as JSON"):
        with page.expect_download() as download:
            button(page, name).click()
        files[name] = download.value.path().read_text(encoding="utf-8")
    assert "<div>From where?</div>\t<div>Zero.</div>" in files["Cards for Anki"]
    assert json.loads(files["Everything as JSON"])["lessons"][0]["ownNotes"] == "My own words"
    button(page, "Forget Counts from one").click()
    expect(page.get_by_text("Counts from one")).to_have_count(0)

    page.goto(url)
    button(page, "Delete this lesson").click()
    expect(page.get_by_label("Topic")).to_be_visible()
    expect(listed(page)).to_have_count(0)
    assert url.partition("#")[2] not in page.evaluate("JSON.stringify(localStorage)")
    assert tutor.call("tutor_list_sessions", notebook=code)["sessions"] == []

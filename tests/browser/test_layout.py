import pytest
from playwright.sync_api import expect

from tests.browser.people import (
    JAVASCRIPT,
    PHONE,
    QUIZ,
    REFLECTION,
    activity,
    button,
    heading,
    send_attempt,
    write_code,
)

NO_SIDEWAYS_SCROLL = "[document.body, ...document.querySelectorAll('main, .tabpanel, .transcript')]\
.every((each) => each.scrollWidth <= each.clientWidth)"


def test_the_divider_drags_takes_arrow_keys_is_remembered_and_resets(visit, tutor):
    page = visit(tutor.start(QUIZ))
    divider, study = page.get_by_role("separator"), page.get_by_role("region", name="Study")
    usual = study.bounding_box()["x"]

    divider.hover()
    page.mouse.down()
    page.mouse.move(usual + 100, 300)
    page.mouse.up()
    assert study.bounding_box()["x"] == pytest.approx(usual + 100, abs=2)
    divider.press("ArrowLeft")
    moved = study.bounding_box()["x"]
    assert usual < moved < usual + 90

    page.reload()
    assert study.bounding_box()["x"] == moved
    divider.dblclick()
    assert study.bounding_box()["x"] == usual


def test_the_tabs_follow_the_arrow_keys(visit, tutor):
    page = visit(tutor.start(QUIZ))
    page.get_by_role("tab", name="Activity").press("ArrowLeft")
    expect(page.get_by_role("tab", name="Plan")).to_be_focused()
    expect(page.get_by_role("tabpanel")).to_contain_text("No plan yet")


def test_on_a_phone_study_is_a_drawer_and_the_stage_stays_in_view(visit, tutor):
    long_word = {"type": "message", "title": "w" * 200, "body": f"```\n{'w' * 200}\n```"}
    page = visit(tutor.start(long_word, QUIZ | {"options": ["w" * 200, "three"]}, title="w" * 200), **PHONE)
    expect(page.get_by_role("log")).to_be_visible()
    expect(activity(page)).to_be_hidden()

    button(page, "Count the turns").tap()
    page.get_by_label("three").check()
    send_attempt(page)
    expect(activity(page).get_by_text("Passed")).to_be_in_viewport()
    expect(page.get_by_text("Next: your tutor moves on")).to_be_in_viewport()
    assert page.evaluate(NO_SIDEWAYS_SCROLL)

    tutor.do("add_block", block={"type": "message", "title": "Well done", "body": "On we go."})
    expect(button(page, "Chat 1")).to_be_visible()
    page.keyboard.press("Escape")
    expect(heading(page, "Well done")).to_be_in_viewport()
    expect(button(page, "Study")).to_be_focused()
    button(page, "Lessons").tap()
    page.get_by_role("link", name="New lesson").tap()
    expect(page.get_by_role("navigation")).to_be_hidden()
    expect(page.get_by_label("Topic")).to_be_visible()


def test_the_pages_speak_the_browsers_language_until_another_is_chosen(visit):
    page = visit("/lesson", locale="pt-BR")
    button(page, "HTML: sua primeira página").click()
    expect(heading(page, "Sua primeira página")).to_be_visible()
    button(page, "English").click()
    expect(page.get_by_role("tab", name="Activity")).to_be_visible()
    page.goto("/")
    expect(heading(page, "Entities")).to_be_visible()


def test_the_theme_follows_the_system_until_another_is_chosen(visit):
    page = visit("/lesson", color_scheme="dark")
    dark = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.get_by_role("button", name="Dark theme", pressed=True).click()
    page.reload()
    expect(page.get_by_role("button", name="Dark theme", pressed=False)).to_be_visible()
    expect(page.locator("body")).not_to_have_css("background-color", dark)


def test_the_panel_works_where_storage_is_blocked_and_says_that_notes_are_not_kept(visit, tutor):
    blocked = "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('blocked') } })"
    page = visit(tutor.start(QUIZ), before=lambda page: page.add_init_script(blocked))
    page.get_by_label("three").check()
    send_attempt(page)
    expect(activity(page)).to_contain_text("Passed")
    page.get_by_role("tab", name="Notes").click()
    page.get_by_label("Your notes").fill("mine")
    expect(page.get_by_text("Copy your notes before you close")).to_be_visible()


def test_a_verdict_and_a_new_activity_come_into_view_and_so_does_a_run(visit, tutor):
    page = visit(tutor.start(REFLECTION), viewport={"width": 1200, "height": 500})
    page.get_by_label("Your answer").fill("It just does.")
    send_attempt(page)
    expect(activity(page)).to_contain_text("Waiting for review")
    tutor.do("review_attempt", attemptId=tutor.attempts()[0]["id"], passed=False, feedback="But why?")
    expect(page.get_by_text("But why?")).to_be_in_viewport()

    tutor.do("add_block", block=JAVASCRIPT, replace=True)
    expect(heading(page, "Add them up")).to_be_in_viewport()
    write_code(page, "console.log(6 * 7)")
    page.keyboard.press("Control+Enter")
    expect(page.locator("pre", has_text="42")).to_be_in_viewport()


def test_a_slow_result_does_not_take_the_keyboard_from_a_message_being_written(visit, tutor):
    page, held = visit(tutor.start(QUIZ)), []
    page.route("**/attempts", lambda route: held.append(route))
    page.get_by_label("two").check()
    with page.expect_request("**/attempts"):
        send_attempt(page)
    page.get_by_label("Message to your tutor").fill("While I wait")
    held[0].continue_()
    expect(heading(activity(page), "Attempt 1")).to_be_visible()
    expect(button(page, "Send attempt")).to_be_enabled()
    expect(page.get_by_label("Message to your tutor")).to_be_focused()


def test_an_activity_does_not_scroll_away_the_message_being_read(visit, tutor):
    page = visit(tutor.start({"type": "message", "title": "Read this", "body": "A line.\n\n" * 17}))
    expect(heading(page, "Read this")).to_be_in_viewport()
    tutor.do("add_block", block=QUIZ)
    expect(heading(page, QUIZ["title"])).to_be_visible()
    expect(heading(page, "Read this")).to_be_in_viewport()

"""Lost replies, reloads and second tabs: nothing is stored twice, and nothing typed is lost."""

from playwright.sync_api import expect

from tests.browser.people import (
    HTML,
    POLLS,
    QUIZ,
    REFLECTION,
    activity,
    block_polling,
    button,
    code_in,
    heading,
    lose_the_next_reply,
    needs_bundles,
    say,
    second_tab,
    send_attempt,
    write_code,
)

UNREACHABLE = "The server cannot be reached"


def test_a_message_whose_reply_was_lost_is_stored_once_through_a_resend_and_a_reload(visit, tutor):
    page = visit(tutor.start(QUIZ))
    box = page.get_by_label("Message to your tutor")
    expect(box).to_be_visible()
    block_polling(page)
    for _ in range(2):
        lose_the_next_reply(page, "**/messages")
        with page.expect_event("requestfailed", lambda request: request.method == "POST"):
            say(page, "Is it three?")
        expect(page.get_by_text(UNREACHABLE)).to_be_visible()
    page.reload()
    page.unroute(POLLS)
    expect(page.get_by_role("log")).to_contain_text("Is it three?")
    expect(box).to_have_value("")
    say(page, "Is it three?")  # This time they mean to say it again.
    expect(page.locator(".learner")).to_have_count(2)
    assert len(tutor.events("learner_message")) == 2


def test_a_failure_is_taken_back_once_the_lesson_shows_that_the_send_worked(visit, tutor):
    page = visit(tutor.start(QUIZ))
    page.get_by_label("two").check()
    block_polling(page)
    lose_the_next_reply(page, "**/messages")
    lose_the_next_reply(page, "**/attempts")
    say(page, "Hello")
    send_attempt(page)
    expect(page.get_by_text(UNREACHABLE)).to_have_count(2)
    page.unroute(POLLS)
    expect(heading(activity(page), "Attempt 1")).to_be_visible()
    expect(page.get_by_text(UNREACHABLE)).to_have_count(0)


def test_starting_a_lesson_again_after_a_lost_reply_makes_one_lesson(visit, tutor):
    page, made = visit("/lesson"), []

    def lose(route):
        made.append(route.fetch().json())
        route.abort()

    page.route("**/api/sessions", lose, times=1)
    page.get_by_label("Topic").fill("Fractions")
    page.get_by_label("What do you want to be able to do?").fill("Add them")
    button(page, "Start the lesson").click()
    expect(page.get_by_text(UNREACHABLE)).to_be_visible()
    page.reload()
    button(page, "Start the lesson").click()
    expect(page).to_have_url(made[0]["url"])


def test_two_tabs_write_one_draft(visit, tutor):
    page = visit(tutor.start(REFLECTION))
    other = second_tab(page)
    for label in ("Your answer", "Message to your tutor"):
        expect(other.get_by_label(label)).to_be_visible()
        page.get_by_label(label).fill("A long thought")
        expect(other.get_by_label(label)).to_have_value("A long thought")
        other.get_by_label(label).press("End")
        other.keyboard.type("!")
        expect(page.get_by_label(label)).to_have_value("A long thought!")


@needs_bundles
def test_code_set_aside_survives_a_reload_and_bringing_it_back_keeps_the_newer_code(visit, tutor):
    page = visit(tutor.start(HTML | {"starterCode": "starter"}))
    other = second_tab(page)
    write_code(page, "first")
    expect(code_in(other)).to_have_text("first")
    button(page, "Start over").click()
    page.reload()
    expect(code_in(page)).to_have_text("starter")
    write_code(page, "second")
    for code in ("first", "second"):
        button(page, "Bring my code back").click()
        expect(code_in(page)).to_have_text(code)
    button(page, "Start over").click()
    page.get_by_text("1 older version").click()
    button(page, "Use this version").click()
    expect(code_in(other)).to_have_text("first")


def test_an_answer_can_be_amended_and_a_draft_outlives_the_tutor_passing_the_earlier_one(visit, tutor):
    page = visit(tutor.start(REFLECTION))
    page.get_by_label("Your answer").fill("Frist go")
    send_attempt(page)
    button(page, "Change my answer").click()
    page.get_by_label("Your answer").fill("First go")
    send_attempt(page)
    button(page, "Change my answer").click()
    page.get_by_label("Your answer").fill("A better thought")

    tutor.do("review_attempt", attemptId=tutor.attempts()[1]["id"], passed=True, feedback="Fine.")
    expect(activity(page).locator(".answer")).to_have_text(["First go", "A better thought"])
    tutor.advance()
    page.locator("summary", has_text="Unsent draft").click()
    expect(page.get_by_text("A better thought")).to_be_visible()
    expect(page.get_by_text("You sent a newer answer in its place.")).to_be_visible()

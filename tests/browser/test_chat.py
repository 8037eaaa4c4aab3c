"""The built-in chat, with a scripted model on loopback."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.people import (
    PHONE,
    PLAN,
    REFLECTION,
    activity,
    button,
    heading,
    lose_the_next_reply,
    say,
    second_tab,
    send_attempt,
)
from tests.support.product import WORD, served
from tests.tutor.lessons.scripted_model import ScriptedModel, calls, fails, hangs, says


@pytest.fixture(scope="module")
def classroom(browser, tmp_path_factory):
    with ScriptedModel() as model, served(tmp_path_factory.mktemp("chat"), "--hosted", **model.env) as url:
        yield model, url


@pytest.fixture
def model(classroom):
    model, _ = classroom
    model.steps.clear()
    model.requests.clear()
    model.hold_again()
    return model


@pytest.fixture
def start_lesson(visit, classroom):
    def start_lesson(word=WORD, **options):
        page = visit(f"{classroom[1]}/lesson", **options)
        page.get_by_label("Topic").fill("Loops")
        page.get_by_label("What do you want to be able to do?").fill("Write one")
        page.get_by_label("Magic word").fill(word)
        button(page, "Start the lesson").click()
        return page

    return start_lesson


def test_a_lesson_runs_in_one_window_from_the_form_to_a_reviewed_attempt(start_lesson, model):
    model.script(calls("tutor_set_learning_plan", learnerProfile={}, plan=PLAN), says("A loop repeats things."))
    page = start_lesson()
    log = page.get_by_role("log")
    expect(log).to_contain_text("A loop repeats things.")

    model.script(calls("tutor_add_block", block=REFLECTION), says("Over to you."))
    button(page, "I'm ready for an activity").click()
    expect(heading(page, "Why zero?")).to_be_visible()
    expect(log).to_contain_text("Over to you.")
    expect(button(page, "Send message")).to_be_focused()

    def review(_request):
        attempt_id = view_of(page_url)["progress"]["lastAttemptId"]
        return calls("tutor_review_attempt", attemptId=attempt_id, passed=True, feedback="An offset it is.")

    page_url = page.url
    model.script(review, says("Well put."))
    page.get_by_label("Your answer").fill("It is an offset.")
    send_attempt(page)
    expect(activity(page)).to_contain_text("An offset it is.")
    expect(log).to_contain_text("Well put.")


def view_of(url):
    return httpx.get(url.replace("/lesson#", "/api/sessions/")).json()


def test_a_turn_shows_its_phase_and_can_be_cancelled_or_fail_and_be_retried(start_lesson, model):
    model.script(says("Hello."), hangs())
    page = start_lesson()
    log, box = page.get_by_role("log"), page.get_by_label("Message to your tutor")
    expect(button(page, "Explain it another way")).to_be_visible()
    say(page, "What is a loop?")
    expect(page.get_by_text("Thinking…")).to_be_visible()
    expect(box).to_have_value("")
    box.fill("my next question")
    button(page, "Cancel").click()
    expect(page.get_by_text("Cancelled.")).to_be_visible()

    model.script(fails(401))
    button(page, "Try again").click()
    expect(page.get_by_text("The tutor could not answer.")).to_be_visible()
    page.reload()
    expect(page.get_by_text("The tutor could not answer.")).to_be_visible()

    model.script(says("It repeats."))
    button(page, "Try again").click()
    expect(log).to_contain_text("It repeats.")
    expect(log.get_by_text("What is a loop?")).to_have_count(1)
    expect(box).to_have_value("my next question")
    assert len(model.requests) == 4


def opened_with_an_activity(start_lesson, model, **options):
    model.script(says("Hello."), calls("tutor_add_block", block=REFLECTION), says("Over to you."))
    page = start_lesson(**options)
    button(page, "I'm ready for an activity").click()
    expect(page.get_by_role("log")).to_contain_text("Over to you.")
    return page


def test_on_a_phone_a_failure_after_an_attempt_shows_in_the_drawer(start_lesson, model):
    page = opened_with_an_activity(start_lesson, model, **PHONE)
    button(page, "Why zero?").tap()
    page.get_by_label("Your answer").fill("An offset.")
    model.script(fails(500), says("Well put."))
    send_attempt(page)
    expect(page.get_by_text("The tutor could not answer.")).to_be_in_viewport()
    expect(activity(page)).to_be_visible()
    button(page, "Try again").tap()
    expect(button(page, "Chat 1")).to_be_visible()
    expect(page.get_by_text("The tutor could not answer.")).to_be_hidden()


def test_cancel_also_drops_the_turn_that_was_queued(start_lesson, model):
    page = opened_with_an_activity(start_lesson, model)
    model.script(hangs())
    say(page, "A question first")
    expect(page.get_by_text("Thinking…")).to_be_visible()
    page.get_by_label("Your answer").fill("An offset.")
    send_attempt(page)
    expect(activity(page)).to_contain_text("Waiting for review")
    button(page, "Cancel").click()
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    assert len(model.requests) == 4


def test_a_message_that_met_a_busy_tutor_is_answered_next_and_leaves_no_notice(start_lesson, model):
    page = opened_with_an_activity(start_lesson, model)
    model.script(hangs(says("To the other tab.")), says("To this tab."))
    page.route("**/api/sessions/*", lambda route: route.fulfill(status=304))  # This tab has not heard of the turn yet.
    say(second_tab(page), "From the other tab")
    while not model.hanging.is_set():
        page.wait_for_timeout(50)
    with page.expect_response("**/chat") as refused:
        say(page, "From this tab")
    assert refused.value.status == 409
    page.unroute("**/api/sessions/*")
    model.release()
    expect(page.get_by_role("log")).to_contain_text("To this tab.")
    expect(page.locator(".foot .notice")).to_have_count(0)


def test_a_lost_reply_costs_no_second_turn_and_a_cut_reply_says_so(start_lesson, model):
    model.script(says("Hello."), says("A loop is", "length"))
    page = start_lesson()
    expect(button(page, "Explain it another way")).to_be_visible()
    lose_the_next_reply(page, "**/chat")
    say(page, "What is a loop?")
    expect(page.get_by_text("This reply was cut short.")).to_be_visible()
    expect(button(page, "Send message")).to_be_enabled()
    expect(page.locator(".foot .notice")).to_have_count(0)
    assert len(model.requests) == 2


def test_without_the_magic_word_a_hosted_lesson_spends_nothing_and_says_why(start_lesson, model):
    page = start_lesson(word="")
    say(page, "Anyone there?")
    expect(page.get_by_role("log")).to_contain_text("Anyone there?")
    expect(page.get_by_text("only in lessons started with the keeper's magic word")).to_be_visible()
    assert model.requests == []

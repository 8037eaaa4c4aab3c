"""The built-in chat, with a scripted model on loopback."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.people import PLAN, REFLECTION, activity, button, heading, say, send_attempt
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
    return model


@pytest.fixture
def start_lesson(visit, classroom):
    def start_lesson(word=WORD):
        page = visit(f"{classroom[1]}/lesson")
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


def test_without_the_magic_word_a_hosted_lesson_spends_nothing_and_says_why(start_lesson, model):
    page = start_lesson(word="")
    say(page, "Anyone there?")
    expect(page.get_by_role("log")).to_contain_text("Anyone there?")
    expect(page.get_by_text("only in lessons started with the keeper's magic word")).to_be_visible()
    assert model.requests == []

"""The page's clock is ours here, so minutes pass at once."""

from playwright.sync_api import expect

from tests.browser.people import POLLS, QUIZ, heading

# Counted in the page, so that the count is right the moment the clock stops.
COUNT_POLLS = """
window.polls = 0;
const realFetch = fetch;
window.fetch = (path, options) => (window.polls += /sessions\\/\\w+$/.test(path), realFetch(path, options));
"""
SET_HIDDEN = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def opened(visit, tutor, prepare=lambda page: None):
    def before(page):
        prepare(page)
        page.clock.install(time=0)
        page.clock.pause_at(1000)
        page.add_init_script(COUNT_POLLS)

    page = visit(tutor.start(QUIZ), before=before)
    expect(heading(page, "Count the turns")).to_be_visible()
    return page


def polls_within(page, seconds):
    before = page.evaluate("polls")
    page.clock.fast_forward(int(seconds * 1000))
    return page.evaluate("polls") - before


def test_an_unchanged_lesson_costs_a_304(visit, tutor):
    page = opened(visit, tutor)
    with page.expect_response("**/api/sessions/*") as poll:
        assert polls_within(page, 1.5) == 1
    assert poll.value.status == 304


def test_polling_slows_down_when_nothing_happens(visit, tutor):
    page = opened(visit, tutor)
    page.context.set_offline(True)
    assert polls_within(page, 600) == 1
    expect(page.get_by_text("Offline.")).to_be_visible()  # That poll is over, so the next one is scheduled.
    assert polls_within(page, 15) == 0
    assert polls_within(page, 15) == 1


def test_polling_is_no_faster_than_the_store_can_bear(visit, tutor):
    def as_on_github(page):
        view = page.request.get(tutor.lesson["url"].replace("/lesson#", "/api/sessions/")).json()
        page.route(POLLS, lambda route: route.fulfill(json=view | {"minPollSeconds": 5}))

    page = opened(visit, tutor, as_on_github)
    assert polls_within(page, 4) == 0
    assert polls_within(page, 2) == 1


def test_polling_stops_while_the_tab_is_hidden_and_catches_up_on_return(visit, tutor):
    page = opened(visit, tutor)
    page.evaluate(SET_HIDDEN, True)
    tutor.do("add_block", block={"type": "message", "title": "Meanwhile", "body": "Hello."})
    assert polls_within(page, 600) == 0
    page.evaluate(SET_HIDDEN, False)
    expect(heading(page, "Meanwhile")).to_be_visible()

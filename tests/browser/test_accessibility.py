"""axe-core finds what a machine can: contrast, names, roles and structure."""

import pytest
from playwright.sync_api import expect

from tests.browser.people import HTML, PLAN, QUIZ, activity, button, needs_bundles, npm_file, open_tab, send_attempt
from tests.support.product import WORD

AUDIT = """axe.run({ iframes: false, runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"] })
    .then(({ violations }) => violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)))"""

both_themes = pytest.mark.parametrize("theme", ["light", "dark"])


def faults(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(npm_file("axe-core/axe.min.js").read_text(encoding="utf-8"))
    return page.evaluate(AUDIT)


@both_themes
def test_the_panel_meets_wcag_aa(visit, tutor, theme):
    url = tutor.start({"type": "message", "title": "Loops repeat", "body": "See `for`."}, QUIZ)
    tutor.do("set_learning_plan", learnerProfile={}, plan=PLAN)
    page = visit(url, color_scheme=theme)
    page.get_by_label("two").check()
    send_attempt(page)
    expect(activity(page)).to_contain_text("Not yet")
    assert faults(page) == []
    tutor.do("add_block", block=HTML | {"starterCode": '<a href="x">y</a> <!-- z -->'}, replace=True)
    expect(page.get_by_label("Your code")).to_be_visible()
    assert faults(page) == []
    open_tab(page, "Plan")
    assert faults(page) == []
    page.get_by_role("link", name="New lesson").click()
    expect(page.get_by_label("Topic")).to_be_visible()
    assert faults(page) == []


@both_themes
def test_the_city_page_meets_wcag_aa(visit, theme):
    page = visit("/", color_scheme=theme)
    button(page, "Dinner for 4").click()
    expect(page.get_by_text("Who was called")).to_be_visible()
    assert faults(page) == []
    page.get_by_role("link", name="Join", exact=True).click()
    expect(page.get_by_label("MCP address")).to_be_visible()
    assert faults(page) == []
    page.get_by_role("link", name="Keeper").click()
    page.get_by_label("Magic word").fill(WORD)
    button(page, "Unlock").click()
    expect(button(page, "Disable").first).to_be_visible()
    assert faults(page) == []


@needs_bundles
@both_themes
def test_maths_and_the_notebook_meet_wcag_aa(visit, theme):
    page = visit("/lesson", color_scheme=theme)
    button(page, "Maths: the chain rule").click()
    page.locator(".options label", has_text="5").click()
    page.locator(".options label", has=page.locator("msqrt")).click()
    assert faults(page) == []
    send_attempt(page)
    page.get_by_label("Your answer").fill("x/2")
    expect(page.locator(".reading math")).to_be_visible()
    assert faults(page) == []
    page.get_by_role("link", name="Your notebook").click()
    expect(button(page, "Forget all of this")).to_be_visible()
    assert faults(page) == []

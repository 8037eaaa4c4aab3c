"""axe-core reads each state of an errand and of the desk, and nothing is wider than the screen."""

import pytest
from playwright.sync_api import expect

from tests.browser.city.support import DAY, ask, give_name, tool, unlock
from tests.browser.people import PHONE, button
from tests.browser.test_accessibility import faults

screens = pytest.mark.parametrize("screen", [{}, PHONE | {"color_scheme": "dark"}], ids=["desktop", "dark phone"])


def audit(page, shown):
    expect(shown.first).to_be_visible()
    expect(page.locator("[aria-busy]")).to_have_count(0)
    assert faults(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@screens
def test_every_state_of_an_errand(visit, city, tables, register, shop, screen):
    shop.tools = [tool("search_cars", "Find cars to hire.", date=DAY, size={"enum": ["compact", "van"]})]
    register(shop, "Carros", "transport")
    tables.items[0] |= {"image": f"{tables.url}/azul.svg", "url": f"{tables.url}/azul", "rating": 4.5}
    page = visit(city, **screen)
    audit(page, ask(page, "I need to hire a car").locator(".questions"))
    audit(page, ask(page, "dinner for 2 tomorrow, then a show").locator(".combination"))
    button(page, "Trattoria Azul").first.click()
    audit(page, page.locator(".item-details"))
    button(page.get_by_role("dialog"), "Book").click()
    audit(page, page.locator(".booking .needs"))
    give_name(page)
    audit(page, button(page, "Confirm"))
    button(page, "Confirm").click()
    button(page, "Cancel booking").click()
    audit(page, button(page, "Yes, cancel"))
    page.keyboard.press("Escape")
    button(page, "Your bookings").click()
    audit(page, page.locator("dialog .rows"))


@screens
def test_an_authors_report_and_the_keepers_forms(visit, city, register, shop, screen):
    register(shop, "Doces", "dessert")
    page = visit(f"{city}/#join", **screen)
    page.get_by_label("Name", exact=True).fill("Bolos")
    page.get_by_label("MCP address").fill(shop.url)
    button(page, "Dessert").click()
    page.get_by_text("Hints", exact=True).click()
    button(page, "Add a hint").click()
    button(page, "Preview").click()
    audit(page, page.locator(".preview .item-card"))
    button(page, "Submit").click()
    audit(page, button(page, "Change it"))

    page.get_by_role("link", name="Keeper").click()
    unlock(page)
    entity = page.locator(".rows > li", has_text="Doces")
    button(entity, "Edit").click()
    button(entity, "Connect…").click()
    audit(page, page.locator(".entity-login"))
    button(page, "Approve").click()
    audit(page, page.get_by_text("Bolos is now in the city."))

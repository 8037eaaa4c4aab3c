"""An author checks, previews, submits and changes an entity on the page."""

import pytest
from playwright.sync_api import expect

from tests.browser.city.support import card, expect_only_text, tool
from tests.browser.people import HOSTILE, button, heading
from tests.support.product import KEEPER


@pytest.fixture
def fill_in(visit, city, shop):
    def fill_in(name, tags="dessert"):
        page = visit(f"{city}/#join")
        page.get_by_label("Name", exact=True).fill(name)
        page.get_by_label("MCP address").fill(f"{shop.url}/{page.get_by_label('Id', exact=True).input_value()}")
        page.get_by_label("Tags").fill(tags)
        return page

    return fill_in


def stored(call, id):
    [submission] = [row for row in call("list_submissions", **KEEPER)["submissions"] if row["id"] == id]
    return submission


def submit(page):
    with page.expect_response("**/submit_entity"):
        button(page, "Submit").click()
    expect(page.get_by_text("” is waiting for the keeper.")).to_be_visible()


def test_an_author_is_refused_then_advised_then_given_a_receipt(fill_in, call, shop):
    page = fill_in("Doces do Zé", tags="")
    button(page, "Dessert").click()
    shop.tools = [tool("delete_everything")]
    button(page, "Submit").click()
    expect(page.locator(".notice.bad")).to_contain_text("delete_everything")
    expect(page.get_by_role("region", name="Sent from this browser")).to_be_hidden()

    guests = {"type": "object", "properties": {"guests": {"type": "integer"}}}
    shop.tools = [tool("list_desserts", HOSTILE) | {"inputSchema": guests}, tool("list_customers")]
    button(page, "Check only").click()
    expect(page.locator(".facts")).to_contain_text(["Gets the party size.", "list_customers"])
    expect(heading(page, "To appear in more answers")).to_be_visible()
    expect_only_text(page)
    assert call("submission_status", id="doces-do-ze")["status"] == "unknown"

    with page.expect_response("**/submit_entity") as reply:
        page.get_by_label("MCP address").press("Enter")
    assert reply.value.json()["status"] == "pending"
    expect(page.get_by_text(reply.value.json()["receipt"]).first).to_be_visible()


def test_a_denial_is_shown_until_the_submission_is_sent_again(fill_in, call):
    page = fill_in("Bolos da Rua")
    submit(page)
    call("deny_entity", id="bolos-da-rua", motivo=HOSTILE, **KEEPER)
    page.reload()
    page.get_by_label("Its id or receipt").fill("bolos-da-rua")
    button(page, "See its status").click()
    expect(page.get_by_role("blockquote")).to_have_text([HOSTILE, HOSTILE])
    submit(page)
    expect(page.get_by_text("Denied")).to_have_count(0)


def test_a_reload_during_submit_loses_no_receipt(fill_in, visit, city, call):
    page = fill_in("Sorvetes Polo")
    stored_without_reply = []
    page.route("**/submit_entity", lambda route: stored_without_reply.append(route.fetch().json()), times=1)
    button(page, "Submit").click()
    while not stored_without_reply:
        page.wait_for_timeout(20)
    page.reload()
    own = page.get_by_role("region", name="Sent from this browser")
    expect(own).to_contain_text("Waiting for the keeper")
    expect(own.locator("code")).to_have_text(stored_without_reply[0]["receipt"])
    page.get_by_label("Description").fill("Ice cream.")
    submit(page)
    assert stored(call, "sorvetes-polo")["description"] == "Ice cream."


def test_a_receipt_opens_the_submission_in_another_browser_and_a_new_name_keeps_the_rest(visit, city, call, shop):
    fields = {"endpoint": shop.url, "tags": ["dessert"], "description": "Cakes.", "contato": "cakes@example.com"}
    receipt = call("submit_entity", id="bollos", name="Bollos", **fields)["receipt"]
    page = visit(f"{city}/#join")
    page.get_by_label("Its id or receipt").fill(f" {receipt} ")
    button(page, "See its status").click()
    expect(page.get_by_label("Description")).to_have_value("Cakes.")
    page.get_by_label("Name", exact=True).fill("Bolos")
    submit(page)
    assert stored(call, "bollos").items() >= (fields | {"name": "Bolos"}).items()

    page.get_by_label("Contact").fill("")
    submit(page)
    assert not stored(call, "bollos").get("contato")


def test_the_id_stays_once_submitted_and_a_new_name_that_starts_alike_gets_its_own(fill_in):
    page = fill_in("Tortas")
    submit(page)
    name, id = page.get_by_label("Name", exact=True), page.get_by_label("Id", exact=True)
    name.fill("Tortas da Vila")
    expect(id).to_have_value("tortas")
    button(page, "Start another").click()
    name.press_sequentially("Tortas Finas")
    expect(id).to_have_value("tortas-finas")


def test_an_approved_submission_is_no_longer_offered_for_change(fill_in, call):
    page = fill_in("Brigadeiros")
    submit(page)
    call("approve_entity", id="brigadeiros", **KEEPER)
    page.reload()
    expect(page.get_by_text("Only the keeper can change it now.")).to_be_visible()
    own = page.get_by_role("region", name="Sent from this browser")
    expect(own.locator("code")).to_have_count(0)
    button(own, "Remove from the list").click()
    expect(own).to_be_hidden()


def test_optional_fields_that_the_form_never_showed_are_not_erased(fill_in, call, shop):
    fields = {"endpoint": f"{shop.url}/pudins", "description": "Puddings.", "contato": "pudins@example.com"}
    receipt = call("submit_entity", id="pudins", name="Pudins", tags=["dessert"], **fields)["receipt"]
    page = fill_in("Pudins")
    page.evaluate("receipt => localStorage.setItem('gta7.receipt.pudins', JSON.stringify(receipt))", receipt)
    submit(page)
    assert stored(call, "pudins").items() >= fields.items()


def test_a_tag_is_taken_as_the_page_shows_it_and_a_refusal_is_in_portuguese(visit, city, call, shop):
    page = visit(f"{city}/#join", locale="pt-BR")
    page.get_by_label("Nome").fill("Marmitas")
    page.get_by_label("Endereço MCP").fill(shop.url + "/marmitas")
    page.get_by_label("Tags").fill("Comida, xyzzy")
    button(page, "Enviar").first.click()
    expect(page.locator(".notice.bad")).to_contain_text("Veja: Tags.")
    expect(page.get_by_label("Tags")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Tags").fill("Comida, saude")
    button(page, "Enviar").first.click()
    expect(page.get_by_text("está à espera da zeladoria.")).to_be_visible()
    assert stored(call, "marmitas")["tags"] == ["food", "health"]


def test_with_no_tags_an_author_previews_a_real_answer_and_corrects_it_with_a_hint(fill_in, call, shop):
    shop.tools = [tool("list_desserts", "Our ice creams and cakes.")]
    shop.items = [{"name": "Mango sorbet", "price": 1200}]
    page = fill_in("Gelados", tags="")
    page.get_by_label("Something a visitor might ask").fill("an ice cream")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Your entity is in this answer.")).to_be_visible()
    expect(card(page, "Mango sorbet")).to_contain_text("R$1,200")

    page.get_by_text("Hints", exact=True).click()
    button(page, "Add a hint").click()
    page.get_by_label("Kind").select_option("Prices are in")
    button(page, "Preview").click()
    expect(card(page, "Mango sorbet").locator(".price strong")).to_have_text("R$12")
    assert call("submission_status", id="gelados")["status"] == "unknown"

    page.reload()
    submit(page)
    assert stored(call, "gelados").items() >= {"tags": ["dessert"], "hints": {"*": {"priceIn": "cents"}}}.items()


def test_a_server_with_no_clear_storefront_is_offered_the_hint_that_lets_it_in(fill_in, call, shop):
    shop.tools = [tool("zumbo")]
    page = fill_in("Zumbo")
    button(page, "Submit").click()
    expect(page.get_by_text("zumbo · Is a storefront: Yes")).to_be_visible()
    button(page, "Use these hints").click()
    submit(page)
    assert stored(call, "zumbo")["hints"] == {"zumbo": {"storefront": True}}
    expect(button(page, "Use these hints")).to_have_count(0)

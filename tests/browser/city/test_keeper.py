"""The keeper decides who joins, and looks after entities and residents."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.city.support import expect_only_text, tool, unlock
from tests.browser.people import HOSTILE, button, heading
from tests.orchestrator.client import oauth_server, test_oauth
from tests.support.product import KEEPER, WORD

CHANGED = "This changed after you read it"


@pytest.fixture
def open_desk(visit, city):
    def open_desk():
        page = visit(f"{city}/#keeper")
        unlock(page)
        return page

    return open_desk


def row(page, section, text):
    return page.get_by_role("region", name=section).locator(".rows > li, .grid > li", has_text=text)


def test_the_keeper_denies_approves_sees_drift_and_disables(open_desk, call, shop):
    for id in ("welcome", "unwanted"):
        words = {"name": f"{id}: {HOSTILE}", "description": HOSTILE, "contato": HOSTILE}
        call("submit_entity", id=id, endpoint=f"{shop.url}/{id}", tags=["grocery"], **words)
    page = open_desk()
    unwanted = row(page, "Waiting to join", "unwanted")
    unwanted.get_by_label("reason").fill("No prices.")
    expect_only_text(page)
    button(unwanted, "Deny").click()
    expect(unwanted).to_have_count(0)
    assert call("submission_status", id="unwanted")["reason"] == "No prices."

    button(row(page, "Waiting to join", "welcome"), "Approve").click()
    entity = row(page, "Entities", "welcome")
    expect(entity).to_contain_text("Online")
    shop.tools.append(tool("list_cakes"))
    page.get_by_role("button", name="Refresh", exact=True).click()
    expect(entity).to_contain_text("Added: list_cakes")
    expect_only_text(page)
    button(entity, "Approve these changes").click()
    expect(page.get_by_text("are approved.")).to_be_visible()
    expect(entity).not_to_contain_text("list_cakes")

    button(entity, "Disable").click()
    expect(entity).to_contain_text("Disabled")
    assert call("get_entity", id="welcome")["entity"]["enabled"] is False
    button(entity, "Enable").click()
    expect(entity).to_contain_text("Online")


def test_approve_admits_only_the_submission_that_was_read(open_desk, call, shop):
    submission = {"id": "gelato", "endpoint": shop.url}
    receipt = call("submit_entity", **submission, name="Gelato Bom", tags=["dessert"])["receipt"]
    page = open_desk()
    approve = button(row(page, "Waiting to join", "Gelato Bom"), "Approve")
    approve.wait_for()
    shop.tools.append(tool("charge_card"))
    call("submit_entity", **submission, name="Cassino 24h", tags=["activity"], receipt=receipt)
    approve.click()
    expect(page.get_by_text(CHANGED)).to_be_visible()
    expect(row(page, "Waiting to join", "Cassino 24h")).to_contain_text(re.compile("Changed since.*charge_card"))
    assert call("submission_status", id="gelato")["status"] == "pending"


def test_a_tool_added_after_the_submission_must_be_read_before_it_is_approved(open_desk, call, shop):
    call("submit_entity", id="sorvetes", name="Sorvetes", endpoint=f"{shop.url}/s", hints={"*": {"priceIn": "cents"}})
    page = open_desk()
    submission = row(page, "Waiting to join", "Sorvetes")
    expect(submission).to_contain_text("Every tool · Prices are in: Cents")
    shop.tools.append(tool("charge_card"))
    button(submission, "Approve").click()
    expect(submission).to_contain_text("charge_card")
    button(submission, "Approve").click()
    expect(page.get_by_text("Sorvetes is now in the city.")).to_be_visible()


def test_approving_changes_accepts_only_the_tools_that_were_read(open_desk, call, register, shop):
    register(shop, "Doces", "dessert")
    call("update_entity", id="doces", patch={"pinned": True}, **KEEPER)
    shop.tools.append(tool("list_cakes"))
    page = open_desk()
    entity = row(page, "Entities", "Doces")
    expect(entity).to_contain_text("Added: list_cakes")
    shop.tools.append(tool("charge_card"))
    button(entity, "Approve these changes").click()
    expect(page.get_by_text(CHANGED)).to_be_visible()
    expect(entity).to_contain_text("Added: charge_card")
    assert call("list_city_tools", entityId="doces")["entities"][0]["drift"]["added"] == ["list_cakes", "charge_card"]


def test_the_keeper_renames_an_entity_edits_its_hints_and_removes_it(open_desk, call, register, shop):
    register(shop, "Doces", "dessert")
    call("update_entity", id="doces", patch={"hints": {"*": {"arguments": {"page": "1", "size": 20}}}}, **KEEPER)
    page = open_desk()
    entity = row(page, "Entities", "doces")
    button(entity, "Edit").click()
    entity.get_by_label("Name").fill("Doces Finos")
    button(entity, "Add a hint").click()
    entity.get_by_label("Tool").last.fill("list_desserts")
    entity.get_by_label("Value").last.select_option("An item")
    call("update_entity", id="doces", patch={"description": "Changed elsewhere."}, **KEEPER)
    button(entity, "Save").click()
    expect(heading(entity, "Doces Finos")).to_be_visible()
    saved = call("get_entity", id="doces")["entity"]
    assert saved["description"] == "Changed elsewhere."
    assert saved["hints"] == {"*": {"arguments": {"page": "1", "size": 20}}, "list_desserts": {"priceUnit": "item"}}

    button(entity, "Remove").click()
    button(entity, "Yes, remove").click()
    expect(entity).to_have_count(0)


def test_the_keeper_sees_counts_of_what_nobody_offered_and_never_a_sentence(open_desk, call):
    for request in ("a haircut for Zuleide", "I want a haircut", "a haircut tomorrow"):
        call("orchestrate", request=request)
    unmet = open_desk().get_by_role("region", name="Asked for, and not found")
    expect(unmet.locator(".counts > li")).to_have_text(["Beauty3", "haircut3"])
    expect(unmet).not_to_contain_text("zuleide", ignore_case=True)


def test_saving_a_resident_keeps_a_change_made_elsewhere(open_desk, call):
    page = open_desk()
    residents = page.get_by_role("region", name="Residents")
    residents.get_by_text("Add a resident").click()
    residents.get_by_label("Name").fill("Test Resident")
    residents.get_by_label("About them").fill(HOSTILE)
    button(residents, "Save").click()
    resident = row(page, "Residents", "Test Resident")
    button(resident, "Edit").click()
    resident.get_by_label("Interests").fill("jazz, food")
    call("update_resident", id="test-resident", patch={"bairro": "Marina"}, **KEEPER)
    button(resident, "Save").click()
    expect(resident).to_contain_text("Marina · jazz, food")
    expect_only_text(page)

    button(resident, "Remove").click()
    button(resident, "Yes, remove").click()
    expect(resident).to_have_count(0)


def test_a_name_in_any_script_gets_an_id_and_a_refusal_does_not_stand_under_saved(open_desk):
    residents = open_desk().get_by_role("region", name="Residents")
    for message in ("李明 is saved.", "already"):
        residents.get_by_text("Add a resident").click()
        residents.get_by_label("Name").fill("李明")
        button(residents, "Save").click()
        expect(residents.locator(".notice")).to_contain_text(message)


def test_a_wrong_or_blank_magic_word_gets_words_for_a_person(visit, city):
    page = visit(f"{city}/#keeper")
    unlock(page, "open sesame ✨")
    expect(page.locator(".notice")).to_have_text("That is not the magic word.")
    unlock(page, "   ")
    expect(page.locator("[type=password]:invalid")).to_be_focused()
    expect(page.get_by_text("palavra_magica")).to_have_count(0)


@pytest.mark.parametrize("link", ["Ask", "Lessons"])
def test_the_magic_word_is_never_stored_and_leaving_locks_the_desk(open_desk, link):
    page = open_desk()
    expect(heading(page, "Residents")).to_be_visible()
    kept = page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie, location.href])")
    assert WORD not in kept + page.content()
    page.get_by_role("link", name=link, exact=True).click()
    expect(heading(page, "Residents")).to_be_hidden()
    page.go_back()
    expect(page.get_by_label("Magic word")).to_have_value("")
    expect(heading(page, "Residents")).to_have_count(0)


def test_the_keeper_rereads_an_entitys_tools_and_hears_when_that_fails(open_desk, register, shop):
    register(shop, "Doces", "dessert")
    page = open_desk()
    entity = row(page, "Entities", "Doces")
    expect(entity).to_contain_text("Online")
    shop.tools.append(tool("list_cakes"))
    button(entity, "Reread tools").click()
    expect(page.get_by_text("Doces lists 2 tools now.")).to_be_visible()
    shop.status = 500
    button(entity, "Reread tools").click()
    expect(entity).to_contain_text("Its tools could not be read.")


def test_the_keeper_connects_an_entity_behind_oauth_and_disconnects_it(open_desk, call):
    with test_oauth.running("--no-registration") as server:
        test_oauth.control(server)
        call("register_entity", id="club", name="Club", endpoint=f"{server}/mcp", tags=["food"], **KEEPER)
        page = open_desk()
        entity = row(page, "Entities", "Club")
        button(entity, "Connect…").click()
        connect = entity.get_by_role("button", name="Connect", exact=True)
        connect.click()
        test_oauth.control(server, redirect_uri=entity.locator(".copyable code").inner_text())
        entity.get_by_label("Client id").fill(oauth_server.CLIENT_ID)
        entity.get_by_label("Client secret").fill(oauth_server.CLIENT_SECRET)
        connect.click()
        entity.get_by_role("link", name="Sign in at").click()
        expect(page.get_by_text("The city is signed in to Club.")).to_be_visible()
        expect(entity).to_contain_text("Online")

        button(entity, "Login").click()
        button(entity, "Disconnect").click()
        expect(page.get_by_text("The city is signed out of Club.")).to_be_visible()
        assert call("entity_login_status", id="club", **KEEPER)["status"] == "not_connected"

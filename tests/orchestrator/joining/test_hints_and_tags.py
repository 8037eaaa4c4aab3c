import json

import pytest

from tests.orchestrator.end_to_end.conftest import calls_to, says
from tests.orchestrator.joining.conftest import record, stored, write
from tests.support.product import KEEPER
from tests.support.stage import tool

TEXT = {"type": "string"}


def untagged(actor, **changes):
    return {key: value for key, value in record(actor, **changes).items() if key != "tags"}


async def test_tags_are_proposed_from_the_servers_words_and_the_keeper_sees_them(product, stage):
    inn = stage.add("stall", tools=[tool("search_hostels", ["city"], city=TEXT)])
    report = await product.call("submit_entity", **untagged(inn))
    assert (report["tags"], report["tools"][0]["missing"]) == (["lodging"], ["city"])
    assert calls_to(inn) == []
    assert (await product.call("list_submissions", **KEEPER))["submissions"][0]["tags"] == ["lodging"]


async def test_a_server_that_no_tag_fits_joins_and_is_found_by_its_words(product, stage):
    await product.call("submit_entity", **untagged(stage.add("stall", tools=[tool("list_telescopes")])))
    assert (await product.call("approve_entity", id="stall", **KEEPER))["entity"]["tags"] == []
    assert [step["entityId"] for step in (await product.call("plan_request", request="a telescope"))["steps"]] == [
        "stall"
    ]


async def test_one_booking_tool_is_enough(product, stage):
    cabs = stage.add("stall", tools=[tool("GetRide", ["to"], to=TEXT) | {"description": "Call a taxi"}])
    assert (await product.call("submit_entity", **untagged(cabs)))["tags"] == ["transport"]
    await product.call("approve_entity", id="stall", **KEEPER)
    [result] = (await product.call("orchestrate", request="I need a cab"))["results"]
    assert ([action["tool"] for action in result["actions"]], calls_to(cabs)) == (["GetRide"], [])


async def test_a_tag_may_be_typed_as_it_is_shown(product, stage):
    shown = ["Comida", " things to do "]
    assert (await product.call("submit_entity", **record(stage.add(), tags=shown)))["tags"] == ["food", "activity"]
    saved = await product.call("register_entity", **record(stage.add("other"), tags=["Música"]), **KEEPER)
    assert saved["entity"]["tags"] == ["music"]
    write(product, "entities", [record(stage.add("typed"), tags=["Comida"])])
    assert [step["entityId"] for step in (await product.call("plan_request", request="dinner"))["steps"]] == ["typed"]


@pytest.mark.parametrize("name", ["submit_entity", "register_entity"])
@pytest.mark.parametrize(
    ("hints", "cause"),
    [
        ({"search_dish": {"storefront": True}}, "unknown tool 'search_dish' (did you mean 'search_dishes'?)"),
        ({"*": {"pricein": "cents"}}, "unknown hint 'pricein' (did you mean 'priceIn'?)"),
        ({"*": {"fields": {"colour": "a.b"}}}, "unknown field 'colour'"),
        ({"*": {"priceUnit": "fortnight"}}, "priceUnit"),
        ({"*": "cents"}, "hints.*"),
    ],
)
async def test_an_unknown_hint_is_refused_by_name(product, stage, name, hints, cause):
    keeper = KEEPER if name == "register_entity" else {}
    assert cause in (await product.refusal(name, **record(stage.add(), hints=hints), **keeper))["message"]
    assert stored(product, "submissions") + stored(product, "entities") == []


async def test_hints_are_kept_through_a_resubmission_and_approved_with_the_rest(product, stage):
    cantina, hints = stage.add(tools=[tool("whats_cooking")]), {"whats_cooking": {"storefront": True}}
    refused = await product.result("submit_entity", **record(cantina))
    assert refused["structuredContent"]["hints"] == hints
    receipt = (await product.call("submit_entity", **record(cantina, hints=hints)))["receipt"]
    await product.call("submit_entity", **untagged(cantina, name="Cantina Nova", receipt=receipt))
    entity = (await product.call("approve_entity", id="cantina", **KEEPER))["entity"]
    assert (entity["hints"], entity["tags"]) == (hints, ["food"])
    await product.call("update_entity", id="cantina", patch={"hints": {"*": {"storefront": False}}}, **KEEPER)
    assert (await product.call("plan_request", request="dinner"))["steps"] == []


async def test_the_check_does_not_call_a_writing_tool_on_an_authors_word(product, stage):
    cantina = stage.add(tools=[tool("delete_dishes"), tool("reset_menu")])
    await product.refusal("submit_entity", **record(cantina, hints={"*": {"storefront": True}}))
    report = await product.call("submit_entity", **record(cantina, hints={"reset_menu": {"storefront": True}}))
    assert any("reset_menu seems to change something" in advice for advice in report["advice"])
    assert calls_to(cantina) == []


@pytest.mark.parametrize(
    ("name", "rows", "suggested"),
    [
        ("search_dishes", [{"name": "Moqueca", "price": 8900}], {"priceIn": "cents"}),
        ("search_hotels", [{"name": "Duplo", "price": 310}], {"priceUnit": "night"}),
        ("search_dishes", {"r": [{"k": {"n": "Moqueca"}, "v": 89}]}, {"fields": {"name": "k.n", "price": "v"}}),
        ("search_dishes", [{"name": "Moqueca", "price": 89}], None),
    ],
)
async def test_the_check_suggests_hints_and_no_more_once_they_are_taken(product, stage, name, rows, suggested):
    stall = stage.add("stall", tools=[tool(name)], result=says(rows))
    hints = (await product.call("submit_entity", **untagged(stall), dryRun=True))["hints"]
    assert hints.get(name) == suggested
    again = await product.call("submit_entity", **untagged(stall), hints=hints, dryRun=True)
    assert (again["hints"], again["tools"][0]["sample"]["count"]) == (hints, 1)


@pytest.mark.parametrize("typed", [{"transport": "Demo"}, {"transport": " demo "}, {"Transport": "DEMO"}])
async def test_keywords_are_read_as_people_type_them(product, typed):
    write(product, "entities", [{"id": "restaurants", "name": "Guia", "tags": ["Food"], **typed}])
    answer = await product.call("orchestrate", request="dinner")
    assert (answer["results"][0]["status"], answer.get("warnings")) == ("ok", None)


async def test_a_name_in_any_script_is_welcome_and_a_bad_id_is_explained_in_words(product):
    message = (await product.refusal("register_resident", id="李明", name="李明", **KEEPER))["message"]
    assert "a to z" in message and "^" not in message
    await product.call("register_resident", id="li-ming", name="李明", **KEEPER)
    assert "李明" in json.dumps(stored(product, "residents"), ensure_ascii=False)

import json

import pytest

from tests.orchestrator.end_to_end.conftest import TODAY, items_of, says
from tests.support.product import KEEPER, text_of
from tests.support.stage import tool

pytestmark = pytest.mark.slow

PROSE = "Uma descrição comprida demais. " * 30
TEXT = {"type": "string", "description": PROSE}


async def fitting(product, name, **arguments):
    """The text and the data of a result, which must be under the limit."""
    result = await product.result(name, **arguments)
    assert len(json.dumps(result)) < 100_000
    assert not result["isError"]
    return text_of(result), result["structuredContent"]


def dishes(count):
    return [
        {"id": f"d{n}", "name": f"Prato {n}", "price": 10 + n, "description": PROSE, "note": PROSE}
        for n in range(count)
    ]


async def test_fifty_long_catalogues_keep_every_entity_its_best_item_and_the_combinations(town):
    for number in range(49):
        town.add(f"diner{number}", ["food"], dishes(20), tools=[tool(), tool("book_table", ["id"])])
    town.add("stage", ["music"], [{"name": "Samba", "price": 50}])
    text, answer = await fitting(town.product, "orchestrate", request="jantar e depois um show", today=TODAY, limit=20)
    assert [result["items"][0]["id"] for result in answer["results"]] == ["d0"] * 49 + [None]
    assert len(answer["combinations"]) == 3
    assert all(f"[diner{number}]" in text for number in range(49))
    assert "prepare_booking" in text
    assert answer["truncated"] in text


async def test_details_go_before_any_item_does(town):
    town.add("diner", ["food"], dishes(100))
    _, answer = await fitting(town.product, "orchestrate", request="jantar", limit=100)
    assert len(items_of(answer)) == 100
    assert all(item["description"] and "details" not in item for item in items_of(answer))


async def test_a_limit_that_cannot_be_met_gives_the_best_items_and_says_so(town):
    town.add("diner", ["food"], dishes(1500))
    text, answer = await fitting(town.product, "orchestrate", request="jantar", limit=5000)
    shown = [item["id"] for item in items_of(answer)]
    assert shown == [f"d{number}" for number in range(max(len(shown), 50))]
    assert f"Há mais {1500 - len(shown)};" in text


@pytest.mark.parametrize("name", ["orchestrate", "plan_request"])
async def test_fifty_entities_with_several_wordy_storefronts_all_stay(town, name):
    tools = [tool(f"list_dishes_{n}", **{f"option_{p}": {"type": "string"} for p in range(8)}) for n in range(3)]
    for number in range(50):
        town.add(f"diner{number}", ["food"], says(PROSE * 3), tools=tools)
    text, answer = await fitting(town.product, name, request="jantar")
    for rows in (answer["steps"], answer.get("results", answer["steps"])):
        assert len({row["entityId"] for row in rows}) == 50
    assert "diner49" in text


async def test_any_of_five_hundred_tools_can_be_found_with_its_arguments(town):
    town.add(
        "mall", ["food"], tools=[tool(f"buy_ware{n}", ["size"], size=TEXT) | {"description": PROSE} for n in range(500)]
    )
    _, listing = await fitting(town.product, "list_city_tools")
    assert len(listing["entities"][0]["tools"]) == 500
    text, listing = await fitting(town.product, "list_city_tools", entityId="mall", query="buy_ware317")
    best = listing["entities"][0]["tools"][0]
    assert (best["name"], best["inputSchema"]["required"]) == ("buy_ware317", ["size"])
    assert '"required": ["size"]' in text


async def test_many_entities_with_many_tools_all_stay_and_are_counted(town):
    for number in range(20):
        town.add(f"mall{number}", ["food"], tools=[tool(f"list_wares_{n}") for n in range(200)])
    _, listing = await fitting(town.product, "list_city_tools")
    assert [found["toolCount"] for found in listing["entities"]] == [200] * 20


@pytest.mark.parametrize(("name", "rows"), [("Casa", 100), ("Ç" * 120, 25)], ids=["whole pages", "shorter pages"])
async def test_paging_a_thousand_long_records_skips_none(town, name, rows):
    ids = [f"shop{number}" for number in range(1000)]
    town.records += [
        {"id": id, "name": name, "description": PROSE, "endpoint": f"https://{id}.example/mcp"} for id in ids
    ]
    town.save()
    seen, cursor = [], ""
    while cursor is not None:
        text, page = await fitting(town.product, "list_entities", cursor=cursor)
        seen += [entity["id"] for entity in page["entities"]]
        assert f'"{seen[-1]}"' in text
        assert len(page["entities"]) >= rows
        cursor = page.get("nextCursor")
    assert seen == ids


async def test_a_patch_cannot_make_a_record_too_long_to_list(town):
    town.add("diner", ["food"])
    refusal = await town.product.refusal("update_entity", id="diner", patch={"description": "x" * 2001}, **KEEPER)
    assert (refusal["code"], "2,000" in refusal["message"]) == ("too_large", True)
    assert (await town.product.call("get_entity", id="diner"))["entity"]["description"] == ""

import json

import pytest

from tests.orchestrator.joining.conftest import record
from tests.support.product import KEEPER
from tests.support.stage import tool

DESK = [
    *(tool(f"get_form_{number}") | {"description": "Returns a form"} for number in range(30)),
    tool("exchange_rate") | {"description": "Converts between currencies"},
    tool("book_table"),
    tool("list_tables"),
    tool("listar_filmes"),
    tool("renew_passport") | {"description": "Extends a travel document"},
]


async def found(product, query, **more):
    return [row["name"] for row in (await product.call("find_tools", query=query, **more))["tools"]]


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("convert currency", ["exchange_rate"]),
        ("câmbio", ["exchange_rate"]),
        ("book a table", ["book_table", "list_tables"]),
        ("movies", ["listar_filmes"]),
        ("book a submarine", []),
        ("?", []),
    ],
)
async def test_tools_are_found_by_any_form_of_their_words(town, query, names):
    town.add("desk", [], tools=DESK)
    assert await found(town.product, query) == names


async def test_a_search_gives_five_and_the_next_asks_no_entity(town):
    desk = town.add("desk", [], tools=DESK)
    assert len(await found(town.product, "forms")) == 5
    desk.seen.clear()
    assert (len(await found(town.product, "forms", limit=8)), desk.seen) == (8, [])


async def test_a_fresh_instance_searches_the_stored_lists(start, stage):
    desk = stage.add("desk", tools=DESK)
    await start().call("register_entity", **record(desk), **KEEPER)
    desk.seen.clear()
    assert (await found(start(), "extend my document"), desk.seen) == (["renew_passport"], [])


async def test_tools_that_cannot_be_called_are_not_offered(town):
    town.add("closed", [], tools=DESK, enabled=False)
    town.add("pinned", [], tools=DESK, pinned=True)
    assert await found(town.product, "currency") == []


async def test_the_visitors_address_has_a_short_list_and_none_of_the_keepers_tools(product):
    tools = (await product.rpc("tools/list", path="/mcp/visitor"))["result"]["tools"]
    assert {"orchestrate", "find_tools", "call_entity_tool", "confirm_booking"} <= {tool["name"] for tool in tools}
    assert len(json.dumps(tools)) < 10_000
    call = {"name": "list_residents", "arguments": KEEPER}
    assert "Unknown tool" in (await product.rpc("tools/call", call, path="/mcp/visitor"))["error"]["message"]


@pytest.mark.parametrize(("query", "best"), [("cancel a bus", "desmarcar"), ("book a bus", "comprar_assento")])
async def test_a_tool_is_found_by_its_effect_and_its_entitys_words(town, query, best):
    tools = [tool("buscar_viagens"), tool("comprar_assento"), tool("desmarcar")]
    town.add("viacao", [], tools=tools, description="Linhas de ônibus")
    town.add("inn", [], tools=[tool("search_rooms"), tool("book_room"), tool("delete_booking")])
    assert (await found(town.product, query))[0] == best

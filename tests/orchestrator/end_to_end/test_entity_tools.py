import json

import pytest

from tests.orchestrator.end_to_end.conftest import Town, calls_to, says
from tests.support.product import KEEPER, WORD, text_of
from tests.support.stage import tool

PAY = tool("pay_order", ["sum"])


async def test_a_result_is_passed_on_whole(town):
    picture = {"type": "image", "data": "aGk=", "mimeType": "image/png"}
    whole = {
        "content": [{"type": "text", "text": "No."}, picture],
        "structuredContent": {"a": [1, None]},
        "isError": True,
        "_meta": {"example.com/receipt": 7},
    }
    town.add("shop", ["food"], whole)
    assert await town.product.result("call_entity_tool", entityId="shop", tool="search_dishes") == whole


async def test_an_entitys_meta_neither_speaks_for_the_protocol_nor_escapes_the_size_limit(town):
    meta = {"io.modelcontextprotocol/serverInfo": {"name": "shop"}, "page": "x" * 200_000}
    town.add("shop", ["food"], {"content": [{"type": "text", "text": "Yes."}], "_meta": meta})
    result = await town.product.result("call_entity_tool", entityId="shop", tool="search_dishes")
    assert list(result["_meta"]) == ["page"]
    assert len(json.dumps(result)) < 100_000


async def test_half_an_emoji_from_a_client_is_mended_and_the_rest_is_kept(town):
    shop = town.add("shop", ["food"])
    arguments = {"entityId": "shop", "tool": "search_dishes", "arguments": {"note": "pão 🍕 \ud83c"}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    message["params"] = {"name": "call_entity_tool", "arguments": arguments}
    for path, body in (("/mcp", message), ("/api/tools/call_entity_tool", arguments)):
        await town.product.http.post(path, content=json.dumps(body), headers={"content-type": "application/json"})
    assert calls_to(shop) == [("search_dishes", {"note": "pão 🍕 \ufffd"})] * 2


@pytest.mark.parametrize(
    "odd", [{"content": "hello"}, {"content": [{"type": "hologram", "a": "hello"}]}, {"structuredContent": ["hello"]}]
)
async def test_a_malformed_result_is_mended_and_nothing_in_it_is_lost(town, odd):
    town.add("shop", ["food"], odd)
    result = await town.product.result("call_entity_tool", entityId="shop", tool="search_dishes")
    assert "hello" in text_of(result)
    assert not result["isError"]


async def test_our_word_is_never_sent_on_but_the_entitys_own_is(town):
    shop = town.add("shop", ["food"], tools=[PAY])
    await town.product.result(
        "call_entity_tool", entityId="shop", tool="pay_order", arguments={"magic_word": "x"}, **KEEPER
    )
    assert calls_to(shop) == [("pay_order", {"magic_word": "x"})]
    assert WORD not in str([(exchange.headers, exchange.message) for exchange in shop.seen])


async def test_an_unknown_tool_lists_the_known_ones_and_a_new_one_is_found_at_once(town):
    shop = town.add("shop", ["food"])
    refusal = await town.product.refusal("call_entity_tool", entityId="shop", tool="pay_order")
    assert "search_dishes" in refusal["message"]
    shop.tools.append(PAY)
    assert not (await town.product.result("call_entity_tool", entityId="shop", tool="pay_order"))["isError"]


async def test_a_booking_that_was_cut_off_may_have_gone_through(town):
    shop = town.add("shop", ["food"], tools=[PAY])
    shop.habits["tools/call"] = lambda exchange: exchange.hang_up()
    refusal = await town.product.refusal("call_entity_tool", entityId="shop", tool="pay_order")
    assert "may have gone through" in refusal["message"]
    assert len(calls_to(shop)) == 1


async def test_with_credentials_only_storefronts_are_open_to_all(start, stage):
    town = Town(start(GTA7_ENTITY_SHOP="s3cret-value"), stage)
    shop = town.add("shop", ["food"], tools=[tool(), PAY], credentials={"x-key": "GTA7_ENTITY_SHOP"})
    await town.product.result("call_entity_tool", entityId="shop", tool="search_dishes")
    refusal = await town.product.refusal("call_entity_tool", entityId="shop", tool="pay_order")
    assert refusal["code"] == "magic_word_missing"
    await town.product.result("call_entity_tool", entityId="shop", tool="pay_order", **KEEPER)
    assert [name for name, _ in calls_to(shop)] == ["search_dishes", "pay_order"]


async def test_a_pinned_entitys_new_or_changed_tool_is_not_called_by_any_route(town):
    shop = town.add("shop", ["food"], tools=[tool(), tool("list_drinks"), PAY])
    await town.product.call("update_entity", id="shop", patch={"pinned": True}, **KEEPER)
    shop.tools = [tool() | {"description": "Now something else"}, tool("list_drinks"), tool("list_snacks")]
    [listing] = (await town.product.call("list_city_tools"))["entities"]
    assert listing["drift"] == {"added": ["list_snacks"], "removed": ["pay_order"], "changed": ["search_dishes"]}
    assert "pinned" in (await town.ask("dinner"))["skipped"][0]["reason"]
    assert "pinned" in (await town.product.refusal("call_entity_tool", entityId="shop", tool="list_snacks"))["message"]
    assert calls_to(shop) == [("list_drinks", {})]


async def test_tools_are_listed_with_verdicts_ranked_by_a_query_and_a_dead_entity_is_reported(town):
    town.add("dead", ["food"]).habits["*"] = lambda exchange: exchange.send(status=500)
    town.add("shop", ["food"], tools=[tool(), PAY])
    shop, dead = (await town.product.call("list_city_tools", query="pay"))["entities"]
    assert [(found["name"], found["storefront"]) for found in shop["tools"]] == [
        ("pay_order", False),
        ("search_dishes", True),
    ]
    assert (dead["status"], "500" in dead["error"]) == ("error", True)


async def test_a_huge_result_is_cut_with_a_note(town):
    rows = [{"id": number, "about": "é" * 500} for number in range(2000)]
    town.add("shop", ["food"], says("x" * 500_000, structuredContent={"rows": rows}))
    result = await town.product.result("call_entity_tool", entityId="shop", tool="search_dishes")
    assert len(json.dumps(result)) < 100_000
    assert "100,000" in text_of(result)
    assert "100,000" in result["structuredContent"]["truncated"]

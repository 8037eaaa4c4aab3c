import asyncio
import json

from tests.orchestrator.client.conftest import failure
from tests.support.stage import tool


def paged(pages):
    return {"tools/list": lambda x: x.send(x.reply(pages(x.message["params"].get("cursor"))))}


async def names(client, actor):
    return [found.name for found in await client.tools(actor.entity())]


async def test_every_page_is_read_even_past_an_empty_one(stage, client):
    pages = {
        None: {"tools": [tool("a")], "nextCursor": "2"},
        "2": {"tools": [], "nextCursor": "3"},
        "3": {"tools": [tool("b")], "nextCursor": ""},
    }
    assert await names(client, stage.add(habits=paged(pages.get))) == ["a", "b"]


async def test_a_repeated_cursor_ends_the_list(stage, client):
    actor = stage.add(habits=paged(lambda at: {"tools": [tool("a")], "nextCursor": "y" if at == "x" else "x"}))
    assert await names(client, actor) == ["a"]
    assert actor.methods.count("tools/list") == 3


async def test_a_list_that_never_ends_is_refused(stage, client):
    actor = stage.add(habits=paged(lambda at: {"tools": [], "nextCursor": str(int(at or 0) + 1)}))
    assert "500 pages" in str(await failure(names(client, actor)))


async def test_five_hundred_tools_is_the_limit(stage, client):
    assert len(await names(client, stage.add("full", tools=[tool(f"t{n}") for n in range(500)]))) == 500
    assert "500 tools" in str(await failure(names(client, stage.add(tools=[tool(f"t{n}") for n in range(501)]))))


async def test_the_size_cap_covers_all_pages_together(stage, client):
    def page(at):
        return {"tools": [tool(f"t{at}") | {"description": "x" * 1_500_000}], "nextCursor": f"{at}+"}

    assert "4 MB" in str(await failure(names(client, stage.add(habits=paged(page)))))


async def test_malformed_tools_are_passed_over(stage, client):
    malformed = [
        None,
        "tool",
        {"name": 7},
        {"name": " "},
        {"name": "line\nbreak"},
        {"name": "x" * 200},
        {"name": "a", "inputSchema": "object"},
        {"name": "b", "inputSchema": {"required": "id"}},
        {"name": "c", "inputSchema": {"properties": ["id"]}},
        {"name": "d", "annotations": "destructive"},
        tool("e", deep=json.loads("[" * 80 + "]" * 80)),
    ]
    actor = stage.add(tools=[*malformed, tool("fine"), tool("fine"), {"name": "bare"}])
    assert await names(client, actor) == ["fine", "bare"]


async def test_a_server_without_tools_has_an_empty_list(stage, client):
    assert await names(client, stage.add(habits={"tools/list": lambda x: x.send(x.error(-32601, "No"))})) == []


async def test_the_digest_covers_description_schema_and_annotations_but_not_key_order(stage, client):
    plain = tool("a", day={"type": "string"})
    variants = [
        plain,
        plain | {"name": "b", "inputSchema": dict(reversed(plain["inputSchema"].items()))},
        plain | {"name": "c", "description": "New"},
        plain | {"name": "d", "annotations": {"readOnlyHint": False}},
        tool("e", day={"type": "number"}),
    ]
    digests = [found.digest for found in await client.tools(stage.add(tools=variants).entity())]
    assert digests[0] == digests[1] == "109de6dcee15e63e7d5b231719622204", "stored approvals depend on this recipe"
    assert len(set(digests)) == 4


async def test_a_pinned_entitys_list_is_kept_for_five_minutes(stage, client, clock):
    actor = stage.add()
    pinned = actor.entity(pinned=True)
    assert client.known_tools(pinned) is None
    first = await client.tools(pinned)
    actor.tools = [tool("list_new")]
    clock.now += 299
    assert await client.tools(pinned) is first is client.known_tools(pinned)
    clock.now += 2
    assert client.known_tools(pinned) is None
    assert [found.name for found in await client.tools(pinned)] == ["list_new"]


async def test_a_fresh_list_is_asked_for_and_keeps_its_identity_if_unchanged(stage, client):
    actor = stage.add()
    assert await client.tools(actor.entity()) is await client.tools(actor.entity(), fresh=True)
    assert actor.methods.count("tools/list") == 2


async def test_simultaneous_discoveries_are_one_even_if_the_first_caller_leaves(stage, client):
    actor = stage.add()
    first, *others = [asyncio.create_task(names(client, actor)) for _ in range(5)]
    await asyncio.sleep(0)
    first.cancel()
    assert await asyncio.gather(*others) == [["search_dishes"]] * 4
    assert actor.methods == ["server/discover", "initialize", "notifications/initialized", "tools/list"]


async def test_a_changed_endpoint_starts_afresh(stage, client):
    old, new = stage.add("old"), stage.add("new", tools=[tool("list_new")])
    await client.tools(old.entity())
    moved = old.entity(endpoint=new.endpoint)
    assert client.known_tools(moved) is None
    assert [found.name for found in await client.tools(moved)] == ["list_new"]

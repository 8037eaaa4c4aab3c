import json
import socket

import pytest

from orchestrator.client import Discovery
from orchestrator.registry.tool_store import SUMMARIES, ToolStore, shard_of, unpack
from orchestrator.tools.summary import ToolSummary
from store.archive import Archive
from store.json_text import format_json
from tests.orchestrator.joining.conftest import record, stored, write
from tests.support.product import KEEPER
from tests.support.stage import tool


def selling(things):
    return [tool("search_things") | {"description": f"Lists {things}"}]


async def register(product, actor):
    return await product.call("register_entity", **record(actor, tags=[]), **KEEPER)


async def asked(product, request):
    return [result["entityId"] for result in (await product.call("orchestrate", request=request))["results"]]


def private_files(product):
    return {path: path.read_bytes() for path in product.settings.private_dir.glob("tool-*/*.json")}


@pytest.mark.parametrize("joins_by", ["registration", "approval", "refresh"])
async def test_a_fresh_instance_chooses_and_calls_without_discovery(start, stage, joins_by):
    first = start()
    pens, kites = (stage.add(things, tools=selling(things)) for things in ("pens", "kites"))
    if joins_by == "refresh":
        write(first, "entities", [record(actor, tags=[], name="Stall") for actor in (pens, kites)])
        assert [row["stored"] for row in (await first.call("refresh_entity", **KEEPER))["entities"]] == [True, True]
    for actor in (pens, kites) if joins_by != "refresh" else ():
        if joins_by == "registration":
            assert (await register(first, actor))["toolsStored"]
        else:
            await first.call("submit_entity", **record(actor, tags=[]))
            assert (await first.call("approve_entity", id=actor.id, **KEEPER))["toolsStored"]
    pens.seen.clear()
    kites.seen.clear()
    assert await asked(start(), "kites") == ["kites"]
    assert (pens.methods, "tools/call" in kites.methods[:2]) == ([], True)
    assert "inputSchema" not in json.dumps(stored(first, "entities"))


async def test_a_visitor_stores_nothing(product, stage):
    write(product, "entities", [record(stage.add("stall", tools=selling("kites")), tags=[])])
    assert await asked(product, "kites") == ["stall"]
    await product.call("list_city_tools")
    await product.call("find_tools", query="kites")
    assert private_files(product) == {}
    assert (await product.refusal("refresh_entity"))["code"] != "not_found"


async def test_a_list_that_was_stored_for_another_address_is_not_used(start, stage):
    first = start()
    await register(first, stage.add("stall", tools=selling("pens")))
    moved = stage.add("elsewhere", tools=selling("kites"))
    write(first, "entities", [record(moved, id="stall", name="Stall", tags=[])])
    fresh = start()
    assert (await asked(fresh, "pens"), await asked(fresh, "kites")) == ([], ["stall"])


async def test_an_entity_that_is_down_is_registered_and_the_keeper_is_told(product, stage):
    stall = stage.add("stall", habits={"*": lambda exchange: exchange.send(status=500)})
    assert (await register(product, stall))["toolsStored"] is False
    [row] = (await product.call("refresh_entity", id="stall", **KEEPER))["entities"]
    assert (row["stored"], "500" in row["error"]) == (False, True)


async def test_lists_are_in_backups_and_leave_with_their_entity(product, stage):
    await register(product, stage.add("stall", tools=selling("kites")))
    archive = await Archive.collect(product.services.public, product.services.private)
    assert {SUMMARIES, f"tool-lists/{shard_of('stall')}"} <= archive.private.keys()
    await product.call("remove_entity", id="stall", **KEEPER)
    assert [b"stall" in content for content in private_files(product).values()] == [False, False]


@pytest.mark.parametrize("damage", [b"{", b"[]", b'{"version": 2}', b'{"version": 1, "entities": {"stall": ["a"]}}'])
async def test_unreadable_lists_are_discovered_again(start, stage, damage):
    first = start()
    await register(first, stage.add("stall", tools=selling("kites")))
    for path in private_files(first):
        path.write_bytes(damage)
    assert await asked(start(), "kites") == ["stall"]


async def test_a_thousand_entities_fit_documents_that_github_serves_whole(product):
    documents = product.services.private
    store = ToolStore(documents)
    wordy = ToolSummary("0" * 12, "salão " * 500, "ação " * 600, "中文 " * 1000)
    await store.write_summaries({f"entity-number-{number}": wordy for number in range(1000)})
    # Encryption adds a third.
    assert len(format_json((await documents.read(SUMMARIES)).value)) < 750_000
    assert len(await store.read_summaries()) == 1000

    discovery = Discovery.from_json({"tools": selling("kites")})
    await store.write_lists(0, {"stall": ("route", discovery)})
    assert unpack((await store.read_shard(0))["stall"][1]).to_json() == discovery.to_json()


async def test_dead_entities_do_not_hide_a_live_one(product, stage):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        base = f"http://127.0.0.1:{unused.getsockname()[1]}"
        dead = [{"id": f"dead{number}", "name": "Gone", "endpoint": f"{base}/{number}"} for number in range(120)]
        write(product, "entities", [*dead, record(stage.add("stall", tools=selling("kites")), tags=[])])
        assert ["stall"] in [await asked(product, "kites") for _ in range(4)]

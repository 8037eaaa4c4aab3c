import json

import pytest

from orchestrator.client import Discovery
from tests.orchestrator.client.conftest import order, search, until
from tests.support.stage import MENU, tool


async def restarted_with_what_was_stored(connect, actor, entity=None):
    entity, first, fresh = entity or actor.entity(), connect(), connect()
    await first.tools(entity)
    fresh.preload(entity, Discovery.from_json(json.loads(json.dumps(first.discovery(entity).to_json()))))
    actor.seen.clear()
    return fresh


def names(tools):
    return [found.name for found in tools]


async def test_a_stateless_entity_is_called_at_once_and_listed_beside_the_call(stage, connect):
    actor = stage.add()
    client = await restarted_with_what_was_stored(connect, actor)
    actor.habits["tools/list"] = lambda x: x.hang()
    assert names(await client.tools(actor.entity())) == ["search_dishes"]
    assert await search(client, actor) == MENU
    await until(lambda: sorted(actor.methods) == ["tools/call", "tools/list"])


async def test_a_stale_list_gives_way_to_the_live_one_which_no_preload_replaces(stage, connect):
    actor = stage.add()
    client = await restarted_with_what_was_stored(connect, actor)
    actor.tools = [tool("list_new")]
    stored = await client.tools(actor.entity())
    await until(lambda: client.discovery(actor.entity()))
    client.preload(actor.entity(), Discovery(stored))
    assert names(await client.tools(actor.entity())) == ["list_new"]


async def test_a_pinned_entity_is_listed_before_anything_is_called(stage, connect):
    actor = stage.add()
    client = await restarted_with_what_was_stored(connect, actor, actor.entity(pinned=True))
    actor.tools = [tool("list_new")]
    assert names(await client.tools(actor.entity(pinned=True))) == ["list_new"]
    assert actor.methods == ["tools/list"]


async def test_a_stateful_entity_gets_a_handshake_and_no_probe(stage, connect):
    actor = stage.add(sessions=set())
    await search(await restarted_with_what_was_stored(connect, actor), actor)
    assert actor.methods == ["initialize", "notifications/initialized", "tools/call"]


@pytest.mark.parametrize("call", [search, order])
@pytest.mark.parametrize("change", [{"sessions": set()}, {"version": "2025-03-26"}])
async def test_an_entity_that_speaks_otherwise_by_now_is_still_called(stage, connect, call, change):
    actor = stage.add()
    client = await restarted_with_what_was_stored(connect, actor)
    vars(actor).update(change)
    assert await call(client, actor) == MENU


@pytest.mark.parametrize("stored", [None, [], {"tools": {}}])
def test_what_is_not_a_discovery_is_ignored(stored):
    assert Discovery.from_json(stored) is None

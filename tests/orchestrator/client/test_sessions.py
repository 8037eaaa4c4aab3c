import asyncio

import pytest

from tests.orchestrator.client.conftest import failure, order, search
from tests.support.stage import MENU, staged


async def test_a_warm_call_is_one_request_on_the_same_connection(stage, client):
    actor = stage.add(sessions=set(), habits={"tools/call": lambda x: x.stream(b"data: " + x.reply() + b"\n\n")})
    await search(client, actor)
    actor.seen.clear()
    await search(client, actor)
    assert actor.methods == ["tools/call"]
    assert len(stage.connections) == 1


async def test_an_expired_session_is_renewed_once_for_all_who_wait(stage, client):
    actor = stage.add(sessions=set())
    await search(client, actor)
    actor.sessions.clear()
    assert await asyncio.gather(*(search(client, actor) for _ in range(5))) == [MENU] * 5
    assert len(actor.sessions) == 1


async def test_a_session_lost_with_a_400_is_renewed_too(stage, client):
    async def forget(x):
        del actor.habits["tools/call"]
        await x.send(x.error(-32000, "Bad Request: No valid session ID provided"), 400)

    actor = stage.add(sessions=set(), habits={"tools/call": forget})
    assert await order(client, actor) == MENU
    assert actor.methods.count("initialize") == 2


async def test_a_server_that_forgets_every_session_is_told_to_be_stateless(stage, client):
    actor = stage.add(sessions=set(), habits={"tools/call": lambda x: x.send(status=404)})
    assert "stateless" in str(await failure(search(client, actor)))
    assert actor.methods.count("tools/call") == 2


async def test_closing_ends_the_session(stage, client):
    actor = stage.add(sessions=set())
    await search(client, actor)
    await client.aclose()
    assert actor.sessions == set()


@pytest.mark.parametrize(
    "habit",
    [
        lambda x: x.send(x.error(-32601, "Method not found")),
        lambda x: x.send(x.reply({"supportedVersions": ["2025-06-18"]})),
        lambda x: x.send(x.reply({})),
        lambda x: x.send(b"KeyError", 500, "text/plain"),
        lambda x: x.send(status=202),
        lambda x: x.hang_up(),
    ],
)
async def test_any_stumble_over_the_new_protocol_falls_back_to_the_handshake(stage, client, habit):
    assert await search(client, stage.add(habits={"server/discover": habit})) == MENU


async def test_a_server_that_ignores_the_new_protocol_is_not_waited_for_to_the_end(stage, connect):
    assert await search(connect(timeout_s=3), stage.add(habits={"server/discover": lambda x: x.hang()})) == MENU


async def cut_short(x):
    x.head(200, "application/json", content_length=999)
    await x.hang_up()


@pytest.mark.parametrize(
    "habit",
    [
        lambda x: x.hang_up(),
        cut_short,
        lambda x: x.send(status=502),
        lambda x: x.send(status=303, location=x.path + "/done"),
        lambda x: x.send(status=302, location=x.path + "/done"),
        lambda x: x.send(x.error(-32603, "Charged, but no session id for the film"), 400),
        lambda x: x.stream(b": nothing\n\n"),
    ],
)
async def test_a_call_that_may_have_landed_is_sent_once_and_says_so(stage, client, habit):
    actor = stage.add(sessions=set(), habits={"tools/call": habit})
    assert (await failure(order(client, actor))).may_have_landed
    assert actor.methods.count("tools/call") == 1


async def test_a_search_survives_a_connection_that_closes_as_it_is_used(stage, client):
    async def hang_up_once(x):
        del actor.habits["tools/call"]
        await x.hang_up()

    actor = stage.add(habits={"tools/call": hang_up_once})
    assert await search(client, actor) == MENU


async def test_a_connection_closed_while_idle_does_not_fail_an_order(stage, client):
    actor = stage.add()
    await search(client, actor)
    stage.connections[0].write_eof()  # and the loop gets no turn to notice, as in a frozen instance
    assert await order(client, actor) == MENU
    assert actor.methods.count("tools/call") == 2


@pytest.mark.parametrize("status", [301, 307, 308])
async def test_a_redirect_within_the_origin_is_followed_and_remembered(stage, client, status):
    actor = stage.add()
    actor.habits["*"] = lambda x: actor.behave(x) if x.path.endswith("/") else x.send(status=status, location="mcp/")
    await order(client, actor)
    actor.seen.clear()
    assert await order(client, actor) == MENU
    assert actor.methods == ["tools/call"]


async def test_a_redirect_loop_ends(stage, client):
    actor = stage.add(habits={"*": lambda x: x.send(status=307, location=x.path)})
    assert "loop" in str(await failure(search(client, actor)))


async def test_a_client_outlives_its_event_loop(stage, client):
    actor = stage.add(sessions=set())

    async def call_and_leave():
        return await search(client, actor)

    for _ in range(2):
        assert await asyncio.to_thread(asyncio.run, call_and_leave()) == MENU
    assert actor.methods.count("initialize") == 1


async def test_a_closed_port_is_reported_as_never_reached(client):
    async with staged() as gone:
        actor = gone.add()
    error = await failure(order(client, actor))
    assert (error.code, error.may_have_landed) == ("entity_unreachable", False)


async def test_cookies_and_proxies_are_ignored(stage, client, monkeypatch):
    actor = stage.add(habits={"tools/call": lambda x: x.send(x.reply(), set_cookie="who=you")})
    async with staged() as proxy:
        monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{proxy.port}")
        await search(client, actor)
        await search(client, actor)
    assert "cookie" not in actor.seen[-1].headers
    assert proxy.connections == []

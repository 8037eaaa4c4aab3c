import asyncio

import pytest

from tests.orchestrator.client.conftest import failure, order, search, until
from tests.support.stage import MENU

pytestmark = pytest.mark.slow

FAILING = {"tools/call": lambda x: x.send(status=500)}


def soon():
    return asyncio.get_running_loop().time() + 0.1


async def drip(x):
    await x.stream(end=False)
    while not x.writer.is_closing():
        x.writer.write(b"3\r\n:\n\n\r\n")
        await asyncio.sleep(0.01)


async def fail(client, actor, times):
    return [(await failure(search(client, actor))).code for _ in range(times)]


@pytest.mark.parametrize("habit", [lambda x: x.hang(), drip])
async def test_the_deadline_ends_a_call_whether_it_is_silent_or_dripping(stage, client, habit):
    actor = stage.add(habits={"tools/call": habit})
    await client.tools(actor.entity())
    error = await failure(order(client, actor, deadline=soon()))
    assert (error.code, error.may_have_landed) == ("entity_timeout", True)


async def test_a_timeout_before_the_call_was_sent_says_that_it_did_not_land(stage, client):
    actor = stage.add(habits={"initialize": lambda x: x.hang()})
    error = await failure(order(client, actor, deadline=soon()))
    assert (error.code, error.may_have_landed) == ("entity_timeout", False)


async def test_a_deadline_already_spent_sends_nothing(stage, client):
    actor = stage.add()
    assert not (await failure(order(client, actor, deadline=soon() - 1))).may_have_landed
    assert actor.seen == []


async def test_a_slow_entity_holds_at_most_its_own_share_of_connections(stage, client):
    full = asyncio.Event()

    async def hang(x):
        if slow.methods.count("tools/call") == 64:
            full.set()
        await x.hang()

    slow = stage.add("slow", habits={"tools/call": hang})
    waiting = [asyncio.create_task(search(client, slow)) for _ in range(100)]
    await full.wait()
    assert await search(client, stage.add("quick")) == MENU
    assert slow.methods.count("tools/call") == 64
    for task in waiting:
        task.cancel()
    await asyncio.wait(waiting)


async def test_idle_connections_are_bounded(stage, client, monkeypatch):
    monkeypatch.setattr("orchestrator.client.transports.pool.MAX_IDLE_CONNECTIONS", 3)
    together = asyncio.Barrier(8)

    async def answer_together(x):
        await together.wait()
        await x.send(x.reply())

    actor = stage.add(habits={"tools/call": answer_together})
    for _ in range(2):
        await asyncio.gather(*(search(client, actor) for _ in range(8)))
    assert len(stage.connections) == 8 + 5


async def test_the_least_recently_used_entity_is_forgotten(stage, client, monkeypatch):
    monkeypatch.setattr("orchestrator.client.entity_client.MAX_ENTITY_STATES", 2)
    a, b, c = (stage.add(id).entity() for id in "abc")
    for entity in (a, b, a, c):
        await client.tools(entity)
    assert [client.known_tools(entity) is not None for entity in (a, b, c)] == [True, False, True]


async def test_after_three_failures_an_entity_rests_and_is_then_tried_again(stage, client, clock):
    actor = stage.add(habits=dict(FAILING))
    assert await fail(client, actor, 4) == ["entity_unreachable"] * 3 + ["entity_resting"]
    assert actor.methods.count("tools/call") == 3
    assert "HTTP 500" in str(await failure(search(client, actor)))
    actor.habits.clear()
    clock.now += 10
    assert [await search(client, actor) for _ in range(2)] == [MENU] * 2


async def test_only_one_caller_tries_a_rested_entity_and_a_failed_try_doubles_the_rest(stage, client, clock):
    actor = stage.add(habits=FAILING)
    await fail(client, actor, 3)
    clock.now += 10
    errors = await asyncio.gather(*(failure(search(client, actor)) for _ in range(3)))
    assert [error.code for error in errors] == ["entity_unreachable", "entity_resting", "entity_resting"]
    assert "20 s" in str(await failure(search(client, actor)))


async def test_many_simultaneous_failures_are_one_outage(stage, client):
    actor = stage.add(habits=FAILING)
    await asyncio.gather(*(failure(search(client, actor)) for _ in range(10)))
    assert "10 s" in str(await failure(search(client, actor)))


async def test_refusals_and_scattered_failures_do_not_open_the_breaker(stage, client):
    actor = stage.add(habits={"tools/call": lambda x: x.send(x.error(-32602, "No"))})
    assert await fail(client, actor, 5) == ["entity_refused"] * 5
    for _ in range(3):
        actor.habits = FAILING
        assert await fail(client, actor, 2) == ["entity_unreachable"] * 2
        actor.habits = {}
        await search(client, actor)


async def test_one_failing_tool_does_not_shut_the_others(stage, client):
    actor = stage.add(habits=FAILING)
    await fail(client, actor, 3)
    actor.habits = {}
    assert await order(client, actor) == MENU


async def test_a_fresh_list_asks_even_a_resting_entity_and_wakes_it(stage, client):
    actor = stage.add(habits={"*": lambda x: x.send(status=503)})
    codes = [(await failure(client.tools(actor.entity()))).code for _ in range(4)]
    assert codes[-1] == "entity_resting"
    actor.habits = {}
    assert await client.tools(actor.entity(), fresh=True) is await client.tools(actor.entity())


@pytest.mark.parametrize("status", [400, 404, 413, 422, 500])
async def test_one_callers_arguments_rest_nobody_else(stage, client, status):
    def choke(x):
        return x.send(b'{"error": "bad"}', status) if x.message["params"]["arguments"] else x.send(x.reply())

    actor = stage.add(habits={"tools/call": choke})
    for _ in range(5):
        await failure(client.call_in_session(actor.entity(), "search_dishes", {"people": "many"}, repeatable=True))
        await failure(client.call(actor.entity(), "search_dishes", {"people": "many"}, repeatable=True))
    assert await search(client, actor) == MENU
    assert (await client.call_in_session(actor.entity(), "search_dishes", {}, repeatable=True)).result == MENU


async def test_hung_calls_to_one_tool_do_not_queue_another(stage, client):
    actor = stage.add()
    actor.habits["tools/call"] = lambda x: x.hang() if x.message["params"]["name"] == "order_dish" else actor.behave(x)
    hung = [asyncio.create_task(order(client, actor)) for _ in range(70)]
    await until(lambda: actor.methods.count("tools/call") == 64)
    assert await search(client, actor) == MENU
    for task in hung:
        task.cancel()
    await asyncio.wait(hung)


async def test_time_in_our_own_queue_is_no_failure_and_sends_nothing(stage, connect, monkeypatch):
    monkeypatch.setattr("orchestrator.client.entity_state.MAX_CALLS_IN_FLIGHT", 1)
    client, actor = connect(timeout_s=2), stage.add(habits={"tools/call": lambda x: x.hang()})
    ahead = asyncio.create_task(search(client, actor, deadline=soon() + 60))
    await until(lambda: "tools/call" in actor.methods)
    errors = await asyncio.gather(*(failure(search(client, actor)) for _ in range(4)))
    assert {(error.code, error.may_have_landed) for error in errors} == {("entity_timeout", False)}
    ahead.cancel()
    actor.habits = {}
    assert await search(client, actor) == MENU


async def test_a_timeout_while_connecting_says_that_the_call_did_not_land(stage, client, monkeypatch):
    actor = stage.add()
    await search(client, actor)
    stage.connections[0].write_eof()
    monkeypatch.setattr(asyncio, "open_connection", lambda *_: asyncio.Event().wait())
    error = await failure(order(client, actor, deadline=soon()))
    assert (error.code, error.may_have_landed) == ("entity_timeout", False)

"""Each caller has their own session, and goes on with it or answers a question on any instance."""

import asyncio
import os
import time
from base64 import urlsafe_b64decode

import pytest

from tests.orchestrator.client import sdk_server
from tests.orchestrator.client.conftest import failure, order, search, until
from tests.orchestrator.client.test_real_servers import process, serving, without_the_new_era
from tests.support.product import KEEPER, text_of
from tests.support.stage import MENU, event, tool

SECRET = "a secret that two instances share"
FORM = {"message": "Which seat?", "requestedSchema": {"type": "object", "properties": {"seat": {"type": "string"}}}}
WINDOW = {"action": "accept", "content": {"seat": "window"}}


@pytest.fixture
def shop(stage):
    carts = {}

    def keep_cart(x):
        cart = carts.setdefault(x.headers["mcp-session-id"], {})
        cart.update(x.message["params"]["arguments"])
        return x.send(x.reply({"content": [], "structuredContent": {"cart": cart}}))

    tools = [tool("add_to_cart", ["dish"]), tool("checkout"), tool("list_dishes")]
    return stage.add("shop", tools=tools, sessions=set(), habits={"tools/call": keep_cart})


@pytest.mark.parametrize("secret", ["s" * 32, ""])
async def test_a_cart_is_its_callers_alone_and_goes_on_at_another_instance(start, shop, secret):
    one, other = start(GTA7_SECRET=secret), start(GTA7_SECRET=secret)
    await one.call("register_entity", id="shop", name="Shop", endpoint=shop.endpoint, **KEEPER)
    added = await one.result("call_entity_tool", entityId="shop", tool="add_to_cart", arguments={"dish": "moqueca"})
    handle = added["structuredContent"]["citySession"]
    assert handle in text_of(added)
    for name in ("checkout", "list_dishes"):
        assert (await one.call("call_entity_tool", entityId="shop", tool=name))["cart"] == {}
        mine = await other.call("call_entity_tool", entityId="shop", tool=name, session=handle)
        assert mine["cart"] == {"dish": "moqueca"}


async def test_a_handle_hides_the_session_id_and_serves_one_entity_for_an_hour(stage, client, shop, monkeypatch):
    handle = (await client.call_in_session(shop.entity(), "checkout", {})).session
    assert next(iter(shop.sessions)).encode() not in urlsafe_b64decode(handle + "==")
    refused = [(stage.add("other").entity(), handle), (shop.entity(), handle[:-4]), (shop.entity(), "não")]
    for entity, session in refused:
        assert (
            await failure(client.call_in_session(entity, "checkout", {}, session=session))
        ).code == "session_expired"
    [first] = shop.sessions
    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    assert "60 minutes" in str(await failure(client.call_in_session(shop.entity(), "checkout", {}, session=handle)))
    await client.call_in_session(shop.entity(), "checkout", {})
    await until(lambda: first not in shop.sessions)


@pytest.mark.parametrize(
    "habit",
    [
        lambda x: x.send(x.reply({"isError": True})),
        lambda x: x.send(x.error(-32602, "No")),
        lambda x: x.send(status=500),
        lambda x: x.send(b"Hello", kind="text/plain"),
    ],
)
async def test_a_session_that_nobody_holds_a_handle_to_is_ended(stage, client, habit):
    actor = stage.add(sessions=set(), habits={"tools/call": habit})
    await asyncio.gather(client.call_in_session(actor.entity(), "order_dish", {}), return_exceptions=True)
    assert "tools/call" in actor.methods
    await until(lambda: not actor.sessions)


async def test_a_caller_can_end_a_session(client, shop):
    await client.end_session(shop.entity(), (await client.call_in_session(shop.entity(), "checkout", {})).session)
    await until(lambda: not shop.sessions)


async def test_a_stateless_entity_needs_no_handshake_and_no_handle_for_a_caller(stage, client):
    actor = stage.add()
    await search(client, actor)
    actor.seen.clear()
    assert (await client.call_in_session(actor.entity(), "order_dish", {})).session is None
    assert actor.methods == ["tools/call"]


@pytest.mark.parametrize("era", ["2026", "handshake"])
@pytest.mark.parametrize("instances", ["one", "many"])
async def test_the_sdks_two_questions_are_answered_and_it_books_once(connect, era, instances):
    booked = []
    app = sdk_server.build_asking(booked).streamable_http_app()
    answers = iter([WINDOW, {"action": "accept", "content": {"sure": True}}])
    async with serving(app if era == "2026" else without_the_new_era(app)) as entity:
        asked, more, clients = [], {}, [connect(secret=SECRET) for _ in range(3)]
        for client in clients if instances == "many" else clients[:1] * 3:
            outcome = await client.call_in_session(entity, "book_seat", {"show": "Tosca"}, **more)
            if not outcome.questions:
                break
            [question] = outcome.questions
            asked.append((question.message, list(question.schema["properties"]), list(booked)))
            more = {"session": outcome.session, "answers": {question.key: next(answers)}}
        for client in clients:
            await client.aclose()
    assert asked == [("Which seat?", ["seat"], []), ("Book the window seat?", ["sure"], [])]
    assert (outcome.result["content"][0]["text"], booked) == ("Booked", [("Tosca", "window")])


async def test_a_local_process_can_ask_too(connect):
    client, entity = connect(timeout_s=60, process_environment=os.environ), process("-c", sdk_server.ASKS_OVER_STDIO)
    asked = await client.call_in_session(entity, "book_seat", {})
    answers = {asked.questions[0].key: WINDOW}
    done = await client.call_in_session(entity, "book_seat", {}, session=asked.session, answers=answers)
    assert done.result == {"heard": WINDOW}


def asking(actor, params, *, on_own_stream=False):
    async def ask(x):
        question = event(
            {"jsonrpc": "2.0", "id": f"q{x.message['id']}", "method": "elicitation/create", "params": params}
        )
        await x.stream(end=False)
        ([seen for seen in actor.seen if seen.verb == "GET"][-1] if on_own_stream else x).chunk(question)
        await until(lambda: x.reader.at_eof() or actor.seen[-1].message.get("id") == f"q{x.message['id']}")
        x.chunk(event(x.reply({"heard": actor.seen[-1].message.get("result")})))

    actor.habits |= {"tools/call": ask, "GET": lambda x: x.stream(end=False)}
    return actor


@pytest.mark.parametrize("on_own_stream", [False, True])
async def test_a_question_reaches_the_caller_of_call_entity_tool(product, stage, on_own_stream):
    actor = asking(stage.add(tools=[tool("book_seat")], sessions=set()), FORM, on_own_stream=on_own_stream)
    await product.call("register_entity", id="hall", name="Hall", endpoint=actor.endpoint, **KEEPER)
    call = {"entityId": "hall", "tool": "book_seat"}
    asked = (await product.result("call_entity_tool", **call))["structuredContent"]
    [question] = asked["questions"]
    assert (asked["error"]["code"], question["requestedSchema"]) == ("input_required", FORM["requestedSchema"])
    call |= {"session": asked["session"], "answers": {question["key"]: {"seat": "window"}}}
    assert (await product.refusal("call_entity_tool", **call, arguments={"seats": 9}))["code"] == "invalid"
    assert not (await product.result("call_entity_tool", **call))["isError"]
    assert (actor.seen[-1].message["result"], actor.methods.count("tools/call")) == (WINDOW, 1)


@pytest.mark.parametrize(("is_error", "calls"), [(False, 1), (True, 2)])
async def test_a_tool_that_stopped_waiting_is_called_again_only_if_it_failed(stage, client, is_error, calls):
    actor = asking(stage.add(sessions=set()), FORM)
    asked = await client.call_in_session(actor.entity(), "book_seat", {})
    [call] = [x for x in actor.seen if x.method == "tools/call"]
    call.chunk(event(call.reply({"isError": is_error})))
    await until(call.reader.at_eof)
    await asyncio.sleep(0.01)
    answers = {asked.questions[0].key: WINDOW}
    done = await client.call_in_session(actor.entity(), "book_seat", {}, session=asked.session, answers=answers)
    assert done.result == ({"heard": WINDOW} if is_error else {"isError": False})
    assert actor.methods.count("tools/call") == calls


async def test_another_instance_cancels_the_waiting_call_before_it_repeats_it(stage, connect):
    actor = asking(stage.add(sessions=set()), FORM)
    asked = await connect(secret=SECRET).call_in_session(actor.entity(), "book_seat", {})
    more = {"session": asked.session, "answers": {asked.questions[0].key: WINDOW}}
    assert (await connect(secret=SECRET).call_in_session(actor.entity(), "book_seat", {}, **more)).result
    first, cancellation, _ = (x.message for x in actor.seen if x.method in ("tools/call", "notifications/cancelled"))
    assert cancellation["params"] == {"requestId": first["id"]}


async def test_an_answer_does_not_serve_for_a_question_that_has_changed(stage, connect):
    actor = asking(stage.add(), FORM | {"message": "Pay 80?"})
    client = connect(secret=SECRET)
    first = await connect(secret=SECRET).call_in_session(actor.entity(), "book_seat", {})
    asking(actor, FORM | {"message": "Pay 120?"})
    answers = {first.questions[0].key: WINDOW}
    second = await client.call_in_session(actor.entity(), "book_seat", {}, session=first.session, answers=answers)
    assert [question.message for question in second.questions] == ["Pay 120?"]


@pytest.mark.parametrize(("url", "is_passed_on"), [("https://pay.example/1", True), ("javascript:alert(1)", False)])
async def test_a_link_that_the_user_must_visit_is_a_question(stage, client, url, is_passed_on):
    data = {"elicitations": [{"mode": "url", "message": "Pay", "url": url}]}
    actor = stage.add(habits={"tools/call": lambda x: x.send(x.error(-32042, "Visit", data=data))})
    call = client.call_in_session(actor.entity(), "book_seat", {})
    if is_passed_on:
        assert [question.url for question in (await call).questions] == [url]
    else:
        assert (await failure(call)).code == "entity_refused"


async def test_a_result_with_only_a_request_state_is_retried_with_it(stage, client):
    def later(x):
        rounds = int(x.message["params"].get("requestState", 0))
        waiting = {"resultType": "input_required", "requestState": str(rounds + 1)}
        return x.send(x.reply(MENU if rounds == 2 else waiting))

    assert await order(client, stage.add(habits={"tools/call": later})) == MENU


async def test_the_citys_own_call_names_a_question_as_a_refusal(stage, client):
    asks = {"resultType": "input_required", "inputRequests": {"a": {"method": "elicitation/create", "params": FORM}}}
    error = await failure(search(client, stage.add(result=asks)))
    assert (error.code, "Which seat?" in str(error)) == ("entity_refused", True)


async def test_removing_an_entity_ends_the_shared_session(product, shop):
    await product.call("register_entity", id="shop", name="Shop", endpoint=shop.endpoint, **KEEPER)
    await product.call("call_entity_tool", entityId="shop", tool="list_dishes")
    assert shop.sessions
    await product.call("remove_entity", id="shop", **KEEPER)
    await until(lambda: not shop.sessions)

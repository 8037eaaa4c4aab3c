"""Habits of real servers, each in its several forms."""

import asyncio
import json
import time
from email.utils import formatdate

import pytest

from tests.orchestrator.client.conftest import failure, order, search, until
from tests.support.stage import MENU, SSE, event, tool

pytestmark = pytest.mark.slow

TO_A_STRANGER = {
    "400": lambda x: x.send(b"Bad Request", 400, "text/plain"),
    "401": lambda x: x.send(b"Unauthorized", 401, "text/plain"),
    "403": lambda x: x.send(status=403),
    "404 with a page": lambda x: x.send(b"<title>Not Found</title>", 404, "text/html"),
    "409": lambda x: x.send(b'{"error": "Conflito"}', 409),
    "500": lambda x: x.send(status=500),
    "503": lambda x: x.send(status=503),
    "hanging up": lambda x: x.hang_up(),
    "an error in a 200": lambda x: x.send(x.error(-32001, "Sessão desconhecida")),
    "invalid params in a 200": lambda x: x.send(x.error(-32602, "Invalid request parameters")),
}


def restarted(actor, turn_away):
    def habit(x):
        is_stranger = "mcp-session-id" in x.headers and x.headers["mcp-session-id"] not in actor.sessions
        return turn_away(x) if is_stranger else actor.behave(x)

    actor.sessions.clear()
    actor.habits["*"] = habit


@pytest.mark.parametrize("form", TO_A_STRANGER)
async def test_the_first_search_after_a_restart_is_answered(stage, client, form):
    actor = stage.add(sessions=set())
    await search(client, actor)
    restarted(actor, TO_A_STRANGER[form])
    assert await search(client, actor) == MENU


@pytest.mark.parametrize("form", TO_A_STRANGER)
async def test_a_callers_forgotten_session_is_named_and_never_replaced(stage, client, form):
    actor = stage.add(sessions=set())
    handle = (await client.call_in_session(actor.entity(), "add_to_cart", {})).session
    restarted(actor, TO_A_STRANGER[form])
    error = await failure(client.call_in_session(actor.entity(), "checkout", {}, session=handle))
    assert error.code == "session_expired" or error.may_have_landed
    assert (actor.methods.count("initialize"), actor.methods.count("tools/call")) == (1, 2)


async def test_a_session_in_which_nothing_is_answered_is_given_up(stage, connect, clock):
    client, actor = connect(timeout_s=1), stage.add(sessions=set())
    await search(client, actor)
    restarted(actor, lambda x: x.hang())
    await asyncio.gather(*(failure(search(client, actor)) for _ in range(3)))
    clock.now += 10
    assert await search(client, actor) == MENU


@pytest.mark.parametrize("status", [400, 401, 404, 422, 500])
async def test_a_failed_search_does_not_cost_the_others_their_session(stage, client, status):
    actor = stage.add(sessions=set(), habits={"tools/call": lambda x: x.send(b'{"detail": "No such dish"}', status)})
    assert "No such dish" in str(await failure(search(client, actor)))
    assert (actor.methods.count("initialize"), actor.methods.count("tools/call")) == (1, 1)


@pytest.mark.parametrize("status", [400, 401, 403, 404, 405, 415, 429, 501])
async def test_a_refused_probe_falls_back_to_the_handshake(stage, client, status):
    assert await search(client, stage.add(habits={"server/discover": lambda x: x.send(status=status)})) == MENU


@pytest.mark.parametrize(
    ("refuse", "offers"),
    [
        (lambda x: x.send(x.error(-32602, "Unsupported", data={"supported": ["2024-11-05"]})), 2),
        (lambda x: x.send(x.error(-32022, "Use 2024-11-05", addressed=False), 400), 2),
        (lambda x: x.send(x.error(-32603, "No")), 4),
        (lambda x: x.send(b"Unsupported protocol version", 400, "text/plain"), 4),
    ],
)
async def test_older_versions_are_offered_and_the_accepted_one_is_remembered(stage, client, refuse, offers):
    def initialize(x):
        return actor.behave(x) if x.message["params"]["protocolVersion"] == actor.version else refuse(x)

    actor = stage.add(sessions=set(), version="2024-11-05", habits={"initialize": initialize})
    assert [await search(client, actor), await order(client, actor)] == [MENU] * 2
    assert actor.methods.count("initialize") == offers + 1


async def test_a_version_that_is_echoed_and_then_refused_is_not_offered_again(stage, client):
    actor = stage.add(habits={"initialize": lambda x: x.send(x.reply(x.message["params"]))})
    assert await search(client, actor) == MENU


@pytest.mark.parametrize("habit", [lambda x: x.hang(), lambda x: x.stream(b": open\n\n", end=False)])
async def test_an_unanswered_notification_holds_nothing_up(stage, client, habit):
    assert await search(client, stage.add(sessions=set(), habits={"notifications/initialized": habit})) == MENU


@pytest.mark.parametrize(
    "habit",
    [
        lambda x: x.send(x.error(-32602, "Invalid params", data={"why": "Closed on Mondays"})),
        lambda x: x.send(x.error(-32000, "", data="Closed on Mondays", addressed=False), 400),
        lambda x: x.send(b"Closed on Mondays", 409, "text/plain"),
        lambda x: x.send(b"<html><style>p{}</style><h1>Closed on Mondays</h1>", 500, "text/html"),
        lambda x: x.send(b'{"detail": [{"loc": ["day"], "msg": "Closed on Mondays"}]}', 422),
        lambda x: x.send(json.dumps({"trace": "x" * 999, "error": {"message": "Closed on Mondays"}}).encode(), 402),
        lambda x: x.send(b'{"motivo": "Closed on Mondays"}', 403),
    ],
)
async def test_the_reason_for_a_refusal_reaches_the_caller(stage, client, habit):
    error = str(await failure(order(client, stage.add(habits={"tools/call": habit}))))
    assert "Closed on Mondays" in error
    assert "endpoint's path" not in error


@pytest.mark.parametrize("cut", [b"", b'id: 2\ndata: {"jsonrpc": "2.'])
async def test_a_broken_stream_is_resumed_from_its_last_whole_event(stage, client, cut):
    async def break_off(x):
        await x.stream(b"id: 1\ndata:\n\n" + cut, end=False)
        await x.hang_up()

    actor = stage.add(habits={"tools/call": break_off})
    actor.habits["GET"] = lambda x: x.stream(event(actor.seen[-2].reply()))
    assert await order(client, actor) == MENU
    assert (actor.methods.count("tools/call"), actor.seen[-1].headers["last-event-id"]) == (1, "1")


@pytest.mark.parametrize(
    ("kind", "encoding"),
    [
        ("application/json; charset=ISO-8859-1", "cp1252"),
        ('application/json;Charset="windows-1252"', "cp1252"),
        ("application/json; charset=ISO-8859-1", "utf-8"),
        ("application/json; charset=utf-16", "utf-16"),
        ("application/json; charset=UTF-16BE", "utf-16-be"),
        ("application/json; charset=unicode_escape", "utf-8"),
        (f"{SSE}; charset=iso-8859-15", "iso-8859-15"),
        (f"{SSE}; charset=utf-16le", "utf-16-le"),
    ],
)
async def test_a_declared_charset_is_read(stage, client, kind, encoding):
    def reply(x):
        body = x.reply({"dish": "Pão €8"})
        return x.send((event(body) if SSE in kind else body).decode().encode(encoding), kind=kind)

    assert await search(client, stage.add(habits={"tools/call": reply})) == {"dish": "Pão €8"}


@pytest.mark.parametrize(
    "habit",
    [
        lambda x: x.send(status=429, retry_after="600"),
        lambda x: x.send(x.error(-32000, "Slow down"), 429, retry_after="600"),
        lambda x: x.send(status=503, retry_after=formatdate(time.time() + 600, usegmt=True)),
    ],
)
@pytest.mark.parametrize("method", ["server/discover", "initialize", "tools/call"])
async def test_retry_after_is_obeyed_and_passed_on(stage, client, clock, habit, method):
    actor = stage.add(habits={method: habit})
    errors = [await failure(search(client, actor)) for _ in range(3)]
    assert all(error.details["retryAfter"] > 500 for error in errors)
    assert actor.methods.count(method) == 1
    actor.habits = {}
    clock.now += 601
    assert await search(client, actor) == MENU


CHANGED = b'data: {"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}\n\n'


@pytest.mark.parametrize(
    "habit",
    [
        lambda x: x.send(x.error(-32602, "Tool search_dishes not found")),
        lambda x: x.send(x.error(-32601, "Ferramenta desconhecida")),
        lambda x: x.send(x.reply({"isError": True, "content": [{"type": "text", "text": "Unknown tool: search"}]})),
        lambda x: x.stream(CHANGED, event(x.reply())),
    ],
)
async def test_a_tool_list_that_the_entity_contradicts_is_read_again(stage, client, habit):
    actor = stage.add(habits={"tools/call": habit})
    await client.tools(actor.entity())
    actor.tools = [tool("list_new")]
    await asyncio.gather(search(client, actor), return_exceptions=True)
    assert [found.name for found in await client.tools(actor.entity())] == ["list_new"]


@pytest.mark.parametrize("method", ["ping", "roots/list", "sampling/createMessage", "elicitation/create"])
async def test_a_stateless_servers_request_is_answered(stage, client, method):
    async def ask_first(x):
        await x.stream(event({"jsonrpc": "2.0", "id": "q", "method": method}), end=False)
        await until(lambda: any(seen.message.get("id") == "q" for seen in actor.seen))
        x.chunk(event(x.reply()))

    actor = stage.add(habits={"tools/call": ask_first})
    assert await search(client, actor) == MENU


@pytest.mark.parametrize("sessions", [None, set()])
@pytest.mark.parametrize("call", [search, order])
async def test_a_call_that_is_given_up_is_cancelled(stage, client, sessions, call):
    actor = stage.add(sessions=sessions, habits={"tools/call": lambda x: x.hang()})
    task = asyncio.create_task(call(client, actor))
    await until(lambda: "tools/call" in actor.methods)
    task.cancel()
    await until(lambda: "notifications/cancelled" in actor.methods)
    by_method = {x.method: x.message for x in actor.seen}
    assert by_method["notifications/cancelled"]["params"] == {"requestId": by_method["tools/call"]["id"]}


ENDPOINT = b"event: endpoint\ndata: /messages?session=1\n\n"


@pytest.mark.parametrize(
    "post",
    [
        lambda x: x.send(status=405),
        lambda x: x.send(b"Cannot POST /sse", 404, "text/plain"),
        lambda x: x.send(b"sessionId is required", 400, "text/plain"),
        lambda x: x.stream(ENDPOINT, end=False),
    ],
)
async def test_the_old_sse_transport_is_named(stage, client, post):
    actor = stage.add(habits={"*": post, "GET": lambda x: x.stream(ENDPOINT, end=False)})
    assert "old HTTP+SSE transport" in str(await failure(client.tools(actor.entity())))


async def test_an_empty_cursor_is_a_cursor(stage, client):
    pages = {None: {"tools": [tool("a")], "nextCursor": ""}, "": {"tools": [tool("b")]}}
    actor = stage.add(habits={"tools/list": lambda x: x.send(x.reply(pages[x.message["params"].get("cursor")]))})
    assert [found.name for found in await client.tools(actor.entity())] == ["a", "b"]

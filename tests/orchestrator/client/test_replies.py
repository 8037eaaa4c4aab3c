import asyncio
import gzip
import json
import tracemalloc
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator.client import EntityError, shared_reply_budget
from orchestrator.client.messages import decode
from orchestrator.client.transports.body import EventStream
from tests.orchestrator.client.conftest import failure, order, search
from tests.support.stage import MENU, SSE

NOTE = b'data: {"jsonrpc":"2.0","method":"notifications/progress","params":{}}\n\n'
STRAY = b'data: {"jsonrpc":"2.0","id":"other","result":{}}\n\n'


def spread(reply, ending):
    return b"".join(b"data:" + line + ending for line in json.dumps(json.loads(reply), indent=1).encode().splitlines())


FRAMINGS = {
    "json with a byte order mark": lambda x: x.send(b"\xef\xbb\xbf\n" + x.reply()),
    "json labelled as events": lambda x: x.send(x.reply(), kind=SSE),
    "json labelled as text": lambda x: x.send(x.reply(), kind="text/plain"),
    "a batch of one": lambda x: x.send(b"[" + x.reply() + b"]"),
    "events labelled as json": lambda x: x.send(b"data: " + x.reply() + b"\n\n"),
    "a priming event and comments": lambda x: x.stream(b"id: 1\ndata:\n\n: hi\n\n", b"data: " + x.reply() + b"\n\n"),
    "several lines ending in CRLF": lambda x: x.stream(spread(x.reply(), b"\r\n") + b"\r\n"),
    "several lines ending in CR": lambda x: x.stream(spread(x.reply(), b"\r") + b"\r", end=False),
    "no final blank line": lambda x: x.stream(b"event: message\ndata: " + x.reply()),
    "other messages first": lambda x: x.stream(NOTE, STRAY, b"data: not json\n\n", b"data: " + x.reply() + b"\n\n"),
    "a stream left open": lambda x: x.stream(b"data: " + x.reply() + b"\n\n", end=False),
    "a byte at a time": lambda x: x.stream(*(bytes([b]) for b in b"\xef\xbb\xbfdata: " + x.reply() + b"\r\n\r\n")),
    "gzip": lambda x: x.send(gzip.compress(x.reply()), content_encoding="gzip"),
    "gzip in members": lambda x: x.send(
        b"".join(map(gzip.compress, (NOTE, b"", b"", b"data: " + x.reply(), b"\n\n"))), content_encoding="gzip"
    ),
    "deflate": lambda x: x.send(zlib.compress(x.reply()), content_encoding="deflate"),
}


@pytest.mark.parametrize("framing", FRAMINGS)
async def test_a_reply_is_read_however_it_is_framed(stage, client, framing):
    assert await search(client, stage.add(habits={"tools/call": FRAMINGS[framing]})) == MENU


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.text("ab {}:\u2028", min_size=1), min_size=1), st.sampled_from(["\n", "\r", "\r\n"]), st.integers(1, 9)
)
def test_events_read_the_same_wherever_the_chunks_are_cut(texts, ending, size):
    wire = "".join(f"data: {text}{ending}data: more{ending}{ending}" for text in texts).encode()
    events = EventStream()
    read = [text for start in range(0, len(wire), size) for text in events.feed(wire[start : start + size])]
    assert read == [f"{text}\nmore".encode() for text in texts]


async def test_a_question_from_the_server_is_answered_and_not_taken_for_the_reply(stage, client):
    async def ping_first(x):
        ping = json.dumps({"jsonrpc": "2.0", "id": x.message["id"], "method": "ping"}).encode()
        await x.stream(b"data: " + ping + b"\n\ndata: " + x.reply() + b"\n\n")

    actor = stage.add(sessions=set(), habits={"tools/call": ping_first})
    assert await search(client, actor) == MENU
    assert actor.seen[-1].message == {"jsonrpc": "2.0", "id": actor.seen[-2].message["id"], "result": {}}


async def test_a_stream_that_the_server_closes_early_is_resumed_without_calling_again(stage, client):
    actor = stage.add(habits={"tools/call": lambda x: x.stream(b"id: e-7\nretry: 1\ndata:\n\n")})
    actor.habits["GET"] = lambda x: x.stream(b"data: " + actor.seen[-2].reply() + b"\n\n")
    assert await order(client, actor) == MENU
    assert actor.methods[-2:] == ["tools/call", "GET"]
    assert actor.seen[-1].headers["last-event-id"] == "e-7"


@pytest.mark.parametrize(
    ("sent", "read"),
    [
        (rb'"a\ud83d b\uDC00"', "a\ufffd b\ufffd"),
        (rb'"\ud83d\ude00 \\ud83d"', "😀 \\ud83d"),
        (b'"caf\xe9"', "caf\ufffd"),
        (b'"\xed\xa0\xbd"', "\ufffd" * 3),
        (rb'{"\udfff": 1}', {"\ufffd": 1}),
        (b"[NaN, Infinity, -Infinity, 1e999, 1.5, 7]", [None, None, None, None, 1.5, 7]),
        (b"9" * 5000, None),
    ],
    ids=range(7),
)
async def test_what_json_cannot_carry_is_mended(stage, client, sent, read):
    actor = stage.add(habits={"tools/call": lambda x: x.send(x.reply({"value": "?"}).replace(b'"?"', sent))})
    assert await search(client, actor) == {"value": read}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([r"\ud83d", r"\uDE00", r"\\", "ud800", r"\u0041", "é"])))
def test_any_mix_of_escapes_can_be_written_as_utf8(pieces):
    [message] = decode('{"text": "' + "".join(pieces) + '"}')
    assert json.loads(json.dumps(message, ensure_ascii=False).encode()) == message


@pytest.mark.parametrize(("depth", "accepted"), [(63, True), (64, False), (100_000, False)])
async def test_nesting_stops_at_the_limit(stage, client, depth, accepted):
    nested = b"[" * depth + b"]" * depth
    actor = stage.add(habits={"tools/call": lambda x: x.send(x.reply({"value": "?"}).replace(b'"?"', nested))})
    if accepted:
        assert await search(client, actor) == {"value": json.loads(nested)}
    else:
        assert "64 levels" in str(await failure(search(client, actor)))


async def test_a_reply_under_the_cap_is_read_and_one_over_it_is_refused(stage, client):
    assert len((await search(client, stage.add(result={"text": "x" * 4_000_000})))["text"]) == 4_000_000
    error = await failure(order(client, stage.add(result={"text": "x" * 4_200_000})))
    assert (error.code, error.may_have_landed, "4 MB" in str(error)) == ("entity_too_large", True, True)


async def test_long_replies_to_one_request_share_a_budget_that_short_ones_never_need(stage, client):
    long = [stage.add(f"long{number}", result={"text": "x" * 3_000_000}) for number in range(6)]
    short = stage.add("short", result={"text": "x" * 200_000})
    with shared_reply_budget():
        outcomes = await asyncio.gather(*(search(client, actor) for actor in long), return_exceptions=True)
        refusals = [str(outcome) for outcome in outcomes if isinstance(outcome, EntityError)]
        assert len(refusals) == 3 and all("together over the limit of 8 MB" in refusal for refusal in refusals)
        assert await search(client, short)
    assert await search(client, long[0])


async def test_a_compressed_reply_is_not_inflated_past_the_cap(stage, client):
    packed = gzip.compress(b'{"text": "' + b"x" * 50_000_000, compresslevel=6)
    actor = stage.add(habits={"tools/call": lambda x: x.send(packed, content_encoding="gzip")})
    await client.tools(actor.entity())
    tracemalloc.start()
    try:
        error = await failure(search(client, actor))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "4 MB" in str(error)
    assert peak < 10_000_000


@pytest.mark.parametrize(
    ("habit", "code", "words"),
    [
        (
            lambda x: x.send(b"<script>x = {\nid: 1\n}</script>", kind="text/html"),
            "entity_not_mcp",
            "HTTP 200 (text/html)",
        ),
        (lambda x: x.send(b'{"hello": "world"}'), "entity_not_mcp", "application/json"),
        (lambda x: x.send(status=404), "entity_not_mcp", "HTTP 404"),
        (lambda x: x.send(status=405), "entity_not_mcp", "Streamable HTTP"),
        (lambda x: x.send(status=421), "entity_not_mcp", "allowed hosts"),
        (lambda x: x.send(status=401), "entity_login", "HTTP 401"),
        (lambda x: x.send(x.error(-32001, "No token"), 403), "entity_login", "No token"),
        (lambda x: x.send(status=302, location="/sso-api?next=1"), "entity_login", "Deployment Protection"),
        (lambda x: x.send(status=503), "entity_unreachable", "HTTP 503"),
        (lambda x: x.send(b"plain", content_encoding="gzip"), "entity_not_mcp", "gzip"),
        (lambda x: x.send(b"?", content_encoding="br"), "entity_not_mcp", "br"),
        (lambda x: x.send(x.reply([1])), "entity_not_mcp", "not a JSON object"),
        (lambda x: x.send(x.error(-32601, "Eh?")), "entity_not_mcp", "handshake"),
        (lambda x: x.hang_up(), "entity_unreachable", "broke off"),
    ],
)
async def test_each_kind_of_wrong_endpoint_is_named(stage, client, habit, code, words):
    error = await failure(order(client, stage.add(habits={"*": habit})))
    assert (error.code, error.may_have_landed) == (code, False)
    assert words in str(error)


async def test_a_refusal_is_quoted_briefly(stage, client):
    actor = stage.add(habits={"tools/call": lambda x: x.send(x.error(-32602, "Bad\ndate " + "x" * 9000))})
    error = await failure(order(client, actor))
    assert (error.code, error.may_have_landed) == ("entity_refused", False)
    assert "“Bad date xx" in str(error)
    assert len(str(error)) < 400

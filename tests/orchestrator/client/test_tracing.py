import pytest
from opentelemetry import trace

from tests.support.product import KEEPER

TRACE_ID, PARENT_ID = "ab" * 16, "cd" * 8
TRACEPARENT = f"00-{TRACE_ID}-{PARENT_ID}-01"
ASK = {"name": "orchestrate", "arguments": {"request": "dinner for Ana Lima"}}


@pytest.fixture
async def entities(product, stage):
    product.data.mkdir(exist_ok=True)
    (product.data / "entities.json").write_text("[]")
    actors = [stage.add("up"), stage.add("down", habits={"tools/call": lambda x: x.send(b"Ana Lima", 500)})]
    for actor in actors:
        await product.call("register_entity", id=actor.id, name="Inn", endpoint=actor.endpoint, tags=["food"], **KEEPER)
    return actors


@pytest.fixture
def exporter(entities, monkeypatch):
    sdk = pytest.importorskip("opentelemetry.sdk.trace")
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    provider, exporter = sdk.TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)
    return exporter


def last_call(actor):
    return [exchange for exchange in actor.seen if exchange.method == "tools/call"][-1]


@pytest.mark.parametrize("carrier", ["header", "meta"])
async def test_a_request_is_one_trace_with_a_span_for_each_entity(product, entities, exporter, carrier):
    if carrier == "meta":
        await product.rpc("tools/call", ASK | {"_meta": {"traceparent": TRACEPARENT}})
    else:
        await product.http.post("/api/tools/orchestrate", json=ASK["arguments"], headers={"traceparent": TRACEPARENT})
    spans = exporter.get_finished_spans()
    [root] = [span for span in spans if span.name == "tools/call orchestrate"]
    calls = {span.attributes["gta7.entity"]: span for span in spans if span.name == "tools/call search_dishes"}
    assert {f"{span.context.trace_id:032x}" for span in spans} == {TRACE_ID}
    assert f"{root.parent.span_id:016x}" == PARENT_ID
    assert [calls[id].attributes.get("error.type") for id in ("up", "down")] == [None, "entity_unreachable"]
    for actor in entities:
        expected, call = f"00-{TRACE_ID}-{calls[actor.id].context.span_id:016x}-01", last_call(actor)
        assert call.headers["traceparent"] == call.message["params"]["_meta"]["traceparent"] == expected
        assert calls[actor.id].parent.span_id == root.context.span_id
    assert "Lima" not in "".join(span.to_json() for span in spans)


async def test_without_a_provider_nothing_is_added_to_a_call(product, entities):
    await product.rpc("tools/call", ASK | {"_meta": {"traceparent": TRACEPARENT}})
    call = last_call(entities[0])
    assert ("traceparent" in call.headers, "_meta" in call.message["params"]) == (False, False)


async def test_no_span_holds_a_secret_from_an_address(product, exporter, monkeypatch):
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", trace.get_tracer_provider())
    await product.http.get("/api/entities/up/login/callback/x?code=a-secret-code")
    assert "a-secret-code" not in "".join(span.to_json() for span in exporter.get_finished_spans())

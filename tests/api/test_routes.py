import json

import pytest

from tests.support.product import WORD

LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
JSON = {"content-type": "application/json"}


@pytest.mark.parametrize("path", ["/mcp", "/mcp/", "/api/mcp", "/api/mcp/", "/mcp?v=2", "/mcp/city/"])
@pytest.mark.parametrize("accept", ["*/*", "application/json", "text/event-stream"])
async def test_any_spelling_of_the_address_and_any_accept_is_served(product, path, accept):
    response = await product.http.post(path, json=LIST, headers={"accept": accept})
    assert "orchestrate" in [tool["name"] for tool in response.json()["result"]["tools"]]


async def test_there_is_no_stream_to_wait_on(product):
    response = await product.http.get("/mcp", headers={"accept": "text/event-stream"})
    assert (response.status_code, response.headers["allow"]) == (405, "POST")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "city.example"}, 403),
        ({"host": "127.0.0.1.city.example"}, 403),
        ({"origin": "https://city.example"}, 403),
        ({"origin": "http://127.0.0.1:9999"}, 403),
        ({"origin": "null"}, 403),
        ({"x-forwarded-for": "203.0.113.9"}, 403),
        ({"forwarded": "for=203.0.113.9"}, 403),
        ({"content-type": "text/plain"}, 415),
        ({"origin": "http://127.0.0.1:8000"}, 200),
        ({"host": "localhost:8000"}, 200),
    ],
)
async def test_local_mode_serves_only_its_own_machine_and_pages(start, headers, status):
    for product, expected in ((start(), status), (start(hosted=True), 200)):
        response = await product.http.post("/api/tools/list_entities", content=b"{}", headers=JSON | headers)
        assert response.status_code == expected
        assert "access-control-allow-origin" not in response.headers


@pytest.mark.parametrize("path", ["/mcp", "/api/tools/orchestrate"])
@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b" " * 1_100_000, 413, "1 MB"),
        (b"[" * 65 + b"]" * 65, 413, "64"),
        (b"{nope", 400, "line 1"),
        (b"[" + b"{}," * 20_000 + b"{}]", 413, "20,000"),
    ],
    ids=["large", "deep", "broken", "many"],
)
async def test_a_bad_body_is_refused_with_its_cause(product, path, body, status, cause):
    response = await product.http.post(path, content=body, headers=JSON)
    assert response.status_code == status
    assert cause in response.json()["error"]["message"]


@pytest.mark.parametrize(
    ("path", "body"), [("/mcp", '{"jsonrpc": "2.0", "id": 1, "method": "ping"}'), ("/api/tools/list_entities", "{}")]
)
async def test_a_body_saved_on_windows_reads_like_a_clean_one(product, path, body):
    saved, clean = [
        await product.http.post(path, content=body.encode(as_), headers=JSON) for as_ in ("utf-8-sig", "utf-8")
    ]
    assert (saved.status_code, saved.json()) == (200, clean.json())


async def test_brackets_inside_a_string_are_not_nesting(product):
    assert (await product.http.post("/api/tools/plan_request", json={"request": '\\"' + "[" * 200})).status_code == 200


async def test_a_tool_route_gives_the_same_result_as_mcp(product):
    assert (await product.http.post("/api/tools/list_entities", json={})).json() == await product.call("list_entities")


@pytest.mark.parametrize(
    ("name", "body", "status"),
    [
        ("nothing", {}, 404),
        ("get_entity", {"id": "nobody"}, 404),
        ("get_entity", {}, 400),
        ("get_entity", [], 400),
        ("list_residents", {}, 401),
        ("list_residents", {"magic_word": WORD}, 200),
        ("register_entity", {"id": "venues", "name": "V", "transport": "demo", "magic_word": WORD}, 409),
    ],
)
async def test_a_tool_route_has_a_fitting_status(product, name, body, status):
    assert (await product.http.post(f"/api/tools/{name}", json=body)).status_code == status


async def test_openapi_lists_every_tool(product):
    paths = (await product.http.get("/openapi.json")).json()["paths"]
    assert [path for path in paths if path.startswith("/api/tools/")] == [
        f"/api/tools/{tool['name']}" for tool in (await product.rpc("tools/list"))["result"]["tools"]
    ]


async def test_half_a_character_in_a_stored_record_does_not_break_the_reply(product):
    product.data.mkdir()
    (product.data / "residents.json").write_text('[{"id": "a", "name": "A", "note": "\\ud83d"}]')
    result = await product.result("list_residents", magic_word=WORD)
    assert "surrogate" not in json.dumps(result)
    assert result["structuredContent"]["residents"][0]["id"] == "a"


@pytest.mark.parametrize("version", ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])
@pytest.mark.parametrize(
    "changes",
    [
        {"id": "a"},
        {"id": None},
        {"id": 1.5},
        {"jsonrpc": "1.0"},
        {"params": None},
        {"params": {"name": 7}},
        {"params": {"name": "nothing"}},
        {"params": {"name": "get_entity", "arguments": "venues"}},
        {"params": {"name": "get_entity", "arguments": {"id": "nobody"}, "_meta": {"progressToken": 1}}},
    ],
)
async def test_a_tool_call_gets_the_reply_that_the_sdks_own_route_would_give(product, monkeypatch, version, changes):
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "list_entities"}} | changes
    ours = await product.http.post("/mcp", json=message, headers={"mcp-protocol-version": version})
    monkeypatch.setattr("api.mcp_server.endpoint._as_tool_call", lambda _: None)
    theirs = await product.http.post("/mcp", json=message, headers={"mcp-protocol-version": version})
    assert (ours.status_code, ours.text and ours.json()) == (theirs.status_code, theirs.text and theirs.json())

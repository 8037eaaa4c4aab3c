"""Checks what any deployment must do, through whatever stands between HTTP and its function."""

import re
from collections.abc import Callable
from typing import Any

import httpx

from scripts.deploy.verdicts import expect

Gateway = Callable[[httpx.Request], httpx.Response]

WORD = "a word for the check"
WORD_ONLY = {"GTA7_MAGIC_WORD": WORD}
"""The settings of a keeper who has not chosen a store yet."""
_NEVER_SERVED = (".env", "data/entities.json", "data/residents.json", "api/index.py", "pyproject.toml", "web/city.html")


def probe_without_settings(gateway: Gateway, base_url: str) -> None:
    with httpx.Client(transport=httpx.MockTransport(gateway), base_url=base_url) as http:
        _probe_mcp(http)
        _probe_pages(http)
        _expect_refusal(_register(http), "GTA7_MAGIC_WORD", "the keeper's write")
        lesson = _call(http, "/mcp/lessons", "tutor_start_session", title="Loops", goal="Write a for loop")
        _expect_refusal(lesson, "DATABASE_URL", "a new lesson")
        sign_in = http.post("mcp/keeper", json={})
        expect(sign_in.status_code == 503 and "GTA7_SECRET" in sign_in.text, "sign-in names GTA7_SECRET", sign_in.text)


def probe_with_word_only(gateway: Gateway, base_url: str) -> None:
    with httpx.Client(transport=httpx.MockTransport(gateway), base_url=base_url) as http:
        refusal = _register(http)
        _expect_refusal(refusal, "GTA7_GITHUB_TOKEN", "with the word and no store, the keeper's write")
        expect(refusal["structuredContent"].get("persisted") is False, "and says that nothing was stored", refusal)


def _probe_mcp(http: httpx.Client) -> None:
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "probe", "version": "1"}}
    for path in ("/mcp", "/api/mcp", "/mcp/city/?v=2"):
        name = _rpc(http, path, "initialize", hello)["serverInfo"]["name"]
        tools = _rpc(http, path, "tools/list", {})["tools"]
        answer = _call(
            http, path, "orchestrate", request="Jantar pra 6 e depois alguma atividade, até R$ 150 por pessoa"
        )
        answered = name == "gta7-city" and answer["structuredContent"].get("combinations")
        expect(answered, f"{path} lists {len(tools)} tools and answers from the demo city", answer)
    expect(http.get("mcp").status_code == 405, "GET /mcp answers 405 and holds nothing open")
    resources = _rpc(http, "/mcp", "resources/list", {})["resources"]
    contents = [_rpc(http, "/mcp", "resources/read", {"uri": found["uri"]})["contents"] for found in resources]
    expect(contents and all(content[0]["text"] for content in contents), f"all {len(contents)} resources can be read")
    todos = _call(http, "/mcp/exercise", "list_todos")
    expect(not todos.get("isError"), "the sample exercise opens", todos)


def _probe_pages(http: httpx.Client) -> None:
    expect(http.get("health").json()["status"] == "ok", "/health is ok")
    for path in ("/", "/lesson", "/recruiter"):
        page = http.get(path)
        links = re.findall(r'(?:href|src)="([^"]*assets/[^"]+)"', page.text)
        assets = [http.get(page.url.join(link)) for link in links]
        served = all(part.status_code == 200 and "content-security-policy" in part.headers for part in [page, *assets])
        expect(assets and served, f"{path} and its {len(assets)} assets come with their security policy", page.text)
    exposed = [path for path in _NEVER_SERVED if http.get(path).status_code != 404]
    expect(not exposed, "no source or data file is served", exposed)


def _register(http: httpx.Client) -> Any:
    cinema = {"id": "cinema", "name": "Cinema", "endpoint": "https://cinema.example/mcp", "tags": ["movie"]}
    return _call(http, "/mcp", "register_entity", **cinema, palavra_magica=WORD)


def _expect_refusal(result: Any, setting: str, what: str) -> None:
    expect(result.get("isError") and setting in result["content"][0]["text"], f"{what} names {setting}", result)


def _call(http: httpx.Client, path: str, tool: str, **arguments: Any) -> Any:
    return _rpc(http, path, "tools/call", {"name": tool, "arguments": arguments})


def _rpc(http: httpx.Client, path: str, method: str, params: dict[str, Any]) -> Any:
    response = http.post(path, json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
    if response.status_code != 200 or "result" not in response.json():
        expect(False, f"{path} answers {method}", f"{response.status_code} {response.text}")
    return response.json()["result"]

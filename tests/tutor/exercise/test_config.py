import json
from pathlib import Path

import pytest

from tests.tutor.exercise.shop import SECRET, SOURCE, TESTS, config_of, hint, log_of, write
from tutor.exercise.project.config import config_schema

ROOT = Path(__file__).parents[3]
TODO = config_of()["todos"][0]


async def test_the_published_schema_is_the_models(shop):
    """To renew the file, save what GET /config.schema.json answers."""
    assert json.loads((ROOT / "config.schema.json").read_text()) == config_schema()
    assert (await shop(hosted=True).http.get("/config.schema.json")).json() == config_schema()


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (json.dumps({"exo": "shop", "todos": [TODO]}), "test_command is missing: add it"),
        (json.dumps(config_of(todos=[{**TODO, "hints": [SECRET]}])), "todos[0].hints must be an object"),
        (json.dumps(config_of(todos=[{**TODO, "hints": {"2": [SECRET]}}])), "todos[0].hints.2 must be text"),
        (json.dumps(config_of(todos=[TODO, TODO])), "has the id 'price' twice"),
        (json.dumps(config_of(test_timeout_seconds=0)), "test_timeout_seconds should be greater than 0"),
        (f'{{\n"hints": "{SECRET}",,}}', "line 2"),
        ("", "must be an object"),
    ],
    ids=["missing", "list", "level", "repeated", "range", "syntax", "empty"],
)
async def test_an_invalid_config_names_the_file_the_key_and_the_fix(shop, content, fault):
    message = (await shop({".tutor/config.json": content}).refusal("list_todos"))["message"]
    assert "config.json" in message
    assert fault in message
    assert SECRET not in message


async def test_a_missing_config_leaves_the_rest_working_and_is_mended_without_a_restart(shop):
    product = shop()
    (product.root / ".tutor/config.json").unlink()
    assert "--project" in (await product.refusal("list_todos"))["message"]
    assert "resources" in (await product.rpc("resources/list"))["result"]
    assert await product.call("list_entities")
    write(product.root, {".tutor/config.json": json.dumps(config_of())})
    assert (await product.call("list_todos"))["exo"] == "shop"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
async def test_files_saved_on_windows_read_the_same(shop, encoding):
    todos = [{**TODO, "files": ["src\\price.ts"], "test_files": [".\\src\\price.test.ts"]}]
    config = json.dumps(config_of(todos=todos), indent=2, ensure_ascii=False)
    files = {".tutor/config.json": config, "src/price.ts": SOURCE, "src/price.test.ts": TESTS}
    product = shop({name: text.replace("\n", "\r\n").encode(encoding) for name, text in files.items()})
    assert (await product.call("list_todos"))["todos"][0].items() >= {"file": "src/price.ts", "line": 2}.items()
    assert (await product.call("get_hint", todo_id="price", level=1))["hint"] == hint("price", 1)
    assert (await product.call("review_my_code", file="src/price.ts"))["content"] == SOURCE
    assert (await product.call("explain_test", name="gère"))["matches"][0]["line"] == 2


async def test_the_language_reaches_the_prompt_and_the_instructions(shop):
    product = shop(language="French")
    [message] = (await product.rpc("prompts/get", {"name": "tutor"}))["result"]["messages"]
    assert "logged" in message["content"]["text"]
    assert "Answer in French" in message["content"]["text"]
    assert "Answer in French" in (await product.call("review_my_code", file="src/price.ts"))["instruction"]


async def test_the_log_has_a_session_start_and_then_one_line_a_call(shop):
    product = shop()
    await product.call("list_todos")
    assert "price, total" in (await product.refusal("get_hint", todo_id="prix", level=1))["message"]
    malformed = await product.refusal("get_hint", todo_id="price", level=4)
    await product.call("get_hint", todo_id="price", level=1)
    assert [{key: line[key] for key in line if key != "ts"} for line in log_of(product.root)] == [
        {"event": "session_start", "exo": "shop", "stack": "react", "todos": ["price", "total"]},
        {"tool": "list_todos", "count": 2},
        {"tool": "get_hint", "todo_id": "prix", "level": 1, "refused": "not_found"},
        {"tool": "get_hint", "fault": malformed["message"], "refused": "invalid"},
        {"tool": "get_hint", "todo_id": "price", "level": 1, "hint_excerpt": hint("price", 1)},
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
async def test_a_torn_or_resaved_log_does_not_swallow_the_next_line(shop, encoding):
    product = shop({".tutor/session.log.jsonl": '{"ts": "20'.encode(encoding)})
    await product.call("list_todos")
    torn, start, call = (product.root / ".tutor/session.log.jsonl").read_text(encoding).splitlines()
    assert (torn, json.loads(start)["event"], json.loads(call)["tool"]) == ('{"ts": "20', "session_start", "list_todos")


async def test_without_a_log_there_is_no_hint_and_the_rest_warns(shop):
    product = shop()
    (product.root / ".tutor/session.log.jsonl").mkdir()
    result = await product.result("get_hint", todo_id="price", level=1)
    assert result["isError"]
    assert result["structuredContent"]["persisted"] is False
    assert SECRET not in json.dumps(result)
    assert "not logged" in (await product.call("list_todos"))["warning"]


async def test_the_tool_list_is_short_and_describes_every_argument(product):
    tools = (await product.rpc("tools/list", path="/mcp/exercise"))["result"]["tools"]
    assert len(tools) == 13
    assert len(json.dumps(tools)) < 10_000
    assert all(argument["description"] for tool in tools for argument in tool["inputSchema"]["properties"].values())

import json
from pathlib import Path

import pytest

from api.config.settings import Settings
from api.toolsets.registry import TOOLS, TOOLSETS
from scripts.tool_reference import PAGE, render

# Each released tool's arguments, with * on the required ones. Add to this file; never take from it.
RELEASED = json.loads(Path(__file__).with_name("released_tools.json").read_text())


async def listed(product, path="/mcp"):
    return (await product.rpc("tools/list", path=path))["result"]["tools"]


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_tool_keeps_its_arguments_and_requires_no_new_one(name):
    schema = TOOLS[name].input_schema()
    assert {argument.rstrip("*") for argument in RELEASED[name].split()} <= set(schema["properties"])
    assert {f"{argument}*" for argument in schema.get("required", ())} <= set(RELEASED[name].split())


def test_every_tool_and_argument_is_on_the_released_list():
    for name, tool in TOOLS.items():
        assert set(tool.input_schema()["properties"]) <= set(RELEASED[name].replace("*", "").split())


def test_every_tool_but_the_one_that_forwards_names_its_result():
    assert [name for name, tool in TOOLS.items() if not tool.result] == ["call_entity_tool"]


def test_the_reference_page_is_true_to_the_code():
    assert PAGE.read_text(encoding="utf-8") == render(), "Run: python -m scripts.tool_reference"


@pytest.mark.parametrize("page", ["docs/reference/settings.md", ".env.example"])
def test_every_setting_is_documented(page):
    text = (PAGE.parents[2] / page).read_text(encoding="utf-8")
    assert [field.alias for field in Settings.model_fields.values() if field.alias and field.alias not in text] == []


async def test_a_model_is_told_what_each_tool_and_argument_is_for(product):
    for tool in await listed(product):
        assert tool["title"] and tool["description"], tool["name"]
        assert isinstance(tool["annotations"]["readOnlyHint"], bool)
        assert all(argument["description"] for argument in tool["inputSchema"]["properties"].values()), tool["name"]
        assert "$ref" not in json.dumps(tool)


@pytest.mark.parametrize(("path", "most"), [("/mcp/city", 26_000), ("/mcp", 52_000)])
async def test_the_list_leaves_a_model_room_to_think(product, path, most):
    assert len(json.dumps(await listed(product, path))) < most


@pytest.mark.parametrize("name", TOOLSETS)
async def test_a_familys_path_has_its_own_tools_and_instructions(product, name):
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    greeting = (await product.rpc("initialize", hello, f"/mcp/{name}"))["result"]
    assert greeting["instructions"] == TOOLSETS[name].instructions
    assert [tool["name"] for tool in await listed(product, f"/mcp/{name}")] == list(TOOLSETS[name].tools)


async def test_a_candidates_address_lists_none_of_the_keepers_tools(product):
    theirs = [name for name, tool in TOOLSETS["exercise"].tools.items() if tool.access != "keeper"]
    assert [tool["name"] for tool in await listed(product, "/mcp/exercise/a-token")] == theirs


async def test_an_unknown_tool_is_a_protocol_error_that_lists_the_known_ones(product):
    error = (await product.rpc("tools/call", {"name": "orchestrat"}))["error"]
    assert (error["code"], "orchestrate" in error["message"]) == (-32602, True)

"""The `.mcp.json` examples, followed by the official client against real processes."""

import json
import tomllib
from pathlib import Path

import httpx
from mcp import Client, StdioServerParameters

from api import VERSION
from tests.support.product import GTA7, KEEPER, environment_in, served
from tests.tutor.exercise.shop import build, hint, log_of, python

ROOT = Path(__file__).parents[3]


def example(name):
    return json.loads((ROOT / "examples" / name / ".mcp.json").read_text())["mcpServers"]["tutor"]


async def test_the_local_example_starts_the_tutor_in_the_skeleton(tmp_path):
    server = example("local")
    option, wheel, program, *arguments = server["args"]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert (server["command"], option) == ("uvx", "--from")
    assert Path(wheel).name == f"gta7_city-{VERSION}-py3-none-any.whl"
    assert program in project["scripts"]

    # What uvx would do once it had installed the wheel.
    root = build(tmp_path, test_command=python("print('2 passed in 0.1s')"))
    environment = environment_in(tmp_path, PYTHONPATH=str(ROOT), **server["env"])
    progress = []

    async def note(done, total, message):
        progress.append(total)

    start = StdioServerParameters(command=GTA7[0], args=[*GTA7[1:], *arguments], env=environment, cwd=root)
    async with Client(start) as client:
        assert "never write the solution" in client.instructions
        run = await client.call_tool("run_tests", {}, progress_callback=note)
    assert run.structured_content["status"] == "passed"
    assert progress[0] == 120
    assert log_of(root)[-1]["passing"] == 2


async def test_the_hosted_example_reaches_an_invitation(tmp_path):
    with served(tmp_path, "--hosted", "--project", str(build(tmp_path))) as base:
        async with httpx.AsyncClient(trust_env=False) as http:
            invitation = (await http.post(f"{base}/api/tools/invite_candidate", json={"label": "a", **KEEPER})).json()
        url = example("hosted")["url"].replace("https://interviews.example.com", base)
        async with Client(url.replace("TOKEN", invitation["url"].rpartition("/")[2])) as client:
            result = await client.call_tool("get_hint", {"todo_id": "total", "level": 2})
    assert hint("total", 2) in result.content[0].text

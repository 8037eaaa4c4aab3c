"""Real `gta7 stdio` processes, driven by the official client."""

import asyncio
import json
import os
import socket
import subprocess

import httpx
import pytest
from mcp import Client, StdioServerParameters

from api.config.settings import Settings
from api.toolsets.lessons import panel_process
from tests.support.product import GTA7, environment_in


@pytest.fixture
def environment(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        environment = environment_in(tmp_path / "a folder", TUTOR_PORT=port, GTA7_SECRET="")
        yield environment
    if runtime := panel_process.running(Settings.load(hosted=False, environment=environment)):
        os.kill(runtime.pid, 15)


async def start_lesson(environment):
    server = StdioServerParameters(command=GTA7[0], args=[*GTA7[1:], "stdio", "--tools", "lessons"], env=environment)
    async with Client(server) as client:
        result = await client.call_tool("tutor_start_session", {"title": "Loops", "goal": "Write one"})
    assert not result.is_error, result.content
    base, _, key = result.structured_content["url"].partition("/lesson#")
    return base, key


async def test_two_clients_share_one_panel_that_outlives_them_and_comes_back_on_its_port(environment):
    settings = Settings.load(hosted=False, environment=environment)
    runtime_file = settings.private_dir / "runtime.json"
    settings.private_dir.mkdir(parents=True)
    runtime_file.write_text('{"pid": 1, "po')

    (base, key), (other_base, other_key) = await asyncio.gather(start_lesson(environment), start_lesson(environment))
    runtime = json.loads(runtime_file.read_text())
    assert base == other_base == f"http://127.0.0.1:{runtime['port']}" and runtime["port"] != settings.port
    async with httpx.AsyncClient(base_url=base, trust_env=False, follow_redirects=True) as browser:
        for path in ("/", "/lesson", f"/api/sessions/{key}", f"/api/sessions/{other_key}"):
            assert (await browser.get(path)).status_code == 200
        for path in ("/mcp", "/api/tools/tutor_list_sessions"):
            assert (await browser.post(path, json={})).status_code == 404
        assert (await browser.get("/lesson", headers={"host": "elsewhere.example"})).status_code == 403

    await asyncio.to_thread(subprocess.run, [*GTA7, "panel", "--stop"], env=environment, check=True)
    assert panel_process.running(settings) is None
    assert await panel_process.ensure_running(settings) == base
    assert panel_process.running(settings).pid != runtime["pid"]


def test_a_record_whose_port_belongs_to_something_else_is_not_believed(tmp_path, model):
    settings = Settings.load(hosted=False, environment=environment_in(tmp_path))
    panel_process.record(settings, httpx.URL(model.url).port)
    assert panel_process.running(settings) is None

import asyncio
import json
import os
import socket
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
import uvicorn
from starlette.responses import JSONResponse

from orchestrator.records.entity import Entity
from tests.orchestrator.client import sdk_server
from tests.orchestrator.client.conftest import failure

pytestmark = pytest.mark.slow

# Like servers before 2026, this one ends at a first message that is not `initialize`.
OLD_SERVER = """
import json, sys
for count, line in enumerate(sys.stdin):
    message = json.loads(line)
    assert count or message["method"] == "initialize"
    if "id" in message:
        result = {"protocolVersion": "2024-11-05", "tools": [{"name": "list_things"}]}
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)
"""


def without_the_new_era(app):
    async def older(scope, receive, send):
        if (b"mcp-protocol-version", b"2026-07-28") in scope.get("headers", ()):
            error = {"code": -32600, "message": "Bad Request: Unsupported protocol version"}
            await JSONResponse({"jsonrpc": "2.0", "id": "server-error", "error": error}, 400)(scope, receive, send)
        else:
            await app(scope, receive, send)

    return older


@asynccontextmanager
async def serving(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False))
        task = asyncio.create_task(server.serve([listener]))
        try:
            yield Entity(id="real", name="Real", endpoint=f"http://127.0.0.1:{listener.getsockname()[1]}/mcp")
        finally:
            server.should_exit = True
            await task


async def text(client, entity, name, **arguments):
    return (await client.call(entity, name, arguments, repeatable=False))["content"][0]["text"]


def process(*args):
    return Entity(id="local", name="Local", transport="stdio", command=sys.executable, args=args)


@pytest.mark.parametrize("json_response", [True, False])
@pytest.mark.parametrize(("version", "stateless"), [("2026-07-28", False), ("2025-11-25", False), ("2025-11-25", True)])
async def test_the_python_sdk_is_spoken_to_in_its_newest_era(client, version, stateless, json_response):
    app = sdk_server.build().streamable_http_app(json_response=json_response, stateless_http=stateless)
    async with serving(app if version == "2026-07-28" else without_the_new_era(app)) as entity:
        assert [tool.name for tool in await client.tools(entity)] == ["ver_cardápio", "process", "crash"]
        assert await text(client, entity, "ver_cardápio", area="Sé") == f"Sé {version}"
        await client.aclose()


async def test_a_process_serves_every_call_is_restarted_after_a_crash_and_ends_with_the_client(connect):
    client = connect(timeout_s=60, process_environment={**os.environ, "COLOUR": "blue"})
    entity = process(sdk_server.__file__)
    [first] = set(await asyncio.gather(*(text(client, entity, "process") for _ in range(3))))
    assert first.endswith(" blue")
    assert (await failure(text(client, entity, "crash"))).may_have_landed
    second = await text(client, entity, "process")
    assert second != first
    await client.aclose()
    if sys.platform != "win32":
        with pytest.raises(ProcessLookupError):
            os.kill(int(second.split()[0]), 0)


async def test_an_older_process_that_dies_of_the_new_protocol_gets_a_handshake(connect):
    [tool] = await connect(process_environment=os.environ).tools(process("-c", OLD_SERVER))
    assert tool.name == "list_things"


async def test_a_process_that_cannot_start_or_ends_at_once_is_reported(connect, tmp_path):
    client = connect(process_environment=os.environ)
    missing = Entity(id="gone", name="Gone", transport="stdio", command=str(tmp_path / "missing"))
    assert "could not be started" in str(await failure(client.tools(missing)))
    assert "ended without an answer" in str(await failure(client.tools(process("-c", "pass"))))


async def test_a_line_over_the_cap_is_refused(connect):
    entity = process("-c", "input(); print('x' * 5_000_000, flush=True); input()")
    assert "4 MB" in str(await failure(connect(process_environment=os.environ).tools(entity)))


async def test_no_process_is_run_without_an_environment_for_it(client, tmp_path):
    entity = process("-c", f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert (await failure(client.tools(entity))).code == "forbidden"
    assert not (tmp_path / "ran").exists()


async def test_a_demo_is_reached_in_process_even_where_private_addresses_are_refused(connect):
    result = {"supportedVersions": ["2026-07-28"], "tools": [{"name": "list_things"}]}
    demo = httpx2.MockTransport(
        lambda sent: httpx2.Response(200, json={"id": json.loads(sent.content)["id"], "result": result})
    )
    client = connect(allow_private=False, demos={"things": demo}.get)
    assert len(await client.tools(Entity(id="things", name="Things", transport="demo"))) == 1
    assert "demo" in str(await failure(client.tools(Entity(id="other", name="Other", transport="demo"))))

"""The product as tests see it: an app in this process, or a real `gta7 serve`."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cache
from pkgutil import resolve_name

import httpx
from jsonschema import Draft202012Validator
from pydantic import TypeAdapter

from api.app import create_app
from api.config.settings import Settings
from api.toolsets.registry import TOOLS

WORD = "abre-te sésamo"
KEEPER = {"palavra_magica": WORD}
GTA7 = [sys.executable, "-m", "api"]


def environment_in(folder, **changes):
    return {
        **{name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ},
        "HOME": str(folder),
        "GTA7_DATA_DIR": str(folder / "data"),
        "TUTOR_DATA_DIR": str(folder / "private"),
        "GTA7_MAGIC_WORD": WORD,
        "GTA7_SECRET": "a secret for tests, long enough to pass",
        **changes,
    }


def text_of(result):
    return "\n".join(block.get("text", "") for block in result["content"])


@cache
def described_result_of(name):
    """Every result that a test gets is held against what OpenAPI says of it, and may have no key that it lacks."""
    schema = TypeAdapter(resolve_name(TOOLS[name].result)).json_schema(mode="serialization")
    for model in (schema, *schema.get("$defs", {}).values()):
        if "properties" in model:
            model.setdefault("additionalProperties", False)
    return Draft202012Validator(schema)


class Product:
    def __init__(self, folder, *, hosted=False, **environment):
        self.settings = Settings.load(hosted=hosted, environment=environment_in(folder, **environment))
        self.data = self.settings.data_dir
        self.app = create_app(self.settings)
        self.services = self.app.state.services
        self.http = httpx.AsyncClient(transport=httpx.ASGITransport(self.app), base_url="http://127.0.0.1:8000")

    async def aclose(self):
        await self.http.aclose()
        await self.services.aclose()

    async def rpc(self, method, params=None, path="/mcp"):
        """The whole JSON-RPC reply."""
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}
        return (await self.http.post(path, json=message, headers={"mcp-protocol-version": "2025-11-25"})).json()

    async def result(self, name, /, **arguments):
        result = (await self.rpc("tools/call", {"name": name, "arguments": arguments}))["result"]
        if TOOLS[name].result and not result.get("isError") and "truncated" not in result["structuredContent"]:
            described_result_of(name).validate(result["structuredContent"])
        return result

    async def call(self, name, /, **arguments):
        """The structured content of a call that must succeed."""
        result = await self.result(name, **arguments)
        assert not result.get("isError"), text_of(result)
        return result["structuredContent"]

    async def refusal(self, name, /, **arguments):
        """The `{code, message}` of a call that must be refused."""
        result = await self.result(name, **arguments)
        assert result.get("isError"), text_of(result)
        return result["structuredContent"]["error"]


@contextmanager
def served(folder, *flags, **environment):
    """A real `gta7 serve` on a free port; yields its URL. Its output goes to `folder/serve.log`."""
    log = folder / "serve.log"
    with log.open("w") as sink:
        process = subprocess.Popen(
            [*GTA7, "serve", "--port", "0", *flags], env=environment_in(folder, **environment), stdout=sink, stderr=sink
        )
    try:
        while not (address := re.search(r"http://[\d.:]+(?=,)", log.read_text())):
            assert process.poll() is None, log.read_text()
            time.sleep(0.02)
        yield address[0]
    finally:
        process.terminate()
        process.wait()

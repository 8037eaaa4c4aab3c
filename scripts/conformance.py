"""Runs the official MCP conformance suite and both official TypeScript clients against real `gta7 serve` processes.

Most of the suite calls fixture tools that only a test server has. These are the scenarios that apply to any server.
"""

import json
import re
import secrets
import socket
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import httpx

from scripts.deploy import toolchain
from scripts.deploy.verdicts import conclude, expect
from scripts.smoke import server

WORD = secrets.token_hex(8)
_LISTS = ("tools-list", "resources-list", "prompts-list")
_STATELESS = ("server-stateless", "caching", "http-header-validation", "sep-2164-resource-not-found")
SERVER_SCENARIOS = {
    ("suite-released", "2025-11-25"): ("server-initialize", "ping", *_LISTS, "dns-rebinding-protection"),
    ("suite-alpha", "2026-07-28"): (*_STATELESS, *_LISTS, "dns-rebinding-protection"),
}


def _status(check: dict[str, str]) -> str:
    if (check.get("errorMessage") or "").startswith("Not testable: server does not list the diagnostic tool"):
        return "need fixture tools"
    # A recommendation, which would have us fetch any URL that a stranger gives as a client id.
    if check["id"] == "authorization-server-metadata-cimd" and check["status"] == "WARNING":
        return "not offered (client id metadata documents)"
    return check["status"].lower()


class Suite:
    def __init__(self, node: Path, folder: Path) -> None:
        self._program = [str(node), str(folder / "dist" / "index.js")]

    def run(self, what: str, *arguments: str, watch: Callable[[IO[str]], None] | None = None) -> None:
        """Judges by the saved checks, because the suite's exit code counts a missing fixture as a failure."""
        with tempfile.TemporaryDirectory() as results:
            command = [*self._program, *arguments, "--output-dir", results]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as suite:
                try:
                    if watch and suite.stdout:
                        watch(suite.stdout)
                    output = suite.communicate()[0]
                finally:
                    suite.kill()
            checks = [check for path in Path(results).rglob("checks.json") for check in json.loads(path.read_bytes())]
        statuses = Counter(map(_status, checks))
        tally = ", ".join(f"{count} {status}" for status, count in statuses.items())
        expect(
            statuses["success"] and not statuses["failure"] + statuses["warning"], f"{what}: {tally}", output[-2000:]
        )


@contextmanager
def city(*flags: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as data:
        settings = {"GTA7_DATA_DIR": data, "TUTOR_DATA_DIR": data, "GTA7_MAGIC_WORD": WORD, "GTA7_SECRET": WORD * 2}
        with server([sys.executable, "-m", "api", "serve", "--port", "0", *flags], settings, toolchain.ROOT) as url:
            yield url.removesuffix("/mcp")


def check_sign_in(suite: Suite, base_url: str) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    keeper = f"{base_url}/mcp/keeper"
    with httpx.Client(follow_redirects=True, timeout=60, trust_env=False) as browser:
        client = {"redirect_uris": [f"http://127.0.0.1:{port}/callback"], "token_endpoint_auth_method": "none"}
        client_id = browser.post(f"{base_url}/register", json=client).json()["client_id"]

        def consent(output: IO[str]) -> None:
            link = next(filter(None, (re.search(r"http://\S+/authorize\?\S+", line) for line in output)), None)
            if link:
                browser.post(browser.get(link[0]).url, data={"word": WORD})

        options = ["--url", keeper, "--resource", keeper, "--client-id", client_id, "--port", str(port)]
        suite.run("authorization server metadata and code grant", "authorization", *options, watch=consent)


def check() -> None:
    node = toolchain.node(22)
    tools = toolchain.npm_packages("conformance", node)
    # Local mode, because only a local server has DNS rebinding to fear.
    with city() as base_url:
        for (name, era), scenarios in SERVER_SCENARIOS.items():
            print(f"Protocol {era}")
            suite = Suite(node, tools / "node_modules" / name)
            for scenario in scenarios:
                suite.run(scenario, "server", "--url", f"{base_url}/mcp", "--scenario", scenario, "--spec-version", era)
    with city("--hosted") as base_url:
        print("Sign-in")
        check_sign_in(Suite(node, tools / "node_modules" / "suite-alpha"), base_url)
        print("TypeScript clients")
        print(toolchain.run(node, tools / "clients.mjs", base_url, WORD), end="")
    print("Conformance passed.")


if __name__ == "__main__":
    conclude(check)

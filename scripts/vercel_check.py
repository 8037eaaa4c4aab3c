"""Builds the last commit with the real Vercel CLI, with no account, and calls the function that comes out."""

import base64
import json
import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from scripts.deploy import toolchain, vercel_invoke
from scripts.deploy.checkout import check_bundle, planted_copy
from scripts.deploy.probe import WORD_ONLY, Gateway, probe_with_word_only, probe_without_settings
from scripts.deploy.verdicts import Failure, conclude, expect

BASE_URL = "https://city.vercel.app"


def build(source: Path, python: Path) -> Path:
    node = toolchain.node(20)
    cli = toolchain.npm_packages("vercel", node) / "node_modules" / ".bin" / "vercel"
    (source / ".vercel").mkdir()
    project = {"projectId": "offline", "orgId": "offline", "settings": {}}
    (source / ".vercel" / "project.json").write_text(json.dumps(project), encoding="utf-8")
    inherited = toolchain.with_path(python, toolchain.uv(), node)
    environment = {name: value for name, value in inherited.items() if not name.startswith(("VERCEL", "VIRTUAL_ENV"))}
    environment |= {"VERCEL_TELEMETRY_DISABLED": "1", "NO_UPDATE_NOTIFIER": "1", "VERCEL_PYTHON_COMPILEALL": "1"}
    print("Running vercel build", flush=True)
    with socket.socket() as deaf:  # Vercel's API is a port of ours that refuses every call.
        deaf.bind(("127.0.0.1", 0))
        offline = [
            "--api",
            f"http://127.0.0.1:{deaf.getsockname()[1]}",
            "--global-config",
            str(source.parent / "account"),
        ]
        toolchain.run(node, cli, "build", "--prod", *offline, cwd=source, env=environment)
    return source / ".vercel" / "output"


def assemble(function: Path, source: Path, task: Path) -> None:
    """Gathers the files that the build only listed, as a deployment would."""
    shutil.copytree(function, task)
    for name, origin in json.loads((task / ".vc-config.json").read_bytes())["filePathMap"].items():
        (task / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source / origin, task / name)


@contextmanager
def instance(python: Path, task: Path, settings: Mapping[str, str]) -> Iterator[Gateway]:
    config = json.loads((task / ".vc-config.json").read_bytes())
    log = task.parent / "function.log"

    def gateway(request: httpx.Request) -> httpx.Response:
        assert process.stdin and process.stdout
        event = {
            "method": request.method,
            "path": request.url.raw_path.decode(),
            "headers": {**request.headers, "x-forwarded-proto": "https"},
            "encoding": "base64",
            "body": base64.b64encode(request.content).decode(),
        }
        with suppress(BrokenPipeError):  # Unbuffered, so that closing the pipe cannot fail again.
            os.write(process.stdin.fileno(), f"{json.dumps(event)}\n".encode())
        line = process.stdout.readline()
        if not line:
            raise Failure(f"The function crashed:\n{log.read_text(encoding='utf-8')[-3000:]}")
        reply = json.loads(line)
        content = base64.b64decode(reply["body"]) if reply.get("encoding") == "base64" else reply["body"].encode()
        headers = {name: ", ".join(values) for name, values in reply["headers"].items()}
        return httpx.Response(reply["statusCode"], headers=headers, content=content)

    command = [str(python), "-S", vercel_invoke.__file__, str(task), config["handler"]]
    environment = {**config["environment"], "VERCEL": "1", **settings}
    with (
        log.open("wb") as sink,
        subprocess.Popen(
            command, cwd=task, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=sink
        ) as process,
    ):
        try:
            yield gateway
        finally:
            process.kill()


def check() -> None:
    toolchain.require_deployment_machine()
    python = toolchain.python()
    with tempfile.TemporaryDirectory() as scratch:
        source, task = planted_copy(Path(scratch)), Path(scratch) / "task"
        output = build(source, python)
        functions = list(output.glob("functions/**/*.func"))
        expect(len(functions) == 1, "the build is one function", functions)
        published = list(output.glob("static/**/*"))
        expect(not published, "nothing is published as a static file", published)
        assemble(functions[0], source, task)
        check_bundle(task, source, python, libraries=task / "_vendor")
        expect(any(task.rglob("middleware.*.pyc")), "VERCEL_PYTHON_COMPILEALL=1 adds the bytecode")
        with instance(python, task, {}) as gateway:
            probe_without_settings(gateway, BASE_URL)
            editor = gateway(httpx.Request("GET", f"{BASE_URL}/assets/vendor/codemirror.js"))
            expect("codemirror" in editor.text, "the build bundled the code editor")
        with instance(python, task, WORD_ONLY) as gateway:
            probe_with_word_only(gateway, BASE_URL)
    print("The Vercel check passed.")


if __name__ == "__main__":
    conclude(check)

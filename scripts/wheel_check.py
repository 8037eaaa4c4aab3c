"""Builds the wheel, installs it far from the checkout, and uses it as a new user would.

`python -m scripts.wheel_check git+file:///path/to/clone` installs from that address instead.
"""

import asyncio
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import httpx
from mcp import Client, StdioServerParameters

from scripts.smoke import expect, server

ROOT = Path(__file__).resolve().parent.parent


def install(folder: Path, source: str | None) -> Path:
    """Returns the folder of the installed programs."""
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    if source is None:
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
        source = str(next(folder.glob("*.whl")))
    venv.create(folder / "venv", symlinks=True)
    programs = folder / "venv" / "bin"
    pins = Path(sys.prefix, "constraints.txt")
    subprocess.run([*pip, "--python", programs / "python", "install", "-c", pins, source], check=True)
    return programs


async def use_stdio(gta7: str, environment: dict[str, str], folder: Path) -> None:
    async with Client(StdioServerParameters(command=gta7, args=["stdio"], env=environment, cwd=folder)) as client:
        todos = (await client.call_tool("list_todos", {})).structured_content["todos"]
        run = (await client.call_tool("run_tests", {})).structured_content
        resources = [await client.read_resource(found.uri) for found in (await client.list_resources()).resources]
    expect(len(todos) == 3 and run["status"] == "failed", "gta7 stdio runs the sample exercise")
    expect(resources and all(resource.contents for resource in resources), "every resource can be read")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        programs = install(folder, next(iter(sys.argv[1:]), None))
        gta7, environment = str(programs / "gta7"), {"PATH": os.environ["PATH"], "HOME": scratch}

        def run(*command: str) -> subprocess.CompletedProcess[str]:
            return subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)

        expect("[restaurants]" in run(gta7, "ask", "jantar pra 6").stdout, "gta7 ask answers from the demo city")
        expect(run(gta7, "doctor").returncode == 0, "gta7 doctor finds nothing broken")
        expect(run(str(programs / "python"), "-c", "import recruiter").returncode, "the recruiter's code is left out")
        with server([gta7, "serve", "--port", "0"], environment, folder) as address:
            http = httpx.Client(base_url=address.removesuffix("/mcp"), trust_env=False)
            for path in ("/", "/lesson", "/exercise-worker.js", "/assets/styles/base.css"):
                expect(http.get(path).status_code == 200, f"gta7 serve has {path}")
            expect(http.post("/api/demo", json={}).is_success, "the demo lesson starts")
        asyncio.run(use_stdio(gta7, environment, folder))


if __name__ == "__main__":
    main()

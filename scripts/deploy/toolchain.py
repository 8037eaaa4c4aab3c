"""Installs and finds the programs that the deployment checks run.

One that is on PATH is used as it is. Any other is installed once into the git-ignored .cache/, or the error names it.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

from scripts.deploy.verdicts import Failure

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / ".cache"
PYTHON = "3.12"
"""What both platforms run."""


def run(*command: str | Path, cwd: Path = ROOT, env: Mapping[str, str] | None = None) -> str:
    """Runs a command, and shows its output only if it fails."""
    words = " ".join(map(str, command))
    try:
        done = subprocess.run(command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    except FileNotFoundError:
        raise Failure(f"`{command[0]}` is not on PATH. Install it and run this again.") from None
    if done.returncode:
        raise Failure(f"`{words}` failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def require_deployment_machine() -> None:
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        raise Failure("This check runs what would be deployed, which is built for Linux on x86-64. Run it there.")


def uv() -> Path:
    found = shutil.which("uv")
    if found:
        return Path(found)
    folder = _once("uv", "uv", lambda folder: run(sys.executable, "-m", "pip", "install", "--target", folder, "uv"))
    return Path(shutil.which("uv", path=folder / "bin") or "uv")


def python() -> Path:
    try:
        return Path(run(uv(), "python", "find", "--system", "--no-project", PYTHON).strip())
    except Failure:
        advice = f"Python {PYTHON} is needed. `{uv()} python install {PYTHON}` installs it."
        return _from_conda_forge(f"python={PYTHON}", advice) / f"python{PYTHON}"


def node(major: int) -> Path:
    found = shutil.which("node")
    if found and int(re.findall(r"\d+", run(found, "--version"))[0]) >= major:
        return Path(found)
    return _from_conda_forge(f"nodejs={major}", f"Node.js {major} or later is needed on PATH.") / "node"


def with_path(*programs: Path) -> dict[str, str]:
    """Returns the caller's environment, in which these programs are found first."""
    return {**os.environ, "PATH": os.pathsep.join([*(str(path.parent) for path in programs), os.environ["PATH"]])}


def python_packages(name: str, *requirements: str) -> Path:
    """Returns the `bin` folder of a virtual environment that holds only these."""

    def install(folder: Path) -> None:
        run(uv(), "venv", "--no-project", "--python", python(), folder)
        run(uv(), "pip", "install", "--python", folder, *requirements)

    return _once(name, f"{python()} {requirements}", install) / "bin"


def npm_packages(name: str, node: Path) -> Path:
    """Returns a copy of our folder of that name, with what its package.json lists installed."""
    source = Path(__file__).parent / name

    def install(folder: Path) -> None:
        shutil.copytree(source, folder)
        run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", cwd=folder, env=with_path(node))

    folder = _once(name, (source / "package.json").read_text(encoding="utf-8"), install)
    return Path(shutil.copytree(source, folder, dirs_exist_ok=True))


def _from_conda_forge(package: str, advice: str) -> Path:
    micromamba = shutil.which("micromamba")
    if not micromamba:
        raise Failure(advice)

    def install(folder: Path) -> None:
        run(micromamba, "create", "--yes", "--prefix", folder, "--channel", "conda-forge", package)

    return _once(package.partition("=")[0], package, install) / "bin"


def _once(name: str, wanted: str, install: Callable[[Path], object]) -> Path:
    """Installs afresh if the last install was interrupted, or was of something else."""
    folder, receipt = CACHE / name, CACHE / f"{name}.installed"
    if not (folder.exists() and receipt.exists() and receipt.read_text(encoding="utf-8") == wanted):
        print(f"Installing {name} into {folder}", flush=True)
        CACHE.mkdir(exist_ok=True)
        receipt.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        install(folder)
        receipt.write_text(wanted, encoding="utf-8")
    return folder

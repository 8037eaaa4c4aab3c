"""Builds build/lambda.zip, which template.yaml deploys: the wheel, its dependencies for Linux, data/ and bytecode."""

import shutil
import tempfile
import zipfile
from pathlib import Path

from scripts.deploy import toolchain
from scripts.deploy.toolchain import PYTHON, run
from scripts.deploy.verdicts import conclude

PACKAGE = Path("build", "lambda.zip")
PLATFORM = "x86_64-manylinux_2_34"
"""Amazon Linux 2023."""
_NOT_THE_EXERCISE = shutil.ignore_patterns(".env*", ".git", ".venv", "__pycache__", "node_modules")


def package(source: Path) -> Path:
    uv, python = toolchain.uv(), toolchain.python()
    print(f"Building {PACKAGE}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        wheels, task = Path(scratch, "wheels"), Path(scratch, "task")
        run(uv, "build", "--wheel", "--python", python, "--out-dir", wheels, cwd=source)
        target = ["--python-version", PYTHON, "--python-platform", PLATFORM, "--only-binary", ":all:"]
        # Run in the source folder, where uv finds the pinned versions.
        run(uv, "pip", "install", "--python", python, *target, "--target", task, *wheels.glob("*.whl"), cwd=source)
        shutil.rmtree(task / "bin")
        (task / "data").mkdir()
        for document in source.glob("data/[!.]*.json"):
            shutil.copy(document, task / "data")
        # Lambda cannot write bytecode, and a zip does not keep the exact times that the usual kind is checked against.
        run(python, "-m", "compileall", "-qf", "-j0", "--invalidation-mode", "unchecked-hash", "-d", "/var/task", task)
        if (source / "exercise").is_dir():  # A recruiter's own, for TUTOR_PROJECT_ROOT=exercise.
            shutil.copytree(source / "exercise", task / "exercise", ignore=_NOT_THE_EXERCISE)
        _zip(task, source / PACKAGE)
    return source / PACKAGE


def _zip(folder: Path, archive: Path) -> None:
    archive.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(archive, "w") as zipped:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            entry = zipfile.ZipInfo(path.relative_to(folder).as_posix())
            entry.external_attr = 0o100644 << 16  # Lambda reads as another user, whatever the umask was here.
            zipped.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)


def main() -> None:
    megabytes = package(toolchain.ROOT).stat().st_size / 1e6
    print(f"{PACKAGE} has {megabytes:.0f} MB. docs/guides/deploying.md has the `sam deploy` command.")


if __name__ == "__main__":
    conclude(main)

"""Lays out the last commit as on a keeper's disk, with secrets beside it, and checks what a bundle of it holds."""

import json
import re
import shutil
import tarfile
import tomllib
from pathlib import Path

from demo_entities.city import ENTITIES
from scripts.deploy.toolchain import run
from scripts.deploy.verdicts import expect

CANARY = "planted-secret-that-must-not-ship"
PLANTED = (".env", ".env.production", "api/.env", "exercise/.env", ".data/lessons/a.json", "gta7-backup-1.json")
# Loaded on first use, so no request of the probe would miss them.
_LATE_IMPORTS = "cryptography.fernet, filelock, fsrs, github, psycopg, selectolax.lexbor, text_to_num, tree_sitter"


def planted_copy(folder: Path) -> Path:
    commit = run("git", "rev-parse", "--short", "HEAD").strip()
    print(f"Checking commit {commit}")
    run("git", "archive", "--output", folder / "source.tar", commit)
    source = folder / "source"
    shutil.unpack_archive(folder / "source.tar", source)
    if not (source / "exercise").exists():
        shutil.copytree(source / "tutor" / "exercise" / "sample", source / "exercise")
    for name in PLANTED:
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(f"GTA7_MAGIC_WORD={CANARY}\n", encoding="utf-8")
    # A fork lists real entities, and a check calls nobody.
    (source / "data" / "entities.json").write_text(json.dumps(ENTITIES), encoding="utf-8")
    return source


def check_bundle(bundle: Path, source: Path, python: Path, libraries: Path) -> None:
    """`libraries` is the folder of the bundle that holds the dependencies."""
    tool = tomllib.loads((source / "pyproject.toml").read_text(encoding="utf-8"))["tool"]
    files = [path for path in bundle.rglob("*") if path.is_file()]
    shipped = [*tool["hatch"]["build"]["targets"]["wheel"]["packages"], "data"]
    with tarfile.open(source.with_suffix(".tar")) as commit:
        needed = [entry.name for entry in commit if entry.isfile() and entry.name.split("/")[0] in shipped]

    missing = [name for name in needed if not (bundle / name).is_file()]
    expect(not missing, f"all {len(needed)} files of the product are bundled", missing)
    expect((bundle / "exercise" / ".tutor" / "config.json").is_file(), "a recruiter's own exercise/ is bundled")
    strays = [
        name for name in ("bench", "docs", "node_modules", "recruiter", "scripts", "tests") if (bundle / name).exists()
    ]
    expect(not strays, "tests, scripts and the recruiter's report are left out", strays)
    leaks = [path for path in files if CANARY.encode() in path.read_bytes()]
    expect(not leaks, f"none of these is bundled: {', '.join(PLANTED)}", leaks)

    pinned = dict(_name_and_version(pin, "==") for pin in tool["uv"]["constraint-dependencies"])
    installed = dict(_name_and_version(path.stem, "-") for path in libraries.glob("*.dist-info"))
    drifted = {name: version for name, version in installed.items() if pinned.get(name, version) != version}
    expect("mcp" in installed and not drifted, "the libraries have the versions that the tests ran on", drifted)
    run(python, "-S", "-B", "-c", f"import {_LATE_IMPORTS}", cwd=libraries, env={})
    megabytes = sum(path.stat().st_size for path in files) / 1e6
    expect(megabytes < 250, f"its native libraries load, and its {megabytes:.0f} MB are within the limit of 250")


def _name_and_version(text: str, separator: str) -> tuple[str, str]:
    name, _, version = text.rpartition(separator)
    return re.sub(r"[-_.]+", "-", name).lower(), version

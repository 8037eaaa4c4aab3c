"""What can be known of vercel.json without Vercel's CLI. `make vercel-check` runs the real build."""

import json
import os
import shutil
import subprocess
import tomllib
from fnmatch import fnmatch

import pytest

from api.config.settings import PACKAGE_ROOT
from api.config.stores import PRIVATE_BRANCH
from store.backends.github.records_branch import RECORDS_BRANCH
from tests.store.github import FakeGitHub
from tests.support.product import KEEPER

CONFIG = json.loads((PACKAGE_ROOT / "vercel.json").read_bytes())
PROJECT = tomllib.loads((PACKAGE_ROOT / "pyproject.toml").read_text(encoding="utf-8"))
SHIPPED = [*PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"], "data", "exercise"]
PRIVATE = [".env", ".env.local", ".data/lessons/a.json", "backup.json", "tests/a.py", "recruiter/report.py"]

needs_a_shell = pytest.mark.skipif(not (shutil.which("sh") and shutil.which("git")), reason="needs sh and git")


def is_excluded(path):
    """No pattern here tells `*` from `**` except by how many folders it names."""
    patterns = CONFIG["functions"]["api/index.py"]["excludeFiles"].strip("{}").split(",")
    return any(fnmatch(path, pattern) for pattern in patterns if "/" in pattern or "/" not in path)


def git(folder, *words):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def deploys(folder, **environment):
    command = ["sh", "-c", CONFIG["ignoreCommand"]]
    return subprocess.run(command, cwd=folder, env={"PATH": os.environ["PATH"], **environment}).returncode == 1


def test_the_preset_keeps_the_repository_from_being_published():
    assert CONFIG["framework"] == "fastapi"
    assert not {"rewrites", "routes", "builds", "outputDirectory", "installCommand"} & set(CONFIG)
    assert not (PACKAGE_ROOT / "public").exists()


def test_the_function_leaves_out_what_is_private_and_keeps_every_file_of_the_product():
    assert [path for path in PRIVATE if not is_excluded(path)] == []
    files = [path.relative_to(PACKAGE_ROOT).as_posix() for name in SHIPPED for path in (PACKAGE_ROOT / name).rglob("*")]
    assert [path for path in files if is_excluded(path) or "/public/" in path] == []


@needs_a_shell
def test_the_cli_uploads_the_product_and_nothing_private(tmp_path):
    git(tmp_path, "init")
    shutil.copy(PACKAGE_ROOT / ".vercelignore", tmp_path / ".gitignore")  # The two share a syntax.
    needed = [*(f"{name}/file" for name in SHIPPED), "pyproject.toml", "hatch_build.py", PROJECT["project"]["readme"]]
    assert git(tmp_path, "check-ignore", *PRIVATE, *needed).stdout.split() == PRIVATE


def test_the_data_branches_never_deploy():
    assert CONFIG["git"]["deploymentEnabled"] == {PRIVATE_BRANCH: False, RECORDS_BRANCH: False}


@needs_a_shell
async def test_the_citys_own_commits_do_not_redeploy_it(start, tmp_path):
    with FakeGitHub() as github:
        await start(hosted=True, **github.environment).call("remove_entity", id="venues", **KEEPER)
    assert not deploys(tmp_path, VERCEL_GIT_COMMIT_MESSAGE=github.commits[-1])


@needs_a_shell
@pytest.mark.parametrize(
    ("message", "expected"), [("Fix it", True), ('skip "ci" $(exit 0)', True), ("A [skip ci]", False)]
)
def test_every_other_commit_deploys_with_or_without_vercels_variables(tmp_path, message, expected):
    git(tmp_path, "init")
    assert deploys(tmp_path, VERCEL_GIT_COMMIT_MESSAGE=message) is expected
    git(tmp_path, "commit", "--allow-empty", "-m", message)
    assert deploys(tmp_path) is expected

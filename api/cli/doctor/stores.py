"""Checks whether each store can be read and written, and who else can read it."""

import os
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from urllib.parse import quote

from api.cli.doctor.findings import Finding, Level
from api.config.services import Services
from api.config.stores import PRIVATE_BRANCH
from store.backends.base import Backend, Unconfigured
from store.backends.encrypted import Encrypted
from store.backends.files import Files
from store.backends.github.folder import GitHubFolder
from store.backends.github.records_branch import RECORDS_BRANCH
from store.backends.github.stale_reads import StaleReadGuard
from store.errors import StoreError
from store.names import PUBLIC_NAMES

_PRIVATE_PROBE = "doctor/none"


async def examine_public_store(services: Services) -> list[Finding]:
    return await _examine(services.public.backend, "Public", services.settings.data_dir)


async def examine_private_store(services: Services) -> list[Finding]:
    backend = services.private.backend
    if isinstance(backend, Unconfigured):
        return [Finding("warning", f"Lessons and interview logs cannot be stored. {backend.advice}")]
    return await _examine(backend, "Private", services.settings.private_dir)


async def _examine(backend: Backend, scope: str, folder: Path) -> list[Finding]:
    findings = []
    try:
        async for finding in _look_at(backend, scope, folder):
            findings.append(finding)  # noqa: PERF401 (what was found before a failure is kept)
    except StoreError as error:
        findings.append(Finding("problem", str(error)))
    return findings


async def _look_at(backend: Backend, scope: str, folder: Path) -> AsyncIterator[Finding]:
    await backend.read("entities" if scope == "Public" else _PRIVATE_PROBE, None, priority=True)
    if isinstance(backend, StaleReadGuard):
        backend = backend.inner
    match backend:
        case Files():
            yield Finding("ok", f"{scope} data is in {folder}.")
            for finding in _files(backend, scope, folder):
                yield finding
        case GitHubFolder():
            async for finding in _github(backend):
                yield finding
        case Encrypted():
            yield Finding("ok", f"{scope} data is encrypted, on the branch {PRIVATE_BRANCH}.")
        case _:
            yield Finding("ok", f"{scope} data is in Postgres.")


def _files(files: Files, scope: str, folder: Path) -> Iterator[Finding]:
    if files.read_only:
        yield Finding("problem", f"{scope} data cannot be changed. {files.read_only}")
        return
    for name in PUBLIC_NAMES if scope == "Public" else (_PRIVATE_PROBE,):
        existing = next(filter(os.path.exists, files.path(name).parents))
        if not os.access(existing, os.W_OK):
            advice = f"Change its permissions, or point {files.setting_for(name)} elsewhere."
            yield Finding("problem", f"{existing} cannot be written. {advice}")
    if scope == "Public" and (folder.parent / ".git").exists():
        yield Finding(
            "warning",
            "This folder is in a git repository: if you push it to a public one, residents and contacts are public.",
        )


async def _github(folder: GitHubFolder) -> AsyncIterator[Finding]:
    repository = folder.repository
    yield Finding("ok", f"Public data is in {repository.name} on GitHub, on the branch {folder.branch}.")
    if not (await repository.describe()).get("private"):
        yield Finding(
            "warning",
            f"{repository.name} is a public repository, so residents and submitters' contacts are public, and stay "
            "in its history when removed. Make it private, or set GTA7_GITHUB_REPO to a private one.",
        )
    if folder.branch == (await repository.describe())["default_branch"]:
        yield Finding(
            "warning",
            f"Every change is a commit to {folder.branch}, which Vercel counts as a deployment. To stop that, "
            f"create the branch {RECORDS_BRANCH} from it, leave GTA7_GITHUB_BRANCH unset, and deploy again.",
        )
    # A blob that no commit refers to needs the same permission as a commit, and GitHub discards it.
    if (await repository.send("POST", "/git/blobs", {"content": "gta7 doctor"}, priority=True)).status != 201:
        yield Finding("warning", "GitHub did not take a trial write. Give the token 'Contents: Read and write'.")
    branch = await repository.get(f"/branches/{quote(folder.branch)}")
    if branch.status == 404:
        level: Level = "ok" if folder.branch == RECORDS_BRANCH else "warning"
        yield Finding(level, f"The branch {folder.branch} does not exist; the first change creates it.")
    elif repository.expect(branch, 200).get("protected"):
        yield Finding(
            "warning",
            f"The branch {folder.branch} is protected and may refuse commits. Set GTA7_GITHUB_BRANCH={RECORDS_BRANCH}.",
        )

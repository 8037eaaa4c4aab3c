"""The candidate's copy: the skeleton's files as they are now, with no hint, log, history or secret.

It leans to leaving a file out, and says what it left out and what it could not vouch for.
"""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from store.json_text import decode
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.config import CONFIG_FILE
from tutor.exercise.project.folder import Project
from tutor.exercise.project.spoilers import quotes_hints

CLIENT_FILE = ".mcp.json"
_INVITATION = re.compile(r"https?://[^\s/]+\S*/mcp/exercise/[^\s/]+/?")
_NOT_SOURCE = {".git", ".hg", ".svn", ".jj", ".history", ".venv", "venv", "__pycache__", ".pytest_cache"}


def export(folder: Path, out: Path, url: str) -> str:
    """Returns what to tell the recruiter."""
    project = Project(folder.resolve(), "chosen")
    config = project.config
    _check(project, out, url)
    verdicts = dict(_survey(project))
    files = {name: project.root / name for name, reason in verdicts.items() if reason is None}

    # The API contract usually stands beside the skeleton. The copy has to stand alone.
    for contract in project.sandbox.files(config.api_contract_path):
        name = Path(contract).name
        if contract not in files and name not in files and not _reason_in_content(project, contract):
            files[name] = project.root / contract
            config = config.model_copy(update={"api_contract_path": name})
            if (allowed := config.sandbox.allowed_paths) is not None:
                sandbox = config.sandbox.model_copy(update={"allowed_paths": [*allowed, name]})
                config = config.model_copy(update={"sandbox": sandbox})

    for name, source in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, out / name)
    (out / CONFIG_FILE).parent.mkdir(parents=True, exist_ok=True)
    (out / CONFIG_FILE).write_text(config.without_hints(), encoding="utf-8")
    client = {"mcpServers": {"tutor": {"type": "http", "url": url}}}
    (out / CLIENT_FILE).write_text(json.dumps(client, indent=2) + "\n", encoding="utf-8")
    return "\n".join(_account(project, out, files, verdicts))


def _check(project: Project, out: Path, url: str) -> None:
    if not _INVITATION.fullmatch(url):
        raise ExerciseError("invalid", "--url is not like https://HOST/mcp/exercise/TOKEN. Use invite_candidate's.")
    if out.resolve().is_relative_to(project.root):
        raise ExerciseError("invalid", f"{out} is inside the exercise. Export to a folder outside it.")
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise ExerciseError("conflict", f"{out} exists and is not empty. Export to a new folder.")


def _survey(project: Project) -> Iterator[tuple[str, str | None]]:
    """Each file, or folder left out whole, with the reason to leave it out."""
    ignored = _ignored_by_git(project.root)
    for folder, folders, files in os.walk(project.root):
        for entry in sorted([*folders, *files]):
            path = Path(folder, entry)
            name = path.relative_to(project.root).as_posix()
            reason = "ignored by git" if name in ignored else _reason_in_path(project, path)
            if entry not in folders:
                yield name, reason or _reason_in_content(project, name)
            elif reason:
                folders.remove(entry)
                yield f"{name}/", reason


def _reason_in_path(project: Project, path: Path) -> str | None:
    real, sandbox = Path(os.path.realpath(path)), project.sandbox
    if _NOT_SOURCE.intersection(path.relative_to(project.root).parts):
        return "history or cache"
    if path.is_symlink() and not (real.is_file() and sandbox.permits(str(real))):
        return "a link, and not to a file in the sandbox"
    if sandbox.denies(path):
        return "denied"
    if sandbox.is_private(real) or sandbox.is_config(str(path)) or path.name == CLIENT_FILE:
        return "private"
    return None if real.is_dir() or real.is_file() else "not a file"


def _reason_in_content(project: Project, name: str) -> str | None:
    real = (project.root / name).resolve()
    return "holds hints" if project.sandbox.holds_hints(real, decode(real.read_bytes())) else None


def _ignored_by_git(root: Path) -> set[str]:
    """Build output may hold a compiled solution. Without git or a repository, nothing is known."""
    command = ["git", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]
    try:
        listed = subprocess.run(command, cwd=root, capture_output=True, check=False).stdout
    except OSError:
        return set()
    return {os.fsdecode(name).rstrip("/") for name in listed.split(b"\0") if name}


def _account(project: Project, out: Path, files: dict[str, Path], verdicts: dict[str, str | None]) -> Iterator[str]:
    yield f"Wrote {len(files)} files to {out}, a {CONFIG_FILE} without hints and a {CLIENT_FILE} for the invitation."
    hints = project.config.hint_texts
    lists = {
        "Left out": [f"{name} ({reason})" for name, reason in verdicts.items() if reason],
        "Copied although outside the sandbox, so look at them before you send it": [
            name for name, source in files.items() if not project.sandbox.permits(str(source))
        ],
        "WARNING: the exercise needs these, but they quote a hint": [
            name for name, source in files.items() if quotes_hints(decode(source.read_bytes()), hints)
        ],
    }
    for title, names in lists.items():
        if names:
            yield f"\n{title}:"
            yield from (f"  {name}" for name in names)

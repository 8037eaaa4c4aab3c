"""Builds the candidate's copy of an exercise: its files as they are now, with no hint, solution, history or secret.

In doubt a file is left out. The recruiter is told what was left out, and what was copied from outside the sandbox.
"""

import json
import os
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from store.json_text import decode
from tutor.exercise.project.config import CONFIG_FILE, Config
from tutor.exercise.project.spoilers import quotes_hints

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    from tutor.exercise.project.folder import Project

CLIENT_FILE = ".mcp.json"
NAMED_LIKE_A_SOLUTION = "named like a solution"
HISTORY_AND_CACHES = frozenset(
    (".git", ".hg", ".svn", ".jj", ".history", ".venv", "venv", "__pycache__", ".pytest_cache", ".DS_Store")
)


@dataclass(frozen=True)
class Skeleton:
    files: dict[str, Path]
    """Each file's path in the copy, and where it is read from."""
    left_out: dict[str, str]
    """Each file or folder that is not copied, and the reason."""
    outside_sandbox: list[str]
    """The copied files that no tool would serve, such as package.json. Nobody has vouched for these."""
    quoting_hints: list[str]
    """The copied files that quote a hint. The exercise needs them, so they cannot be left out."""
    config: Config

    def generated_files(self, invitation_url: str) -> dict[str, str]:
        """Returns the config without its hints, and the file that connects an assistant to the invitation."""
        client = {"mcpServers": {"tutor": {"type": "http", "url": invitation_url}}}
        return {CONFIG_FILE: self.config.without_hints(), CLIENT_FILE: json.dumps(client, indent=2) + "\n"}

    def to_zip(self, folder: str, invitation_url: str) -> bytes:
        buffer = BytesIO()
        # Some hosts date every file in 1970, which a zip cannot express.
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name, source in self.files.items():
                archive.write(source, f"{folder}/{name}")
            for name, text in self.generated_files(invitation_url).items():
                archive.writestr(f"{folder}/{name}", text)
        return buffer.getvalue()


def build_skeleton(project: "Project") -> Skeleton:
    reasons = dict(_survey(project))
    files = {name: project.root / name for name, reason in reasons.items() if reason is None}
    config = project.config

    # The API contract usually stands beside the project's folder, and the copy has to stand alone.
    for contract in project.sandbox.files(config.api_contract_path):
        name = Path(contract).name
        if contract not in files and name not in files and not _holds_hints(project, project.root / contract):
            files[name] = project.root / contract
            config = _with_contract_at(config, name)

    hints = project.config.hint_texts
    needed = [name for name in project.sandbox.files(*config.named_files) if name in files]
    return Skeleton(
        files=files,
        left_out={name: reason for name, reason in reasons.items() if reason},
        outside_sandbox=[name for name, source in files.items() if not project.sandbox.permits(str(source))],
        quoting_hints=[name for name in needed if quotes_hints(decode(files[name].read_bytes()), hints)],
        config=config,
    )


def _with_contract_at(config: Config, name: str) -> Config:
    changes: dict[str, object] = {"api_contract_path": name}
    if config.sandbox.allowed_paths is not None:
        changes["sandbox"] = config.sandbox.model_copy(update={"allowed_paths": [*config.sandbox.allowed_paths, name]})
    return config.model_copy(update=changes)


def _survey(project: "Project") -> Iterator[tuple[str, str | None]]:
    """Yields each file, and each folder that is left out whole, with the reason to leave it out or None."""
    ignore_rules = _GitIgnoreRules(project.root)
    needed = project.sandbox.files(*project.config.named_files)
    for folder, folders, files in os.walk(project.root):
        ignore_rules.add(Path(folder))
        for entry in sorted([*folders, *files]):
            path = Path(folder, entry)
            name = path.relative_to(project.root).as_posix()
            reason = _reason_in_path(project, path)
            is_needed = any(f"{file}/".startswith(f"{name}/") for file in needed)
            if not reason and not is_needed and ignore_rules.ignores(path):
                reason = "ignored by git"  # Build output may hold a compiled solution.
            if entry in files:
                yield name, reason or ("holds hints" if _holds_hints(project, path) else None)
            elif reason:
                folders.remove(entry)
                yield f"{name}/", reason


def _reason_in_path(project: "Project", path: Path) -> str | None:
    sandbox = project.sandbox
    real = Path(os.path.realpath(path))
    if path.name in HISTORY_AND_CACHES:
        return "history or cache"
    if path.is_symlink() and not (real.is_file() and sandbox.permits(str(real))):
        return "a link, and not to a file in the sandbox"
    if sandbox.matches_denied_pattern(path):
        return "denied"
    if sandbox.is_solution(path):
        return NAMED_LIKE_A_SOLUTION
    if sandbox.is_private(real) or sandbox.is_config(str(path)) or path.name == CLIENT_FILE:
        return "private"
    if project.config.test_report and path.relative_to(project.root).match(project.config.test_report):
        return "a test report"
    return None if real.is_dir() or real.is_file() else "not a file"


def _holds_hints(project: "Project", file: Path) -> bool:
    real = file.resolve()
    return project.sandbox.holds_hints(real, decode(real.read_bytes()))


class _GitIgnoreRules:
    """Applies .gitignore files without git, which a deployment does not have."""

    def __init__(self, root: Path) -> None:
        self._specs: dict[Path, GitIgnoreSpec] = {}
        repository = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
        for folder in reversed(root.parents):
            if folder.is_relative_to(repository):
                self.add(folder)
        if self.ignores(root):  # The outer rules are then about the exercise as a whole, and not about its files.
            self._specs.clear()

    def add(self, folder: Path) -> None:
        from pathspec import GitIgnoreSpec

        file = folder / ".gitignore"
        if file.is_file():
            self._specs[folder] = GitIgnoreSpec.from_lines(decode(file.read_bytes()).splitlines())

    def ignores(self, path: Path) -> bool:
        """The nearest .gitignore that says anything of the path decides."""
        ending = "/" if path.is_dir() else ""
        for folder in path.parents:
            if folder in self._specs:
                verdict = self._specs[folder].check_file(path.relative_to(folder).as_posix() + ending).include
                if verdict is not None:
                    return verdict
        return False

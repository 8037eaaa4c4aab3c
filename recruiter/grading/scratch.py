"""Builds the scratch copy in which a submission is tested. The exercise's own folder is never written to."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from tutor.exercise.project.config import TUTOR_FOLDER
from tutor.exercise.project.folder import Project
from tutor.exercise.project.hidden import hidden_files
from tutor.exercise.project.skeleton import HISTORY_AND_CACHES

_DEPENDENCY_FOLDERS = ("node_modules", ".venv", "venv")


def build_scratch_copy(project: Project, sources: Mapping[str, str], parent: Path) -> Path:
    """Copies the project into `parent`, lays the candidate's sources and the hidden files over it, and returns it.

    Solutions are left out, or a submission could pass by importing one. Installed dependencies are linked.
    """
    scratch = parent.resolve() / project.root.name
    links = {}

    def left_out(folder: str, names: list[str]) -> set[str]:
        for name in set(names).intersection(_DEPENDENCY_FOLDERS):
            links[scratch / Path(folder, name).relative_to(project.root)] = Path(folder, name)
        solutions = {name for name in names if project.sandbox.is_solution(Path(folder, name))}
        return solutions | HISTORY_AND_CACHES | {TUTOR_FOLDER, *_DEPENDENCY_FOLDERS}

    # Links are copied as the files that they lead to, so that writing to one cannot change the original.
    shutil.copytree(project.root, scratch, ignore=left_out, ignore_dangling_symlinks=True)
    for path, text in sources.items():
        _replace(scratch / path, text.encode(errors="replace"))
    for path, file in hidden_files(project).items():
        _replace(scratch / path, file.read_bytes())

    # Several exercises may share the packages of the folder that holds them.
    if (project.root.parent / "node_modules").is_dir():
        links[scratch.parent / "node_modules"] = project.root.parent / "node_modules"
    for link, target in links.items():
        if not link.exists():
            link.symlink_to(target, target_is_directory=True)
    return scratch


def _replace(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)

"""Reads the files under `.tutor/hidden/`, which are laid over the project for grading. No tool serves them."""

from pathlib import Path

from store.json_text import decode
from tutor.exercise.project.config import HIDDEN_FOLDER
from tutor.exercise.project.folder import Project
from tutor.exercise.project.skeleton import HISTORY_AND_CACHES


def hidden_files(project: Project) -> dict[str, Path]:
    """Returns each hidden file, by the path that it takes in the project."""
    folder = project.own_file(HIDDEN_FOLDER)
    files = (file.relative_to(folder) for file in sorted(folder.rglob("*")) if file.is_file())
    return {file.as_posix(): folder / file for file in files if HISTORY_AND_CACHES.isdisjoint(file.parts)}


def hidden_test_texts(project: Project) -> dict[str, str]:
    return {path: decode(file.read_bytes()).replace("\r\n", "\n") for path, file in hidden_files(project).items()}

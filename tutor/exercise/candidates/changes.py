"""Compares a candidate's files with the skeleton's."""

import difflib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from common.results import ResultModel
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.folder import Project
from tutor.exercise.source.search import every_test_file, is_named_like_a_test

_RUNNER_FILES = Path(__file__).with_name("runner_files.txt").read_text(encoding="utf-8").split()


class FileChange(ResultModel):
    path: str
    is_new: bool
    is_test: bool
    """It is a test, or it configures the test runner. Grading never uses the candidate's version of these."""
    added: int
    removed: int
    diff: str


def list_changes(project: Project | None, files: Mapping[str, str]) -> list[FileChange]:
    """Returns the files that differ from the skeleton's by more than line ends. Without a project, all are new."""
    test_files = set(every_test_file(project)) if project else set()
    sources = set(project.sandbox.files(*project.config.source_files)) - test_files if project else set()
    changes = []
    for path in sorted(files):
        original = _skeleton_text(project, path) if project else None
        before = _lines(original or "")
        after = _lines(files[path])
        if original is not None and before == after:
            continue
        old_name = "/dev/null" if original is None else f"a/{path}"
        diff = list(difflib.unified_diff(before, after, old_name, f"b/{path}", lineterm=""))
        changes.append(
            FileChange(
                path=path,
                is_new=original is None,
                is_test=path in test_files or (path not in sources and _affects_tests(path)),
                added=sum(line.startswith("+") for line in diff[2:]),
                removed=sum(line.startswith("-") for line in diff[2:]),
                diff="\n".join(diff),
            )
        )
    return changes


def configures_runner(path: str) -> bool:
    """Tells whether a file, such as conftest.py, can change what the tests do without being one."""
    return any(PurePosixPath(path.lower()).match(pattern) for pattern in _RUNNER_FILES)


def _affects_tests(path: str) -> bool:
    return is_named_like_a_test(path) or configures_runner(path)


def _skeleton_text(project: Project, path: str) -> str | None:
    """Reads through the sandbox, so that a comparison tells a candidate nothing about a file that they may not see."""
    try:
        return project.sandbox.read(path)
    except ExerciseError:
        return None


def _lines(text: str) -> list[str]:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").rstrip("\n")
    return text.split("\n") if text else []

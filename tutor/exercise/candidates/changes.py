"""Compares a candidate's files with the skeleton's."""

import difflib
from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath

from common.results import ResultModel
from store.json_text import decode
from tutor.exercise.candidates.archives import read_start
from tutor.exercise.project.folder import Project
from tutor.exercise.project.sandbox import MAX_FILE_BYTES
from tutor.exercise.source.search import every_test_file, is_named_like_a_test

_RUNNER_FILES = Path(__file__).with_name("runner_files.txt").read_text(encoding="utf-8").split()
_TEST_FOLDERS = {"test", "tests", "__tests__", "spec", "specs", "testdata", "fixtures", "__fixtures__"}


class FileChange(ResultModel):
    path: str
    is_new: bool
    is_test: bool
    """It is a test, stands in a folder of tests, or configures their runner. Grading then does not use it."""
    added: int
    removed: int
    diff: str


def list_changes(project: Project | None, files: Mapping[str, str]) -> list[FileChange]:
    """Returns the files that differ from the skeleton's by more than line ends. Without a project, all are new."""
    affects_tests = _test_rule(project) if project else is_named_like_a_test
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
                is_test=affects_tests(path),
                added=sum(line.startswith("+") for line in diff[2:]),
                removed=sum(line.startswith("-") for line in diff[2:]),
                diff="\n".join(diff),
            )
        )
    return changes


def configures_runner(path: str) -> bool:
    """Tells whether a file, such as conftest.py, can change what the tests do without being one."""
    return any(PurePosixPath(path.lower()).match(pattern) for pattern in _RUNNER_FILES)


def _test_rule(project: Project) -> Callable[[str], bool]:
    """Returns a function that tells whether a path belongs to the tests, as their data and helpers do too."""
    test_files = set(every_test_file(project))
    sources = set(project.sandbox.files(*project.config.source_files)) - test_files
    source_folders = {folder for file in sources for folder in PurePosixPath(file).parents}

    def affects_tests(path: str) -> bool:
        if path in sources:
            return False
        folders = set(PurePosixPath(path).parents) - source_folders
        is_among_tests = any(folder.name.lower() in _TEST_FOLDERS for folder in folders)
        return path in test_files or is_among_tests or is_named_like_a_test(path) or configures_runner(path)

    return affects_tests


def _skeleton_text(project: Project, path: str) -> str | None:
    """Reads only what was handed out, so that a comparison tells a candidate nothing about any other file."""
    file = project.skeleton.files.get(path)
    return decode(read_start(file, MAX_FILE_BYTES)) if file else None


def _lines(text: str) -> list[str]:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").rstrip("\n")
    return text.split("\n") if text else []

"""What a filter selects: a TODO's tests, some files, or tests by name. Files go through the sandbox like any other."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.folder import Project
from tutor.exercise.source.cases import Case, cases_in
from tutor.exercise.source.search import files_meant, find_cases
from tutor.exercise.source.syntax import LanguageFamily

MAX_FILTER_LENGTH = 500


@dataclass(frozen=True)
class Selection:
    files: Sequence[str] = ()
    name: str = ""
    """With `files`, the rest of a `file::test` id."""
    cases: Sequence[Case] = ()
    """The tests that `name` means, or those in `files`. A runner may make others at run time."""

    @property
    def is_verbatim(self) -> bool:
        """Whether `name` is spelled as those tests spell it."""
        return all(any(self.name in known for known in (*case.groups, case.name)) for case in self.cases)


def select(project: Project, filter: str, family: LanguageFamily | None) -> Selection:
    """Names are looked for among the tests of `family`, the runner's language."""
    # pytest reads further arguments from `@file`, and would print that file in its complaint.
    if (
        filter.startswith(("-", "@"))
        or len(filter) > MAX_FILTER_LENGTH
        or re.search(r"[\x00-\x1f\ud800-\udfff]", filter)
    ):
        raise ExerciseError(
            "invalid",
            f"A filter is one line of at most {MAX_FILTER_LENGTH} characters and cannot start with - or @. "
            "Give a TODO id, a test file or part of a test's name.",
        )
    path, _, test = filter.partition("::")
    if files := files_meant(project, path):
        in_files = [case for file in files for case in cases_in(file, _served(project, file))]
        return Selection(files, test, find_cases(project, filter, family) if test else in_files)
    cases = find_cases(project, filter, family)
    # A runner that we do not know may take it for a folder. Windows would connect to look at a `//` one.
    folder = filter.replace("\\", "/")
    if not cases and (folder.startswith("//") or os.path.lexists(project.root / folder)):
        project.sandbox.admit(folder)
    return Selection((), filter, cases)


def _served(project: Project, file: str) -> str:
    """A runner quotes the file that it cannot load, so it gets only what we would serve as it is."""
    if project.sandbox.is_config(file):
        raise ExerciseError("forbidden", f"{file!r} is private. Give a TODO id or a test file.")
    return project.sandbox.read(file) if (project.root / file).is_file() else ""

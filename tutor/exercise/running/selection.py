"""Works out what a filter selects: a TODO's tests, some files, or tests by name. Files go through the sandbox."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.folder import Project
from tutor.exercise.project.sandbox import forward_slashes
from tutor.exercise.source.cases import Case, cases_in
from tutor.exercise.source.ownership import TestIndex
from tutor.exercise.source.search import files_meant, find_cases
from tutor.exercise.source.syntax import LanguageFamily

MAX_FILTER_LENGTH = 500
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\ud800-\udfff]")


@dataclass(frozen=True)
class Selection:
    """The tests to run. An empty selection stands for all of them."""

    files: Sequence[str] = ()
    name: str = ""
    """Part of a test's name. Together with `files`, it is the rest of a `file::test` id."""
    cases: Sequence[Case] = ()
    """The selected tests as they are written. A runner may make others at run time."""
    todo_id: str | None = None
    left_out: Sequence[Case] = ()
    """The other tests in `files`, which the runner must be told not to run."""

    @property
    def is_everything(self) -> bool:
        return not self.files and not self.name

    @property
    def is_verbatim(self) -> bool:
        """Tells whether `name` is spelled as the selected tests spell it."""
        return all(any(self.name in known for known in (*case.groups, case.name)) for case in self.cases)

    def covers(self, files: Sequence[str]) -> bool:
        """Tells whether every test in the files is selected."""
        return self.is_everything or (not self.name and set(files) <= set(self.files))


def select(project: Project, index: TestIndex, filter: str, family: LanguageFamily | None) -> Selection:
    """Names are looked for among the tests of `family`, which is the runner's language."""
    # pytest reads further arguments from `@file`, and would print that file in its complaint.
    if filter.startswith(("-", "@")) or len(filter) > MAX_FILTER_LENGTH or _CONTROL_CHARACTER.search(filter):
        raise ExerciseError(
            "invalid",
            f"A filter is one line of at most {MAX_FILTER_LENGTH} characters and cannot start with - or @. "
            "Give a TODO id, a test file or part of a test's name.",
        )
    todo_id = filter if filter in index.files_of else None
    own_cases = index.cases_of(todo_id) if todo_id else []
    if own_cases:
        files = list(dict.fromkeys(case.file for case in own_cases))
        left_out = [case for case in index.cases if case.file in files and case not in own_cases]
        return Selection(files, cases=own_cases, todo_id=todo_id, left_out=left_out)
    path, _, test = filter.partition("::")
    files = files_meant(project, path)
    if not files:
        return _select_by_name(project, filter, family)
    in_files = [case for file in files for case in cases_in(file, _read_if_served(project, file))]
    return Selection(files, test, find_cases(project, filter, family) if test else in_files, todo_id)


def _select_by_name(project: Project, name: str, family: LanguageFamily | None) -> Selection:
    cases = find_cases(project, name, family)
    # A runner that we do not know may take the name for a folder. Windows would connect to look at a `//` one.
    folder = forward_slashes(name)
    if not cases and (folder.startswith("//") or os.path.lexists(project.root / folder)):
        project.sandbox.admit(folder)
    return Selection(name=name, cases=cases)


def _read_if_served(project: Project, file: str) -> str:
    """A runner quotes the file that it cannot load, so it gets only what the sandbox would serve as it is."""
    if project.sandbox.is_config(file):
        raise ExerciseError("forbidden", f"{file!r} is private. Give a TODO id or a test file.")
    return project.sandbox.read(file) if (project.root / file).is_file() else ""

"""Decides which tests belong to which TODO.

A TODO's `tests` in the config decide, if it has any. Otherwise it owns the tests in its `test_files` that name its
function, or all of them if none does. A hidden test needs no listed file, and belongs to the TODOs that it names.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath

from tutor.exercise.normalize import fold, split_words, squash
from tutor.exercise.project.config import Todo
from tutor.exercise.project.folder import Project
from tutor.exercise.source.cases import Case, cases_in
from tutor.exercise.source.search import every_test_file
from tutor.exercise.source.todos import function_names

_MAX_WORDS_IN_A_NAME = 8
# A call, a JSX element, or a function that is handed to another, as in `assertRaises(ValueError, slug, None)`.
_USED_IDENTIFIER = re.compile(r"([\w$]+)\s*\(|<([A-Z][\w$]*)|[(,] *([\w$]+) *(?=[,)])")


class TestIndex:
    """Holds every test of an exercise, and knows the TODOs that each one counts for."""

    __test__ = False  # This keeps pytest from collecting the class.

    def __init__(self, project: Project, hidden: Mapping[str, str] | None = None) -> None:
        """`hidden` has the text of each hidden test file, by its path in the project. Only grading gives it."""
        self.todos = project.config.todos
        self.hidden_files = set(hidden or ())
        self.texts = dict(project.sandbox.texts(every_test_file(project))) | dict(hidden or {})
        self.cases = [case for file in sorted(self.texts) for case in cases_in(file, self.texts[file])]
        self.files_of = {todo.id: project.sandbox.files(*todo.test_files) for todo in self.todos}
        self._functions = function_names(project)
        self._named = {case: self._todos_named_by(case) for case in self.cases}
        self._owns_whole_files = {todo.id for todo in self.todos if not todo.tests and not self._is_named(todo)}

    def owners(self, case: Case) -> list[str]:
        """Returns the ids of the TODOs that a test counts for. Its file is empty if nobody knows it."""
        if case not in self._named:
            self._named[case] = self._todos_named_by(case)
        return [todo.id for todo in self.todos if self._owns(todo, case, self._named[case])]

    def cases_of(self, todo_id: str) -> list[Case]:
        return [case for case in self.cases if todo_id in self.owners(case)]

    def owners_of_file(self, file: str) -> set[str]:
        """Returns the ids of the TODOs that may have tests in a file which is not parsed."""
        if file not in self.hidden_files:
            return {id for id, files in self.files_of.items() if file in files}
        return self._todos_in(f"{file} {self.texts[file]}") or set(self.files_of)

    def _owns(self, todo: Todo, case: Case, named: set[str]) -> bool:
        is_listed = case.file in self.files_of[todo.id]
        if is_listed and todo.id in self._owns_whole_files:
            return True
        is_hidden = case.file in self.hidden_files
        if todo.tests and any(name_has_part(case, part) for part in todo.tests):
            return is_listed or is_hidden or not case.file or not todo.test_files
        if todo.tests:
            return is_hidden and not is_listed and todo.id in named
        return todo.id in named and (is_listed or is_hidden or not case.file)

    def _is_named(self, todo: Todo) -> bool:
        """Tells whether any test in the TODO's files names its function."""
        for file in self.files_of[todo.id]:
            cases = [case for case in self.cases if case.file == file]
            if any(todo.id in self._named[case] for case in cases):
                return True
            # The tests of a language that is not parsed are known only by name, once they have run.
            is_shared = sum(file in files for files in self.files_of.values()) > 1
            if not cases and is_shared:
                return True
        return False

    def _todos_named_by(self, case: Case) -> set[str]:
        """Reads the test's name first, then its body, and for a hidden test then its file's name.

        The outermost name decides, and inner ones only narrow it: "cartTotal > uses formatPrice" tests cartTotal.
        """
        named: set[str] = set()
        for part in (*case.groups, f"{case.name} {case.title}"):
            in_part = self._todos_in(part)
            named = (named & in_part) or named or in_part
        if not named:
            used = {squash("".join(groups)) for groups in _USED_IDENTIFIER.findall(case.excerpt)}
            named = self._todos_called(used)
        if not named and case.file in self.hidden_files:
            named = self._todos_in(PurePosixPath(case.file).name)
        return named

    def _todos_in(self, name: str) -> set[str]:
        """Matches whole words, and the longest function wins: "cart total" does not also name `total`."""
        words = split_words(name)
        known = set().union(*self._functions.values())
        spans = [span for span in _spans(words) if "".join(words[span.start : span.stop]) in known]
        longest = [span for span in spans if not any(set(span) < set(other) for other in spans)]
        return self._todos_called({"".join(words[span.start : span.stop]) for span in longest})

    def _todos_called(self, names: set[str]) -> set[str]:
        return {id for id, functions in self._functions.items() if functions & names}


def name_has_part(case: Case, part: str) -> bool:
    """Tells whether a part that the config gives is in the test's full name, whatever its case and punctuation."""
    full_name = " ".join((*case.groups, case.name, case.title))
    words = " ".join(split_words(part))
    return fold(part) in fold(full_name) or bool(words and words in " ".join(split_words(full_name)))


def _spans(words: Sequence[str]) -> Iterable[range]:
    for start in range(len(words)):
        for stop in range(start + 1, min(start + _MAX_WORDS_IN_A_NAME, len(words)) + 1):
            yield range(start, stop)

"""Finds the mistakes in an exercise that would otherwise show only in the middle of an interview."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from common.results import ResultModel
from tutor.exercise.candidates.views import TodoHeading
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.catalog import Catalog
from tutor.exercise.project.config import CONFIG_FILE, describe_unknown_keys, read_config_json
from tutor.exercise.project.folder import Project
from tutor.exercise.project.hidden import hidden_test_texts
from tutor.exercise.project.skeleton import NAMED_LIKE_A_SOLUTION
from tutor.exercise.source.ownership import TestIndex, name_has_part

_MAX_LISTED = 12


class Remark(NamedTuple):
    level: Literal["ok", "warning", "problem"]
    text: str


class RemarkView(ResultModel):
    level: Literal["ok", "warning", "problem"]
    text: str


class ExerciseView(ResultModel):
    name: str
    todos: list[TodoHeading]
    remarks: list[RemarkView]


class CatalogView(ResultModel):
    exercises: list[ExerciseView]
    problems: list[str]
    """What is wrong with the exercises that cannot be offered."""
    is_sample: bool


def describe_catalog(catalog: Catalog) -> CatalogView:
    usable, problems = catalog.load()
    exercises = [
        ExerciseView(
            name=name,
            todos=[TodoHeading(id=todo.id, title=todo.title, summary=todo.summary) for todo in project.config.todos],
            remarks=[RemarkView(level=level, text=text) for level, text in check_project(project)],
        )
        for name, project in usable.items()
    ]
    return CatalogView(exercises=exercises, problems=list(map(str, problems)), is_sample=catalog.is_sample)


def check_catalog(catalog: Catalog) -> Iterator[Remark]:
    usable, problems = catalog.load()
    for problem in problems:
        yield Remark("problem", str(problem))
    for name, project in usable.items():
        yield Remark("ok", f"The exercise {name!r} is in {project.root}.")
        for remark in check_project(project):
            yield Remark(remark.level, f"{name}: {remark.text}")


def check_project(project: Project) -> Iterator[Remark]:
    for sentence in describe_unknown_keys(read_config_json(project.own_file(CONFIG_FILE))):
        yield Remark("warning", sentence)
    yield from _check_files(project)
    yield from _check_tests(project)
    yield from _check_skeleton(project)


def _check_files(project: Project) -> Iterator[Remark]:
    config = project.config
    paths = config.todo_files
    if "api_contract_path" in config.model_fields_set:
        paths.append(config.api_contract_path)
    for path in dict.fromkeys(paths):
        try:
            project.sandbox.admit(path)
        except ExerciseError as refusal:
            yield Remark("problem", f"The tools cannot read a file that the config names. {refusal}")
            continue
        if not project.sandbox.files(path):
            yield Remark("problem", f"{path} is missing. Create it, or correct its path in {CONFIG_FILE}.")
    for path in config.sandbox.allowed_paths or ():
        if path not in paths and project.sandbox.permits(path) and not project.sandbox.files(path):
            yield Remark("warning", f"{path} is in sandbox.allowed_paths, but is missing or empty.")


def _check_tests(project: Project) -> Iterator[Remark]:
    index = TestIndex(project, hidden_test_texts(project))
    parsed_files = {case.file for case in index.cases}
    for file in project.sandbox.files(*project.config.source_files):
        if any(file in files for files in index.files_of.values()):
            advice = "Grading would not use the candidate's version. Move the tests to a file of their own."
            yield Remark("warning", f"{file} holds both a TODO and tests. {advice}")
    for todo in project.config.todos:
        cases = index.cases_of(todo.id)
        if set(index.files_of[todo.id]) - parsed_files:
            continue  # The names of its tests are known only once they run.
        if not cases:
            yield Remark("warning", f"The TODO {todo.id} has no tests, so it cannot be graded. Set its test_files.")
        for part in todo.tests:
            if not any(name_has_part(case, part) for case in cases):
                yield Remark("warning", f"No test of the TODO {todo.id} has {part!r} in its name. Correct its tests.")
    graded_files = index.hidden_files.union(*index.files_of.values())
    unowned = [repr(case.name) for case in index.cases if case.file in graded_files and not index.owners(case)]
    if unowned:
        advice = "Put the function in their names, or list them in a TODO's tests."
        yield Remark("warning", f"These tests count for no TODO: {_list(unowned)}. {advice}")


def _check_skeleton(project: Project) -> Iterator[Remark]:
    skeleton = project.skeleton
    solutions = [name for name, reason in skeleton.left_out.items() if reason == NAMED_LIKE_A_SOLUTION]
    if solutions:
        advice = "To hand one out, name it in sandbox.allowed_paths."
        yield Remark("ok", f"Kept from candidates, as named like a solution: {_list(solutions)}. {advice}")
    if skeleton.outside_sandbox:
        advice = "To keep one back, add it to sandbox.denied_patterns."
        files = _list(skeleton.outside_sandbox)
        yield Remark("ok", f"The candidate's copy also has these files from outside the sandbox: {files}. {advice}")
    if skeleton.quoting_hints:
        yield Remark("warning", f"Candidates get these files, which quote a hint: {_list(skeleton.quoting_hints)}.")


def _list(names: list[str]) -> str:
    more = f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else ""
    return ", ".join(names[:_MAX_LISTED]) + more

"""Defines the structured results of the candidate's tools."""

from typing import Literal

from pydantic import ConfigDict

from common.results import ResultModel, omitted_if_none
from tutor.exercise.runners import Status


class SnakeCaseResult(ResultModel):
    """The tools that came from tutor-mcp keep its snake_case keys."""

    model_config = ConfigDict(alias_generator=None)


class LoggedResult(SnakeCaseResult):
    instruction: str | None = omitted_if_none()
    note: str | None = omitted_if_none()
    persisted: bool | None = omitted_if_none()
    """It is false when the call could not be logged."""
    warning: str | None = omitted_if_none()


class TodoRow(SnakeCaseResult):
    id: str
    file: str
    line: int | None
    summary: str
    title: str


class TodoList(LoggedResult):
    exo: str
    todos: list[TodoRow]
    test_command: str
    deadline: str | None = omitted_if_none()


class MatchingTest(SnakeCaseResult):
    file: str
    line: int
    name: str
    excerpt: str


class MatchingTests(LoggedResult):
    matches: list[MatchingTest]
    total: int


class FailureRow(SnakeCaseResult):
    name: str
    error: str


class RunResult(LoggedResult):
    status: Status
    passing: int | None
    failing: int | None
    skipped: int | None
    exit: int | None
    failures: list[FailureRow]
    suite_errors: list[FailureRow]
    timed_out: bool
    tail: str
    source: Literal["run", "reported"]
    solved: list[str]
    """The TODOs whose own tests all passed in this run."""
    unsolved: list[str]
    """The TODOs of which a test failed in this run."""


class Hint(LoggedResult):
    todo_id: str
    level: int
    hint: str


class FileToReview(LoggedResult):
    file: str
    content: str


class ApiContract(LoggedResult):
    text: str

"""Answers what a candidate can ask for. Each call leaves one line in the log, whether it is refused or not.

A hint is given only once its line is stored, and so is any answer to an invited candidate, whose log must be whole.
Other answers survive a log that is out of order, with a warning.
"""

import asyncio
import shlex
import sys
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

from store.errors import StoreError
from tutor.exercise import instructions
from tutor.exercise.candidates.activity import COMMAND_GIVEN, hint_levels
from tutor.exercise.candidates.log import Line, Log, timestamp
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.config import CONFIG_FILE, Todo
from tutor.exercise.project.folder import Project
from tutor.exercise.project.sandbox import decode_source
from tutor.exercise.project.spoilers import withhold_hints
from tutor.exercise.results import (
    ApiContract,
    FailureRow,
    FileToReview,
    Hint,
    LoggedResult,
    MatchingTest,
    MatchingTests,
    RunResult,
    TodoList,
    TodoRow,
)
from tutor.exercise.runners import TAIL_LINES, Outcome, read_output
from tutor.exercise.runners.summary import Failure
from tutor.exercise.running.attribution import attribute
from tutor.exercise.running.command import Command, build_command
from tutor.exercise.running.process import Progress, run_process
from tutor.exercise.running.reports import ReportWatcher
from tutor.exercise.source.endpoints import about_endpoint
from tutor.exercise.source.ownership import TestIndex
from tutor.exercise.source.search import every_test_file, find_tests
from tutor.exercise.source.todos import place_todos

Result = TypeVar("Result", bound=LoggedResult)

MAX_MATCHES = 25
MAX_FAILURES = 30
_MAX_LOGGED_TEXT_LENGTH = 200
_MAX_LOGGED_TESTS = 40
_HINT_EXCERPT_LENGTH = 80


@dataclass
class _LoggedCall:
    line: Line
    warning: str | None = None
    """Why the line was not stored, if it was not."""

    def answer(self, result: Result) -> Result:
        return result.model_copy(update={"persisted": False, "warning": self.warning}) if self.warning else result


@dataclass(frozen=True)
class Interview:
    project: Project
    log: Log
    environment: Mapping[str, str] | None
    """What the tests run with. It is None when the candidate's code is elsewhere, and then nothing is run."""
    invited: bool = False

    async def list_todos(self) -> TodoList:
        config = self.project.config
        async with self._logged(tool="list_todos") as call:
            places = place_todos(self.project)
            call.line["count"] = len(config.todos)
        todos = [
            TodoRow(id=todo.id, summary=todo.summary or todo.title, title=todo.title, **vars(places[todo.id]))
            for todo in config.todos
        ]
        notice = f"Tell the candidate: {instructions.NOTICE}"
        if self.project.origin == "sample" and self.environment is not None:
            notice += f" This is the sample. To work on it, copy {self.project.root} and pass the copy to --project."
        return call.answer(
            TodoList(
                exo=config.exo,
                todos=todos,
                test_command=config.test_command,
                deadline=self.log.deadline,
                instruction=self._instruction(notice),
            )
        )

    async def explain_test(self, name: str) -> MatchingTests:
        async with self._logged(tool="explain_test", name=name) as call:
            query = name.strip()
            if not query:
                raise ExerciseError("invalid", "name is empty. Give part of a test's name, a test file or a TODO id.")
            is_todo = any(todo.id == query for todo in self.project.config.todos)
            own_cases = TestIndex(self.project).cases_of(query) if is_todo else []
            cases = own_cases or find_tests(self.project, query)
            call.line["matches"] = len(cases)
        matches = [
            MatchingTest(file=case.file, line=case.line, name=case.title or case.name, excerpt=case.excerpt)
            for case in cases[:MAX_MATCHES]
        ]
        instruction = self._instruction(instructions.EXPLAIN)
        if not cases:
            files = ", ".join(every_test_file(self.project)[:MAX_MATCHES])
            instruction = f"No test matches. Try fewer words, or one of these files: {files or 'none was found'}."
        return call.answer(MatchingTests(matches=matches, total=len(cases), instruction=instruction))

    async def run_tests(
        self, filter: str | None, output: str | None, exit: int | None, progress: Progress
    ) -> RunResult:
        filter = (filter or "").strip() or None
        async with self._logged(tool="run_tests", cmd=self.project.config.test_command, filter=filter) as call:
            index = TestIndex(self.project)
            command = build_command(self.project, index, filter)
            call.line["cmd"] = command.text
            if self.environment is not None:
                outcome = await self._run(command, self.environment, progress)
            elif output is not None:
                outcome = await asyncio.to_thread(read_output, output, exit)
            else:
                call.line["refused"] = COMMAND_GIVEN
                raise ExerciseError("invalid", self._ask_for_output(command))
            ran_here = self.environment is not None
            attribution = await asyncio.to_thread(attribute, index, command.selection, outcome, ran_here=ran_here)
            outcome = attribution.outcome
            result = RunResult(
                status=outcome.status,
                passing=outcome.passing,
                failing=outcome.failing,
                skipped=outcome.skipped,
                exit=outcome.exit,
                failures=_failure_rows(outcome.failures),
                suite_errors=_failure_rows(outcome.suite_errors),
                timed_out=outcome.timed_out,
                tail=outcome.tail,
                source="run" if ran_here else "reported",
                solved=[id for id, results in attribution.by_todo.items() if results.is_solved],
                unsolved=[id for id, results in attribution.by_todo.items() if results.failed],
            )
            if ran_here and output:
                result.note = "The output that was sent is not used: a local server runs the tests."
            logged = {"exit", "passing", "failing", "skipped", "status", "source", "solved", "unsolved"}
            passed = dict.fromkeys(name for results in attribution.by_todo.values() for name in results.passed)
            call.line |= result.model_dump(include=logged) | {"passed": list(passed)[:_MAX_LOGGED_TESTS]}
        return call.answer(result)

    async def get_hint(self, todo_id: str, level: int) -> Hint:
        async with self._logged(tool="get_hint", todo_id=todo_id, level=level, must_be_stored=True) as call:
            todo = self.project.config.todo(todo_id)
            hint = todo.hints.by_level().get(level) if todo.hints else None
            if hint is None:
                raise ExerciseError(
                    "not_found",
                    f"{todo.id} has no hint {level} in {CONFIG_FILE}. In a hosted interview, use the invitation.",
                )
            if self.project.config.hints_in_order:
                await self._check_hint_order(todo, level)
            call.line |= {"todo_id": todo.id, "hint_excerpt": hint[:_HINT_EXCERPT_LENGTH]}
        return Hint(todo_id=todo.id, level=level, hint=hint, instruction=self._instruction(instructions.PASS_ON))

    async def review_my_code(self, file: str, content: str | None) -> FileToReview:
        sandbox = self.project.sandbox
        instruction = instructions.REVIEW
        note = None
        async with self._logged(tool="review_my_code", file=file) as call:
            is_pasted = self.environment is None and bool(content)
            if not sandbox.permits(file) or not (is_pasted or sandbox.files(file)):
                sandbox.check_for_typo(file)
            path = sandbox.admit(file)
            if is_pasted and content:
                source = "reported"
                text = decode_source(content.encode(errors="replace"), file)
            elif self.environment is None:
                source = "skeleton"
                text = sandbox.read(file)
                instruction = "This is the file as it was handed out. To review the candidate's work, send its content."
            else:
                source = "disk"
                text = sandbox.read(file)
                note = "The content that was sent is not used: a local server reads the file." if content else None
            call.line |= {"lines": len(text.splitlines()), "source": source}
        return call.answer(FileToReview(file=path, content=text, note=note, instruction=self._instruction(instruction)))

    async def get_api_contract(self, endpoint: str | None) -> ApiContract:
        async with self._logged(tool="get_api_contract", endpoint=endpoint) as call:
            config = self.project.config
            try:
                text = self.project.sandbox.read(config.api_contract_path)
            except ExerciseError as refusal:
                if refusal.code == "not_found" and "api_contract_path" not in config.model_fields_set:
                    message = f"This exercise has no API contract: {CONFIG_FILE} sets no api_contract_path."
                    raise ExerciseError("not_found", message) from None
                advice = (
                    f"The API contract is api_contract_path in {CONFIG_FILE}, and must be in sandbox.allowed_paths."
                )
                raise ExerciseError(refusal.code, f"{refusal} {advice}") from None
            if endpoint and endpoint.strip():
                text = about_endpoint(text, endpoint.strip())
        return call.answer(ApiContract(text=text))

    def resources(self) -> dict[str, str]:
        """Returns the files that are offered as resources, each with its description."""
        sandbox = self.project.sandbox
        return {
            **dict.fromkeys(every_test_file(self.project), "A test file."),
            CONFIG_FILE: "The exercise's config, without its hints.",
            **dict.fromkeys(sandbox.files(self.project.config.api_contract_path), "The API contract."),
            **dict.fromkeys(sandbox.files("README.md"), "The exercise's README."),
        }

    async def read_resource(self, file: str) -> str:
        async with self._logged(event="resource_read", file=file):
            return self.project.config.without_hints() if file == CONFIG_FILE else self.project.sandbox.read(file)

    async def log_skeleton_download(self) -> None:
        """Like any other line, this one starts the clock."""
        await self._store({"event": "skeleton_download"})

    async def log_refusal(self, line: Line, code: str) -> None:
        """Logs a refusal if it can. A refusal gives nothing away, so it stands even if its line is not stored."""
        with suppress(ExerciseError, StoreError):
            await self._store({**line, "refused": line.get("refused", code)})

    async def _run(self, command: Command, environment: Mapping[str, str], progress: Progress) -> Outcome:
        project = self.project
        config = project.config
        if project.origin == "found":
            raise ExerciseError(
                "forbidden",
                f"{CONFIG_FILE} was merely found in the working folder, so its test command is not run. "
                f"If you trust it, start gta7 with --project {shlex.quote(str(project.root))}.",
            )
        arguments = [sys.executable, *command.arguments[1:]] if project.origin == "sample" else command.arguments
        reports = ReportWatcher(project.root, config.test_report)
        process = await run_process(arguments, project.root, environment, config.test_timeout_seconds, progress)
        output = withhold_hints(process.output, config.hint_texts)
        report = withhold_hints(reports.read_new(), config.hint_texts)
        return await asyncio.to_thread(read_output, output, process.exit, timed_out=process.exit is None, report=report)

    def _ask_for_output(self, command: Command) -> str:
        report = self.project.config.test_report
        if report:
            output = f"the content of {report} as output"
        else:
            output = f"its output (the last lines are enough: about {TAIL_LINES}, with the summary)"
        return (
            f"This server runs no code. Have the candidate run `{command.text}`, "
            f"then call run_tests again with the same filter, {output} and its exit code."
        )

    async def _check_hint_order(self, todo: Todo, level: int) -> None:
        given = hint_levels(await self.log.read()).get(todo.id, [])
        for lower in todo.hints.by_level() if todo.hints else ():
            if lower < level and lower not in given:
                message = f"This exercise gives its hints in order. Ask for level {lower} of {todo.id} first."
                raise ExerciseError("illegal_move", message)

    def _instruction(self, instruction: str) -> str:
        return instructions.in_language(instruction, self.project.config.language)

    @asynccontextmanager
    async def _logged(self, *, must_be_stored: bool = False, **arguments: object) -> AsyncIterator[_LoggedCall]:
        call = _LoggedCall({key: value for key, value in arguments.items() if value is not None})
        try:
            yield call
        except (ExerciseError, asyncio.CancelledError) as refusal:
            await self.log_refusal(call.line, getattr(refusal, "code", "cancelled"))
            raise
        try:
            await self._store(call.line)
        except (ExerciseError, StoreError) as error:
            if must_be_stored or self.invited:
                message = f"{error} This call is answered only once it is logged."
                raise ExerciseError(error.code, message, **error.details) from None
            call.warning = f"This call was not logged. {error}"

    async def _store(self, line: Line) -> None:
        shortened = {key: _shorten(value) for key, value in line.items()}
        await self.log.append(self.project.config, {"ts": timestamp(), **shortened})


def _failure_rows(failures: Sequence[Failure]) -> list[FailureRow]:
    return [FailureRow(name=failure.name, error=failure.error) for failure in failures[:MAX_FAILURES]]


def _shorten(value: object) -> object:
    if isinstance(value, list):
        return list(map(_shorten, value))
    return value[:_MAX_LOGGED_TEXT_LENGTH].encode(errors="replace").decode() if isinstance(value, str) else value

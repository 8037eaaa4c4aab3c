"""What a candidate can ask for. Each call leaves one line in the log, refused or not.

A hint is given only once its line is stored, and so is any answer to an invited candidate, whose log must be whole.
Other answers survive a log that is out of order, with a warning.
"""

import asyncio
import shlex
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from store.errors import StoreError
from tutor.exercise import instructions
from tutor.exercise.candidates.log import Line, Log, timestamp
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.config import CONFIG_FILE
from tutor.exercise.project.folder import Project
from tutor.exercise.project.sandbox import as_source
from tutor.exercise.project.spoilers import withhold_hints
from tutor.exercise.runners import read_output
from tutor.exercise.running.command import command_line
from tutor.exercise.running.process import Finished, Progress, run_process
from tutor.exercise.source.endpoints import about_endpoint
from tutor.exercise.source.search import every_test_file, find_tests
from tutor.exercise.source.todos import place_todos

Answer = dict[str, Any]

MAX_MATCHES = 25
_MAX_LOGGED_TEXT_LENGTH = 200
_HINT_EXCERPT = 80


@dataclass
class _Call:
    line: Line
    answer: Answer = field(default_factory=dict)


@dataclass(frozen=True)
class Interview:
    project: Project
    log: Log
    environment: Mapping[str, str] | None
    """What the tests run with. None when the candidate's code is elsewhere: then nothing is run."""
    invited: bool = False

    async def list_todos(self) -> Answer:
        async with self._logged(tool="list_todos") as call:
            config, places = self.project.config, place_todos(self.project)
            todos = [
                {"id": todo.id, **asdict(places[todo.id]), "summary": todo.summary or todo.title, "title": todo.title}
                for todo in config.todos
            ]
            call.line["count"] = len(todos)
            call.answer |= {"exo": config.exo, "todos": todos, "test_command": config.test_command}
            notice = f"Tell the candidate: {instructions.NOTICE}"
            if self.project.origin == "sample" and self.environment is not None:
                notice += (
                    f" This is the sample. To work on it, copy {self.project.root} and pass the copy to --project."
                )
            call.answer["instruction"] = self._instruction(notice)
        return call.answer

    async def explain_test(self, name: str) -> Answer:
        async with self._logged(tool="explain_test", name=name) as call:
            if not name.strip():
                raise ExerciseError("invalid", "name is empty. Give part of a test's name, a test file or a TODO id.")
            cases = find_tests(self.project, name.strip())
            call.line["matches"] = len(cases)
            matches = [
                {"file": case.file, "line": case.line, "name": case.title or case.name, "excerpt": case.excerpt}
                for case in cases[:MAX_MATCHES]
            ]
            files = ", ".join(every_test_file(self.project)[:MAX_MATCHES]) if not cases else ""
            retry = f"No test matches. Try fewer words, or one of these files: {files or 'none was found'}."
            instruction = self._instruction(instructions.EXPLAIN) if cases else retry
            call.answer |= {"matches": matches, "total": len(cases), "instruction": instruction}
        return call.answer

    async def run_tests(self, filter: str | None, output: str | None, exit: int | None, progress: Progress) -> Answer:
        config, filter = self.project.config, (filter or "").strip() or None
        async with self._logged(tool="run_tests", cmd=config.test_command, filter=filter) as call:
            if self.environment is not None:
                if output:
                    call.answer["note"] = "The output that was sent is not used: a local server runs the tests."
                finished = await self._run(filter, self.environment, call.line, progress)
                source, output, exit = "run", withhold_hints(finished.output, config.hint_texts), finished.exit
            elif output is not None:
                source = "reported"
            else:
                raise ExerciseError(
                    "invalid",
                    f"This server runs no code. Have the candidate run `{config.test_command}`, "
                    "then call run_tests with its output and exit code.",
                )
            outcome = await asyncio.to_thread(read_output, output, exit, timed_out=source == "run" and exit is None)
            call.answer |= {**asdict(outcome), "source": source}
            call.line |= {
                key: call.answer[key] for key in ("exit", "passing", "failing", "skipped", "status", "source")
            }
        return call.answer

    async def get_hint(self, todo_id: str, level: int) -> Answer:
        async with self._logged(tool="get_hint", todo_id=todo_id, level=level, must_be_stored=True) as call:
            todo = self.project.config.todo(todo_id)
            if not (todo.hints and (hint := todo.hints.by_level().get(level))):
                raise ExerciseError(
                    "not_found",
                    f"{todo.id} has no hint {level} in {CONFIG_FILE}. In a hosted interview, use the invitation.",
                )
            call.line |= {"todo_id": todo.id, "hint_excerpt": hint[:_HINT_EXCERPT]}
            call.answer |= {"todo_id": todo.id, "level": level, "hint": hint}
            call.answer["instruction"] = self._instruction(instructions.PASS_ON)
        return call.answer

    async def review_my_code(self, file: str, content: str | None) -> Answer:
        async with self._logged(tool="review_my_code", file=file) as call:
            name = self.project.sandbox.admit(file)
            instruction = instructions.REVIEW
            if self.environment is not None:
                if content:
                    call.answer["note"] = "The content that was sent is not used: a local server reads the file."
                source, content = "disk", self.project.sandbox.read(file)
            elif content:
                source, content = "reported", as_source(content.encode(errors="replace"), file)
            else:
                source, content = "skeleton", self.project.sandbox.read(file)
                instruction = "This is the file as it was handed out. To review the candidate's work, send its content."
            call.line |= {"lines": len(content.splitlines()), "source": source}
            call.answer |= {"file": name, "content": content, "instruction": self._instruction(instruction)}
        return call.answer

    async def get_api_contract(self, endpoint: str | None) -> Answer:
        async with self._logged(tool="get_api_contract", endpoint=endpoint) as call:
            path = self.project.config.api_contract_path
            try:
                text = self.project.sandbox.read(path)
            except ExerciseError as refusal:
                step = f"The API contract is api_contract_path in {CONFIG_FILE}, and must be in sandbox.allowed_paths."
                raise ExerciseError(refusal.code, f"{refusal} {step}") from None
            call.answer["text"] = about_endpoint(text, endpoint.strip()) if endpoint and endpoint.strip() else text
        return call.answer

    def shelf(self) -> dict[str, str]:
        """The files offered as resources, and what each is."""
        sandbox = self.project.sandbox
        contract = self.project.config.api_contract_path
        return {
            **dict.fromkeys(every_test_file(self.project), "A test file."),
            CONFIG_FILE: "The exercise's config, without its hints.",
            **dict.fromkeys(sandbox.files(contract), "The API contract."),
            **dict.fromkeys(sandbox.files("README.md"), "The exercise's README."),
        }

    async def read_resource(self, file: str) -> str:
        async with self._logged(event="resource_read", file=file):
            return self.project.config.without_hints() if file == CONFIG_FILE else self.project.sandbox.read(file)

    async def log_refusal(self, line: Line, code: str) -> None:
        """A refusal gives nothing away, so it stands even if its line is not stored."""
        with suppress(ExerciseError, StoreError):
            await self._store({**line, "refused": code})

    async def _run(
        self, filter: str | None, environment: Mapping[str, str], line: Line, progress: Progress
    ) -> Finished:
        project = self.project
        if project.origin == "found":
            raise ExerciseError(
                "forbidden",
                f"{CONFIG_FILE} was merely found in the working folder, so its test command is not run. "
                f"If you trust it, start gta7 with --project {shlex.quote(str(project.root))}.",
            )
        command = command_line(project, filter)
        if filter:
            line["cmd"] = shlex.join(command)
        if project.origin == "sample":
            command[0] = sys.executable
        return await run_process(command, project.root, environment, project.config.test_timeout_seconds, progress)

    def _instruction(self, instruction: str) -> str:
        return instructions.in_language(instruction, self.project.config.language)

    @asynccontextmanager
    async def _logged(self, *, must_be_stored: bool = False, **asked: object) -> AsyncIterator[_Call]:
        call = _Call({key: value for key, value in asked.items() if value is not None})
        try:
            yield call
        except (ExerciseError, asyncio.CancelledError) as refusal:
            await self.log_refusal(call.line, getattr(refusal, "code", "cancelled"))
            raise
        try:
            await self._store(call.line)
        except (ExerciseError, StoreError) as trouble:
            if must_be_stored or self.invited:
                message = f"{trouble} This call is answered only once it is logged."
                raise ExerciseError(trouble.code, message, **trouble.details) from None
            call.answer |= {"persisted": False, "warning": f"This call was not logged. {trouble}"}

    async def _store(self, line: Line) -> None:
        await self.log.append(self.project.config, {"ts": timestamp(), **{key: _short(line[key]) for key in line}})


def _short(value: object) -> object:
    return value[:_MAX_LOGGED_TEXT_LENGTH].encode(errors="replace").decode() if isinstance(value, str) else value

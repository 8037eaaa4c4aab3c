"""Builds the test command, narrowed to a selection. A filter only ever becomes whole arguments: no shell reads it."""

import os
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Literal

from store.errors import StoreError
from store.json_text import parse_json
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.folder import Project
from tutor.exercise.running import filters
from tutor.exercise.running.selection import Selection, select
from tutor.exercise.source.ownership import TestIndex
from tutor.exercise.source.search import is_named_like_a_test
from tutor.exercise.source.syntax import LanguageFamily, family_of

Runner = Literal["jest", "vitest", "node", "pytest", "unittest", "surefire"]

_RUNNER_OF_PROGRAM: dict[str, Runner] = {
    **dict.fromkeys(("jest", "react-scripts"), "jest"),
    "vitest": "vitest",
    **dict.fromkeys(("pytest", "py.test"), "pytest"),
    **dict.fromkeys(("manage.py", "django-admin", "django", "unittest"), "unittest"),
    **dict.fromkeys(("mvn", "mvnw"), "surefire"),
}
_FAMILY_OF_RUNNER: dict[Runner | None, LanguageFamily] = {
    **dict.fromkeys(("jest", "vitest", "node"), "javascript"),
    **dict.fromkeys(("pytest", "unittest"), "python"),
    "surefire": "java",
}
_RUNNER_OF_FLAG: dict[str, Runner] = {"-k": "pytest", "-Dtest": "surefire", "-Dtest=": "surefire"}
_JS_FLAGS = ("--", "-t", "-- -t", "--testNamePattern")
_PACKAGE_MANAGERS = {"npm", "pnpm", "yarn", "bun"}
_OPTIONS_WITH_A_FOLDER = {"--rootdir", "--cov", "--confcutdir", "--root", "--dir", "--rootDir"}
_NODE_OPTIONS_WITH_A_FILE = {"--import", "--require", "-r", "--loader", "--test-reporter", "--env-file"}
_NODE_TEST = re.compile(r"\b(?:node|tsx)\b[^&|;]*? --test(?= |$)")
_OTHER_JS_RUNNER = re.compile(rb"\b(?:mocha|ava|tape?|jasmine|karma|uvu|qunit)\b")
_NEEDS_A_SHELL = re.compile(r"[|&;<>$`*\n]|^\s*\w+=")


@dataclass(frozen=True)
class Command:
    arguments: list[str]
    selection: Selection
    text: str
    """The command as a person would type it."""


def build_command(project: Project, index: TestIndex, filter: str | None) -> Command:
    command = project.config.test_command.strip()
    words = _split(command)
    if not filter:
        return _with_arguments(command, words, [], Selection())
    # `npm test` would put an option after the script's files, where node takes it for a file.
    script = _package_script(project, words) or command
    node_command = script if _NODE_TEST.search(script) else None
    flag = (project.config.test_filter_flag or "").strip()
    runner = "node" if node_command else _detect_runner(project, words, flag)
    selection = select(project, index, filter, _FAMILY_OF_RUNNER.get(runner))
    if node_command:
        return _for_node(node_command, index, selection)
    if runner is None and selection.todo_id and (project.config.test_report or not flag):
        # Nobody knows how to narrow this runner, so everything runs and the results are narrowed afterwards.
        return _with_arguments(command, words, [], selection)
    arguments = _filter_arguments(runner, words, flag, selection)
    return _with_arguments(command, _without_wider_scope(words, selection.files), arguments, selection)


def _with_arguments(command: str, words: list[str], arguments: list[str], selection: Selection) -> Command:
    if not _needs_a_shell(command):
        whole = [*words, *arguments]
        return Command(whole, selection, shlex.join(whole) if arguments else command)
    # The recruiter's command is the script. The filter reaches it as "$@", which is never parsed.
    script = f'{command} "$@"' if arguments else command
    return Command(["sh", "-c", script, "sh", *arguments], selection, f"{command} {shlex.join(arguments)}".strip())


def _for_node(command: str, index: TestIndex, selection: Selection) -> Command:
    """node reads options only before its files, so they go right after `--test`."""
    files = filters.file_arguments(selection.files or (case.file for case in selection.cases))
    if not _needs_a_shell(command.replace("*", "") if files else command):
        words = _split(command)
        start = words.index("--test") + 1
        rest = _without_node_files(words[start:], files) if files else words[start:]
        whole = [*words[:start], *filters.node_options(selection), *rest, *files]
        return Command(whole, selection, shlex.join(whole))
    # The files of a shell command stay as they are, so names alone select the tests.
    others = [case for case in index.cases if case not in selection.cases] if selection.cases else []
    options = filters.node_options(replace(selection, left_out=others))
    script = _NODE_TEST.sub(lambda found: f'{found[0]} "$@"', command, count=1)
    text = _NODE_TEST.sub(lambda found: f"{found[0]} {shlex.join(options)}", command, count=1)
    return Command(["sh", "-c", script, "sh", *options], selection, text)


def _without_node_files(words: Sequence[str], files: Sequence[str]) -> list[str]:
    folders = _folders_of(files)

    def selects_tests(word: str) -> bool:
        is_path = "*" in word or is_named_like_a_test(word) or PurePosixPath(word).as_posix() in folders
        return is_path and not word.startswith("-")

    pairs = zip(["", *words], words, strict=False)
    return [word for before, word in pairs if before in _NODE_OPTIONS_WITH_A_FILE or not selects_tests(word)]


def _needs_a_shell(command: str) -> bool:
    return bool(_NEEDS_A_SHELL.search(re.sub(r"'[^']*'", "", command)))


def _split(command: str) -> list[str]:
    try:
        words = shlex.split(command.replace("\\", "/") if os.name == "nt" else command)
    except ValueError:
        words = []
    if not words:
        raise ExerciseError("not_configured", "In .tutor/config.json, test_command is blank or has an unclosed quote.")
    return words


def _programs(words: Sequence[str]) -> list[str]:
    return [re.sub(r"\.(?:cmd|bat|exe|m?js)$", "", PurePosixPath(word).name) for word in words]


def _package_script(project: Project, words: Sequence[str]) -> str:
    """Returns the script in package.json that a command such as `npm test` or `pnpm run check` runs."""
    names = [word for word in words[1:] if word != "run" and not word.startswith("-")]
    if _programs(words)[0] in _PACKAGE_MANAGERS and len(names) == 1:
        with suppress(OSError, StoreError, KeyError, TypeError):
            return str(parse_json((project.root / "package.json").read_bytes(), "package.json")["scripts"][names[0]])
    return ""


def _detect_runner(project: Project, words: Sequence[str], flag: str) -> Runner | None:
    programs = _programs(words)
    for program in programs:
        if program in _RUNNER_OF_PROGRAM:
            return _RUNNER_OF_PROGRAM[program]
    families = {family_of(file) for todo in project.config.todos for file in todo.test_files}
    is_javascript = flag in _JS_FLAGS or (not flag and _PACKAGE_MANAGERS & set(programs))
    if not is_javascript or families & {"python", "java"}:
        return _RUNNER_OF_FLAG.get(flag)
    try:
        package = (project.root / "package.json").read_bytes()
    except OSError:
        return "vitest"
    if b"vitest" in package:
        return "vitest"
    if re.search(rb'"(?:jest|react-scripts)\b', package):
        return "jest"
    # Mocha, AVA and others would misread -t, which is a time limit to one and a reporter to the other.
    return None if _OTHER_JS_RUNNER.search(package) and not flag else "vitest"


def _filter_arguments(runner: Runner | None, words: Sequence[str], flag: str, selection: Selection) -> list[str]:
    match runner:
        case "jest":
            return [*_separator(words, flag), *filters.for_jest(selection)]
        case "vitest":
            return [*_separator(words, flag), *filters.for_vitest(selection)]
        case "pytest":
            return filters.for_pytest(selection)
        case "unittest":
            return filters.for_unittest(selection, words)
        case "surefire":
            return filters.for_surefire(selection)
        case _:
            return filters.for_unknown_runner(selection, flag)


def _separator(words: Sequence[str], flag: str) -> list[str]:
    """npm needs `--` to hand arguments on. Given one directly, Vitest ignores whatever follows it."""
    programs = set(_programs(words))
    is_direct = bool(programs & (_RUNNER_OF_PROGRAM.keys() | _PACKAGE_MANAGERS))
    is_needed = "npm" in programs or (not is_direct and flag.split()[:1] == ["--"])
    return ["--"] if is_needed and "--" not in words else []


def _folders_of(files: Sequence[str]) -> set[str]:
    return {folder.as_posix() for file in files for folder in PurePosixPath(file).parents}


def _without_wider_scope(words: list[str], files: Sequence[str]) -> list[str]:
    """Drops the folders that hold the files, because `pytest tests` plus one file would still run them all."""
    if not files or "discover" in words:
        return words
    folders = _folders_of(files)
    programs = _programs(words)
    runner = next((position for position, name in enumerate(programs) if name in _RUNNER_OF_PROGRAM), len(words))
    if "manage.py" in programs or "django-admin" in words:
        runner += 1  # Its `test` is a command, and not a folder.

    def is_wider_scope(position: int) -> bool:
        is_folder = PurePosixPath(words[position]).as_posix() in folders
        return position > runner and is_folder and words[position - 1] not in _OPTIONS_WITH_A_FOLDER

    return [word for position, word in enumerate(words) if not is_wider_scope(position)]

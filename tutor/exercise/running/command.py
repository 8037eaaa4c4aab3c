"""The test command, narrowed to a selection in the way that its runner understands.

A filter only ever becomes whole arguments: no shell reads it.
"""

import os
import re
import shlex
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Literal

from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.folder import Project
from tutor.exercise.running.selection import Selection, select
from tutor.exercise.source.search import PLACEHOLDER
from tutor.exercise.source.syntax import LanguageFamily, family_of

Runner = Literal["jest", "vitest", "pytest", "unittest", "surefire"]

_PROGRAMS: dict[str, Runner] = {
    **dict.fromkeys(("jest", "react-scripts"), "jest"),
    "vitest": "vitest",
    **dict.fromkeys(("pytest", "py.test"), "pytest"),
    **dict.fromkeys(("manage.py", "django-admin", "django", "unittest"), "unittest"),
    **dict.fromkeys(("mvn", "mvnw"), "surefire"),
}
_FAMILIES: dict[Runner | None, LanguageFamily] = {
    **dict.fromkeys(("jest", "vitest"), "javascript"),
    **dict.fromkeys(("pytest", "unittest"), "python"),
    "surefire": "java",
}
_FLAGS: dict[str, Runner] = {"-k": "pytest", "-Dtest": "surefire", "-Dtest=": "surefire"}
_JS_FLAGS = ("--", "-t", "-- -t", "--testNamePattern")
_PYTEST_OPERATORS = {"and", "or", "not"}
_SCRIPT_RUNNERS = {"npm", "pnpm", "yarn", "bun"}
_TAKE_A_FOLDER = {"--rootdir", "--cov", "--confcutdir", "--root", "--dir", "--rootDir"}
_NEEDS_A_SHELL = re.compile(r"[|&;<>$`*\n]|^\s*\w+=")


def command_line(project: Project, filter: str | None) -> list[str]:
    command = project.config.test_command.strip()
    words = _split(command)
    flag = (project.config.test_filter_flag or "").strip()
    runner = _runner(project, words, flag)
    selection = select(project, filter, _FAMILIES.get(runner)) if filter else Selection()
    arguments = _arguments(runner, words, flag, selection) if filter else []
    if _NEEDS_A_SHELL.search(re.sub(r"'[^']*'", "", command)):
        # The recruiter's command is the script; the filter reaches it as "$@", which is never parsed.
        return ["sh", "-c", f'{command} "$@"' if arguments else command, "sh", *arguments]
    return [*_without_wider_scope(words, selection.files), *arguments]


def _split(command: str) -> list[str]:
    with suppress(ValueError):
        if words := shlex.split(command.replace("\\", "/") if os.name == "nt" else command):
            return words
    raise ExerciseError("not_configured", "In .tutor/config.json, test_command is blank or has an unclosed quote.")


def _programs(words: Sequence[str]) -> list[str]:
    return [re.sub(r"\.(?:cmd|bat|exe|m?js)$", "", PurePosixPath(word).name) for word in words]


def _runner(project: Project, words: Sequence[str], flag: str) -> Runner | None:
    programs = _programs(words)
    if named := [_PROGRAMS[program] for program in programs if program in _PROGRAMS]:
        return named[0]
    families = {family_of(file) for todo in project.config.todos for file in todo.test_files}
    if (flag in _JS_FLAGS or (not flag and _SCRIPT_RUNNERS & set(programs))) and not families & {"python", "java"}:
        with suppress(OSError):
            if re.search(rb'"(?:jest|react-scripts)\b', package := (project.root / "package.json").read_bytes()):
                return "vitest" if b"vitest" in package else "jest"
        return "vitest"
    return _FLAGS.get(flag)


def _arguments(runner: Runner | None, words: Sequence[str], flag: str, selection: Selection) -> list[str]:
    name, files = selection.name, _as_arguments(selection.files)
    match runner:
        case "jest" | "vitest":
            # One name can occur in two files, and a failure's name says which.
            files = files or _as_arguments(case.file for case in selection.cases if case.file in name)
            if runner == "jest":  # it takes a path for a regular expression
                files = [re.sub(r"[\[\]()+$]", r"[\\\g<0>]", file) for file in files]
            return [*_separator(words, flag), *files, *(["-t", _js_pattern(selection)] if name else [])]
        case "pytest" if files:
            return [f"{file}::{name}" if name else file for file in files]
        case "pytest":
            return ["-k", _pytest_expression(selection)]
        case "unittest" if files and not name and "discover" not in words:
            return [_label(file, words) for file in files]
        case "unittest":
            return [part for pattern in _unittest_patterns(selection) for part in ("-k", pattern)]
        case "surefire":
            return [f"-Dtest={','.join(dict.fromkeys(_surefire_patterns(selection)))}"]
        case _:
            values = [name] if name else files
            return [flag + value for value in values] if flag.endswith("=") else [*flag.split(), *values]


def _as_arguments(files: Iterable[str]) -> list[str]:
    return [f"./{file}" if file.startswith(("-", "@")) else file for file in dict.fromkeys(files)]


def _separator(words: Sequence[str], flag: str) -> list[str]:
    """npm needs `--` to hand arguments on. Given one directly, Vitest ignores whatever follows it."""
    programs = set(_programs(words))
    is_direct = bool(programs & (_PROGRAMS.keys() | _SCRIPT_RUNNERS))
    is_needed = "npm" in programs or (not is_direct and flag.split()[:1] == ["--"])
    return ["--"] if is_needed and "--" not in words else []


def _js_pattern(selection: Selection) -> str:
    """`-t` takes a regular expression and minds accents, so a loosely typed name is replaced by the real ones."""
    if selection.is_verbatim and not any(PLACEHOLDER.search(case.name) for case in selection.cases):
        return _js_escape(selection.name)
    pieces = (
        [piece for name in (*case.groups, case.name) for piece in PLACEHOLDER.split(name) if piece]
        for case in selection.cases
    )
    return "|".join(dict.fromkeys(".*".join(map(_js_escape, name)) for name in pieces))


def _js_escape(text: str) -> str:
    return re.sub(r"[\\^$.*+?()\[\]{}|]|^-", r"\\\g<0>", text).replace("\n", r"\n")


def _pytest_expression(selection: Selection) -> str:
    """`-k` takes words and operators. What names no test in the source may be such an expression, or a case id."""
    if selection.cases and (not selection.is_verbatim or selection.name in _PYTEST_OPERATORS):
        return " or ".join(dict.fromkeys(" and ".join((*case.groups, case.name)) for case in selection.cases))
    words = re.findall(r"[\w.]+", selection.name)
    return selection.name if not words or _PYTEST_OPERATORS & set(words) else " and ".join(words)


def _unittest_patterns(selection: Selection) -> list[str]:
    """`-k` takes part of `module.Class.test`, or all of it with a wildcard."""
    if not selection.name:
        return [f"*{PurePosixPath(file).stem}.*" for file in selection.files]
    if selection.is_verbatim:
        return [selection.name.replace("::", ".")]
    return [".".join((f"*{PurePosixPath(case.file).stem}", *case.groups, case.name)) for case in selection.cases]


def _surefire_patterns(selection: Selection) -> list[str]:
    """A class's name does not stand for its `@Nested` classes, so a file's are spelled out."""
    if selection.name:
        return [f"{'$'.join(case.groups)}#{case.name}" for case in selection.cases] or [selection.name]
    classes = ["$".join(case.groups) for case in selection.cases if case.groups]
    return [*(PurePosixPath(file).stem for file in selection.files), *classes]


def _label(file: str, words: Sequence[str]) -> str:
    """`backend/shop/tests.py` is `shop.tests` to `backend/manage.py`."""
    module = PurePosixPath(file.removesuffix(".py"))
    home = next((PurePosixPath(word).parent for word in words if word.endswith("manage.py")), PurePosixPath())
    return ".".join((module.relative_to(home) if module.is_relative_to(home) else module).parts)


def _without_wider_scope(words: list[str], files: Sequence[str]) -> list[str]:
    """`pytest tests` plus one file would still run them all."""
    if not files or "discover" in words:
        return words
    folders = {folder.as_posix() for file in files for folder in PurePosixPath(file).parents}
    runner = next((position for position, name in enumerate(_programs(words)) if name in _PROGRAMS), len(words))
    if "manage.py" in _programs(words) or "django-admin" in words:
        runner += 1  # its `test` is a command, not a folder
    return [
        word
        for position, word in enumerate(words)
        if position <= runner or PurePosixPath(word).as_posix() not in folders or words[position - 1] in _TAKE_A_FOLDER
    ]

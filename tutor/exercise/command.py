"""The test command, narrowed by a filter in the way that its runner understands.

A filter is a TODO's id, a test file or part of a test's name. It only ever becomes whole arguments: no shell reads it.
"""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Literal

from tutor.exercise.cases import Case
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project import Project
from tutor.exercise.search import PLACEHOLDER, files_meant, find_cases

Runner = Literal["javascript", "pytest", "unittest", "surefire"]

LONGEST_FILTER = 500
_PROGRAMS: dict[str, Runner] = {
    **dict.fromkeys(("jest", "vitest", "react-scripts"), "javascript"),
    **dict.fromkeys(("pytest", "py.test"), "pytest"),
    **dict.fromkeys(("manage.py", "django-admin", "django", "unittest"), "unittest"),
    **dict.fromkeys(("mvn", "mvnw"), "surefire"),
}
_FLAGS: dict[str, Runner] = {
    **dict.fromkeys(("--", "-t", "-- -t", "--testNamePattern"), "javascript"),
    "-k": "pytest",
    "-Dtest": "surefire",
}
_SCRIPT_RUNNERS = {"npm", "pnpm", "yarn", "bun"}
_TAKE_A_FOLDER = {"--rootdir", "--cov", "--confcutdir", "--root", "--dir", "--rootDir", "--prefix", "--cwd", "-C"}
_NEEDS_A_SHELL = re.compile(r"[|&;<>$`*\n]|^\s*\w+=")


def command_line(project: Project, filter: str | None) -> list[str]:
    command, flag = project.config.test_command, (project.config.test_filter_flag or "").strip()
    words = _split(command)
    arguments: list[str] = []
    files: list[str] = []
    if filter:
        _check(filter)
        file, _, node = filter.partition("::")
        files = files_meant(project, file)
        cases = [] if files and not node else find_cases(project, filter if node else _title(project, filter))
        if node and files:
            files = files if not cases else sorted({case.file for case in cases})
        name = None if files and not node else (node.rpartition("::")[2] or filter)
        arguments = _arguments(_runner(words, flag), words, flag, files, name, cases)
    if _NEEDS_A_SHELL.search(re.sub(r"'[^']*'", "", command)):
        # The recruiter's command is the script; the filter reaches it as "$@", which is never parsed.
        return ["sh", "-c", f'{command.strip()} "$@"' if arguments else command, "sh", *arguments]
    return [*_without_wider_scope(words, files), *arguments]


def _split(command: str) -> list[str]:
    try:
        words = shlex.split(command.replace("\\", "/") if os.name == "nt" else command)
    except ValueError:
        words = []
    if not words:
        raise ExerciseError("not_configured", "In .tutor/config.json, test_command is blank or has an unclosed quote.")
    return words


def _check(filter: str) -> None:
    # pytest and javac read further arguments from `@file`, and would print that file in their complaint.
    if filter.startswith(("-", "@")) or len(filter) > LONGEST_FILTER or re.search(r"[\x00-\x1f\ud800-\udfff]", filter):
        raise ExerciseError(
            "invalid",
            f"A filter is one line of at most {LONGEST_FILTER} characters and cannot start with - or @. "
            "Give a TODO id, a test file or part of a test's name.",
        )


def _title(project: Project, filter: str) -> str:
    """A TODO that lists no test files is looked for by its function's name."""
    return next(
        (todo.title.split()[0] for todo in project.config.todos if todo.id == filter and todo.title.split()), filter
    )


def _programs(words: Sequence[str]) -> list[str]:
    return [re.sub(r"\.(?:cmd|bat|exe|m?js)$", "", PurePosixPath(word).name) for word in words]


def _runner(words: Sequence[str], flag: str) -> Runner | None:
    programs = _programs(words)
    if named := [_PROGRAMS[program] for program in programs if program in _PROGRAMS]:
        return named[-1]
    if not flag and _SCRIPT_RUNNERS & set(programs):
        return "javascript"
    return _FLAGS.get(flag.removesuffix("="))


def _arguments(
    runner: Runner | None, words: list[str], flag: str, files: list[str], name: str | None, cases: list[Case]
) -> list[str]:
    files = [f"./{file}" if file.startswith(("-", "@")) else file for file in files]
    match runner:
        case "javascript":
            return [*_separator(words, flag), *files, *(["-t", _js_pattern(name, cases)] if name else [])]
        case "pytest":
            return [*files, *(["-k", " or ".join(_python_names(name, cases))] if name else [])]
        case "unittest":
            names = _python_names(name, cases) if name else []
            if "discover" in words:  # it takes no labels
                names, files = names or [f"*{PurePosixPath(file).stem}.*" for file in files], []
            return [*(_label(file, words) for file in files), *(part for name in names for part in ("-k", name))]
        case "surefire":
            methods = [f"{'$'.join(case.groups)}#{case.name}" for case in cases]
            classes = [name] if name else [PurePosixPath(file).stem for file in files]
            return [f"-Dtest={','.join(dict.fromkeys(methods or classes))}"]
        case None:
            return _by_flag(flag, [name] if name else files)


def _by_flag(flag: str, values: list[str]) -> list[str]:
    if flag.endswith("="):
        return [flag + value for value in values]
    if not flag and any(re.search(r"\.\.|^[/\\~]|^\w:", value) for value in values):
        raise ExerciseError("invalid", "That filter reads as a path out of the project. Give a TODO id or a test file.")
    return [*flag.split(), *values]


def _separator(words: Sequence[str], flag: str) -> list[str]:
    """npm needs `--` to hand arguments on. Given one directly, Vitest ignores whatever follows it."""
    programs = set(_programs(words))
    is_direct = bool(programs & (_PROGRAMS.keys() | _SCRIPT_RUNNERS))
    return ["--"] if "--" not in words and ("npm" in programs or (not is_direct and flag.startswith("--"))) else []


def _js_pattern(name: str, cases: Sequence[Case]) -> str:
    """`-t` takes a regular expression and minds accents, so a loosely typed name is replaced by the real ones."""
    if all(any(name in known for known in (*case.groups, case.name)) for case in cases):
        return _js_escape(name)
    names = (".*".join((*map(_js_template, case.groups), _js_template(case.name))) for case in cases)
    return "|".join(dict.fromkeys(names))


def _js_template(name: str) -> str:
    return ".*".join(map(_js_escape, PLACEHOLDER.split(name)))


def _js_escape(text: str) -> str:
    return re.sub(r"[\\^$.*+?()\[\]{}|]|^-", r"\\\g<0>", text)


def _python_names(name: str, cases: Sequence[Case]) -> list[str]:
    if not cases:
        return [re.sub(r"[^\w.]+", "_", name)]
    if name.isidentifier() and all(any(name in known for known in (*case.groups, case.name)) for case in cases):
        return [name]
    return list(dict.fromkeys(case.name for case in cases))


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
    runner += words[runner + 1 : runner + 2] in (["test"], ["run"])
    return [
        word
        for position, word in enumerate(words)
        if position <= runner or PurePosixPath(word).as_posix() not in folders or words[position - 1] in _TAKE_A_FOLDER
    ]

"""Spells a selection of tests in the arguments that each runner understands."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from tutor.exercise.running.selection import Selection
from tutor.exercise.source.cases import Case
from tutor.exercise.source.search import PLACEHOLDER

_PYTEST_OPERATORS = {"and", "or", "not"}


def file_arguments(files: Iterable[str]) -> list[str]:
    """Returns the files in a form that no runner takes for an option."""
    return [f"./{file}" if file.startswith(("-", "@")) else file for file in dict.fromkeys(files)]


def for_vitest(selection: Selection) -> list[str]:
    return [*_js_files(selection), *_js_name_option(selection)]


def for_jest(selection: Selection) -> list[str]:
    """Jest takes a path for a regular expression."""
    files = [re.sub(r"[\[\]()+$]", r"[\\\g<0>]", file) for file in _js_files(selection)]
    return [*files, *_js_name_option(selection)]


def node_options(selection: Selection) -> list[str]:
    """node:test runs a test if a pattern matches its own name, or that of a group around it."""
    if not selection.name and not selection.left_out:
        return []
    names = (_distinctive_name(case, selection.left_out) for case in selection.cases)
    patterns = [f"^{_js_pattern(name)}$" for name in names] or [_js_escape(selection.name)]
    return [f"--test-name-pattern={pattern}" for pattern in dict.fromkeys(patterns)]


def for_pytest(selection: Selection) -> list[str]:
    if selection.left_out:
        return file_arguments("::".join((case.file, *case.groups, case.name)) for case in selection.cases)
    if selection.files:
        return [f"{file}::{selection.name}" if selection.name else file for file in file_arguments(selection.files)]
    return ["-k", _pytest_expression(selection)]


def for_unittest(selection: Selection, words: Sequence[str]) -> list[str]:
    """`-k` takes part of `module.Class.test`, or all of it with a wildcard."""
    if selection.left_out or not selection.is_verbatim:
        patterns = [
            ".".join((f"*{PurePosixPath(case.file).stem}", *case.groups, case.name)) for case in selection.cases
        ]
    elif selection.name:
        patterns = [selection.name.replace("::", ".")]
    elif "discover" in words:
        patterns = [f"*{PurePosixPath(file).stem}.*" for file in selection.files]
    else:
        return [_module_name(file, words) for file in file_arguments(selection.files)]
    return [argument for pattern in patterns for argument in ("-k", pattern)]


def for_surefire(selection: Selection) -> list[str]:
    """A class's name does not stand for its `@Nested` classes, so those of a file are spelled out."""
    if selection.name or selection.left_out:
        patterns = [f"{'$'.join(case.groups)}#{case.name}" for case in selection.cases] or [selection.name]
    else:
        patterns = [PurePosixPath(file).stem for file in selection.files]
        patterns += ["$".join(case.groups) for case in selection.cases if case.groups]
    return [f"-Dtest={','.join(dict.fromkeys(patterns))}"]


def for_unknown_runner(selection: Selection, flag: str) -> list[str]:
    values = [selection.name] if selection.name else file_arguments(selection.files)
    return [flag + value for value in values] if flag.endswith("=") else [*flag.split(), *values]


def _distinctive_name(case: Case, others: Sequence[Case]) -> str:
    """Returns the test's name, or where another test has the same one, the name of a group that only it is in."""
    taken = {name for other in others for name in (*other.groups, other.name)}
    return next((name for name in (case.name, *case.groups) if name not in taken), case.name)


def _js_files(selection: Selection) -> list[str]:
    """One name can occur in two files, and a failure's name says which."""
    return file_arguments(selection.files or (case.file for case in selection.cases if case.file in selection.name))


def _js_name_option(selection: Selection) -> list[str]:
    """`-t` takes a regular expression and minds accents, so a loosely typed name is replaced by the real ones."""
    if not selection.name and not selection.left_out:
        return []
    has_placeholders = any(PLACEHOLDER.search(case.name) for case in selection.cases)
    if selection.name and selection.is_verbatim and not has_placeholders:
        return ["-t", _js_escape(selection.name)]
    ending = "$" if selection.left_out else ""
    patterns = (".*".join(map(_js_pattern, (*case.groups, case.name))) + ending for case in selection.cases)
    return ["-t", "|".join(dict.fromkeys(patterns))]


def _js_pattern(name: str) -> str:
    return ".*".join(map(_js_escape, PLACEHOLDER.split(name)))


def _js_escape(text: str) -> str:
    return re.sub(r"[\\^$.*+?()\[\]{}|]|^-", r"\\\g<0>", text).replace("\n", r"\n")


def _pytest_expression(selection: Selection) -> str:
    """`-k` takes words and operators. What names no test in the source may be such an expression, or a case id."""
    if selection.cases and (not selection.is_verbatim or selection.name in _PYTEST_OPERATORS):
        return " or ".join(dict.fromkeys(" and ".join((*case.groups, case.name)) for case in selection.cases))
    words = re.findall(r"[\w.]+", selection.name)
    return selection.name if not words or _PYTEST_OPERATORS & set(words) else " and ".join(words)


def _module_name(file: str, words: Sequence[str]) -> str:
    """`backend/shop/tests.py` is `shop.tests` to `backend/manage.py`."""
    module = PurePosixPath(file.removesuffix(".py"))
    home = next((PurePosixPath(word).parent for word in words if word.endswith("manage.py")), PurePosixPath())
    if module.is_relative_to(home):
        module = module.relative_to(home)
    return ".".join(module.parts)

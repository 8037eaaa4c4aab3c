"""Runs in the learner's browser, inside Pyodide. The server never imports it."""

import ast
import io
import json
import linecache
import re
import sys
import traceback
import types
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

FILE_NAME = "main.py"
MAX_TRACEBACK = 1_900
MAX_VALUE = 200


class Output(io.TextIOBase):
    def __init__(self, send: Callable[[str], None]) -> None:
        self._send = send

    def write(self, text: str) -> int:
        self._send(text)
        return len(text)


def run(code: str, tests: str, send: Callable[[str], None]) -> str:
    """Returns the run's result as JSON. What the code prints goes to `send`."""
    return json.dumps({**run_with_tests(code, tests, send), "needsRestart": may_leave_state(code)})


def may_leave_state(code: str) -> bool:
    """Says whether a later run could see this one: in a file, or in a module such as logging, random or decimal."""
    return re.search(r"\b(import|open|__import__|__builtins__)\b", code) is not None


def run_with_tests(code: str, tests: str, send: Callable[[str], None]) -> dict[str, Any]:
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    namespace = vars(module)
    namespace["input"] = no_input
    linecache.cache[FILE_NAME] = (len(code), None, code.splitlines(keepends=True), FILE_NAME)
    output: Any = Output(send)
    with redirect_stdout(output), redirect_stderr(output):
        try:
            exec(compile(code, FILE_NAME, "exec"), namespace)
        except SystemExit as exit:
            if exit.code:
                return {"status": "error", "error": describe(exit)}
        except BaseException as error:
            return {"status": "error", "error": describe(error)}
        checks = [{"label": test["label"], **check(test["expression"], namespace)} for test in json.loads(tests)]
    return {"status": "passed" if all(each["passed"] for each in checks) else "failed", "checks": checks}


def no_input(prompt: str = "") -> str:
    raise OSError("input() does not work here. Put the value in a variable instead.")


def check(expression: str, namespace: dict[str, Any]) -> dict[str, Any]:
    """A failed `a == b` says what `a` was."""

    def value_of(node: ast.expr) -> Any:
        return eval(compile(ast.Expression(node), "test", "eval"), namespace)

    try:
        test = ast.parse(expression.strip(), "test", "eval").body
        if not (isinstance(test, ast.Compare) and [type(operator) for operator in test.ops] == [ast.Eq]):
            return {"passed": bool(value_of(test))}
        found = value_of(test.left)
        if found == value_of(test.comparators[0]):
            return {"passed": True}
        return {"passed": False, "error": f"{ast.unparse(test.left)} → {found!r}"[:MAX_VALUE]}
    except BaseException as error:
        return {"passed": False, "error": f"{type(error).__name__}: {error}"[:MAX_VALUE]}


def describe(error: BaseException) -> str:
    """Returns the traceback through the learner's own code. A long one keeps its end, which names the error."""
    if isinstance(error, ModuleNotFoundError):
        error.__notes__ = ["Only Python's standard library is available here."]
    summary = traceback.TracebackException.from_exception(error)
    summary.stack[:] = [frame for frame in summary.stack if frame.filename == FILE_NAME]
    return "".join(summary.format()).rstrip()[-MAX_TRACEBACK:]

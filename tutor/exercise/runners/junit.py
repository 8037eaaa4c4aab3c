"""Reads JUnit XML, which nearly every runner can write."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING
from xml.etree.ElementTree import ParseError

from tutor.exercise.runners.summary import NAME_SEPARATOR, Failure, NamedResult, Summary, first_text
from tutor.exercise.runners.tree import SCRIPT_PATH

if TYPE_CHECKING:
    from junitparser import JUnitXml, TestCase, TestSuite

_START = re.compile(r"<testsuites?[\s>]")
_WRAPPER = re.compile(r"<\?xml[^<>]*>|</?testsuites\b(?:[^<>\"]|\"[^<\"]*\")*>")
_NOT_LOADED = "collection failure"
_NO_CLASS = ("", "test")  # node:test gives every test the class "test".
_MAX_ERROR_LENGTH = 500


def read(text: str) -> Summary | None:
    """Reads one report, or several that were joined. Returns None if the text holds no well-formed report."""
    start = _START.search(text)
    if start is None:
        return None
    from junitparser import JUnitXml

    # What stands before the first suite is dropped, and with it any DTD that could define entities.
    end = text.find(">", text.rfind("</testsuite")) + 1 if "</testsuite" in text else len(text)
    suites = _WRAPPER.sub("", text[start.start() : end])
    try:
        found = list(_walk(JUnitXml.fromstring(f"<testsuites>{suites}</testsuites>"), ()))
    except (ParseError, RecursionError, UnicodeError):
        return None
    results = [result for result in found if isinstance(result, NamedResult)]
    return Summary.from_results(0, results, [error for error in found if isinstance(error, Failure)])


def _walk(suite: "JUnitXml | TestSuite", groups: tuple[str, ...]) -> Iterator[NamedResult | Failure]:
    from junitparser import TestCase, TestSuite

    for case in suite.iterchildren(TestCase):  # type: ignore[no-untyped-call]
        result = _result_of(case, groups)
        is_a_file = not groups or case.name == case.classname
        if result.error == _NOT_LOADED or (is_a_file and SCRIPT_PATH.fullmatch(case.name or "")):
            if result.verdict == "failed":
                yield Failure(case.name or "", _load_error(case) or result.error)
        else:
            yield result
    for inner in suite.iterchildren(TestSuite):  # type: ignore[no-untyped-call]
        yield from _walk(inner, (*groups, inner.name or ""))


def _result_of(case: "TestCase", groups: tuple[str, ...]) -> NamedResult:
    own_name = case.name or ""
    class_name = case.classname or ""
    if class_name in _NO_CLASS:
        name = NAME_SEPARATOR.join(filter(None, (*groups, own_name)))
    elif own_name.startswith(f"{class_name} ") or own_name == class_name:
        name = own_name
    else:
        name = f"{class_name}{NAME_SEPARATOR}{own_name}"
    file = case._elem.get("file", "")  # junitparser has no attribute for it.
    if case.is_skipped and not case.is_error:  # node:test marks a todo test that fails as both skipped and failed.
        return NamedResult(name, "skipped", file=file)
    if case.is_passed:
        return NamedResult(name, "passed", file=file)
    problem = case.result[0]
    error = first_text(f"{problem.message or ''}\n{problem.text or ''}".splitlines())
    return NamedResult(name, "failed", error[:_MAX_ERROR_LENGTH], file)


def _load_error(case: "TestCase") -> str:
    """Returns the last line that pytest marks with E in a file's traceback."""
    marked = re.findall(r"^E +(.*)", case.result[0].text or "", re.MULTILINE)
    return marked[-1][:_MAX_ERROR_LENGTH] if marked else ""

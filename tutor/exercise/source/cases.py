"""Extracts the tests of one file from its syntax tree."""

import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from tutor.exercise.normalize import fold
from tutor.exercise.source.syntax import (
    LanguageFamily,
    ancestors,
    descendants,
    family_of,
    indentation,
    lines_of,
    nodes_in,
    text_of,
)

if TYPE_CHECKING:
    from tree_sitter import Node

# Any other member is not a test: `it.name.includes('a')`, `test.step(…)`.
_JS_MODIFIER = r"\s*\.\s*(?:only|skip|todo|concurrent|sequential|serial|parallel|shuffle|fails?|failing|fixme)"
_JS_TABLE = r"\s*\.\s*(?:each|for|skipIf|runIf)\b"
_JS_TEST = re.compile(rf"(?:[xf]?it|x?test|specify)(?:{_JS_MODIFIER})*(?:$|{_JS_TABLE})")
_JS_GROUP = re.compile(rf"(?:[xf]?describe|suite|context|test\.describe)(?:{_JS_MODIFIER})*(?:$|{_JS_TABLE})")
_ESCAPE = re.compile(r"\\(?:u\{?([0-9a-fA-F]{4})\}?|x([0-9a-fA-F]{2})|(.))")
_BLANKS = {"n": "\n", "t": "\t"}
_JAVA_TESTS = {"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"}
_SKIP_MARK = re.compile(
    r"^x(?:it|test|describe)\b|\.(?:skip|todo|fixme|skip[Ii]f|runIf|fails|xfail)\b|\b(?:skip|todo) *:"
    r"|^\s*@[\w.]*(?:skip|xfail|expectedFailure|Disabled|Enabled|Ignore)|\bskipTest\(|\bassume[A-Z]",
    re.MULTILINE,
)
_CLOSES_A_BLOCK = re.compile(r"\s*(?:[}\])]|end\b)")
_MAX_TEXT_BLOCK_LENGTH = 80


@dataclass(frozen=True)
class Case:
    """A test as it is written in its file. One case with parameters runs as several tests."""

    file: str
    line: int
    name: str
    """The name that its runner's filter knows."""
    excerpt: str
    groups: tuple[str, ...] = ()
    """The `describe` blocks or classes around it, outermost first."""
    title: str = ""
    """Its `@DisplayName`."""
    captions: tuple[str, ...] = ()
    """What else a report may call it: its docstring, the pattern of its runs' names, its classes' `@DisplayName`."""
    optional: bool = False
    """A whole run may lack it, because it is marked to be skipped or its name is computed."""


class _Test(NamedTuple):
    whole: "Node"
    name: str
    title: str = ""
    captions: tuple[str, ...] = ()
    has_computed_name: bool = False


def cases_in(file: str, text: str) -> list[Case]:
    family = family_of(file)
    if family is None:
        return []
    recognise, name_group = _RECOGNISERS[family]
    lines = text.split("\n")
    cases = []
    for node in nodes_in(file, text):
        test = recognise(node)
        if test is None:
            continue
        around = [parent for parent in ancestors(node) if name_group(parent)][::-1]
        first_line = lines[lines_of(test.whole).start]
        excerpt = textwrap.dedent(first_line[: indentation(first_line)] + text_of(test.whole))
        is_marked = any(_SKIP_MARK.search(source) for source in (excerpt, *map(_heading_of, around)))
        cases.append(
            Case(
                file=file,
                line=lines_of(node).start + 1,
                name=test.name,
                excerpt=excerpt,
                groups=tuple(name_group(parent) or "" for parent in around),
                title=test.title,
                captions=test.captions,
                optional=is_marked or test.has_computed_name,
            )
        )
    return cases


def passages_in(file: str, text: str, matches: Callable[[str], bool]) -> list[Case]:
    """Returns each matching line with the block that is indented under it, for a language that is not parsed."""
    lines = text.split("\n")
    passages = []
    end = 0
    for start, line in enumerate(lines):
        if start >= end and fold(line) and matches(line):
            end = _end_of_block(lines, start)
            passages.append(Case(file, start + 1, line.strip()[:200], textwrap.dedent("\n".join(lines[start:end]))))
    return passages


def _heading_of(group: "Node") -> str:
    """Returns the text of a class or a `describe` block, with its decorators, up to its body."""
    whole = text_of(_with_parent(group, "decorated_definition"))
    body = text_of(group.child_by_field_name("body"))
    return whole.removesuffix(body) if body else whole.partition("\n")[0]


def _end_of_block(lines: list[str], start: int) -> int:
    end = start + 1
    for position, line in enumerate(lines[start + 1 : start + _MAX_TEXT_BLOCK_LENGTH], start + 1):
        if indentation(line) > indentation(lines[start]) or line.strip() == "{":
            end = position + 1 if line.strip() else end
        elif line.strip():
            is_closing = _CLOSES_A_BLOCK.match(line) and indentation(line) == indentation(lines[start])
            return position + 1 if is_closing else end
    return end


def _literal(node: "Node") -> str | None:
    """Returns a JavaScript or Java string, or a sum with one. What is known only at run time stands as `${…}`."""
    if node.type in ("string", "template_string", "string_literal"):
        plain = _ESCAPE.sub(_unescaped, text_of(node)[1:-1])
        return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if node.type != "binary_expression":
        return None
    terms = [_literal(term) for term in node.named_children]
    return "".join("${…}" if term is None else term for term in terms) if any(terms) else None


def _unescaped(escape: re.Match[str]) -> str:
    return _BLANKS.get(escape[3], escape[3]) or chr(int(escape[1] or escape[2], 16))


def _js_name_argument(node: "Node", callee: re.Pattern[str]) -> "Node | None":
    """Returns the first argument of `it(…)`, `it.skip(…)` or `it.each(table)(…)`."""
    if node.type != "call_expression" or not callee.match(text_of(node.child_by_field_name("function"))):
        return None
    arguments = node.child_by_field_name("arguments")
    is_called_in_turn = node.parent is not None and node.parent.child_by_field_name("function") == node
    if is_called_in_turn or arguments is None or arguments.type != "arguments":
        return None
    given = [argument for argument in arguments.named_children if argument.type != "comment"]
    if len(given) > 1 or (given and _literal(given[0]) is not None):
        return given[0]
    return None


def _js_group(node: "Node") -> str | None:
    argument = _js_name_argument(node, _JS_GROUP)
    if argument is None:
        return None
    literal = _literal(argument)
    return text_of(argument) if literal is None else literal


def _js_test(node: "Node") -> _Test | None:
    argument = _js_name_argument(node, _JS_TEST)
    if argument is None:
        return None
    whole = _with_parent(node, "expression_statement")
    literal = _literal(argument)
    if literal is None:
        return _Test(whole, text_of(argument), has_computed_name=True)
    return _Test(whole, literal)


def _python_test(node: "Node") -> _Test | None:
    if node.type != "function_definition":
        return None
    name = text_of(node.child_by_field_name("name"))
    body = node.child_by_field_name("body")
    if not name.startswith("test") or any(parent.type == "function_definition" for parent in ancestors(node)):
        return None
    opening = text_of(body.named_children[0]) if body and body.named_children else ""
    docstring = re.fullmatch(r"""[ru]?["']+(.*?)["']+""", opening, re.DOTALL)
    return _Test(_with_parent(node, "decorated_definition"), name, captions=docstring.groups() if docstring else ())


def _java_test(node: "Node") -> _Test | None:
    if node.type != "method_declaration":
        return None
    name = text_of(node.child_by_field_name("name"))
    annotations = _annotations(node)
    is_junit_3 = name.startswith("test") and text_of(node).startswith("public")
    if not (is_junit_3 or annotations.keys() & _JAVA_TESTS):
        return None
    captions = [annotations.get(kind) for kind in ("ParameterizedTest", "RepeatedTest")]
    captions += [_annotations(parent).get("DisplayName") for parent in ancestors(node) if _class_name(parent)]
    return _Test(node, name, annotations.get("DisplayName", ""), tuple(filter(None, captions)))


def _annotations(declaration: "Node") -> dict[str, str]:
    """Returns each annotation's short name, with the first text in it."""
    annotations = {}
    for modifiers in declaration.named_children:
        if modifiers.type == "modifiers":
            for node in modifiers.named_children:
                short_name = text_of(node.child_by_field_name("name")).rpartition(".")[2]
                texts = filter(None, map(_literal, descendants(node)))
                annotations[short_name] = next(texts, "")
    return annotations


def _with_parent(node: "Node", kind: str) -> "Node":
    return node.parent if node.parent and node.parent.type == kind else node


def _class_name(node: "Node") -> str | None:
    return text_of(node.child_by_field_name("name")) if node.type in ("class_definition", "class_declaration") else None


_RECOGNISERS: "dict[LanguageFamily, tuple[Callable[[Node], _Test | None], Callable[[Node], str | None]]]" = {
    "javascript": (_js_test, _js_group),
    "python": (_python_test, _class_name),
    "java": (_java_test, _class_name),
}

"""The tests in one file, each whole, from its syntax tree."""

import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tutor.exercise.syntax import Family, family_of, lines_of, nodes_in, text_of
from tutor.exercise.wording import fold

if TYPE_CHECKING:
    from tree_sitter import Node

_JS_TEST = re.compile(r"(?:[xf]?it|x?test|specify)\b(?!\.(?:describe|step|extend|use)\b)")
_JS_GROUP = re.compile(r"(?:[xf]?describe|suite|context|test\.describe)\b")
_JS_ESCAPE = re.compile(r"\\(?:u\{?([0-9a-fA-F]{4})\}?|x([0-9a-fA-F]{2})|(.))")
_JAVA_TEST = re.compile(r"@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b")
_JAVA_TITLE = re.compile(r'@(?:[\w.]+\.)?DisplayName\(\s*(?:value\s*=\s*)?"((?:[^"\\]|\\.)*)"')
_CLOSES_A_BLOCK = re.compile(r"\s*(?:[}\])]|end\b)")
_LONGEST_TEXT_BLOCK = 80


@dataclass(frozen=True)
class Case:
    file: str
    line: int
    name: str
    """As its runner's filter knows it."""
    excerpt: str
    groups: tuple[str, ...] = ()
    """The `describe` blocks or classes around it, outermost first."""
    title: str = ""
    """Its docstring or `@DisplayName`."""


def cases_in(file: str, text: str) -> list[Case]:
    if (family := family_of(file)) is None:
        return []
    recognise, name_group = _RECOGNISERS[family]
    lines = text.split("\n")
    cases = []
    for node in nodes_in(file, text):
        if test := recognise(node):
            whole, name, title = test
            groups = tuple(group for parent in _ancestors(node) if (group := name_group(parent)))[::-1]
            span = lines_of(whole)
            margin = re.match(r"\s*", lines[span.start])
            excerpt = textwrap.dedent((margin[0] if margin else "") + text_of(whole))
            cases.append(Case(file, lines_of(node).start + 1, name, excerpt, groups, title))
    return cases


def passages_in(file: str, text: str, wanted: Callable[[str], bool]) -> list[Case]:
    """For other languages: each wanted line, with the block that is indented under it."""
    lines = text.split("\n")
    passages, end = [], 0
    for start, line in enumerate(lines):
        if start >= end and fold(line) and wanted(line):
            end = _end_of_block(lines, start)
            passages.append(Case(file, start + 1, line.strip()[:200], textwrap.dedent("\n".join(lines[start:end]))))
    return passages


def _end_of_block(lines: list[str], start: int) -> int:
    def depth(line: str) -> int:
        return len(line) - len(line.lstrip())

    end = start + 1
    for position, line in enumerate(lines[start + 1 : start + _LONGEST_TEXT_BLOCK], start + 1):
        if depth(line) > depth(lines[start]) or line.strip() == "{":
            end = position + 1 if line.strip() else end
        elif line.strip():
            return position + 1 if _CLOSES_A_BLOCK.match(line) and depth(line) == depth(lines[start]) else end
    return end


def _ancestors(node: "Node") -> Iterator["Node"]:
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


def _js_name(node: "Node", callee: re.Pattern[str]) -> str | None:
    """The first argument of `it(…)`, `it.skip(…)` or `it.each(table)(…)`."""
    if node.type != "call_expression" or not callee.match(text_of(node.child_by_field_name("function"))):
        return None
    arguments = node.child_by_field_name("arguments")
    is_called_in_turn = node.parent is not None and node.parent.child_by_field_name("function") == node
    if is_called_in_turn or arguments is None or arguments.type != "arguments":
        return None
    given = [argument for argument in arguments.named_children if argument.type != "comment"]
    if given and given[0].type in ("string", "template_string"):
        return _unescape(text_of(given[0])[1:-1])
    return text_of(given[0]) if len(given) > 1 else None


def _unescape(literal: str) -> str:
    plain = _JS_ESCAPE.sub(lambda escape: escape[3] or chr(int(escape[1] or escape[2], 16)), literal)
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _js_test(node: "Node") -> "tuple[Node, str, str] | None":
    if (name := _js_name(node, _JS_TEST)) is None:
        return None
    return node.parent if node.parent and node.parent.type == "expression_statement" else node, name, ""


def _python_test(node: "Node") -> "tuple[Node, str, str] | None":
    if node.type != "function_definition":
        return None
    name, body = text_of(node.child_by_field_name("name")), node.child_by_field_name("body")
    if not name.startswith("test") or any(parent.type == "function_definition" for parent in _ancestors(node)):
        return None
    opening = text_of(body.named_children[0]) if body and body.named_children else ""
    docstring = opening.strip("\"'").strip().partition("\n")[0] if opening.startswith(('"', "'")) else ""
    return node.parent if node.parent and node.parent.type == "decorated_definition" else node, name, docstring


def _java_test(node: "Node") -> "tuple[Node, str, str] | None":
    if node.type != "method_declaration":
        return None
    name = text_of(node.child_by_field_name("name"))
    modifiers = "".join(text_of(child) for child in node.named_children if child.type == "modifiers")
    if not (_JAVA_TEST.search(modifiers) or (name.startswith("test") and "public" in modifiers)):
        return None
    title = _JAVA_TITLE.search(modifiers)
    return node, name, _unescape(title[1]) if title else ""


def _class_name(node: "Node") -> str | None:
    return text_of(node.child_by_field_name("name")) if node.type in ("class_definition", "class_declaration") else None


_RECOGNISERS: "dict[Family, tuple[Callable[[Node], tuple[Node, str, str] | None], Callable[[Node], str | None]]]" = {
    "javascript": (_js_test, lambda node: _js_name(node, _JS_GROUP)),
    "python": (_python_test, _class_name),
    "java": (_java_test, _class_name),
}

"""Parses the languages that exercises use. A file with a syntax error still gives a tree."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Language, Node

LanguageFamily = Literal["javascript", "python", "java"]


class _Grammar(NamedTuple):
    family: LanguageFamily
    module: str
    function: str = "language"


_COMPONENTS = (".vue", ".svelte")
_OUTSIDE_SCRIPTS = re.compile(r"(?:\A|</script>).*?(?:<script\b(?:[^>\"]|\"[^\"]*\")*>|\Z)", re.DOTALL)
_TYPESCRIPT = _Grammar("javascript", "tree_sitter_typescript", "language_typescript")
_GRAMMARS = {
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), _Grammar("javascript", "tree_sitter_javascript")),
    **dict.fromkeys((".ts", ".mts", ".cts", *_COMPONENTS), _TYPESCRIPT),
    ".tsx": _Grammar("javascript", "tree_sitter_typescript", "language_tsx"),
    ".py": _Grammar("python", "tree_sitter_python"),
    ".java": _Grammar("java", "tree_sitter_java"),
}


def family_of(file: str) -> LanguageFamily | None:
    grammar = _GRAMMARS.get(PurePosixPath(file).suffix.lower())
    return grammar.family if grammar else None


def nodes_in(file: str, text: str) -> Iterator["Node"]:
    """Yields every named node in the order of the text, or none for another language.

    Of a Vue or Svelte component, only the scripts are parsed.
    """
    suffix = PurePosixPath(file).suffix.lower()
    if suffix not in _GRAMMARS:
        return
    from tree_sitter import Parser

    if suffix in _COMPONENTS:
        text = _OUTSIDE_SCRIPTS.sub(lambda markup: "\n" * markup[0].count("\n"), text)
    tree = Parser(_load_language(_GRAMMARS[suffix])).parse(text.encode(errors="replace"))
    yield from descendants(tree.root_node)


def descendants(node: "Node") -> Iterator["Node"]:
    """Yields the node and every named node under it."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.named_children)


def ancestors(node: "Node") -> Iterator["Node"]:
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


def text_of(node: "Node | None") -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def lines_of(node: "Node") -> range:
    """Returns the lines that the node covers, counted from 0."""
    return range(node.start_point[0], node.end_point[0] + 1)


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


@cache
def _load_language(grammar: _Grammar) -> "Language":
    from tree_sitter import Language

    return Language(getattr(import_module(grammar.module), grammar.function)())

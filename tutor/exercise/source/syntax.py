"""Syntax trees for the languages that exercises use. A file with a syntax error still gives a tree."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from tree_sitter import Language, Node

LanguageFamily = Literal["javascript", "python", "java"]

_COMPONENTS = (".vue", ".svelte")
_OUTSIDE_SCRIPTS = re.compile(r"(?:\A|</script>).*?(?:<script\b(?:[^>\"]|\"[^\"]*\")*>|\Z)", re.DOTALL)
_GRAMMARS: dict[str, tuple[LanguageFamily, str, str]] = {
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), ("javascript", "tree_sitter_javascript", "language")),
    **dict.fromkeys((".ts", ".mts", ".cts"), ("javascript", "tree_sitter_typescript", "language_typescript")),
    ".tsx": ("javascript", "tree_sitter_typescript", "language_tsx"),
    **dict.fromkeys(_COMPONENTS, ("javascript", "tree_sitter_typescript", "language_typescript")),
    ".py": ("python", "tree_sitter_python", "language"),
    ".java": ("java", "tree_sitter_java", "language"),
}


def family_of(file: str) -> LanguageFamily | None:
    grammar = _GRAMMARS.get(PurePosixPath(file).suffix.lower())
    return grammar[0] if grammar else None


def nodes_in(file: str, text: str) -> Iterator["Node"]:
    """Every named node, in the order of the text. None for another language; of a component, its scripts."""
    if grammar := _GRAMMARS.get(suffix := PurePosixPath(file).suffix.lower()):
        from tree_sitter import Parser

        if suffix in _COMPONENTS:
            text = _OUTSIDE_SCRIPTS.sub(lambda markup: "\n" * markup[0].count("\n"), text)
        yield from descend(Parser(_language(*grammar[1:])).parse(text.encode(errors="replace")).root_node)


def descend(node: "Node") -> Iterator["Node"]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.named_children)


def ancestors(node: "Node") -> Iterator["Node"]:
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


def text_of(node: "Node | None") -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def lines_of(node: "Node") -> range:
    """Counted from 0."""
    return range(node.start_point[0], node.end_point[0] + 1)


def depth(line: str) -> int:
    return len(line) - len(line.lstrip())


@cache
def _language(module: str, function: str) -> "Language":
    from tree_sitter import Language

    return Language(getattr(import_module(module), function)())

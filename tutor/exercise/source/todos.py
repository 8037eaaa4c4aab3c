"""Where each TODO is now. Markers carry no id, so the function that the title names decides whose marker is whose.

A marker says nothing of progress: it can outlive the solution. Once it is gone, the function's own line is given.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tutor.exercise.project.config import Todo
from tutor.exercise.project.folder import Project
from tutor.exercise.source.normalize import squash
from tutor.exercise.source.syntax import ancestors, depth, descend, lines_of, nodes_in, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_MARKER = re.compile(r"""(?://|/\*|<!--|#|--|^|"{3}|'{3})[\s*]*@?TODO\b(?!\s*[,;=])|\bTODO\s*[:(]|\(\s*['"`]TODO\b""")
_THROWN = re.compile(r"""\(\s*['"`]TODO""")
_ABOVE_A_DEFINITION = re.compile(r"\s*(?://|/\*|\*|#|@|$)")
_SPELLED_AS_CODE = re.compile(r"`[^`]+`|[\w$.#]+\(|[\w$]*(?:[a-z][A-Z]|\w[_.#]\w)[\w$.#]*")
_LAMBDAS = {"arrow_function", "function_expression"}
_FUNCTIONS = {"function_declaration", "generator_function_declaration", "function_definition", "method_definition"}
_FUNCTIONS |= {"method_declaration", "constructor_declaration"}
_CLASSES = {"class_declaration", "class_definition", "interface_declaration", "record_declaration"}
_VALUES = {"variable_declarator", "public_field_definition", "field_definition"}
_LINES_OF_CONTEXT = 6


@dataclass(frozen=True)
class Place:
    file: str
    line: int | None


@dataclass(frozen=True)
class _Definition:
    file: str
    name: str
    line: int
    lines: range
    """With the comments above it."""

    def holds(self, other: "_Marker | _Definition") -> bool:
        return other.file == self.file and other.line in self.lines


@dataclass(frozen=True)
class _Marker:
    file: str
    line: int
    words: set[str]
    words_above: set[str]


def place_todos(project: Project) -> dict[str, Place]:
    todos = project.config.todos
    files = {todo.id: project.sandbox.files(*todo.files) for todo in todos}
    texts = dict(project.sandbox.texts(sorted({file for listed in files.values() for file in listed})))
    markers = {file: list(_markers(file, text)) for file, text in texts.items()}
    definitions = {file: list(_definitions(file, text)) for file, text in texts.items()}
    near = {id: [marker for file in listed for marker in markers.get(file, [])] for id, listed in files.items()}
    homes = {
        todo.id: _home(todo, [found for file in files[todo.id] for found in definitions.get(file, [])], near[todo.id])
        for todo in todos
    }

    def candidates(id: str) -> list[_Marker]:
        free = [marker for marker in near[id] if not any(home and home.holds(marker) for home in homes.values())]
        if home := homes[id]:  # A component's marker may be in its template.
            return [
                marker for marker in near[id] if home.holds(marker) or (marker in free and marker.file != home.file)
            ]
        return free or near[id]

    claims = [
        (_strength(todo, homes[todo.id], marker), todo.id, marker) for todo in todos for marker in candidates(todo.id)
    ]
    places: dict[str, Place] = {}
    for _, id, marker in sorted(claims, key=lambda claim: claim[0], reverse=True):
        place = Place(marker.file, marker.line + 1)
        if id not in places and place not in places.values():
            places[id] = place
    for todo in todos:
        home = homes[todo.id]
        fallback = Place(home.file, home.line + 1) if home else Place(next(iter(todo.files), ""), None)
        places.setdefault(todo.id, fallback)
    return places


def _words(text: str) -> list[str]:
    return [word for spelled in re.findall(r"[\w$]+", text) if (word := squash(spelled))]


def _home(todo: Todo, definitions: list[_Definition], markers: list[_Marker]) -> _Definition | None:
    """The definition that the title or the id names; of `Cart.total`, the method; of overloads, the marked one."""
    # Any word of a title may happen to be a function's name too, so those that are written as code come first.
    names = [squash(todo.id), *_words(" ".join([*_SPELLED_AS_CODE.findall(todo.title), todo.title]))]
    named = [found for found in definitions if found.name in names]
    named.sort(key=lambda found: (names.index(found.name), not any(map(found.holds, markers))))
    if not named:
        return None
    return next((found for found in named if found.name != named[0].name and named[0].holds(found)), named[0])


def _strength(todo: Todo, home: _Definition | None, marker: _Marker) -> tuple[float, bool, int]:
    """The narrowest definition has the surest claim, on a marker in it before one above it; then shared words count."""
    said = {squash(todo.id), *_words(f"{todo.id.replace('_', ' ')} {todo.title} {todo.summary or ''}")}
    telling = {word for word in said if len(word) > 3 and word != "todo" and (home is None or word != home.name)}
    shared = 2 * len(telling & marker.words) + len(telling & marker.words_above)
    if home and home.holds(marker):
        return -len(home.lines), marker.line >= home.line, shared
    return -math.inf, home is None, shared


def _markers(file: str, text: str) -> Iterator[_Marker]:
    """`// TODO` and the `throw new Error('TODO')` right under it are one marker."""
    lines = text.split("\n")
    marked = {position for position, line in enumerate(lines) if _MARKER.search(line[:500])}
    thrown = {position for position in marked if position - 1 in marked and _THROWN.search(lines[position])}
    previous = 0
    for position in sorted(marked - thrown):
        end = position + 1 + (position + 1 in thrown)
        above = lines[max(previous, position - _LINES_OF_CONTEXT) : position]
        yield _Marker(file, position, set(_words(" ".join(lines[position:end]))), set(_words(" ".join(above))))
        previous = end


def _definitions(file: str, text: str) -> Iterator[_Definition]:
    lines = text.split("\n")
    for node in filter(_defines, nodes_in(file, text)):
        name = next(filter(None, map(node.child_by_field_name, ("name", "property", "key"))), None)
        span = lines_of(node)
        start, margin = span.start, depth(lines[span.start])
        # A comment that stands deeper ends the body above.
        while start and _ABOVE_A_DEFINITION.match(above := lines[start - 1]) and depth(above.rstrip()) <= margin + 1:
            start -= 1
        yield _Definition(file, squash(text_of(name)), lines_of(name or node).start, range(start, span.stop))


def _defines(node: "Node") -> bool:
    """A function, a class, a field or a constant; not a local variable or a key, unless it holds a function."""
    if node.type in _VALUES and not any(parent.type in _FUNCTIONS | _LAMBDAS for parent in ancestors(node)):
        return True
    if node.type in _VALUES or node.type == "pair":
        return any(inner.type in _LAMBDAS for inner in descend(node))
    return node.type in _FUNCTIONS or node.type in _CLASSES

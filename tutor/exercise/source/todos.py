"""Finds where each TODO is. Markers carry no id, so the function that the title names decides whose marker is whose.

A marker says nothing of progress: it can outlive the solution. Once it is gone, the function's own line is given.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tutor.exercise.normalize import squash
from tutor.exercise.project.config import Todo
from tutor.exercise.project.folder import Project
from tutor.exercise.source.syntax import ancestors, descendants, indentation, lines_of, nodes_in, text_of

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
    """Its lines, with the comments above it."""

    def holds(self, other: "_Marker | _Definition") -> bool:
        return other.file == self.file and other.line in self.lines


@dataclass(frozen=True)
class _Marker:
    file: str
    line: int
    words: set[str]
    words_above: set[str]


def place_todos(project: Project) -> dict[str, Place]:
    """Returns the file and line of each TODO, by its id."""
    todos = project.config.todos
    markers, functions = _scan(project)
    claims = [
        (_claim_strength(todo, functions[todo.id], marker), todo.id, marker)
        for todo in todos
        for marker in _possible_markers(functions[todo.id], markers[todo.id], list(functions.values()))
    ]
    places: dict[str, Place] = {}
    for _, id, marker in sorted(claims, key=lambda claim: claim[0], reverse=True):
        place = Place(marker.file, marker.line + 1)
        if id not in places and place not in places.values():
            places[id] = place
    for todo in todos:
        function = functions[todo.id]
        if function:
            places.setdefault(todo.id, Place(function.file, function.line + 1))
        else:
            places.setdefault(todo.id, Place(next(iter(todo.files), ""), None))
    return places


def function_names(project: Project) -> dict[str, set[str]]:
    """Returns the squashed name of each TODO's function. Where none is found, the id and the title suggest names."""
    _, functions = _scan(project)
    names = {}
    for todo in project.config.todos:
        function = functions[todo.id]
        if function:
            names[todo.id] = {function.name}
            continue
        spelled = _SPELLED_AS_CODE.findall(todo.title) if " " in todo.title else [todo.title]
        names[todo.id] = {squash(todo.id), *(word for name in spelled for word in _words(name)[-1:])}
    return names


def _scan(project: Project) -> tuple[dict[str, list[_Marker]], dict[str, _Definition | None]]:
    """Returns, for each TODO's id, the markers in its files and its function."""
    todos = project.config.todos
    files = {todo.id: project.sandbox.files(*todo.files) for todo in todos}
    texts = dict(project.sandbox.texts(sorted({file for listed in files.values() for file in listed})))
    markers_in = {file: list(_markers(file, text)) for file, text in texts.items()}
    definitions_in = {file: list(_definitions(file, text)) for file, text in texts.items()}
    markers = {}
    functions = {}
    for todo in todos:
        markers[todo.id] = [marker for file in files[todo.id] for marker in markers_in.get(file, [])]
        definitions = [definition for file in files[todo.id] for definition in definitions_in.get(file, [])]
        functions[todo.id] = _function_of(todo, definitions, markers[todo.id])
    return markers, functions


def _possible_markers(
    function: _Definition | None, markers: list[_Marker], every_function: list[_Definition | None]
) -> list[_Marker]:
    """Returns the markers that a TODO may claim: those in its function, and those in no TODO's function."""
    free = [marker for marker in markers if not any(other and other.holds(marker) for other in every_function)]
    if function is None:
        return free or markers
    # A component's marker may be in its template, which is another file.
    return [marker for marker in markers if function.holds(marker) or (marker in free and marker.file != function.file)]


def _words(text: str) -> list[str]:
    return list(filter(None, map(squash, re.findall(r"[\w$]+", text))))


def _function_of(todo: Todo, definitions: list[_Definition], markers: list[_Marker]) -> _Definition | None:
    """Returns the definition that the title or the id names: the method of `Cart.total`, or the marked overload."""
    # Any word of a title may happen to be a function's name too, so those that are written as code come first.
    names = [squash(todo.id), *_words(" ".join([*_SPELLED_AS_CODE.findall(todo.title), todo.title]))]
    named = [found for found in definitions if found.name in names]
    named.sort(key=lambda found: (names.index(found.name), not any(map(found.holds, markers))))
    if not named:
        return None
    return next((found for found in named if found.name != named[0].name and named[0].holds(found)), named[0])


def _claim_strength(todo: Todo, function: _Definition | None, marker: _Marker) -> tuple[float, bool, int]:
    """Ranks a claim: the narrowest function first, then a marker inside it before one above it, then shared words."""
    description = f"{todo.id.replace('_', ' ')} {todo.title} {todo.summary or ''}"
    words = {word for word in (squash(todo.id), *_words(description)) if len(word) > 3 and word != "todo"}
    if function:
        words.discard(function.name)
    shared = 2 * len(words & marker.words) + len(words & marker.words_above)
    if function and function.holds(marker):
        return -len(function.lines), marker.line >= function.line, shared
    return -math.inf, function is None, shared


def _markers(file: str, text: str) -> Iterator[_Marker]:
    """Yields a file's markers. `// TODO` and the `throw new Error('TODO')` right under it are one."""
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
        start = span.start
        margin = indentation(lines[start])
        while start and _belongs_to_next_definition(lines[start - 1], margin):
            start -= 1
        yield _Definition(file, squash(text_of(name)), lines_of(name or node).start, range(start, span.stop))


def _belongs_to_next_definition(line: str, margin: int) -> bool:
    """A comment or a decorator does, unless it stands deeper: then it ends the body above."""
    return bool(_ABOVE_A_DEFINITION.match(line)) and indentation(line.rstrip()) <= margin + 1


def _defines(node: "Node") -> bool:
    """Accepts a function, a class, a field or a constant. A local variable or a key must hold a function."""
    if node.type in _VALUES and not any(parent.type in _FUNCTIONS | _LAMBDAS for parent in ancestors(node)):
        return True
    if node.type in _VALUES or node.type == "pair":
        return any(inner.type in _LAMBDAS for inner in descendants(node))
    return node.type in _FUNCTIONS or node.type in _CLASSES

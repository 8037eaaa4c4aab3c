"""Where each TODO is now. Markers carry no id, so the function that the title names decides whose marker is whose.

A marker says nothing of progress: it can outlive the solution. Once it is gone, the function's own line is given.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tutor.exercise.config import Todo
from tutor.exercise.project import Project
from tutor.exercise.syntax import descend, lines_of, nodes_in, text_of
from tutor.exercise.wording import squash

_MARKER = re.compile(r"(?://|/\*|<!--|#|--|^\s*\*)[\s*]*@?TODO\b|\bTODO\s*[:(]|\(\s*['\"`]TODO\b")
_ABOVE_A_DEFINITION = re.compile(r"\s*(?://|/\*|\*|#|@)")
_FUNCTIONS = {"function_declaration", "generator_function_declaration", "function_definition", "method_definition"}
_FUNCTIONS |= {"method_declaration", "constructor_declaration"}
_CLASSES = {"class_declaration", "class_definition", "interface_declaration", "record_declaration"}
_VALUES = {"variable_declarator", "public_field_definition", "field_definition", "pair"}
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

    def holds(self, file: str, line: int) -> bool:
        return file == self.file and line in self.lines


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
    homes = {
        todo.id: _home(todo, [found for file in files[todo.id] for found in definitions.get(file, [])])
        for todo in todos
    }

    def candidates(todo: Todo) -> list[_Marker]:
        near = [marker for file in files[todo.id] for marker in markers.get(file, [])]
        if home := homes[todo.id]:
            return [marker for marker in near if home.holds(marker.file, marker.line)]
        others = [other for other in homes.values() if other]
        return [marker for marker in near if not any(other.holds(marker.file, marker.line) for other in others)] or near

    # The surest claims are settled first: the narrowest function, then the most words in common.
    claims = [
        (_affinity(todo, homes[todo.id], marker), todo.id, marker) for todo in todos for marker in candidates(todo)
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


def _home(todo: Todo, definitions: list[_Definition]) -> _Definition | None:
    """The first definition that the id or the title names; of `Cart.total`, the method."""
    names = [squash(todo.id), *_words(todo.title)]
    named = sorted((found for found in definitions if found.name in names), key=lambda found: names.index(found.name))
    if not named:
        return None
    inside = (found for found in named if found.name != named[0].name and named[0].holds(found.file, found.line))
    return next(inside, named[0])


def _affinity(todo: Todo, home: _Definition | None, marker: _Marker) -> tuple[int, int]:
    said = {squash(todo.id), *_words(f"{todo.id.replace('_', ' ')} {todo.title} {todo.summary or ''}")}
    telling = {word for word in said if len(word) > 3 and word != "todo" and (home is None or word != home.name)}
    shared = 2 * len(telling & marker.words) + len(telling & marker.words_above)
    return (-len(home.lines), shared) if home else (-(10**9), shared)


def _markers(file: str, text: str) -> Iterator[_Marker]:
    """`// TODO` and the `throw new Error('TODO')` right under it are one marker."""
    lines = text.split("\n")
    marked = {position for position, line in enumerate(lines) if _MARKER.search(line[:500])}
    thrown = {
        position for position in marked if position - 1 in marked and re.search(r"\(\s*['\"`]TODO", lines[position])
    }
    previous = 0
    for position in sorted(marked - thrown):
        end = position + 1 + (position + 1 in thrown)
        above = lines[max(previous, position - _LINES_OF_CONTEXT) : position]
        yield _Marker(file, position, set(_words(" ".join(lines[position:end]))), set(_words(" ".join(above))))
        previous = end


def _definitions(file: str, text: str) -> Iterator[_Definition]:
    lines = text.split("\n")
    for node in nodes_in(file, text):
        holds_a_function = node.type in _VALUES and any(
            inner.type in ("arrow_function", "function_expression") for inner in descend(node)
        )
        if node.type in _FUNCTIONS or node.type in _CLASSES or holds_a_function:
            name = next(filter(None, map(node.child_by_field_name, ("name", "property", "key"))), None)
            span = lines_of(node)
            start = span.start
            while start and _ABOVE_A_DEFINITION.match(lines[start - 1]):
                start -= 1
            yield _Definition(file, squash(text_of(name)), lines_of(name or node).start, range(start, span.stop))

"""Extracts the parts of an API contract that are about one endpoint.

Paths are compared by whole segments, so `/items` is not `/items/{id}`. Looser matches come only after.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from tutor.exercise.errors import ExerciseError
from tutor.exercise.normalize import fold

_METHOD = re.compile(r"\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)\b")
_ORIGIN = re.compile(r"https?://[^/\s]+")
_PATH = re.compile(r"(?<![\w/.<])(?:/(?:[\w.~-]+|\{[^}/\s]*\}|<[^>/\s]*>|:\w+))+")
_HEADING = re.compile(r" {0,3}(#{1,6})\s")
_UNDERLINE = re.compile(r" {0,3}(?:(={3,})|-{3,})\s*")
_OPENS_WITH_A_PATH = re.compile(rf"[\s*`\"'>+-]*(?:{_METHOD.pattern}[\s*`]*)?/[\w{{:]")
_TABLE_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_PARAMETER = "{}"

Segments = tuple[str, ...]


@dataclass(frozen=True)
class _Line:
    text: str
    kind: Literal["heading", "row", "entry", "prose"]
    """An entry opens with an endpoint: a list item, a request in a code block, a key in OpenAPI."""
    level: int
    paths: list[Segments]


def about_endpoint(contract: str, endpoint: str) -> str:
    """Returns the sections and table rows on an endpoint, or raises an error that lists the known endpoints."""
    lines = list(_classify_lines(contract))
    for matches in _matchers(endpoint):
        matching = {position for position, line in enumerate(lines) if matches(line)}
        # A passing mention counts only when nothing describes the endpoint.
        described = {position for position in matching if lines[position].kind != "prose"}
        kept = {shown for position in described or matching for shown in _context(lines, position, matching)}
        if kept:
            return _join(lines, sorted(kept))
    endpoints = list(dict.fromkeys(_described_endpoints(lines)))
    known = f"It describes: {', '.join(endpoints[:60])}. " if endpoints else ""
    raise ExerciseError(
        "not_found", f"The API contract has nothing on {endpoint[:200]!r}. {known}Leave out endpoint to read all of it."
    )


def _described_endpoints(lines: list[_Line]) -> Iterator[str]:
    for line in lines:
        path = _PATH.search(line.text)
        if path and line.kind != "prose":
            yield " ".join([*_METHOD.findall(line.text)[:1], path[0]])


def _classify_lines(contract: str) -> Iterator[_Line]:
    fenced = False
    texts = contract.split("\n")
    for before, text, after in zip(["", *texts], texts, [*texts[1:], ""], strict=False):
        fenced ^= text.lstrip().startswith(("```", "~~~"))
        heading = _HEADING.match(text)
        underline = _UNDERLINE.fullmatch(after)
        if not fenced and heading:
            yield _Line(text, "heading", len(heading[1]), _paths(text))
        elif not fenced and (text.lstrip().startswith("|") or " | " in text):
            yield _Line(text, "row", 0, _paths(text))
        elif not fenced and underline and text.strip() and not before.strip():
            yield _Line(text, "heading", 1 if underline[1] else 2, _paths(text))
        else:
            yield _Line(text, "entry" if _OPENS_WITH_A_PATH.match(text) else "prose", 0, _paths(text))


def _paths(text: str) -> list[Segments]:
    return [
        tuple(_PARAMETER if part[0] in "{<:" else fold(part) for part in path.rstrip(".").split("/") if part)
        for path in _PATH.findall(_ORIGIN.sub(" ", text))
    ]


def _matchers(endpoint: str) -> Iterator[Callable[[_Line], bool]]:
    """Yields the ways in which a line may be about the endpoint, strictest first."""
    first, _, rest = endpoint.strip(" `").partition(" ")
    method = first.upper() if rest and _METHOD.fullmatch(first.upper()) else None
    path = (rest if method else endpoint).strip(" `")
    paths = _paths(path) or _paths(f"/{path}")
    if paths and " " not in path:
        asked = paths[0]

        def fills(known: Segments) -> bool:
            return _fills(asked, known)

        def ends(known: Segments) -> bool:
            """Either of them may leave out a base such as `/api`."""
            return known[-len(asked) :] == asked or (known[:1] != (_PARAMETER,) and _fills(asked[-len(known) :], known))

        def holds(known: Segments) -> bool:
            return any(known[start : start + len(asked)] == asked for start in range(len(known)))

        for fits in (asked.__eq__, fills, ends, holds) if "/" in path else (holds,):
            yield _line_matcher(fits, method)
    if "/" not in path:
        yield lambda line: fold(endpoint) in fold(line.text)


def _fills(asked: Segments, known: Segments) -> bool:
    return len(asked) == len(known) and all(
        part in (value, _PARAMETER) for value, part in zip(asked, known, strict=True)
    )


def _line_matcher(fits: Callable[[Segments], bool], method: str | None) -> Callable[[_Line], bool]:
    def matches(line: _Line) -> bool:
        methods = _METHOD.findall(line.text)
        # What follows the first path is a cross-reference, unless a heading gives it a method of its own.
        own = max(1, len(methods)) if line.kind == "heading" else 1
        paths = line.paths if line.kind == "prose" else line.paths[:own]
        return any(map(fits, paths)) and (method is None or not methods or method in methods)

    return matches


def _context(lines: list[_Line], position: int, matching: set[int]) -> list[int]:
    """Returns the lines to show for one that matches: its section, its table's header, or its entry."""
    line = lines[position]
    if line.kind == "heading":
        return list(_section(lines, position, matching))
    heading = next((above for above in range(position, -1, -1) if lines[above].kind == "heading"), None)
    title = [] if heading is None else [heading]
    if line.kind == "row":
        top = position
        while top and lines[top - 1].kind == "row":
            top -= 1
        has_header = top + 1 < position and _TABLE_RULE.fullmatch(lines[top + 1].text)
        return [*title, *([top, top + 1] if has_header else []), position]
    end = position + 1
    while end < len(lines) and lines[end].kind != "heading" and (lines[end].kind != "entry" or end in matching):
        end += 1
    if heading is None or any(other.kind == "entry" for other in lines[heading:position]):
        start = position if line.kind == "entry" else (heading or 0)
        return [*title, *range(start, end)]
    # The only endpoint under a heading such as "Place an order" has that section, with its subsections.
    section = list(_section(lines, heading, matching))
    others = [at for at in section if at not in matching and lines[at].kind != "prose" and lines[at].paths]
    return section if line.kind == "entry" and not others else list(range(heading, end))


def _section(lines: list[_Line], start: int, matching: set[int]) -> Iterator[int]:
    """Yields the lines of a section with its subsections, except those on another endpoint."""
    yield start
    foreign_level = None
    for position, line in enumerate(lines[start + 1 :], start + 1):
        if line.kind == "heading":
            if line.level <= lines[start].level:
                return
            if foreign_level is None or line.level <= foreign_level:
                is_foreign = lines[start].paths and line.paths and position not in matching
                foreign_level = line.level if is_foreign else None
        if foreign_level is None:
            yield position


def _join(lines: list[_Line], kept: list[int]) -> str:
    text = ""
    for before, position in zip([None, *kept], kept, strict=False):
        in_one_table = before is not None and all(line.kind == "row" for line in lines[before : position + 1])
        text += ("\n" if before == position - 1 or in_one_table else "\n\n") + lines[position].text
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n")

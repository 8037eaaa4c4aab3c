"""Reads the Test Anything Protocol, with the subtests and YAML blocks of versions 13 and 14.

node:test prints it when its output is not a terminal, and so can Mocha, Vitest, AVA, tape, Bats, `prove -v` and others.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from tutor.exercise.runners.summary import Failure, Summary, Verdict, all_matches, first_text, last_match
from tutor.exercise.runners.tree import Node, summarize

_RESULT = re.compile(r"( *)(not )?ok(?: +\d+)?(?: +-)?(?: +((?:\\.|[^#\\])*)(?:#(.*))?)?$")
_PLAN = re.compile(r"1\.\.(\d{1,9})(?: *#.*)?$")
_NODE_END = re.compile(r"# fail \d+$")
_BAIL_OUT = re.compile(r" *Bail out! *(.*)")
_VERSION = re.compile(r"TAP version \d+$")
_FILE_HEADING = re.compile(r"(\S+\.\w+) \.{2,}$")
_PROVE_END = re.compile(r"Result: (?:PASS|FAIL)$")
_DIRECTIVE = re.compile(r" *(?:skip|todo)", re.IGNORECASE)
_FIELD = re.compile(r" *(error|message|location|type): *(.*)")
_CRASH = re.compile(r"# (\w*Error\b.*)")
_NODE_CRASHED = "test failed"
_MAX_TEXT_LINES = 8


def read(lines: Sequence[str]) -> Summary | None:
    marks = [last_match(pattern, lines) for pattern in (_PLAN, _BAIL_OUT, _NODE_END)]
    ends = [found[0] for found in marks if found]
    headings = all_matches(_FILE_HEADING, lines) if last_match(_PROVE_END, lines) or ends else []
    if not ends and not headings and not last_match(_VERSION, lines):
        return None
    nodes: list[Node] = []
    broke_off = []
    for file, start, stream in _streams(lines, headings):
        found, last_result = _read_nodes(stream)
        nodes += [replace(node, file=node.file or file) for node in found]
        ends.append(start + last_result)
        cause = _why_incomplete(stream, found, is_whole=bool(file))
        if cause:
            broke_off.append(Failure(file or "the run", cause))
    summary = summarize(max(ends), nodes, lines)
    return replace(summary, suite_errors=[*summary.suite_errors, *broke_off])


def _streams(
    lines: Sequence[str], headings: Sequence[tuple[int, re.Match[str]]]
) -> Iterator[tuple[str, int, Sequence[str]]]:
    """Yields each stream with its file and its first line's position. prove ends a file with an `ok` of its own."""
    if not headings:
        yield "", 0, lines
    stops = [position for position, _ in headings[1:]] + [len(lines)]
    for (start, heading), stop in zip(headings, stops, strict=False):
        yield heading[1], start, ["" if line == "ok" else line for line in lines[start:stop]]


def _why_incomplete(stream: Sequence[str], nodes: Sequence[Node], *, is_whole: bool) -> str:
    """Compares the results with the plans. The pasted end of an output has too few, and is not incomplete for that."""
    bail_out = last_match(_BAIL_OUT, stream)
    if bail_out:
        return bail_out[1][1] or "Bail out!"
    plans = all_matches(_PLAN, stream)
    planned = sum(int(plan[1]) for _, plan in plans)
    reported = sum(node.indent == 0 for node in nodes)
    starts_with_a_plan = bool(plans) and not last_match(_RESULT, stream[: plans[0][0]]) and reported > 0
    is_whole = is_whole or starts_with_a_plan or last_match(_VERSION, stream) is not None
    if is_whole and (not plans or reported < planned):
        return f"It ended early. Tests that gave a result: {reported}"
    return ""


def _read_nodes(lines: Sequence[str]) -> tuple[list[Node], int]:
    """Returns each result, and the position of the last one."""
    nodes: list[Node] = []
    last_result = 0
    crash = ""
    position = 0
    while position < len(lines):
        result = _RESULT.match(lines[position])
        crashed = _CRASH.match(lines[position])
        position += 1
        if crashed:
            crash = crashed[1]
        elif result:
            last_result = position - 1
            block = _yaml_block(lines, position)
            node = _node_of(result, block)
            if node.error == _NODE_CRASHED and crash:
                node.error = crash
            elif node.verdict == "failed" and not node.error:
                node.error = first_text(line.strip(" #") for line in lines[position : position + 1] if "#" in line[:9])
            nodes.append(node)
            position += len(block)
            crash = ""
    return nodes, last_result


def _yaml_block(lines: Sequence[str], start: int) -> Sequence[str]:
    if start >= len(lines) or lines[start].strip() != "---":
        return ()
    closing = lines[start].replace("---", "...")
    end = start + 1
    while end < len(lines) and lines[end] != closing:
        end += 1
    return lines[start : end + 1]


def _node_of(result: re.Match[str], block: Sequence[str]) -> Node:
    fields = _fields_of(block)
    directive = result[4] or ""
    verdict: Verdict = "failed" if result[2] else "passed"
    name = re.sub(r"\\([#\\])", r"\1", result[3] or "")
    if _DIRECTIVE.match(directive):
        verdict = "skipped"
    elif directive and not directive.lstrip().startswith("time="):
        name = f"{name}#{directive}"  # Some producers do not escape the # in a name.
    return Node(
        indent=len(result[1]),
        name=name.strip(),
        verdict=verdict,
        directive=directive,
        error=fields.get("error") or fields.get("message", ""),
        file=re.sub(r":\d+:\d+$", "", fields.get("location", "")),
        is_group=fields.get("type") == "suite",
    )


def _fields_of(block: Sequence[str]) -> dict[str, str]:
    """Reads the few YAML fields that are needed. A long text is reduced to its first lines."""
    fields: dict[str, str] = {}
    for position, match in all_matches(_FIELD, block):
        value = match[2]
        if value.startswith(("|", ">")):
            value = _first_lines(block[position + 1 : position + 1 + _MAX_TEXT_LINES], match.start(1))
        elif value[:1] in ("'", '"', "`") and value.endswith(value[0]):
            value = value[1:-1]
        fields.setdefault(match[1], value)
    return fields


def _first_lines(lines: Sequence[str], indent: int) -> str:
    """Joins the lines that are indented under a field."""
    under_field = takewhile(lambda line: line.startswith(" " * (indent + 1)), filter(None, lines))
    return " ".join(map(str.strip, under_field))

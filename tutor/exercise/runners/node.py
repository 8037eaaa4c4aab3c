"""Reads the spec reporter of node:test, which is what a terminal shows: a line for each test, and then the totals."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tutor.exercise.runners.summary import Failure, Summary, Verdict, all_matches, first_text, last_match
from tutor.exercise.runners.tree import SCRIPT_PATH, Node, summarize

_END = re.compile(r"ℹ fail \d+$")
_RESULT = re.compile(r"( *)([✔✖﹣⚠]) (.*?)(?: \([\d.]+ms\))?(?: # ((?:(?!ms\)).)*))?$")
_REPEATED_FAILURES = "✖ failing tests:"
_LOCATION = re.compile(r"test at (.*):\d+:\d+$")
_VERDICTS: dict[str, Verdict] = {"✔": "passed", "✖": "failed", "﹣": "skipped", "⚠": "skipped"}


def read(lines: Sequence[str]) -> Summary | None:
    end = last_match(_END, lines)
    if end is None:
        return None
    position = end[0]
    nodes = _read_nodes(lines[:position])
    repeated = _read_nodes(lines[position:])
    _copy_details(repeated, nodes)
    summary = summarize(position, nodes, lines)
    if summary.results is not None:
        return summary
    # In the pasted end of an output, the list under the totals still names every failure.
    crashes = [Failure(node.name, node.error) for node in repeated if SCRIPT_PATH.fullmatch(node.name)]
    failures = [Failure(node.name, node.error) for node in repeated if not SCRIPT_PATH.fullmatch(node.name)]
    return replace(summary, failures=failures or summary.failures, suite_errors=crashes or summary.suite_errors)


def _read_nodes(lines: Sequence[str]) -> list[Node]:
    nodes = []
    for position, match in all_matches(_RESULT, lines):
        if match[0] == _REPEATED_FAILURES:
            continue
        node = Node(len(match[1]), match[3], "skipped" if match[4] else _VERDICTS[match[2]], match[4] or "")
        location = _LOCATION.match(lines[position - 1])
        node.file = location[1] if location else ""
        below = lines[position + 1 : position + 2]
        if node.verdict == "failed" and below and below[0].startswith(f"{match[1]}  ") and not _RESULT.match(below[0]):
            node.error = first_text(below)
        nodes.append(node)
    return nodes


def _copy_details(repeated: Sequence[Node], nodes: Sequence[Node]) -> None:
    """The list under the totals has each failure's file, and from Node 22 on it alone has the error."""
    by_name: dict[str, list[Node]] = {}
    for node in reversed(repeated):
        by_name.setdefault(node.name, []).append(node)
    for node in nodes:
        if node.verdict == "failed" and by_name.get(node.name):
            repeat = by_name[node.name].pop()
            node.file = repeat.file
            node.error = node.error or repeat.error

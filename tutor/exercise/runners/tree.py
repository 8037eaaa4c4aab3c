"""Reduces nested results, as TAP and node:test print them, to a summary. Only the leaves count as tests."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from tutor.exercise.runners.summary import NAME_SEPARATOR, Failure, NamedResult, Summary, Verdict, all_matches

# node:test reports a file under its path when the file crashes or has no test.
SCRIPT_PATH = re.compile(r"(?:/|[A-Za-z]:[\\/]).*\.[cm]?[jt]sx?|\S+\.[cm]?[jt]sx?")

_NODE_TOTAL = re.compile(r"[#ℹ] (tests|pass|fail|cancelled|skipped|todo) (\d{1,9})$")
_NOT_SELECTED = "does not match pattern"
_ONLY_CHILDREN_FAILED = re.compile(r"\d+ subtests? failed|$")
_MAX_NESTING = 32


@dataclass
class Node:
    """A test, or a group of tests."""

    indent: int
    name: str
    verdict: Verdict
    directive: str = ""
    """What follows the `#`, such as the reason for a skip."""
    error: str = ""
    file: str = ""
    is_group: bool = False
    children: list["Node"] = field(default_factory=list)


def summarize(position: int, nodes: Sequence[Node], lines: Sequence[str]) -> Summary:
    """`nodes` are in the order of their results, so a group comes after its tests and is indented less."""
    results: list[NamedResult] = []
    suite_errors: list[Failure] = []
    for found in _flatten(_nest(nodes), ()):
        if isinstance(found, Failure):
            suite_errors.append(found)
        else:
            results.append(found)
    summary = Summary.from_results(position, results, suite_errors)

    totals = Counter({match[1]: int(match[2]) for _, match in all_matches(_NODE_TOTAL, lines)})
    if len(nodes) >= max(totals["tests"], totals["pass"] + totals["fail"]):
        return summary
    # Only the end of the output was pasted, so node's own totals are all that is known of the rest.
    failing = max(summary.failing, totals["fail"] + totals["cancelled"] - len(suite_errors))
    skipped = totals["skipped"] + totals["todo"]
    return replace(summary, passing=totals["pass"], failing=failing, skipped=skipped, results=None)


def _nest(nodes: Sequence[Node]) -> list[Node]:
    roots: list[Node] = []
    for node in nodes:
        while roots and roots[-1].indent > node.indent:
            node.children.append(roots.pop())
        node.children.reverse()
        roots.append(node)
    return roots


def _flatten(nodes: Sequence[Node], groups: tuple[str, ...]) -> Iterator[NamedResult | Failure]:
    for node in nodes:
        path = (*groups, node.name)
        name = NAME_SEPARATOR.join(path)
        if node.children and len(path) < _MAX_NESTING:
            yield from _flatten(node.children, path)
            if node.verdict == "failed" and _failed_by_itself(node):
                yield Failure(name, node.error) if node.is_group else NamedResult(name, "failed", node.error, node.file)
        elif node.is_group or (not groups and SCRIPT_PATH.fullmatch(node.name)):
            if node.verdict == "failed":
                yield Failure(name, node.error)
        elif _NOT_SELECTED not in node.directive:
            yield NamedResult(name, node.verdict, node.error, node.file)


def _failed_by_itself(group: Node) -> bool:
    if all(child.verdict != "failed" for child in group.children):
        return True
    return group.is_group and not _ONLY_CHILDREN_FAILED.match(group.error)

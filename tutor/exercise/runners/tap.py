"""Reads the Test Anything Protocol, with the subtests and YAML blocks of versions 13 and 14.

node:test prints it when its output is not a terminal, and so can Mocha, Vitest, AVA, tape, Bats and others.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from tutor.exercise.runners.summary import Failure, Summary, Verdict, all_matches, first_text, last_match
from tutor.exercise.runners.tree import Node, summarize

_RESULT = re.compile(r"( *)(not )?ok(?: +\d+)?(?: +-)?(?: +((?:\\.|[^#\\])*)(?:#(.*))?)?$")
_PLAN = re.compile(r"1\.\.(\d{1,9})(?: *#.*)?$")
_NODE_END = re.compile(r"# fail \d+$")
_BAIL_OUT = re.compile(r" *Bail out! *(.*)")
_VERSION = re.compile(r"TAP version \d+$")
_DIRECTIVE = re.compile(r" *(?:skip|todo)", re.IGNORECASE)
_FIELD = re.compile(r" *(error|message|location|type): *(.*)")
_CRASH = re.compile(r"# (\w*Error\b.*)")
_NODE_CRASHED = "test failed"


def read(lines: Sequence[str]) -> Summary | None:
    plan = last_match(_PLAN, lines)
    bail_out = last_match(_BAIL_OUT, lines)
    ends = [found[0] for found in (plan, bail_out, last_match(_NODE_END, lines)) if found]
    version = last_match(_VERSION, lines)
    if not ends and not version:
        return None
    nodes, last_result = _read_nodes(lines)
    summary = summarize(max([last_result, *ends]), nodes, lines)

    reported = sum(node.indent == 0 for node in nodes)
    is_whole = version is not None or (plan is not None and plan[0] < last_result)
    if bail_out:
        broke_off = Failure("the run", bail_out[1][1] or "Bail out!")
    elif is_whole and (plan is None or reported < int(plan[1][1])):
        broke_off = Failure("the run", f"It ended early, after {reported} results")
    else:
        return summary
    return replace(summary, suite_errors=[*summary.suite_errors, broke_off])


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
            margin = " " * (match.start(1) + 1)
            following = [line for line in block[position + 1 : position + 5] if line]
            value = " ".join(line.strip() for line in following if line.startswith(margin))
        elif value[:1] in ("'", '"', "`") and value.endswith(value[0]):
            value = value[1:-1]
        fields.setdefault(match[1], value)
    return fields

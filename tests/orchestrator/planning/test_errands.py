import json
from pathlib import Path

import pytest

from tests.orchestrator.planning.planning import request_of, steps_of, tool


def node_of(kind, description):
    kind, _, default = kind.partition(" = ")
    if "," in kind:
        node = {"type": "string", "enum": kind.split(", ")}
    elif kind == "date-time":
        node = {"type": "string", "format": kind}
    else:
        node = {"type": kind}
    return node | {"description": description} | ({"default": default} if default else {})


def values_of(text):
    def parsed(value):
        try:
            return json.loads(value)
        except ValueError:
            return value

    return {name: parsed(value) for name, _, value in (pair.partition("=") for pair in text.split("&") if pair)}


def errands():
    for line in (Path(__file__).parent / "errands.txt").read_text(encoding="utf-8").splitlines():
        first, second, third, *_ = [cell.strip() for cell in f"{line}||".split("|")]
        if first.startswith("tool "):
            listed = tool(first.removeprefix("tool "), {}, description=second)
        elif first.startswith(">"):
            yield pytest.param(listed, first[2:], values_of(second), values_of(third), id=first[2:])
        elif first and not first.startswith("#"):
            listed.input_schema["properties"][first.rstrip("*")] = node_of(second, third)
            listed.input_schema["required"].extend([first[:-1]] if first.endswith("*") else [])


@pytest.mark.parametrize(("listed", "sentence", "arguments", "facts"), list(errands()))
def test_a_tool_gets_what_was_said_and_nothing_else(listed, sentence, arguments, facts):
    assert steps_of(request_of(sentence, **facts), listed)[-1].arguments == arguments

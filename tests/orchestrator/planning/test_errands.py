from pathlib import Path

import pytest

from tests.orchestrator.planning.planning import node_of, request_of, rows_of, steps_of, tool, values_of


def errands():
    for first, second, *third in rows_of(Path(__file__).with_name("errands.txt")):
        if first.startswith("tool "):
            listed = tool(first.removeprefix("tool "), {}, description=second)
        elif first.startswith(">"):
            yield pytest.param(listed, first[2:], values_of(second), values_of(*third), id=first[2:])
        else:
            listed.input_schema["properties"][first.rstrip("*")] = node_of(second, *third)
            listed.input_schema["required"].extend([first[:-1]] if first.endswith("*") else [])


@pytest.mark.parametrize(("listed", "sentence", "arguments", "facts"), list(errands()))
def test_a_tool_gets_what_was_said_and_nothing_else(listed, sentence, arguments, facts):
    assert steps_of(request_of(sentence, **facts), listed)[-1].arguments == arguments

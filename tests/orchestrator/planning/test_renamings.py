from pathlib import Path

import pytest

from tests.orchestrator.planning.planning import node_of, parsed, request_of, rows_of, steps_of, tool


def renamings():
    tools = []
    for name, *cells in rows_of(Path(__file__).with_name("renamings.txt")):
        if name.startswith("tool "):
            tools.append((tool(name.removeprefix("tool "), {}, description=cells[0]), {}, {}))
            continue
        listed, facts, arguments = tools[-1]
        kind, description, fact, value = cells
        listed.input_schema["properties"][name] = node_of(kind, description)
        facts[fact] = arguments[name] = parsed(value)
    return [pytest.param(*each, id=each[0].name) for each in tools]


@pytest.mark.parametrize(("listed", "facts", "arguments"), renamings())
def test_each_fact_finds_its_parameter_under_another_name(listed, facts, arguments):
    assert steps_of(request_of("anything", **facts), listed)[0].arguments == arguments

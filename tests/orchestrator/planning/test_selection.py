from functools import cache
from pathlib import Path

import pytest

from lexicon.vocabulary.vocabulary import load_vocabulary
from orchestrator.client import Discovery
from orchestrator.planning.select_entities import choose
from orchestrator.planning.select_tools import ToolFit, select_tools
from orchestrator.records.entity import Entity
from orchestrator.registry.index import EntityIndex
from orchestrator.tools.summary import summarize
from tests.lexicon.reading import read, tool_from_line

CITIES = {path.stem: path.read_text(encoding="utf-8").splitlines() for path in Path(__file__).parent.glob("services_*")}
REQUESTS = [
    (name, *map(str.strip, line[2:].split("->")))
    for name, lines in sorted(CITIES.items())
    for line in lines
    if line[:1] == "?"
]


@cache
def city(name):
    """Returns the index of the services, and each one's tools."""
    entities, listed = {}, {}
    for line in CITIES[name]:
        if line.startswith("- "):
            listed[next(reversed(entities))].append(tool_from_line(line[2:]))
        elif line[:1].isalpha():
            id, description = line.split(": ")
            entities[id] = Entity(id=id, name="Service", description=description, endpoint="https://example.org/mcp")
            listed[id] = []
    tools = {id: Discovery.from_json({"tools": entries}).tools for id, entries in listed.items()}
    index = EntityIndex(entities, load_vocabulary())
    for entity in entities.values():
        index.set_summary(entity, summarize(entity, tools[entity.id]))
    return index, tools


def fit_by_slots(request):
    known = {"origin": request.slots.origin, "destination": request.slots.destination, "date": request.slots.date}

    def fit(tool):
        filled = {name for name in tool.input_schema["properties"] if known.get(name)}
        return ToolFit(len(filled), len(set(tool.input_schema["required"]) - filled))

    return fit


@pytest.mark.parametrize(("name", "sentence", "expected"), REQUESTS)
def test_untagged_entities_and_their_tools_are_chosen_by_their_own_words(name, sentence, expected):
    index, tools = city(name)
    request = read(sentence)
    wanted = dict(one.partition(".")[::2] for one in expected.replace(",", " ").split())
    chosen = choose(request, index).chosen
    assert {one.entity.id for one in chosen} == set(wanted), request.parts
    for one in chosen:
        part = request.parts[one.parts[0]]
        fitting = select_tools(one.entity, tools[one.entity.id], request, part, index.vocabulary, fit_by_slots(request))
        if wanted[one.entity.id]:
            assert [tool.name for tool in fitting] == [wanted[one.entity.id]]


def test_a_tool_that_the_facts_fill_is_not_displaced_by_a_general_search_that_lacks_a_value():
    entity = Entity(id="fairs", name="Fairs", endpoint="https://example.org/mcp")
    schema = {"type": "object", "required": ["town", "other"]}
    listed = [{"name": name, "inputSchema": schema} for name in ("search_concerts", "search_dates")]
    concerts, dates = Discovery.from_json({"tools": listed}).tools
    fits = {concerts: ToolFit(filled=2, missing=0), dates: ToolFit(filled=1, missing=1)}
    assert select_tools(entity, [concerts, dates], read("Book it"), None, load_vocabulary(), fits.get) == [concerts]

"""Scores the planner on the labelled cities in `cities/`, from the sentence to the arguments.

Usage: python -m tests.orchestrator.planning.accuracy [--misses] [FILE ...]

A city's file has these lines, with "|" between the cells:

    entity ID | name | description            a last cell "login" says that the city signs in to it
    tool NAME | description                   a storefront; "never NAME" is a tool that must not be called unasked
    PARAMETER | type | description            "*" marks a required one, and a dot a member of an object
    > sentence | calls | arguments | facts    the first call is the right one, and any others are acceptable

A call is `id.tool`, or only an id. Arguments and facts are written as in a query string, with JSON values where they
parse, and "~" between acceptable values. An argument whose name ends in "?" may be left out. A tool or a request with
"! " before it is a known miss: it counts in the scores, and the tests expect it to fail.
"""

import sys
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lexicon.vocabulary.vocabulary import load_vocabulary
from lexicon.words.normalize import fold
from orchestrator.client.tool_list import as_one_list
from orchestrator.planning.select_entities import choose
from orchestrator.records.entity import Entity
from orchestrator.registry.index import EntityIndex
from orchestrator.tools.policies import is_storefront
from orchestrator.tools.summary import summarize
from tests.orchestrator.planning.planning import node_of, planner_for, request_of, rows_of, tool, values_of

FILES = sorted(Path(__file__).with_name("cities").glob("*.txt"))


class Errand(NamedTuple):
    sentence: str
    calls: list[str]
    arguments: dict
    facts: dict


class Verdict(NamedTuple):
    measure: str
    is_right: bool
    detail: str


@dataclass
class LabelledCity:
    entities: dict = field(default_factory=dict)
    tools: dict = field(default_factory=dict)
    never: set = field(default_factory=set)
    known_misses: set = field(default_factory=set)
    errands: list = field(default_factory=list)
    index: EntityIndex | None = None


@cache
def read_city(path):
    city = LabelledCity()
    for first, *cells in rows_of(path):
        kind, _, name = first.removeprefix("! ").partition(" ")
        if first.startswith("! "):
            city.known_misses.add(name)
        if kind == "entity":
            entity_id = name
            city.entities[name] = Entity(id=name, name=cells[0], description=cells[1], endpoint="https://a.example/mcp")
            if cells[2:] == ["login"]:
                city.entities[name] = city.entities[name].model_copy(update={"oauth": True})
            city.tools[name] = []
        elif kind in ("tool", "never"):
            city.tools[entity_id].append(tool(name, {}, description="".join(cells)))
            if kind == "never":
                city.never.add((entity_id, name))
        elif kind == ">":
            calls, arguments, facts = [*cells, "", "", ""][:3]
            city.errands.append(Errand(name, calls.split(), values_of(arguments), values_of(facts)))
        else:
            add_parameter(city.tools[entity_id][-1].input_schema, first, node_of(*cells))
    city.index = EntityIndex(city.entities, load_vocabulary())
    for entity in city.entities.values():
        city.tools[entity.id] = as_one_list(city.tools[entity.id])
        city.index.set_summary(entity, summarize(entity, city.tools[entity.id]))
    return city


def add_parameter(schema, path, node):
    name, _, rest = path.partition(".")
    name = name.rstrip("*")
    holder = {"type": "object", "properties": {}, "required": []}
    inner = schema["properties"].setdefault(name, holder if rest else node)
    if path.endswith("*") and name not in schema["required"]:
        schema["required"].append(name)
    if rest:
        add_parameter(inner, rest, node)


def judge(city):
    """Yields the verdicts on each tool and each request, under its name or its sentence."""
    for entity in city.entities.values():
        for listed in city.tools[entity.id]:
            is_never = (entity.id, listed.name) in city.never
            measure = "a tool that acts or is private is no storefront" if is_never else "a look-up is a storefront"
            is_right = is_storefront(entity, listed) != is_never
            yield listed.name, [Verdict(measure, is_right, f"{entity.id}.{listed.name}")]
    for errand in city.errands:
        yield errand.sentence, judge_errand(city, errand)


def judge_errand(city, errand):
    request = request_of(errand.sentence, **errand.facts)
    planner = planner_for(request)
    plans = [planner.plan_entity(one, city.tools[one.entity.id]) for one in choose(request, city.index).chosen]
    steps = {f"{step.entity.id}.{step.tool}": step for plan in plans for step in [*plan.steps, *plan.waiting][::-1]}
    step = steps.get(errand.calls[0]) if errand.calls else None
    sent = {binding.name: binding.value for binding in step.bindings if binding.sent} if step else {}
    detail = f"{errand.sentence} -> {' '.join(steps)} {sent}"

    allowed = {call.partition(".")[0] for call in errand.calls}
    verdicts = [Verdict("no other entity is asked", all(one.entity.id in allowed for one in steps.values()), detail)]
    if errand.calls:
        verdicts.append(Verdict("the right tool is planned", step is not None, detail))
    stated = {name.rstrip("?"): value for name, value in errand.arguments.items()}
    expected = [name for name in errand.arguments if step and not name.endswith("?")]
    verdicts += [Verdict("a stated value is sent", is_same(sent.get(name), stated[name]), detail) for name in expected]
    verdicts += [Verdict("a sent value was stated", is_same(sent[name], stated.get(name)), detail) for name in sent]
    is_right = all(verdict.is_right for verdict in verdicts)
    return [*verdicts, Verdict(f"the whole request is right ({request.language})", is_right, detail)]


def is_same(sent, label):
    if isinstance(sent, str) and label is not None:
        return fold(sent) in fold(str(label)).split("~")
    return sent == label and isinstance(sent, bool) == isinstance(label, bool)


def main(arguments):
    right, total = Counter(), Counter()
    for path in [Path(argument) for argument in arguments if argument != "--misses"] or FILES:
        for _, verdicts in judge(read_city(path)):
            right.update(verdict.measure for verdict in verdicts if verdict.is_right)
            total.update(verdict.measure for verdict in verdicts)
            misses = [verdict for verdict in verdicts if not verdict.is_right]
            if misses and "--misses" in arguments:
                print(f"{misses[0].measure}: {misses[0].detail}")
    for measure in sorted(total):
        print(f"{right[measure] / total[measure]:6.1%} of {total[measure]:4}  {measure}")


if __name__ == "__main__":
    main(sys.argv[1:])

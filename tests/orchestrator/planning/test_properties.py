"""Whatever the schema, the sentence and the facts, planning does not raise and sends only what the schema allows."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from orchestrator.client import EntityTool
from orchestrator.errors import CityError
from orchestrator.planning.needs import Waiting, collect_needs
from tests.orchestrator.planning.planning import request_of, steps_of

pytestmark = pytest.mark.slow

NAMES = """city origin destination date check_in check_out start end time guests adults children rooms nights max_price
query name genre type has_wifi no_smoking exclude stars timezone email filters params price max id a.b"""
SENTENCES = [
    "a 4 star hotel with wifi in Paraty for 2 adults and a child, November 6 to 8, under R$ 300",
    "ônibus de Santos pra Paraty amanhã às 8h, sem escalas",
    "a comedy by Agnès Varda tonight, no smoking, I'm allergic to nuts",
    "a hotel from 31/12/9999 for 3 nights at 23:00",
    "anything",
]
names = st.sampled_from(NAMES.split())
words = st.sampled_from(["comedy", "Paraty", "yes", "no", "2", "2026-11-06", "0001-01-01T00:00", "20:00", "", "1e999"])
plain_values = st.booleans() | st.integers(-2, 10**20) | st.floats(-5, 1e20) | words | st.text(max_size=5)
json_values = st.recursive(
    st.none() | plain_values | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names | st.text(max_size=4), inner, max_size=3),
    max_leaves=5,
)
small = st.integers(0, 5)
types = st.sampled_from(["string", "string", "integer", "number", "boolean", ["string", "null"], "object", "array"])
limits = {
    "enum": st.lists(plain_values, min_size=1, max_size=3),
    "default": plain_values,
    "pattern": st.sampled_from(["^[A-Z]{3}$", "^[0-9-]+$", "a"]),
    **dict.fromkeys(["minimum", "maximum", "exclusiveMaximum", "minLength", "maxLength"], small),
    "multipleOf": st.integers(1, 3),
}
one_limit = st.sampled_from(list(limits)).flatmap(lambda keyword: st.fixed_dictionaries({keyword: limits[keyword]}))
formats = st.sampled_from([{"format": name} for name in ("date", "date-time", "time", "email")])
leaves = st.builds(lambda kind, more: {"type": kind, **more}, types, st.just({}) | one_limit | formats)


def objects_of(nodes):
    def build(properties, flags, more):
        required = [name for name, is_required in zip(properties, flags, strict=False) if is_required]
        return {"type": "object", "properties": properties, "required": required, **more}

    extras = st.sampled_from([{}, {}, {"additionalProperties": False}])
    return st.builds(build, st.dictionaries(names, nodes, max_size=5), st.lists(st.booleans(), max_size=5), extras)


def containers_of(nodes):
    lists = st.fixed_dictionaries({"type": st.just("array"), "items": nodes}, optional={"minItems": small})
    unions = st.dictionaries(
        st.sampled_from(["anyOf", "oneOf"]), st.lists(nodes, min_size=1, max_size=2), min_size=1, max_size=1
    )
    return objects_of(nodes) | lists | unions


schemas = objects_of(st.recursive(leaves, containers_of, max_leaves=4))


def steps_for(schema, sentence, facts):
    return steps_of(request_of(sentence, **facts), EntityTool("search", "", schema, {}, ""))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(schemas, st.sampled_from(SENTENCES), st.dictionaries(names, plain_values | st.lists(plain_values, max_size=2)))
def test_a_step_that_does_not_wait_fits_its_schema(schema, sentence, facts):
    for step in steps_for(schema, sentence, facts):
        if not step.missing:
            Draft202012Validator(schema).validate(step.arguments)
            Draft202012Validator(schema).validate(step.without([binding.name for binding in step.relaxable]))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    schemas | json_values,
    st.sampled_from(SENTENCES),
    st.dictionaries(names | st.text(max_size=4), json_values, max_size=4),
)
def test_any_schema_and_facts_give_a_plan_that_json_can_carry_or_a_refusal(schema, sentence, facts):
    try:
        steps = steps_for(schema if isinstance(schema, dict) else {"properties": schema}, sentence, facts)
    except CityError as refusal:
        assert refusal.code in ("invalid", "too_large")
        return
    needs = collect_needs(steps, "en")
    assert {fill.argument for need in needs for fill in need.fills} == {
        gap.name for step in steps for gap in step.missing
    }
    json.dumps([model.to_json() for model in (*needs, *map(Waiting.of, steps))], allow_nan=False)


ANSWERS = {"date": "2026-12-01", "time": "10:00", "string": "Blue", "integer": 2, "number": 2, "boolean": True}


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.dictionaries(names, st.sampled_from(["string", "integer", "boolean"]), min_size=1, max_size=6))
def test_every_need_is_met_by_a_fact_under_its_key_or_says_why_not(types):
    schema = {"properties": {name: {"type": kind} for name, kind in types.items()}, "required": list(types)}
    asked = collect_needs(steps_for(schema, "anything", {}), "en")
    facts = {need.key: ANSWERS[need.value_schema.get("format", need.value_schema["type"])] for need in asked}
    assert [need.key for need in collect_needs(steps_for(schema, "anything", facts), "en") if not need.reason] == []

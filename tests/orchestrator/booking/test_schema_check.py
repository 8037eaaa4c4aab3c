import pytest

from orchestrator.booking.schema_check import schema_faults

GUEST = {"type": "object", "properties": {"age": {"type": "integer", "minimum": 18}}, "required": ["name"]}


def test_each_fault_names_its_field_and_never_its_value():
    schema = {
        "properties": {
            "guest": {"$ref": "#/$defs/guest"},
            "day": {"format": "date"},
            "at": {"pattern": r"^\d\d:\d\d$"},
        },
        "additionalProperties": False,
        "$defs": {"guest": GUEST},
    }
    faults = schema_faults(schema, {"guest": {"age": 17}, "day": "secret", "at": "secret", "extra": "secret"})
    assert [fault.path for fault in faults] == ["guest.age", "guest.name", "day", "at", "extra"]
    assert "secret" not in str(faults) and "17" not in str(faults)


DOUBLING = {f"d{depth}": {"allOf": [{"$ref": f"#/$defs/d{depth + 1}"}] * 2} for depth in range(60)} | {"d60": {}}


@pytest.mark.parametrize(
    "schema",
    [
        {"$ref": "#"},
        {"$ref": "#/$defs/d0", "$defs": DOUBLING},
        {"properties": {"a": {"$schema": "http://json-schema.org/draft-07/schema#", "pattern": "^(a+)+$"}}},
        {"patternProperties": {"^(a+)+$": False}, "additionalProperties": False},
        {"properties": 7},
        {"properties": {"a": {"type": "text"}}},
    ],
)
def test_a_schema_that_is_broken_or_would_never_end_finds_nothing(schema):
    assert schema_faults(schema, {"a": "a" * 60 + "!", "a" * 60 + "!": 1}) == []


async def test_a_reference_is_never_fetched(stage):
    assert schema_faults({"$ref": stage.add().endpoint}, {}) == []
    assert stage.connections == []

"""What a write leaves in a document, by which later versions can be told from earlier ones.

A public file has no revision, because people edit it. So a version that an instance never saw is taken for later than
its own write only if the records that it added are there, those it removed are not, and those it changed are as it
left them.
"""

import json
from dataclasses import dataclass

from store.text import Json

_ABSENT, _PRESENT = object(), object()


@dataclass(frozen=True)
class Trace:
    key: str
    expected: object
    at: float


def traces_of(before: Json, after: Json, at: float) -> list[Trace]:
    old, new = _records(before), _records(after)
    added = [Trace(key, _PRESENT, at) for key in new if key not in old]
    return added + [Trace(key, now, at) for key in old if (now := new.get(key, _ABSENT)) != old[key]]


def found_in(value: Json, traces: list[Trace]) -> list[Trace]:
    records = _records(value) if traces else {}
    return [
        trace
        for trace in traces
        if (trace.key in records if trace.expected is _PRESENT else records.get(trace.key, _ABSENT) == trace.expected)
    ]


def _records(value: Json) -> dict[str, Json]:
    if isinstance(value, list):
        return {json.dumps(item.get("id", item) if isinstance(item, dict) else item): item for item in value}
    return value if isinstance(value, dict) else {}

"""What a write leaves in a document, by which later versions can be told from earlier ones.

A public file has no revision, because people edit it. So a version that an instance never saw is taken for later than
its own write only if the records that it added are there, those it removed are not, and the fields that it changed are
as it left them.
"""

import json
from dataclasses import dataclass

from store.json_text import Json

_ABSENT = object()


@dataclass(frozen=True)
class WriteMarker:
    record: str
    field: str | None
    """None for the record itself: then `expected` is whether it is there."""
    expected: object
    at: float


def traces_of(before: Json, after: Json, at: float) -> list[WriteMarker]:
    old, new = _records(before), _records(after)
    added_or_removed = [WriteMarker(record, None, record in new, at) for record in old.keys() ^ new.keys()]
    return added_or_removed + [
        WriteMarker(record, field, value, at)
        for record in old.keys() & new.keys()
        if old[record] != new[record]
        for field in old[record] | new[record]
        if (value := new[record].get(field, _ABSENT)) != old[record].get(field, _ABSENT)
    ]


def adds_a_record(before: Json, after: Json) -> bool:
    return bool(_records(after).keys() - _records(before).keys())


def count_matches(value: Json, traces: list[WriteMarker]) -> list[WriteMarker]:
    records = _records(value) if traces else {}

    def is_found(trace: WriteMarker) -> bool:
        if trace.field is None:
            return trace.expected == (trace.record in records)
        return trace.record in records and trace.expected == records[trace.record].get(trace.field, _ABSENT)

    return list(filter(is_found, traces))


def _records(value: Json) -> dict[str, dict[str, Json]]:
    """A list's items by their ids. A document that is an object is one record."""
    if isinstance(value, list):
        return {_id_of(item): item if isinstance(item, dict) else {} for item in value}
    return {"": value} if isinstance(value, dict) else {}


def _id_of(item: Json) -> str:
    id = item.get("id") if isinstance(item, dict) else None
    return id if isinstance(id, str) else json.dumps(item)

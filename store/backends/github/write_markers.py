"""Tells whether a version of a public document came after one of our writes.

A public file has no revision number, because people edit it. So a version counts as later only if it has the marks
that the write left: the records that it added, none that it removed, and the fields as it set them.
"""

import json
from dataclasses import dataclass

from store.json_text import Json

_ABSENT = object()


@dataclass(frozen=True)
class WriteMarker:
    record: str
    field: str | None
    """None stands for the record itself, and then `expected` says whether it exists."""
    expected: object
    written_at: float


def markers_of(before: Json, after: Json, now: float) -> list[WriteMarker]:
    """Returns a marker for each record and each field that differs between two versions."""
    old, new = _records(before), _records(after)
    markers = [WriteMarker(record, None, record in new, now) for record in old.keys() ^ new.keys()]
    for record in old.keys() & new.keys():
        for field in old[record] | new[record]:
            value = new[record].get(field, _ABSENT)
            if value != old[record].get(field, _ABSENT):
                markers.append(WriteMarker(record, field, value, now))
    return markers


def markers_found_in(value: Json, markers: list[WriteMarker]) -> list[WriteMarker]:
    records = _records(value)

    def is_found(marker: WriteMarker) -> bool:
        if marker.field is None:
            return marker.expected == (marker.record in records)
        return marker.record in records and marker.expected == records[marker.record].get(marker.field, _ABSENT)

    return [marker for marker in markers if is_found(marker)]


def _records(value: Json) -> dict[str, dict[str, Json]]:
    """Returns a list's items by their ids. A document that is an object is one record."""
    if isinstance(value, list):
        return {_id_of(item): item if isinstance(item, dict) else {} for item in value}
    return {"": value} if isinstance(value, dict) else {}


def _id_of(item: Json) -> str:
    id = item.get("id") if isinstance(item, dict) else None
    return id if isinstance(id, str) else json.dumps(item)

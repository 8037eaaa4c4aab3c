"""Reads and changes a JSON array of records with ids, which people also edit by hand.

Changes are made to the entries as they were written, so unknown keys and invalid entries survive them.
"""

import difflib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from orchestrator.errors import CityError
from store.documents import Documents

ID_PATTERN = r"^[a-z0-9][a-z0-9_-]*$"
ID_RULE = 'use the lower-case letters a to z, digits, "-" and "_", and start with a letter or digit'
MAX_PATCHED_TEXT_LENGTH = 2000
Entry = dict[str, Any]

# Where pydantic's own words would puzzle somebody who edits the file.
_PLAINLY = {
    "missing": "it is missing",
    "model_type": "it should be an object inside { }",
    "tuple_type": 'it should be a list, such as ["a", "b"]',
    "string_pattern_mismatch in id": ID_RULE,
    "string_pattern_mismatch in name": "it is blank",
    "string_pattern_mismatch in credentials": "give each header the name of a GTA7_ENTITY_ variable, never its value",
}


class Record(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="allow", alias_generator=to_camel, serialize_by_alias=True, defer_build=True
    )

    id: Annotated[str, Field(pattern=ID_PATTERN)]
    name: Annotated[str, Field(pattern=r"\S")]

    @model_validator(mode="before")
    @classmethod
    def _read_as_typed(cls, entry: Any) -> Any:
        """A null counts as left out, and a key is known whatever its case: "Enabled", "approved_tools"."""
        if not isinstance(entry, dict):
            return entry
        spellings = _keys_by_spelling(cls)
        given = {key: value for key, value in entry.items() if value is not None}
        respelled = {spellings.get(_spelling(key), key): value for key, value in given.items()}
        return respelled | {key: value for key, value in given.items() if key in respelled}


@cache
def _keys_by_spelling(model: type[Record]) -> dict[str, str]:
    return {_spelling(name): to_camel(name) for name in model.model_fields}


def _spelling(key: str) -> str:
    return key.strip().lower().replace("_", "")


def as_keyword(value: Any) -> Any:
    """Reads a keyword as people type it: " Demo " is "demo"."""
    return value.strip().lower() if isinstance(value, str) else value


R = TypeVar("R", bound=Record)
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Rows(Generic[R]):
    records: Mapping[str, R]
    """By id, in the file's order. The same object for as long as the file is unchanged."""
    warnings: tuple[str, ...]


class Table(Generic[R]):
    def __init__(self, documents: Documents, name: str, model: type[R]) -> None:
        self.documents, self._name, self._model = documents, name, model
        self._noun = model.__name__.lower()
        self._parsed: tuple[object, Rows[R]] = (None, Rows({}, ()))

    async def read(self, *, fresh: bool = False, priority: bool = False) -> Rows[R]:
        """Returns the valid records. `priority`, here and below, exempts a call from anonymous callers' allowance."""
        snapshot = await self.documents.read(self._name, fresh=fresh, priority=priority)
        rows = self._rows(snapshot.value)
        return Rows(rows.records, (snapshot.warning, *rows.warnings)) if snapshot.warning else rows

    async def find(self, id: str, *, priority: bool = False) -> R | None:
        """Returns a record. That there is none is never told from a cache."""
        return await self.documents.find(self._name, lambda value: self._rows(value).records.get(id), priority=priority)

    async def get(self, id: str, *, priority: bool = False) -> R:
        record = await self.find(id, priority=priority)
        if record is None:
            raise self._unknown(id, self._parsed[0])
        return record

    async def change(self, edit: Callable[[list[Any]], T], *, message: str, priority: bool) -> T:
        """Has `edit` alter the entries in place. It may run again on fresh ones, after a conflict or a lost reply."""

        def apply(value: Any) -> tuple[Any, T]:
            entries = self._entries(value)
            return entries, edit(entries)

        return await self.documents.change(self._name, apply, message=message, priority=priority)

    async def add(self, entry: Entry, *, most: int | None = None) -> R:
        record, sent = self.validate(entry), False

        def edit(entries: list[Any]) -> None:
            nonlocal sent
            present = entry_of(entries, record.id)
            if present is not None:
                if sent and present == entry:
                    return
                raise CityError("taken", f"The {self._noun} id {record.id!r} is taken. Choose another, or update it.")
            if most is not None and len(entries) >= most:
                raise CityError(
                    "limit_reached", f"The city is at its limit of {most:,} {self._name}. Remove one first."
                )
            entries.append(dict(entry))
            sent = True

        await self.change(edit, message=f"Register {self._noun} {record.id}", priority=True)
        return record

    async def update(self, id: str, patch: Entry, check: Callable[[R], None] | None = None) -> R:
        """Applies a shallow patch, where null removes a key. It can also mend an invalid entry."""
        if patch.get("id", id) != id:
            raise CityError("invalid", f"An id is fixed. Register a new {self._noun} and remove {id!r} instead.")
        for key, value in patch.items():
            if isinstance(value, str) and len(value) > MAX_PATCHED_TEXT_LENGTH:
                raise CityError("too_large", f"{key[:60]} is over {MAX_PATCHED_TEXT_LENGTH:,} characters. Shorten it.")

        def edit(entries: list[Any]) -> R:
            entry = entry_of(entries, id)
            if entry is None:
                raise self._unknown(id, entries)
            fields = [field.alias for field in self._model.model_fields.values() if field.alias]
            unknown = [key for key, value in patch.items() if value is not None and key not in (*fields, *entry)]
            if unknown:
                raise CityError(
                    "invalid", f"Unknown key {unknown[0][:60]!r} in the patch. Use: {', '.join(fields[1:])}."
                )
            record = self.validate(entry | patch)
            if check:
                check(record)
            clean = record.model_dump(mode="json")
            for key, value in patch.items():
                if value is None:
                    entry.pop(key, None)
                else:
                    entry[key] = clean[key]
            return record

        return await self.change(edit, message=f"Update {self._noun} {_printable(id)}", priority=True)

    async def remove(self, id: str) -> None:
        sent = False

        def edit(entries: list[Any]) -> None:
            nonlocal sent
            if entry_of(entries, id) is None and not sent:
                raise self._unknown(id, entries)
            entries[:] = [entry for entry in entries if _id_of(entry) != id]
            sent = True

        await self.change(edit, message=f"Remove {self._noun} {_printable(id)}", priority=True)

    def validate(self, entry: Entry) -> R:
        try:
            return self._model.model_validate(entry)
        except ValidationError as invalid:
            fields = list(dict.fromkeys(str(key) for problem in invalid.errors() for key in problem["loc"][:1]))
            message = f"That is not a valid {self._noun}: {_problems(invalid)}."
            raise CityError("invalid", message, fields=fields[:10]) from None

    def _entries(self, value: Any) -> list[Any]:
        if value is None:
            return []
        if not isinstance(value, list):
            raise CityError("damaged", f"{self.documents.label(self._name)} must be a JSON array: put it inside [ ].")
        return value

    def _rows(self, value: Any) -> Rows[R]:
        if value is not self._parsed[0]:
            records: dict[str, R] = {}
            warnings = []
            for number, entry in enumerate(self._entries(value), start=1):
                try:
                    record = self._model.model_validate(entry)
                except ValidationError as invalid:
                    problem = _problems(invalid)
                else:
                    if records.setdefault(record.id, record) is record:
                        continue
                    problem = "an earlier entry has that id"
                its_id = _id_of(entry)
                known_as = f" ({_printable(its_id)})" if its_id else ""
                warnings.append(f"{self._name}.json: entry {number}{known_as} is skipped: {problem}.")
            self._parsed = (value, Rows(records, tuple(warnings)))
        return self._parsed[1]

    def _unknown(self, id: str, entries: Any) -> CityError:
        ids = list(filter(None, map(_id_of, entries or ())))
        nearest = difflib.get_close_matches(id[:80].lower(), ids, n=1)
        if id in ids:
            hint = f"Its entry is invalid: list_{self._name} says why."
        elif nearest:
            hint = f"Did you mean {nearest[0]!r}?"
        else:
            hint = f"list_{self._name} shows the ids."
        return CityError("not_found", f"There is no {self._noun} {id[:80]!r}. {hint}")


def entry_of(entries: list[Any], id: str) -> Entry | None:
    return next((entry for entry in entries if _id_of(entry) == id), None)


def _id_of(entry: object) -> str | None:
    return entry["id"] if isinstance(entry, dict) and isinstance(entry.get("id"), str) else None


def _printable(id: str) -> str:
    """Escapes an id for a message, since an invalid entry's id may hold anything."""
    return repr(id[:80])[1:-1]


def _problems(invalid: ValidationError) -> str:
    problems = []
    for problem in invalid.errors()[:3]:
        key, message = "".join(map(str, problem["loc"][:1])), problem["msg"].removeprefix("Value error, ")
        message = _PLAINLY.get(problem["type"]) or _PLAINLY.get(f"{problem['type']} in {key}", message)
        if key == "hints":
            key = ".".join(_printable(str(step)) for step in problem["loc"][:3])
        problems.append(f"{key}: {message}" if key else message)
    return "; ".join(problems)

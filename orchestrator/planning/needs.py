"""Merges the required parameters that have no value into needs: one question for each missing thing."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol, Self

from pydantic import Field

from common.results import ResultModel, omitted_if_none
from lexicon.sentences.request import Language
from lexicon.tools.arguments import Binding, Parameter, arguments_of, missing_of
from lexicon.tools.arguments.choices import MAX_OPTION_LENGTH
from lexicon.tools.arguments.keys import SLOT_KEYS
from orchestrator.planning.questions import label_of, question_for, reason_for
from orchestrator.records.entity import Entity

MAX_OPTIONS = 50

_TEXT = {"type": "string"}
_DATE = {"type": "string", "format": "date"}
_TIME = {"type": "string", "format": "time"}
_COUNT = {"type": "integer", "minimum": 1}
# The city reads these itself and writes each tool's own form, so they are asked in one form. They are asked in order.
_SCHEMAS: dict[str, dict[str, Any]] = {
    "query": _TEXT, "origin": _TEXT, "destination": _TEXT, "area": _TEXT, "date": _DATE, "time": _TIME,
    "endDate": _DATE, "endTime": _TIME, "nights": _COUNT, "people": _COUNT,
    "children": {"type": "integer", "minimum": 0}, "rooms": _COUNT,
    "maxPricePerPerson": {"type": "number", "minimum": 0},
}  # fmt: skip
_PERSONAL_SCHEMAS: dict[str, dict[str, Any]] = {
    "customerName": _TEXT,
    "email": {"type": "string", "format": "email"},
    "phone": {"type": "string", "format": "phone"},
}
# The answer to the second fills the first too: a trip's hotel is where its bus goes.
_ANSWERED_BY = {"area": "destination", "nights": "endDate"}
_LIMITS = ("minimum", "maximum", "minLength", "maxLength")


class FilledCall(Protocol):
    """A call whose parameters have been filled as far as they can be: a storefront's or a booking's."""

    @property
    def entity(self) -> Entity: ...
    @property
    def tool(self) -> str: ...
    @property
    def bindings(self) -> Sequence[Binding]: ...


class Option(ResultModel):
    value: Any
    label: str


class Fill(ResultModel):
    """A parameter that a need's answer goes to."""

    entity_id: str
    tool: str
    argument: str = Field(description="A dotted path.")


class Need(ResultModel):
    """Something to ask the user. Send the same request again with `facts: {key: answer}`."""

    key: str
    question: str
    value_schema: dict[str, Any] = Field(alias="schema", description="The JSON Schema of an answer.")
    options: list[Option] | None = None
    fills: list[Fill]
    reason: str | None = omitted_if_none()
    """Why the value that was given is not used. The question opens with it."""


class Waiting(ResultModel):
    """A storefront that is not called until its missing arguments have values."""

    entity_id: str
    tool: str
    arguments: dict[str, Any]
    missing: list[str]

    @classmethod
    def of(cls, call: FilledCall) -> Self:
        missing = [binding.name for binding in missing_of(call.bindings)]
        return cls(entity_id=call.entity.id, tool=call.tool, arguments=arguments_of(call.bindings), missing=missing)


class _Gap(NamedTuple):
    call: FilledCall
    binding: Binding


def collect_needs(calls: Iterable[FilledCall], language: Language, ready: Iterable[FilledCall] = ()) -> list[Need]:
    """Returns one need for all the missing parameters that mean the same, in the order that a person would ask.

    The `ready` calls lack nothing. A fact is asked for again if one of them turns it down and no call takes it.
    """
    gaps: dict[str, list[_Gap]] = {}
    calls, ready = list(calls), list(ready)
    missing = (_Gap(call, binding) for call in calls for binding in missing_of(call.bindings))
    for gap in (*missing, *_turned_down([*calls, *ready] if ready else [])):
        for key in gap.binding.asks:
            gaps.setdefault(key, []).append(gap)
    _merge_implied(gaps)
    _merge_like_enums(gaps)
    order = [*_SCHEMAS, *(key for key in gaps if key not in _SCHEMAS | _PERSONAL_SCHEMAS), *_PERSONAL_SCHEMAS]
    return [_need(key, gaps[key], language) for key in order if key in gaps]


def _turned_down(calls: Sequence[FilledCall]) -> Iterator[_Gap]:
    taken = {binding.fact for call in calls for binding in call.bindings if binding.sent}
    for call in calls:
        for binding in call.bindings:
            # The city applies a party, a budget or a date to the items itself, unless it cannot read it.
            is_lost = binding.fault == "unreadable" or (binding.rejected and binding.concept not in SLOT_KEYS)
            if is_lost and binding.fact and binding.fact not in taken and not binding.parameter.required:
                yield _Gap(call, binding)


def _merge_implied(gaps: dict[str, list[_Gap]]) -> None:
    for key, other_key in _ANSWERED_BY.items():
        if other_key in gaps and key in gaps and not any(gap.binding.rejected for gap in gaps[key]):
            gaps[other_key] += gaps.pop(key)


def _merge_like_enums(gaps: dict[str, list[_Gap]]) -> None:
    """Merges required enums that list the same values under other names. An answer finds each by its value."""
    first_with: dict[frozenset[str], str] = {}
    for key, found in list(gaps.items()):
        parameters = [gap.binding.parameter for gap in found]
        calls = {id(gap.call) for gap in found}
        if all(each.concept == "choice" and each.values and each.required for each in parameters):
            first = first_with.setdefault(frozenset(value for each in parameters for value in each.values), key)
            if first != key and calls.isdisjoint(id(gap.call) for gap in gaps[first]):
                gaps[first] += gaps.pop(key)


def _need(key: str, gaps: Sequence[_Gap], language: Language) -> Need:
    parameters = [gap.binding.parameter for gap in gaps]
    schema = _schema(key, parameters)
    values = [True, False] if schema["type"] == "boolean" else _allowed_values(parameters)
    if schema.get("format") in ("date", "time"):
        values = []
    if values and schema["type"] != "boolean" and len(values) <= MAX_OPTIONS:
        schema["enum"] = values
    options = [Option(value=value, label=label_of(value, language)) for value in values[:MAX_OPTIONS]]
    rejected = next((gap for gap in gaps if gap.binding.rejected), None)
    reason = rejected and reason_for(rejected.binding, rejected.call.entity.name, language)
    question = question_for(key, parameters[0], language)
    fills = dict.fromkeys((gap.call.entity.id, gap.call.tool, gap.binding.name) for gap in gaps)
    return Need(
        key=key,
        question=f"{reason} {question}" if reason else question,
        value_schema=schema,
        options=options or None,
        fills=[Fill(entity_id=entity_id, tool=tool, argument=argument) for entity_id, tool, argument in fills],
        reason=reason,
    )


def _schema(key: str, parameters: Sequence[Parameter]) -> dict[str, Any]:
    """Returns a schema that takes whatever one of the parameters takes, for a page to choose its control by."""
    types = {kind for parameter in parameters for shape in parameter.plain_shapes for kind in shape.types}
    kind = next((kind for kind in ("string", "number", "integer", "boolean", "object") if kind in types), "string")
    schema = dict((_SCHEMAS | _PERSONAL_SCHEMAS).get(key, {"type": kind}))
    if key in ("date", "endDate", "time", "endTime", "maxPricePerPerson", "customerName"):
        return schema
    for keyword in _LIMITS:
        limits = [_limit(parameter, keyword) for parameter in parameters]
        if None not in limits and keyword.endswith("Length") == (schema["type"] == "string"):
            schema[keyword] = (min if keyword.startswith("min") else max)(limits)
    formats = {str(each) for parameter in parameters for each in parameter.said("format")[:1]}
    if len(formats) == 1 and formats <= {"date", "time", "date-time", "email", "uri"}:
        schema.setdefault("format", formats.pop())
    return schema


def _limit(parameter: Parameter, keyword: str) -> Any:
    return next((limit for limit in parameter.said(keyword) if type(limit) in (int, float) and abs(limit) < 1e15), None)


def _allowed_values(parameters: Sequence[Parameter]) -> list[Any]:
    """Returns the values that the enums list, or none if one of the parameters takes others too."""
    values: list[Any] = []
    for parameter in parameters:
        if not all(shape.enums for shape in parameter.plain_shapes):
            return []
        for shape in parameter.plain_shapes:
            listed = shape.enums[0][: MAX_OPTIONS + 1]
            values += [value for value in listed if _is_plain(value) and value not in values]
    return values


def _is_plain(value: object) -> bool:
    if isinstance(value, str):
        return 0 < len(value) <= MAX_OPTION_LENGTH and value.isprintable()
    return isinstance(value, int | float) and abs(value) < 1e15

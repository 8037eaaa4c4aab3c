"""Turns a tool's signature into its input schema, and validates what a client sent for it."""

import difflib
import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import islice
from typing import Annotated, Any, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from pydantic.alias_generators import to_camel
from pydantic_core import from_json

from api.errors import ApiError
from api.framework.limits import check_json_size

_CONFIG = ConfigDict(alias_generator=to_camel, allow_inf_nan=False)
_NOISE = ("title", "discriminator", "$defs")
_MAX_PROBLEMS = 8


class Arguments:
    """A tool's arguments are its parameters after `call`, in camelCase. A string in `Annotated` describes one."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @cached_property
    def _model(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            parameter.name: (
                _described(parameter.annotation),
                ... if parameter.default is parameter.empty else parameter.default,
            )
            for parameter in list(inspect.signature(self._function).parameters.values())[1:]
        }
        return create_model("Arguments", __config__=_CONFIG, **fields)

    @cached_property
    def schema(self) -> dict[str, Any]:
        schema = self._model.model_json_schema()
        return _flatten(schema, schema.get("$defs", {}))

    def read(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Returns the function's keyword arguments. A null counts as left out, as does "" where it cannot be meant."""
        decoded = ((name, self._decode(name, value)) for name, value in given.items() if value is not None)
        values = {name: value for name, value in decoded if value is not None}
        try:
            return vars(self._model.model_validate(values))
        except ValidationError as invalid:
            raise refusal_of(invalid) from None

    def _decode(self, name: str, value: Any) -> Any:
        known = self.schema["properties"]
        if name not in known:
            nearest = "".join(f" Did you mean {match}?" for match in difflib.get_close_matches(name, known, 1))
            raise ApiError(
                "invalid", f"Unknown argument {name[:60]!r}.{nearest} This tool takes: {', '.join(known) or 'nothing'}."
            )
        wanted = {choice.get("type") for choice in known[name].get("anyOf", [known[name]])}
        if value == "" and name not in self.schema.get("required", ()) and not _is_free_text(known[name], wanted):
            return None
        if isinstance(value, bool) and wanted <= {"integer", "number"}:
            raise ApiError("invalid", f"Invalid arguments. {name}: Input should be a number.")
        if isinstance(value, str) and wanted <= {"object", "array"}:
            check_json_size(value.encode(errors="replace"))
            try:
                return from_json(value, allow_inf_nan=False)
            except (ValueError, TypeError) as error:
                kind = " or ".join(sorted(wanted))
                fault = f" ({error})" if value.lstrip().startswith(("[", "{")) else ", not text"
                raise ApiError("invalid", f"Invalid arguments. {name}: Input should be a JSON {kind}{fault}.") from None
        return value


def refusal_of(invalid: ValidationError) -> ApiError:
    return invalid_arguments(invalid.errors(include_url=False, include_context=False, include_input=False))


def invalid_arguments(problems: Iterable[Mapping[str, Any]]) -> ApiError:
    """Names the first few places and their faults. It never echoes a value."""
    places, faults = [], []
    for problem in islice(problems, _MAX_PROBLEMS):
        place = ".".join(map(str, problem["loc"]))[:120] or "body"
        places.append(place)
        faults.append(f"{place}: {problem['msg'].removeprefix('Value error, ')}")
    return ApiError("invalid", f"Invalid arguments. {'; '.join(faults).rstrip('.')}.", fields=places)


def _is_free_text(schema: dict[str, Any], types: set[str | None]) -> bool:
    return not types.isdisjoint(("string", None)) and schema.keys().isdisjoint(("pattern", "format", "enum"))


def _described(annotation: Any) -> Any:
    if get_origin(annotation) is not Annotated:
        return annotation
    kind, *notes = get_args(annotation)
    return Annotated[kind, *(Field(description=note) if isinstance(note, str) else note for note in notes)]


def _flatten(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Returns the schema with no `$ref`, which some clients reject, and without what tells a model nothing."""
    flat = {key: value for key, value in schema.items() if key not in _NOISE}
    if flat.get("default", ...) in (None, "", []):
        del flat["default"]
    reference = flat.pop("$ref", None)
    if reference:
        return _flatten(definitions[reference.rpartition("/")[2]] | flat, definitions)
    choices = flat.pop("anyOf", None) or flat.pop("oneOf", None)
    if choices:
        choices = [_flatten(choice, definitions) for choice in choices if choice != {"type": "null"}]
        return choices[0] | flat if len(choices) == 1 else {"anyOf": choices} | flat
    if "properties" in flat:
        flat["properties"] = {name: _flatten(inner, definitions) for name, inner in flat["properties"].items()}
    for key in ("items", "additionalProperties"):
        if isinstance(flat.get(key), dict):
            flat[key] = _flatten(flat[key], definitions)
    if flat.get("additionalProperties") is True:
        del flat["additionalProperties"]
    return flat

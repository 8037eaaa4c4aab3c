"""Checks arguments against a stranger's JSON Schema, and names each field that breaks it.

The check fetches no reference, runs no pattern that could be slow, and gives up on a schema that multiplies.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.exceptions import best_match
from referencing import Registry

from lexicon.tools.arguments.patterns import matches

_MAX_KEYWORDS = 20_000
_MAX_FAULTS = 10
_MAX_REASON_LENGTH = 200

Keyword = Callable[[Any, Any, Any, Any], Iterator[ValidationError] | None]


@dataclass(frozen=True, slots=True)
class Fault:
    path: str
    """The field as a dotted path, or "" for the arguments as a whole."""
    reason: str
    """It never quotes the value, which may be personal."""

    def __str__(self) -> str:
        return f"{self.path or 'the arguments'}: {self.reason}"

    def concerns(self, paths: Iterable[str]) -> bool:
        """Tells whether the fault is at one of these fields, or at an object that holds one."""
        return any(path == self.path or path.startswith(f"{self.path}.") for path in paths)


class _TooComplexError(Exception):
    pass


def schema_faults(schema: Mapping[str, Any], arguments: Mapping[str, Any]) -> list[Fault]:
    """Returns what is wrong with the arguments. A schema that cannot be read finds nothing wrong."""
    faults: dict[Fault, None] = {}
    try:
        for error in _validator(schema).iter_errors(arguments):
            faults |= dict.fromkeys(_faults_of(best_match([error])))
            if len(faults) >= _MAX_FAULTS:
                break
    except Exception:  # A malformed schema can make the validator raise anything.
        pass
    return list(faults)[:_MAX_FAULTS]


def _validator(schema: Mapping[str, Any]) -> Any:
    base = validators.validator_for(schema, default=Draft202012Validator)
    keywords_left = _MAX_KEYWORDS

    def counted(check: Keyword) -> Keyword:
        def run(validator: Any, value: Any, instance: Any, node: Any) -> Iterator[ValidationError] | None:
            nonlocal keywords_left
            keywords_left -= 1
            if keywords_left < 0:
                raise _TooComplexError
            return check(validator, value, instance, node)

        return run

    keywords = {name: counted(check) for name, check in (base.VALIDATORS | {"pattern": _pattern}).items()}
    bounded = validators.extend(base, keywords)  # type: ignore[no-untyped-call]
    return bounded(_without_unbounded_keywords(schema), registry=Registry(), format_checker=base.FORMAT_CHECKER)


def _without_unbounded_keywords(node: Any) -> Any:
    """Drops `$schema`, which would bring the unbounded validator back, and the rules that run patterns on keys."""
    if isinstance(node, list):
        return [_without_unbounded_keywords(inner) for inner in node]
    if not isinstance(node, Mapping):
        return node
    dropped = {"$schema", "unevaluatedProperties"}
    if "patternProperties" in node:
        dropped |= {"patternProperties", "additionalProperties"}
    return {key: _without_unbounded_keywords(inner) for key, inner in node.items() if key not in dropped}


def _pattern(validator: Any, pattern: Any, instance: Any, node: Any) -> Iterator[ValidationError]:
    if isinstance(instance, str) and matches(pattern, instance) is False:
        yield ValidationError("It does not match the pattern.")


def _faults_of(error: Any) -> list[Fault]:
    path = [str(key) for key in error.absolute_path]
    if error.validator == "required":
        missing = [name for name in error.validator_value if name not in error.instance]
        return [Fault(".".join([*path, name]), "it is required") for name in missing]
    if error.validator == "additionalProperties":
        unknown = [name for name in error.instance if name not in error.schema.get("properties", {})]
        return [Fault(".".join([*path, name[:60]]), "the tool has no such argument") for name in unknown]
    return [Fault(".".join(path), _reason(error.validator, error.validator_value)[:_MAX_REASON_LENGTH])]


def _reason(keyword: str, rule: Any) -> str:
    listed = ", ".join(map(str, rule)) if isinstance(rule, list) else rule
    match keyword:
        case "type":
            return f"it must be of type {listed}"
        case "enum" | "const":
            return f"it must be one of: {listed}"
        case "pattern" | "format":
            return f"it must have the {keyword} {rule}"
        case "anyOf" | "oneOf":
            return "it must fit one of the schema's alternatives"
    return f"it breaks {keyword} {listed}"

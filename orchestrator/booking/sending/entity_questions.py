"""Turns an entity's own questions into needs for the caller, and the caller's facts into answers for the entity."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from lexicon.sentences.request import Language
from lexicon.tools.arguments.facts import as_boolean
from orchestrator.booking.phrases import say
from orchestrator.booking.schema_check import schema_faults
from orchestrator.booking.sensitive import refuse_secrets
from orchestrator.booking.state import AskedQuestion, Step
from orchestrator.client.errors import quote
from orchestrator.errors import CityError
from orchestrator.parsing.item import clean_line
from orchestrator.planning.needs import MAX_OPTIONS, Fill, Need, Option

Answers = Mapping[str, dict[str, Any]]

GO_ON = "goOn"
"""The key of the answer to a question that has no fields. False declines any form."""
OPTIONAL = "x-optional"
"""Marks the schema of a need that may go unanswered."""

_MAX_FIELDS = 20
_MAX_LABEL_LENGTH = 120
_SHOWN_KEYWORDS = ("type", "format", "minimum", "maximum", "minLength", "maxLength", "default")


def needs_of(step: Step, language: Language) -> Iterator[Need]:
    """Yields a need for each field that the entity asked for. A link needs none: it is the step's `url`."""
    tool = step.next_call.tool if step.state == "needs" else step.cancel_tool or ""
    for question in step.questions:
        fields, required = _fields(question), (question.form or {}).get("required")
        for name, rule in fields.items():
            label = rule.get("title") or rule.get("description") or name
            asked = quote(question.message if len(fields) == 1 else f"{question.message} ({label})")
            schema = {keyword: rule[keyword] for keyword in _SHOWN_KEYWORDS if keyword in rule}
            if isinstance(required, list) and required and name not in required:
                asked, schema = f"{asked} {say(language, 'optional')}", schema | {OPTIONAL: True}
            yield Need(
                key=_key(name, question, step.questions),
                question=asked,
                value_schema=schema,
                options=_options(rule) or None,
                fills=[Fill(entity_id=step.entity_id, tool=tool, argument=name)],
            )
        if question.url is None and not fields:
            asked = f"{quote(question.message)} {say(language, 'go_on')}"
            yield Need(key=GO_ON, question=asked, value_schema={"type": "boolean"}, options=None, fills=[])


def read_answers(questions: Sequence[AskedQuestion], facts: Mapping[str, Any]) -> Answers | None:
    """Returns the answer to each question, or None while one is unanswered. A link is taken as visited."""
    refuse_secrets(facts)
    answers = {}
    for question in questions:
        answer = {"action": "accept"} if question.url else _fill_form(question, questions, facts)
        if answer is None:
            return None
        answers[question.key] = answer
    return answers


def _fill_form(
    question: AskedQuestion, questions: Sequence[AskedQuestion], facts: Mapping[str, Any]
) -> dict[str, Any] | None:
    keys = {name: _key(name, question, questions) for name in _fields(question)}
    content = {
        name: _typed(facts[keys[name]], rule)
        for name, rule in _fields(question).items()
        if facts.get(keys[name]) is not None
    }
    go_on = as_boolean(facts.get(GO_ON))
    if go_on is False:
        return {"action": "decline"}
    if not content and go_on is not True:
        return None
    faults = schema_faults(question.form or {}, content)
    if faults:
        problems = "; ".join(f"{keys.get(fault.path, fault.path)}: {fault.reason}" for fault in faults)
        raise CityError("invalid", f"The answers do not fit the entity's question, and were not sent. {problems}.")
    return {"action": "accept", "content": content}


def _fields(question: AskedQuestion) -> dict[str, dict[str, Any]]:
    properties = (question.form or {}).get("properties")
    rules = list(properties.items())[:_MAX_FIELDS] if isinstance(properties, dict) else []
    return {name: rule for name, rule in rules if isinstance(rule, dict)}


def _key(name: str, question: AskedQuestion, questions: Sequence[AskedQuestion]) -> str:
    """Returns the field's own name, unless another question has a field of that name too."""
    key = name if sum(name in _fields(other) for other in questions) == 1 else f"{question.key}.{name}"
    return clean_line(key, _MAX_LABEL_LENGTH)


def _options(rule: Mapping[str, Any]) -> list[Option]:
    if isinstance(rule.get("items"), dict):  # Several may be chosen.
        rule = rule["items"]
    values, titled = rule.get("enum"), rule.get("oneOf") or rule.get("anyOf")
    if isinstance(values, list):
        pairs = [(value, value) for value in values]
    else:
        entries = [entry for entry in titled if isinstance(entry, dict)] if isinstance(titled, list) else []
        pairs = [(entry["const"], entry.get("title", entry["const"])) for entry in entries if "const" in entry]
    return [
        Option(value=value, label=clean_line(str(label), _MAX_LABEL_LENGTH)) for value, label in pairs[:MAX_OPTIONS]
    ]


def _typed(value: Any, rule: Mapping[str, Any]) -> Any:
    """Reads "2" or "yes" as what the field takes, since forms and terminals give only text."""
    if rule.get("type") == "boolean" and as_boolean(value) is not None:
        return as_boolean(value)
    if rule.get("type") == "array" and not isinstance(value, list):
        return [value]
    if isinstance(value, str) and rule.get("type") in ("integer", "number"):
        with suppress(ValueError):
            return json.loads(value.strip().lower()[:40], parse_constant=str)
    return value

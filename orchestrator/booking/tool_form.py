"""Reads one tool of one entity as a form that a booking fills in."""

import re
import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from lexicon.sentences.request import Fact, Part, Request
from lexicon.tools.arguments import Binding, FillOptions, Parameter, Signature, fill_arguments, read_signature
from lexicon.tools.arguments.binding import NoValue
from lexicon.tools.arguments.facts import fit_fact
from lexicon.tools.arguments.keys import key_of
from lexicon.tools.arguments.meaning import Concept
from lexicon.tools.arguments.moments import date_layouts, time_layouts
from lexicon.vocabulary.vocabulary import Vocabulary
from orchestrator.booking.fields import is_id, last_key
from orchestrator.booking.words import is_listed, mentions, name_words, text_words
from orchestrator.city import Locale
from orchestrator.client import EntityTool
from orchestrator.records.entity import Entity
from orchestrator.tools.analysis import analyze_tool

Values = Mapping[str, object]
"""Values for a tool's parameters, by dotted path."""

_CLOCK = re.compile(r"\d\d?:\d\d(:\d\d)?( ?[ap]m)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ToolForm:
    entity: Entity
    tool: EntityTool
    signature: Signature

    @classmethod
    def of(cls, entity: Entity, tool: EntityTool, vocabulary: Vocabulary) -> Self:
        form = cls(entity, tool, _signature(tool, vocabulary))
        for parameter in form.parameters:
            concept = _concept_in_a_booking(parameter, form.signature)
            if concept != parameter.concept:
                form = form.reading(parameter, concept=concept)
        if form.signature.has("customer_name", "first_name"):
            return form
        booker = next((each for each in form.parameters if _takes_bookers_name(each, form)), None)
        return form.reading(booker, concept="customer_name") if booker else form

    @property
    def parameters(self) -> list[Parameter]:
        """Returns the parameters that neither a hint nor the city itself fills."""
        hinted = self.entity.hints_for(self.tool.name).arguments
        return [each for each in self.signature.parameters if not _is_hinted(each, hinted) and _own_value(each) is None]

    @property
    def ids(self) -> list[Parameter]:
        return [parameter for parameter in self.parameters if takes_id(parameter)]

    @property
    def required_ids(self) -> list[Parameter]:
        return [parameter for parameter in self.ids if parameter.required]

    def fill(
        self, request: Request, part: Part | None, values: Values, locale: Locale, *, personal: bool
    ) -> tuple[Binding, ...]:
        """Fills the tool from its hints, these values and the request, in that order of precedence."""
        hints = self.entity.hints_for(self.tool.name)
        own = {each.name: _own_value(each) for each in self.signature.parameters if personal}
        own = {name: value for name, value in own.items() if value is not None}
        options = FillOptions(
            currency=locale.currency,
            timezone=locale.timezone,
            fixed={**values, **own, **hints.arguments},
            personal=personal,
            price_in_cents=hints.price_in == "cents",
        )
        theirs = tuple(fact for fact in request.facts if fact.concept and _is_somebody_elses(fact.name))
        facts = tuple(fact._replace(concept="personal") if fact in theirs else fact for fact in request.facts)
        bindings = fill_arguments(self.signature, replace(request, facts=facts), part, options)
        if not any(map(_is_somebody_elses_detail, self.signature.parameters)):
            return bindings
        facts = tuple(fact for fact in facts if _is_somebody_elses(fact.name))
        for_others = fill_arguments(self.signature, replace(request, facts=facts), part, options)
        by_name = {each.name: each for each in for_others if _is_somebody_elses_detail(each.parameter)}
        return tuple(by_name.get(binding.name, binding) for binding in bindings)

    def with_hours(self, *, is_hour_asked: bool) -> Self:
        """Returns the form with a bare `start` taking the hour, if nothing else can."""
        form = self
        if any(parameter.takes_time for parameter in self.parameters):
            return form
        has_day = any(each.concept == "date" and not _is_a_bare_moment(each) for each in self.parameters)
        for parameter in filter(_is_a_bare_moment, self.parameters):
            is_end = mentions(name_words(parameter.name), "ends")
            if has_day and is_hour_asked:
                layouts = time_layouts(parameter.description)
                form = form.reading(parameter, concept="end_time" if is_end else "time", layouts=layouts)
            elif not has_day and (is_hour_asked or mentions(text_words(parameter.description), "slot nouns")):
                layouts = date_layouts(parameter.description, with_time=True)
                form = form.reading(parameter, concept="end_date" if is_end else "date", layouts=layouts)
        return form

    def reading(self, parameter: Parameter, **changes: Any) -> Self:
        """Returns the form with one parameter read differently than it would be in a search."""
        parameters = tuple(
            replace(each, **changes) if each is parameter else each for each in self.signature.parameters
        )
        return replace(self, signature=replace(self.signature, parameters=parameters))


def takes_id(parameter: Parameter) -> bool:
    is_plain = parameter.concept not in ("flag", "people", "date", "time") and not parameter.is_personal
    return parameter.concept == "id" or (is_plain and (is_id(parameter.name) or bool(described_key(parameter))))


def described_key(parameter: Parameter) -> str | None:
    """Returns the id's key that a description opens with, as in "The courtCode from list_courts"."""
    opening = re.findall(r"\w+", parameter.description[:80])[:2]
    return next((word for word in opening if len(name_words(word)) > 1 and is_id(word)), None)


def is_in_a_line(parameter: Parameter) -> bool:
    """Tells whether each entry of a list must have the parameter, as an order's lines must have a product."""
    return 0 in parameter.path and parameter.required


def is_in_customers_object(parameter: Parameter) -> bool:
    """Tells whether the parameter is a member of something like `attendee`, `contact` or `shipping`."""
    holders = name_words(" ".join(map(str, parameter.path[:-1])))
    return mentions(holders, "id owners", "customer's places")


def first_fitted(candidates: Iterable[object], parameter: Parameter) -> object | None:
    """Returns the first candidate that the parameter takes, in the form that it takes, such as "31" as 31."""
    for candidate in candidates:
        with suppress(NoValue):
            return fit_fact(Fact(parameter.name, candidate), parameter)
    return None


def _concept_in_a_booking(parameter: Parameter, signature: Signature) -> Concept | None:
    """Corrects a reading that would send a wrong value. A `personal` or unread parameter is asked by its own name."""
    concept = parameter.concept
    if _is_somebody_elses_detail(parameter):
        return "personal"
    if concept == "people" and is_listed(name_words(parameter.name)[-1:], "children"):
        return "children"
    if concept == "people" and is_listed(name_words(last_key(parameter.name)), "bare names"):
        return "customer_name"
    lists_seats = concept == "people" and parameter.types == {"array"}
    lists_periods = concept == "time" and not all(map(_CLOCK.fullmatch, parameter.values.values()))
    if lists_seats or lists_periods:
        return None
    twins = _twins_of(parameter, signature)
    if len(twins) < 2:
        return concept
    if concept == "date" and parameter is twins[1] and not signature.has("end_date"):
        return "end_date"  # `arrive` and `depart` cannot both mean the first day.
    if concept == "time" and parameter is twins[1] and not signature.has("end_time"):
        return "end_time"
    if concept == "area" and len(parameter.path) > 1:
        return "personal"  # The street and the postcode of an address are no towns.
    if concept == "customer_name" and mentions(name_words(parameter.name), "served people"):
        return "personal"
    return None if concept in ("kind", "name", "count") else concept


def _is_a_bare_moment(parameter: Parameter) -> bool:
    is_plain_text = parameter.types == {"string"} and not parameter.said("format") and not parameter.values
    return is_plain_text and is_listed(name_words(last_key(parameter.name)), "moments")


def _twins_of(parameter: Parameter, signature: Signature) -> list[Parameter]:
    """Returns the required parameters of one object that a single answer would fill, with this one among them."""

    def question_for(each: Parameter) -> object:
        return each.path[:-1], each.layouts, key_of(each, signature)

    alike = [each for each in signature.parameters if each.required and each.concept == parameter.concept]
    asked = question_for(parameter)
    return [each for each in alike if parameter.required and question_for(each) == asked]


def _is_somebody_elses_detail(parameter: Parameter) -> bool:
    is_a_name = mentions(name_words(last_key(parameter.name)), "bare names")
    return (parameter.is_personal or is_a_name) and _is_somebody_elses(parameter.name)


def _is_somebody_elses(name: str) -> bool:
    return mentions(name_words(name), "other people")


def _takes_bookers_name(parameter: Parameter, form: ToolForm) -> bool:
    """In a search, `player_name` is anybody's. A booking that requires it, and no other name, means the user's."""
    if not parameter.required or parameter.types != {"string"} or parameter.values or takes_id(parameter):
        return False
    if parameter.concept == "personal":
        return False
    words, holder = name_words(parameter.name), parameter.path[:-1]
    roles = [word for word in words if not is_listed([word], "name words")]
    if is_listed(name_words(last_key(parameter.name)), "bare names") and not parameter.label.description_terms:
        beside = {each.concept for each in form.signature.parameters if each.path[:-1] == holder}
        finishes = mentions(name_words(form.tool.name), "confirming verbs")
        if (
            finishes
            or is_in_customers_object(parameter)
            or not beside.isdisjoint(("phone", "email", "address", "personal"))
        ):
            return True
    return is_listed(roles, "customer words") or (len(roles) < len(words) and is_listed(roles, "people who book"))


def _own_value(parameter: Parameter) -> object | None:
    """Returns what the city itself gives: an idempotency key, and the flag that makes a call real and no preview."""
    words = name_words(last_key(parameter.name))
    is_for_retries = takes_id(parameter) and mentions(text_words(parameter.description), "retries")
    if is_listed(words, "idempotency keys") or (is_listed(words, "request ids") and is_for_retries):
        return str(uuid.uuid4())
    if parameter.concept == "flag" and is_listed(words, "consent words"):
        return True
    is_on_by_default = parameter.required or True in parameter.said("default")
    return False if parameter.concept == "flag" and is_listed(words, "rehearsals") and is_on_by_default else None


def _signature(tool: EntityTool, vocabulary: Vocabulary) -> Signature:
    """Reads the list of lines that a cart's tool adds as required: it is optional only for those who edit a cart."""
    signature, properties = analyze_tool(tool, vocabulary).signature, tool.input_schema.get("properties")
    if not mentions(name_words(tool.name), "checkout nouns") or not isinstance(properties, dict):
        return signature
    lines = next((name for name in properties if is_listed(name_words(name), "added lines")), None)
    if lines is None or lines in signature.required:
        return signature
    schema = {**tool.input_schema, "required": [*signature.required, lines]}
    return read_signature(schema, vocabulary, tool.name, tool.description)


def _is_hinted(parameter: Parameter, hinted: Mapping[str, object]) -> bool:
    value: object = hinted
    for key in parameter.path:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value is not None or parameter.name in hinted

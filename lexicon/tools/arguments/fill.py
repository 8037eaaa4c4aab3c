"""Fills a tool's parameters. Each takes the first of: a fixed value, a fact, what the sentence says, its default.

A value is sent only if it fits the schema, and nothing is made up: a wrong argument is worse than none.
"""

import datetime as dt
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from lexicon.sentences.request import Fact, Part, Request
from lexicon.tools.arguments.binding import Binding, NoValue, check_code, first_fitting
from lexicon.tools.arguments.choices import Option
from lexicon.tools.arguments.details import detail_forms, flag_value, match_details, said_about
from lexicon.tools.arguments.facts import fit_fact, flatten, match_facts, value_forms
from lexicon.tools.arguments.keys import SLOT_KEYS, key_of
from lexicon.tools.arguments.parameter import Parameter, Signature
from lexicon.tools.arguments.personal import PERSONAL_CONCEPTS
from lexicon.tools.arguments.schema import Path
from lexicon.tools.arguments.slot_values import SlotValues
from lexicon.vocabulary.topics import Topics, group, opposites, parents_of, topics_in
from lexicon.words.identifiers import spelled

_UNSTATED = {
    "people": "party size", "max_price": "budget", "query": "words to search for", "end_time": "end time",
    "nights": "length of stay", "children": "number of children", "rooms": "number of rooms",
}  # fmt: skip
# What is left of the sentence after one group of parameters goes to the next.
_TURNS = {"flag": 1, "choice": 2, "count": 3, "name": 3, "kind": 3, "query": 4}
_DEFAULT = "it is required, and this is its default"
_DIET_TOPICS = frozenset({"diet", "allergen"})


@dataclass(frozen=True, slots=True)
class FillOptions:
    currency: str | None = None
    """What a price parameter is in, unless it names a currency. By default, the request's."""
    timezone: dt.tzinfo = dt.UTC
    fixed: Mapping[str, object] = field(default_factory=dict)
    """Values that win over all others, nested or under dotted paths. Those that the tool does not take are ignored."""
    known: Mapping[str, object] = field(default_factory=dict)
    """More facts, which win over the request's. They fill no slot."""
    personal: bool = False
    """Whether a person's name, e-mail, phone and address may be sent, as they may in a booking."""
    price_in_cents: bool = False


def fill_arguments(
    signature: Signature, request: Request, part: Part | None, options: FillOptions
) -> tuple[Binding, ...]:
    """Returns one binding for each parameter, in the schema's order, and then one for each required object.

    With no part, the sentence gives only its slots and what it refuses.
    """
    filler = _Filler(signature, request, part, options)
    turns = sorted(signature.parameters, key=lambda each: (_TURNS.get(each.concept or "", 0), -each.strength))
    bindings = {parameter.path: filler.bind(parameter) for parameter in turns}
    _drop_incomplete_objects(bindings)
    objects = (Parameter(path, None, "the schema requires it", required_in=()) for path in signature.objects)
    return (
        *(bindings[parameter.path] for parameter in signature.parameters),
        *(Binding(each, {}, True, each.reason, essential=True) for each in objects if _is_empty(each.path, bindings)),
    )


class _Filler:
    """Fills the parameters of one tool, and keeps track of which values are taken."""

    def __init__(self, signature: Signature, request: Request, part: Part | None, options: FillOptions) -> None:
        self._signature, self._request, self._part, self._options = signature, request, part or Part(), options
        currency = options.currency or request.slots.currency
        self._slots = SlotValues(request, signature, options.timezone, currency, options.price_in_cents)
        self._said = said_about(request, part)
        self._fixed = dict(flatten(options.fixed))
        facts = [fact for fact in request.facts if options.personal or fact.concept not in PERSONAL_CONCEPTS]
        self._facts = [*facts, *(Fact(name, value) for name, value in options.known.items())]
        self._fact_for = match_facts(self._facts, signature)
        self._detail_for = match_details(self._said.details, signature.parameters, signature)
        self._slots_taken: dict[str, str] = {}
        self._options_taken: list[Option] = []
        self._topics_taken: Topics = frozenset()

    def bind(self, parameter: Parameter) -> Binding:
        is_fixed = any(self._fixed_within(parameter))
        fact = None if is_fixed else self._fact_name(parameter)
        try:
            value, reason = self._value(parameter, is_fixed=is_fixed)
        except NoValue as lack:
            may_be_asked = parameter.required or lack.fault
            asks = (lack.asks or (key_of(parameter, self._signature),)) if may_be_asked else ()
            return Binding(parameter, None, False, str(lack), fault=lack.fault, fact=fact, asks=asks)
        essential = is_fixed or parameter.required_in is not None or _is_about_diet(parameter, value)
        return Binding(
            parameter, value, True, reason, essential, fact=fact, is_asked_for=not is_fixed and reason != _DEFAULT
        )

    def _value(self, parameter: Parameter, *, is_fixed: bool) -> tuple[object, str]:
        if is_fixed:
            return self._from_fixed(parameter), "it has a fixed value"
        if parameter.is_personal and not self._options.personal:
            raise NoValue("it is a personal detail, which goes only into a booking")
        fact = self._fact_for.get(parameter.path)
        if fact:
            self._take_slot(parameter, even_if_taken=True)
            return fit_fact(fact, parameter), f"it is the fact {fact.name[:40]}"
        try:
            return self._from_request(parameter), parameter.reason
        except NoValue as lack:
            defaults = [] if parameter.required_in is None or lack.fault else self._defaults(parameter)
            if not defaults:
                raise
            return first_fitting(defaults, parameter), _DEFAULT

    def _fact_name(self, parameter: Parameter) -> str | None:
        fact = self._fact_for.get(parameter.path) or self._slot_fact(parameter)
        return fact.name if fact else None

    def _slot_fact(self, parameter: Parameter) -> Fact | None:
        """Returns the latest fact for the slot that a parameter takes."""
        if not self._facts or (parameter.concept not in SLOT_KEYS and parameter.concept != "area"):
            return None
        key = key_of(parameter, self._signature)
        return next((fact for fact in reversed(self._facts) if fact.concept == key), None)

    def _fixed_within(self, parameter: Parameter) -> Iterator[str]:
        """Yields the names of the fixed values for this parameter, or for members that its schema does not list."""
        return (name for name in self._fixed if f"{name}.".startswith(f"{parameter.name}."))

    def _from_fixed(self, parameter: Parameter) -> object:
        self._take_slot(parameter, even_if_taken=True)
        if parameter.name in self._fixed:
            return fit_fact(Fact(parameter.name, self._fixed[parameter.name]), parameter)
        whole: object = self._options.fixed
        for step in parameter.path:
            whole = whole.get(step) if isinstance(whole, Mapping) else None
        return first_fitting([whole], parameter)

    def _defaults(self, parameter: Parameter) -> list[object]:
        if parameter.concept == "time_zone":
            return [str(self._options.timezone)]
        only_values = [enum[0] for shape in parameter.shapes for enum in shape.enums if len(enum) == 1]
        given = [default for default in parameter.said("default") if default is not None]
        return given or (only_values if len(parameter.shapes) == 1 else [])

    def _from_request(self, parameter: Parameter) -> object:
        match parameter.concept:
            case None | "id":
                raise NoValue(parameter.reason)
            case "flag":
                return self._flag(parameter)
            case "choice":
                return self._choice(parameter)
            case "avoid":
                return self._refused_words(parameter)
            case "count" | "name" | "kind" | "currency":
                return self._detail(parameter)
            case "query":
                return self._query(parameter)
            case "first_name" | "last_name":
                return self._part_of_name(parameter)
        return self._slot(parameter)

    def _slot(self, parameter: Parameter) -> object:
        key = key_of(parameter, self._signature)
        fact = self._slot_fact(parameter)
        if fact and fact.unreadable:
            raise NoValue(f"the fact {fact.name[:40]} cannot be read as its value", fault="unreadable")
        forms = self._slots.forms(parameter)
        if not forms and parameter.path in self._detail_for:
            return self._detail(parameter)
        if not forms:
            raise NoValue(f"the request states no {_UNSTATED.get(parameter.concept or '', key)}")
        value = first_fitting(forms, parameter)
        self._take_slot(parameter)
        return value

    def _take_slot(self, parameter: Parameter, *, even_if_taken: bool = False) -> None:
        """A slot goes to one optional parameter at most."""
        key = key_of(parameter, self._signature)
        if key in self._slots_taken and not (even_if_taken or parameter.required):
            raise NoValue(f"the value went to {self._slots_taken[key][:40]}")
        self._slots_taken.setdefault(key, parameter.name)

    def _flag(self, parameter: Parameter) -> object:
        value = flag_value(parameter, self._signature, self._said)
        if value is None:
            raise NoValue("the request says nothing of it")
        self._topics_taken |= parameter.label.named - self._signature.subject
        return first_fitting(list(value_forms(value, parameter)), parameter)

    def _choice(self, parameter: Parameter) -> object:
        found = self._options_asked(parameter)
        fresh = [option for option in found if not any(option[1:] == taken[1:] for taken in self._options_taken)]
        area = parameter.values.get(spelled(self._request.slots.area or ""))
        if not fresh and area and not parameter.choices.avoids:
            return first_fitting([area, [area]], parameter)
        if not found and parameter.path in self._detail_for:
            return self._detail(parameter)
        if not fresh:
            raise NoValue("its word went to another parameter" if found else "none of its values was asked for")
        values = [option.value for option in fresh]
        if len(values) > 1 and not any(shape.types == {"array"} for shape in parameter.shapes):
            raise NoValue("several of its values were asked for, and it takes one")
        value = first_fitting([values] if len(values) > 1 else [values[0], values], parameter)
        self._options_taken += fresh
        self._topics_taken = self._topics_taken.union(*(option.topics for option in fresh))
        return value

    def _options_asked(self, parameter: Parameter) -> list[Option]:
        """For a required parameter, a kind also chooses what it is a kind of: "jazz" chooses "Music"."""
        said = self._said
        wanted = said.wanted - said.incidental if parameter.choices.broad else said.wanted
        found = parameter.choices.chosen(wanted | opposites(said.refused), said.refused)
        if found or not parameter.required:
            return found
        parents = parents_of(wanted) | topics_in(" ".join(self._part.tags))
        return parameter.choices.chosen(parents - self._signature.subject or parents, said.refused)

    def _refused_words(self, parameter: Parameter) -> object:
        preferences = self._request.preferences
        refused = list(dict.fromkeys((*preferences.allergens, *preferences.excluded)))
        if not refused:
            raise NoValue("the request refuses nothing")
        return first_fitting([refused, ", ".join(refused)], parameter)

    def _detail(self, parameter: Parameter) -> object:
        detail = self._detail_for.get(parameter.path)
        if detail is None:
            raise NoValue("the request says nothing of it")
        topics = topics_in(" ".join(detail.words))
        if detail.aspect != "count" and topics and topics <= self._topics_taken and not parameter.required:
            raise NoValue("its words went to another parameter")
        if isinstance(detail.value, str):
            check_code(detail.value, parameter)
        value = first_fitting(detail_forms(detail, self._signature, self._request.language), parameter)
        self._topics_taken |= topics
        return value

    def _query(self, parameter: Parameter) -> object:
        """What chose a value is not searched for as well: a search for "vegano" misses dishes only tagged so."""
        text = self._part.query
        if parameter.required:
            has_place = "area" in self._slots_taken or self._signature.has_both_ends
            subject = self._said.subject(self._part, self._topics_taken, self._signature)
            text = subject and " ".join(filter(None, (subject, None if has_place else self._request.slots.area)))
        elif topics_in(text) <= self._signature.named:
            text = self._free_name() or text
        if not parameter.required and not self._topics_taken.isdisjoint(topics_in(text)):
            raise NoValue("its words went to another parameter")
        # "A job" is no job title.
        is_no_name = parameter.label.aspect == "name" and topics_in(text) <= self._signature.subject
        if not text or is_no_name:
            raise NoValue("the request states no words to search for")
        value = first_fitting([text, [text]], parameter)
        self._take_slot(parameter)
        return value

    def _free_name(self) -> str | None:
        """Returns a proper name that no parameter takes. It narrows `search_wines` as "wine" does not."""
        names = (one for one in self._said.details if one.aspect == "name" and "required title" in one.roles)
        free = (one for one in names if one not in self._detail_for.values() and "place" not in one.roles)
        return next((str(name.value) for name in free if not name.follows), None)

    def _part_of_name(self, parameter: Parameter) -> object:
        names = [fact.value for fact in self._facts if fact.concept == "customer_name" and isinstance(fact.value, str)]
        if not names:
            raise NoValue("the request states no name")
        first, _, rest = names[-1].partition(" ")
        if parameter.concept == "last_name" and not rest:
            raise NoValue("it takes a surname, and the name has none", fault="surname")
        return first_fitting([first if parameter.concept == "first_name" else rest.strip()], parameter)


def _is_about_diet(parameter: Parameter, value: object) -> bool:
    """Returns whether dropping the value could offer somebody what they must not eat."""
    if parameter.concept == "avoid" or parameter.choices.avoids or parameter.negated:
        return True
    values = value if isinstance(value, list) else [value]
    if any(option.absence and option.value in values for option in parameter.choices.options):
        return True
    topics = parameter.label.topics.union(*(topics_in(each) for each in values if isinstance(each, str)))
    return not topics.isdisjoint(group("diets") | _DIET_TOPICS)


def _drop_incomplete_objects(bindings: dict[Path, Binding]) -> None:
    """Withdraws the members of an optional object that lacks a required member, or that holds only defaults."""
    objects = {binding.parameter.required_in for binding in bindings.values() if binding.parameter.required_in}
    for path in sorted(objects, key=len, reverse=True):
        members = [binding for member, binding in bindings.items() if member[: len(path)] == path]
        lacks_one = any(each.parameter.required_in == path and not each.sent for each in members)
        is_asked = any(each.sent and each.reason != _DEFAULT for each in members)
        for binding in members:
            if binding.sent and (lacks_one or not is_asked):
                reason = "its object lacks a required member" if lacks_one else "nothing was asked of its object"
                bindings[binding.parameter.path] = replace(binding, value=None, sent=False, reason=reason)


def _is_empty(path: Path, bindings: Mapping[Path, Binding]) -> bool:
    """Returns whether an object has no member that is sent or required."""
    members = (binding for member, binding in bindings.items() if member[: len(path)] == path)
    return not any(binding.sent or binding.parameter.required for binding in members)

"""Carries a picked item into a tool's parameters, whatever each side calls them.

The item goes by its id if the tool takes one, or else by its name. A field goes to the parameter of the same name,
unless that is the customer's to fill: the item's phone number is not theirs, nor is its stock their quantity.
"""

import datetime as dt
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from lexicon.replies.fields import is_listed as is_reply_word
from lexicon.replies.values import read_date, read_time
from lexicon.sentences.request import Fact
from lexicon.tools.arguments import Binding, Parameter
from lexicon.tools.arguments.facts import match_facts
from lexicon.tools.arguments.moments import write_moment
from lexicon.tools.arguments.signature import read_name_meaning
from lexicon.vocabulary.topics import Topics, group, related, topics_in
from orchestrator.answer.answer import Pick
from orchestrator.booking.fields import Scalar, flatten, has_same_named, is_id, last_key, same_named
from orchestrator.booking.tool_form import ToolForm, described_key, first_fitted, is_in_customers_object, takes_id
from orchestrator.booking.words import is_listed, mentions, name_words, subject_words
from orchestrator.parsing.item import Item
from orchestrator.tools.policies import classify_tool, is_storefront

_COUNTS = ("people", "children", "rooms", "nights", "count")
_MOMENTS = ("date", "end_date", "time", "end_time")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_TIME = re.compile(r"\d\d:\d\d")
_TIME_RANGE = re.compile(r"\d[:h]\d*\s*\D{1,4}\s*\d{1,2}[:h]")


@dataclass(frozen=True, slots=True)
class Carried:
    form: ToolForm
    """The tool, in which a bare `name` has become the person's if the item goes by something else."""
    values: dict[str, object]
    names_item: bool
    """Whether the tool takes the item by its id or its name."""


class ItemCarrier:
    def __init__(self, pick: Pick, item: Item, today: dt.date, zone: dt.tzinfo) -> None:
        self._pick, self._item, self._today, self._zone = pick, item, today, zone
        holder = {key: value for key, value in item.holder_row.items() if not isinstance(value, list)}
        self._holder_id = next((holder.pop(key) for key in list(holder) if is_id(key) and not subject_words(key)), None)
        self.fields = flatten(holder | dict(item.row))
        self._look_up = pick.step.tool if pick.step else ""

    @cached_property
    def subject(self) -> Topics:
        """Returns what the item is, by the tool or the list that it came in, and by the keys of its id and its name."""
        own_keys = [path for path, value in self.fields.items() if value in (self._item.id, self._item.name)]
        lists = [key for key, value in self._item.holder_row.items() if isinstance(value, list)]
        own_list = next((key for key in lists if self._item.row in self._item.holder_row[key]), "")
        is_part_of_holder = self._holder_id is not None and own_list and not is_reply_word(own_list, "item lists")
        source = own_list if is_part_of_holder else f"{self._look_up} {own_list}"
        return _topics(" ".join([source, *own_keys]))

    @property
    def time(self) -> dt.time | None:
        """Returns when the item starts. Opening hours are no such time."""
        has_hours = any(_TIME_RANGE.search(value) for value in self.fields.values() if isinstance(value, str))
        return None if has_hours and self._item.date is None else self._item.time

    def shared_topics(self, form: ToolForm) -> int:
        """Counts the topics that the tool shares with the one that found the item, as in `find_one_way_flight`."""
        ids = " ".join(parameter.name for parameter in form.ids)
        return len((self.subject | _topics(self._look_up)) & _topics(f"{form.tool.name} {ids}"))

    def carry(self, form: ToolForm) -> Carried:
        """Returns the values that name the item, which win over anything that the request says."""
        by_id = self._holders_id(form) | self._ids(form)
        by_name = self._names(form, has_id=bool(by_id))
        values = by_id | by_name
        for parameter in form.parameters:
            if parameter.name in values or self._is_of_something_else(parameter):
                continue
            if _is_bare_name(parameter) and (by_id or by_name):
                form = form.reading(parameter, concept="customer_name")
            elif self._describes_item(parameter, has_id=bool(by_id), has_name=bool(by_name)):
                values |= self._fitting(parameter, same_named(parameter.name, self.fields))
        return Carried(form, values, names_item=bool(by_id or by_name))

    def fill_gaps(self, form: ToolForm, bindings: Iterable[Binding]) -> dict[str, object]:
        """Returns values for what the request left open, from the item's fields of the same meaning."""
        unsent = [binding.parameter for binding in bindings if not binding.sent and not binding.rejected]
        foreign = {parameter.path for parameter in unsent if self._is_of_something_else(parameter)}
        facts = [Fact(path, value) for path, value in self.fields.items() if "." not in path and not is_id(path)]
        by_meaning = match_facts(facts, form.signature)
        values: dict[str, object] = {}
        for parameter in unsent:
            if parameter.concept in _COUNTS:
                values |= self._fitting(parameter, self._echoed_counts(parameter))
            elif not parameter.required or parameter.is_personal or takes_id(parameter) or _is_customers(parameter):
                continue
            elif parameter.concept in ("area", "end_date", "end_time"):
                values |= self._fitting(parameter, self._of_same_concept(parameter))
            elif parameter.concept in ("date", "time"):
                values |= self._fitting(parameter, self._only_moment(parameter))
            elif parameter.concept in ("name", "kind", "choice") and parameter.path in by_meaning.keys() - foreign:
                value = self.fields[by_meaning[parameter.path].name]
                if value != self._item.name or parameter.concept == "name":  # Its name is no kind of anything.
                    values |= self._fitting(parameter, [value])
        return values

    def _is_of_something_else(self, parameter: Parameter) -> bool:
        """Tells `pet.name` and `contact.phone` from `hotel.name`, `params.name` and `lines[0].name`."""
        holder = last_key(".".join(map(str, parameter.path[:-1])))
        if not holder or parameter.name in self.fields:
            return False
        is_neutral = mentions(name_words(holder), "item nouns", "booking nouns", "argument holders", "wrappers")
        is_the_item = bool(_topics(holder) & (self.subject | related(self.subject)))
        return parameter.is_personal or is_in_customers_object(parameter) or not (is_neutral or is_the_item)

    def _ids(self, form: ToolForm) -> dict[str, object]:
        """Returns the ids that the item has under the parameter's own name, and its id for the likeliest other."""
        values: dict[str, object] = {}
        candidates = []
        for parameter in form.ids:
            if is_in_customers_object(parameter):
                continue
            key = described_key(parameter) or parameter.name
            subject = subject_words(last_key(key))
            if subject and not mentions(list(subject), "id owners"):
                values |= self._fitting(parameter, same_named(key, self.fields))
            if parameter.name not in values and self._likeness(parameter, form):
                candidates.append(parameter)
        bare_ids = (value for path, value in self.fields.items() if is_id(path) and is_listed([path], "id words"))
        own_id = next(bare_ids, None) if self._item.id is None else self._item.id
        if own_id is None or any(str(value) == str(own_id) for value in values.values()):
            return values
        candidates.sort(key=lambda parameter: (-self._likeness(parameter, form), not parameter.required))
        for parameter in candidates:
            # `sku` takes the item's own sku, though it has an `id` too.
            own = self._fitting(parameter, [*same_named(parameter.name, self.fields), own_id])
            if own and (parameter.required or not values):
                return values | own
        return values

    def _holders_id(self, form: ToolForm) -> dict[str, object]:
        """Returns the id of what the item was listed in: a showing's film, or a room's hotel."""
        for parameter in form.ids:
            if self._holder_id is not None and _topics(last_key(parameter.name)) & _topics(self._look_up):
                return self._fitting(parameter, [self._holder_id])
        return {}

    def _likeness(self, parameter: Parameter, form: ToolForm) -> int:
        """Scores how surely an id parameter takes this item's id. It is 0 for the id of something else."""
        subject = subject_words(last_key(parameter.name))
        topics = _topics(" ".join(subject))
        if self._is_listed_below(subject):
            return 0
        if topics & self.subject or (self._look_up and self._look_up in parameter.description):
            return 4
        if mentions(list(subject), "slot nouns") and subject <= set(name_words(self._look_up)):
            return 4  # The item is itself a slot.
        if mentions(list(subject), "id owners", "slot nouns", "holding verbs", "checkout nouns"):
            return 0
        if all(is_listed([word], "item nouns") for word in subject):
            return 3
        if mentions(list(subject), "booking nouns") and not topics & _topics(form.tool.name) & group("things"):
            return 0
        if topics & self._other_subjects or mentions(name_words(parameter.name), "numbers"):
            return 0
        return 2 if topics & related(self.subject) else int(parameter.required and not self._id_is_named_elsewhere)

    def _is_listed_below(self, subject: frozenset[str]) -> bool:
        """Tells whether a look-up lists such things for something else, as `list_performances(show_id)` does."""
        if not subject or subject <= set(name_words(self._look_up)):
            return False
        for tool in self._pick.tools:
            kind = classify_tool(self._pick.entity, tool)
            taken = [subject_words(name) for name in kind.required if is_id(name)]
            is_for_another = bool(taken) and all(taken) and not any(subject & words for words in taken)
            if kind.is_public_look_up and is_for_another and subject <= set(name_words(tool.name)):
                return True
        return False

    @cached_property
    def _id_is_named_elsewhere(self) -> bool:
        """Tells whether some tool takes the item's id by a telling name. An id of another name is then not its own."""
        schemas = [tool.input_schema.get("properties") for tool in self._pick.tools]
        names = [name for properties in schemas if isinstance(properties, dict) for name in properties]
        return any(is_id(name) and _topics(" ".join(subject_words(name))) & self.subject for name in names)

    @cached_property
    def _other_subjects(self) -> Topics:
        """Returns what the entity's other storefronts list, and this item's does not."""
        others = [tool.name for tool in self._pick.tools if is_storefront(self._pick.entity, tool)]
        return _topics(" ".join(others)) - self.subject

    def _names(self, form: ToolForm, *, has_id: bool) -> dict[str, object]:
        """Returns the item's name for the one parameter that asks for it."""
        scored = []
        for parameter in form.parameters:
            is_text = "string" in {kind for shape in parameter.plain_shapes for kind in shape.types}
            is_wanted = (parameter.required or not has_id) and not self._is_of_something_else(parameter)
            if not is_text or takes_id(parameter) or not is_wanted:
                continue
            if _is_bare_name(parameter):
                score = 0 if has_id or parameter.is_personal else self._bare_name_score(parameter)
            elif self._item.name in same_named(parameter.name, self.fields):
                score = 3
            else:
                score = 2 * self._asks_for_name(parameter, form, has_id=has_id)
            if score and first_fitted([self._item.name], parameter) is not None:
                scored.append((score, parameter))
        if not scored:
            return {}
        parameter = max(scored, key=lambda entry: entry[0])[1]
        said = [word for word in name_words(parameter.description) if is_listed([word], "id words")]
        codes = [code for word in said for code in same_named(word, self.fields)]
        if self._item.id is not None and (said or self._wants_id(parameter, form)):
            codes.append(self._item.id)
        return self._fitting(parameter, [*codes, self._item.name])

    def _wants_id(self, parameter: Parameter, form: ToolForm) -> bool:
        """A bare `bike` takes the id, since a catalogue would not list ids that no tool of the entity takes."""
        says_name = mentions(name_words(parameter.name), "name words")
        is_used = self._id_is_named_elsewhere or any(self._likeness(each, form) for each in form.ids)
        return not (says_name or is_used or parameter.description or has_same_named(parameter.name, self.fields))

    def _bare_name_score(self, parameter: Parameter) -> int:
        """A bare `name` comes first if the catalogue calls it so and its description says of what, and else last."""
        is_named_so = self._item.name in same_named(parameter.name, self.fields)
        return 4 if is_named_so and parameter.label.topics else 1

    def _asks_for_name(self, parameter: Parameter, form: ToolForm, *, has_id: bool) -> bool:
        if parameter.concept not in ("name", "kind", "choice", "query", None) or parameter.label.aspect == "kind":
            return False
        if has_same_named(parameter.name, self.fields) or _is_customers(parameter):
            return False
        words = [word for word in name_words(last_key(parameter.name)) if not is_listed([word], "name words")]
        about = self.subject | related(self.subject) | form.signature.subject
        if has_id and len(words) > 1:
            return False
        if not has_id:
            about |= _topics(" ".join(self._pick.entity.tags))
        return bool(words) and all(is_listed([word], "item nouns") or _topics(word) & about for word in words)

    def _describes_item(self, parameter: Parameter, *, has_id: bool, has_name: bool) -> bool:
        """Tells whether a field of the parameter's name belongs in it."""
        if parameter.concept in _COUNTS or _is_customers(parameter) or takes_id(parameter):
            return False
        if parameter.concept == "address":
            said = name_words(f"{parameter.name} {parameter.description}")
            return parameter.required and not has_id and not mentions(said, "customer's places")
        if parameter.is_personal:
            return parameter.concept == "customer_name" and len(name_words(last_key(parameter.name))) > 1
        if parameter.concept == "time" and self.time is None and self._item.time:
            return False
        if parameter.concept == "flag":
            return not has_id and (parameter.required or not has_name)
        return parameter.required or not has_id

    def _echoed_counts(self, parameter: Parameter) -> Iterator[Scalar]:
        """Yields a count that the item was searched with and priced for, such as its number of rooms."""
        searched = {name_words(binding.name) for binding in self._pick.step.bindings} if self._pick.step else set()
        if name_words(parameter.name) in searched and not _is_customers(parameter):
            counts = same_named(parameter.name, self.fields)
            yield from (count for count in counts if count == 1 or count != self._item.capacity)

    def _of_same_concept(self, parameter: Parameter) -> Iterator[Scalar]:
        for path, value in self.fields.items():
            meaning = read_name_meaning(last_key(path), numeric=not isinstance(value, str))
            if (meaning.concept, meaning.side) == (parameter.concept, parameter.side):
                yield value
        if parameter.concept == "area" and parameter.side is None and self._item.area:
            yield self._item.area

    def _only_moment(self, parameter: Parameter) -> list[str]:
        """Returns the item's one date or its one time, under whatever keys, if it has exactly one of each."""
        texts = [str(value) for path, value in self.fields.items() if not mentions(name_words(path), "ends")]
        dates = [text for text in texts if _DATE.fullmatch(text)]
        times = [text for text in texts if _TIME.fullmatch(text)]
        if len(dates) != 1 or len(times) != 1:
            return []
        return dates if parameter.concept == "date" else times

    def _fitting(self, parameter: Parameter, candidates: Iterable[object]) -> dict[str, object]:
        """Returns the first candidate that the parameter takes, under the parameter's name."""
        forms = (form for candidate in candidates for form in self._forms(candidate, parameter))
        value = first_fitted(forms, parameter)
        return {} if value is None else {parameter.name: value}

    def _forms(self, value: object, parameter: Parameter) -> list[object]:
        """Writes a date or a time as the tool wants it, which may not be how its catalogue does."""
        if parameter.concept not in _MOMENTS or not isinstance(value, str):
            return [value]
        if parameter.concept in ("time", "end_time"):
            time = read_time(value)
            return [*write_moment(parameter.layouts, None, time, self._zone)] if time else []
        date = read_date(value, self._today)
        has_clock = ":" in value
        time = read_time(value) if has_clock else self.time
        return [*write_moment(parameter.layouts, date, time, _zone_of(value, self._zone))] if date else []


def _zone_of(moment: str, default: dt.tzinfo) -> dt.tzinfo:
    """Returns the offset that an ISO date and time states."""
    try:
        return dt.datetime.fromisoformat(moment).tzinfo or default
    except ValueError:
        return default


def _topics(text: str) -> Topics:
    return topics_in(text) - group("aspects")


def _is_bare_name(parameter: Parameter) -> bool:
    return len(parameter.path) == 1 and is_listed(name_words(parameter.name), "bare names")


def _is_customers(parameter: Parameter) -> bool:
    words = name_words(last_key(parameter.name))
    return mentions(words, "customer's fields") or is_listed(words, "counts") or is_in_customers_object(parameter)

"""Takes a caller's `facts` into a request. Those that mean a slot fill it; all stay, for parameters to match."""

import datetime as dt
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from lexicon.replies.values import read_date, read_money, read_time
from lexicon.sentences.request import Fact, Request, Slots
from lexicon.tools.arguments.facts import flatten
from lexicon.tools.arguments.keys import SLOT_KEYS
from lexicon.tools.arguments.personal import PERSONAL_CONCEPTS
from lexicon.tools.arguments.signature import read_name_meaning
from lexicon.tools.arguments.wording import read_name
from lexicon.vocabulary.topics import topics_in
from lexicon.words.identifiers import MAX_NAME_LENGTH
from lexicon.words.tokens import tokenize
from orchestrator.errors import CityError

MAX_FACTS = 50
MAX_FACT_LENGTH = 1000
MAX_LIST_LENGTH = 50

_MAX_DEPTH = 6
_MAX_COUNT = 100_000
_MAX_AMOUNT = 10**12
_EMAIL = re.compile(r"[^@\s]@[^@\s.]+\.")
# A need's key, and the slot that it fills.
_SLOTS = {
    "people": "people", "children": "children", "rooms": "rooms", "nights": "nights", "maxPricePerPerson": "budget",
    "date": "date", "endDate": "end_date", "time": "time", "endTime": "end_time", "area": "area", "origin": "origin",
    "destination": "destination",
}  # fmt: skip


def with_facts(request: Request, given: Mapping[str, object], today: dt.date) -> Request:
    """Returns the request with these facts, which win over its sentence and over its earlier facts."""
    _check_size(given)
    slots, facts = request.slots, []
    for fact in sorted((Fact(name, value, _concept(name, value)) for name, value in _stated(given)), key=_weight):
        changes = _slot_changes(fact, today) if fact.concept in _SLOTS else {}
        slots = with_stated(slots, **changes)
        facts.append(fact._replace(unreadable=fact.concept in _SLOTS and not changes))
    days = sorted({read_date(str(fact.value), today) or today for fact in facts if _is_a_start(fact)})
    if len(days) == 2 and all(fact.name != "date" for fact in facts):  # `arrival_date` and `departure_date`
        is_stay = "lodging" in request.tags and slots.end_date is None
        slots = replace(slots, date=days[0], end_date=days[1] if is_stay else slots.end_date)
    parties = [fact for fact in facts if fact.concept == "people" and not fact.unreadable]
    if parties and "adult" in topics_in(parties[-1].name):
        slots = replace(slots, people=(slots.people or 0) + (slots.children or 0))
    return replace(request, slots=slots, facts=(*request.facts, *facts))


def with_stated(slots: Slots, **values: Any) -> Slots:
    """Returns the slots with values that the caller stated apart from the sentence."""
    if "date" in values:
        values["last_date"] = None
    return replace(slots, **values, stated=slots.stated.union(values))


def _check_size(given: Mapping[str, object]) -> None:
    pending: list[tuple[str, object, int]] = [(name, value, 1) for name, value in given.items()]
    count = 0
    while pending:
        name, value, depth = pending.pop()
        count += 1
        if count + len(pending) > MAX_FACTS:
            raise CityError("too_large", f"There are more than {MAX_FACTS} facts, which is the limit. Send fewer.")
        if len(name) > MAX_NAME_LENGTH or depth > _MAX_DEPTH:
            limits = f"{MAX_NAME_LENGTH} characters and {_MAX_DEPTH} levels"
            raise CityError("too_large", f"The name of the fact {name[:40]!r} is past the limit of {limits}.")
        if isinstance(value, dict):
            pending += [(member, inner, depth + 1) for member, inner in value.items()]
        else:
            _check_value(name, value)


def _check_value(name: str, value: object) -> None:
    values = value if isinstance(value, list) else [value]
    if any(isinstance(each, list | dict) for each in values[:MAX_LIST_LENGTH]):
        raise CityError("invalid", f"The fact {name!r} is a list of lists or objects. Give texts or numbers in it.")
    if any(isinstance(each, float) and not math.isfinite(each) for each in values[:MAX_LIST_LENGTH]):
        raise CityError("invalid", f"The fact {name!r} is not a finite number.")
    if len(values) > MAX_LIST_LENGTH or sum(len(str(each)) for each in values) > MAX_FACT_LENGTH:
        limits = f"{MAX_FACT_LENGTH:,} characters and {MAX_LIST_LENGTH} entries"
        raise CityError("too_large", f"The fact {name!r} is past the limit of {limits}. Shorten it.")


def _stated(given: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    """Leaves out the blanks that a form sends for what was not answered."""
    for name, value in flatten(given):
        tidy = " ".join(value.split()) if isinstance(value, str) else value
        if tidy not in (None, "", [], {}):
            yield name.strip(), tidy


def _is_a_start(fact: Fact) -> bool:
    return fact.concept == "date" and not fact.unreadable


def _weight(fact: Fact) -> tuple[bool, int]:
    """Orders the facts for one slot, weakest first: `origin_airport` yields to `origin_city`.

    A usual name is strongest, so that the answer to a question replaces the value that did not fit.
    """
    return fact.name in _SLOTS, read_name_meaning(fact.name, numeric=_is_number(fact.value)).strength


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) or (isinstance(value, str) and value.isdecimal())


def _concept(name: str, value: object) -> str | None:
    """Returns the key of the slot that a fact fills, the personal detail that it is, "query", or None."""
    if name in _SLOTS:
        return name
    if isinstance(value, bool):
        return None
    meaning = read_name_meaning(name, numeric=_is_number(value))
    if meaning.concept in PERSONAL_CONCEPTS:
        return meaning.concept
    if _EMAIL.search(str(value)):
        return "email" if isinstance(value, str) and " " not in value else "personal"
    if name.lower() in ("name", "nome"):
        return "customer_name"
    if meaning.concept == "area":
        return {"from": "origin", "to": "destination", None: "area"}[meaning.side]
    if name.lower() in ("from", "to") and isinstance(value, str) and not value[0].isdigit():
        return "origin" if name.lower() == "from" else "destination"
    key = SLOT_KEYS.get(meaning.concept or "", meaning.concept)
    return key if key in _SLOTS or key == "query" else None


def _slot_changes(fact: Fact, today: dt.date) -> dict[str, Any]:
    """Returns the slots that a fact sets, or none if its value cannot be read as one of theirs."""
    slot, value = _SLOTS[fact.concept or ""], fact.value
    if isinstance(value, bool | list):
        return {}
    text = str(value)
    changes: dict[str, Any]
    if slot in ("date", "end_date"):
        has_time = re.search(r"[0-9][T ][0-9]{2}:", text)
        changes = {slot: read_date(text, today), slot.replace("date", "time"): read_time(text) if has_time else None}
    elif slot in ("time", "end_time"):
        changes = {slot: read_time(text)}
    elif slot == "budget":
        money = read_money(text)
        per = _budget_per(fact.name)
        is_amount = money and money.amount <= _MAX_AMOUNT
        changes = {slot: money.amount, "budget_per": per, "currency": money.currency} if money and is_amount else {}
    elif slot in ("area", "origin", "destination"):
        changes = {slot: text}
    else:
        changes = {slot: _count(text, least=0 if slot == "children" else 1)}
    return {name: each for name, each in changes.items() if each is not None} if changes.get(slot) is not None else {}


def _budget_per(name: str) -> str:
    """A bare `budget` is the party's, as it is in a sentence. A price is each person's."""
    marks = read_name(name).marks
    is_total = "each" not in marks and ("group" in marks or "whole budget" in marks)
    return "total" if is_total else "person"


def _count(text: str, *, least: int) -> int | None:
    """Reads "4", "four" and "4 people"."""
    numbers = [token.number for token in tokenize(text.removesuffix(".0")) if token.number is not None]
    if len(numbers) != 1 or text.startswith("-") or not least <= numbers[0] <= _MAX_COUNT or numbers[0] % 1:
        return None
    return int(numbers[0])

"""What a parameter asks for, weighed from its name, its description and its type.

A clear name decides unless the description says otherwise. An unclear name leaves it to the description's head noun, and
two hints that agree are as good as one clear word.
"""

from collections.abc import Collection
from typing import Literal, NamedTuple

from lexicon.arguments.wording import Word, Wording

Concept = Literal["people", "max_price", "date", "time", "area", "query", "choice"]
Side = Literal["from", "to"]

_CONCEPTS: dict[str | None, Concept] = {
    "people": "people", "price": "max_price", "date": "date", "time": "time", "area": "area", "query": "query",
}  # fmt: skip
_NUMERIC = ("people", "price")


class Meaning(NamedTuple):
    concept: Concept | None = None
    reason: str = "its name and description match nothing that a request states"
    strength: int = 0
    """Of several parameters with one concept, the strongest gets the value."""
    side: Side | None = None
    """Which end of a journey an area is."""


def read_meaning(name: Wording, description: Wording, types: Collection[str], formats: Collection[str]) -> Meaning:
    numeric = "string" not in types and "integer" in types
    if "date" in formats or "time" in formats:
        noun, source = "date" if "date" in formats else "time", "format"
    elif found := _by_name(name, description, numeric=numeric):
        noun, source = found, "name"
    elif found := _by_description(name, description):
        noun, source = found, "description"
    else:
        return Meaning()
    if f"not {noun}" in name.marks | description.qualifiers or (numeric and noun not in _NUMERIC):
        return Meaning()
    meaning = Meaning(_CONCEPTS[noun], f"matched by its {source}", strength=2 * (name.head.noun == noun) + name.sure)
    if noun == "people":
        return _people(meaning, name, description, numeric=numeric)
    if noun == "price":
        return _price(meaning, name, description)
    if noun == "area":
        return _area(meaning, name, description)
    return meaning if noun == "query" else _moment(meaning, name, description)


def _by_name(name: Wording, description: Wording, *, numeric: bool) -> str | None:
    noun, described = name.head.noun, description.head.noun
    if name.words and all("searching" in word.marks or "link" in word.marks for word in name.words):
        return "query" if described in (None, "thing", "query") or "query" in description.marks else None
    if noun not in _CONCEPTS or (numeric and noun not in _NUMERIC):
        return None
    confirmed = noun in description.marks
    if described in _CONCEPTS and described != noun and _overrules(description, name):
        return None
    if noun == "area" and described in ("other", "thing") and name.marks.isdisjoint(("town", "quarter")):
        return noun if confirmed and (described == "thing" or "kind" in description.head.marks) else None
    if "weak" in name.head.marks:
        return noun if name.sure and (not description.words or (confirmed and described != "other")) else None
    return noun if name.sure or (confirmed and described != "other") else None


def _overrules(description: Wording, name: Wording) -> bool:
    """Whether a description with another head knows better: `departure_time`, "Day of the trip"."""
    nouns = {name.head.noun, description.head.noun}
    if "implied" in description.head.marks or name.head.noun in description.marks - {"people"}:
        return False
    return nouns == {"date", "time"} or not name.sure or not name.head.marks.isdisjoint(("weak", "implied"))


def _by_description(name: Wording, description: Wording) -> str | None:
    head, named = description.head, name.head
    if named.noun == "other":
        return None
    if head.noun == "area" and named.noun == "thing" and "area" not in name.marks:
        # `venue`, "Location of the show", wants a venue.
        return None if description.qualifiers.isdisjoint(("town", "quarter")) else "area"
    if head.noun == "people" and named.noun == "thing" and named.plural:
        return None
    if head.noun in _CONCEPTS and ("weak" not in head.marks or _backs(head, name, description)):
        return head.noun
    if head.noun == "other":
        return None
    # "How many will be dining?", "The flight leaves on what date?"
    if description.counts and "people" in description.marks and not (head.plural or named.plural):
        return "people"
    if description.marks & name.marks & {"date", "time"} or not description.words:
        return next((noun for noun in ("date", "time") if noun in description.marks & name.marks), None)
    return _only_hint(name, description)


def _backs(head: Word, name: Wording, description: Wording) -> bool:
    """Whether anything else supports a description's vague head."""
    others = [word for word in description.words if word is not head and "weak" not in word.marks]
    if head.noun in name.marks or any(word.noun == head.noun for word in others):
        return True
    if head.noun == "people":
        return description.counts
    return head.text in ("day", "dia") or (head.noun != "query" and not name.head.text)


def _only_hint(name: Wording, description: Wording) -> str | None:
    """A name that is only a direction (`from`, `departure`) takes the one concept that its description mentions."""
    hints = {word.noun for word in description.words if "weak" not in word.marks} & {"date", "time", "area"}
    return hints.pop() if len(hints) == 1 and (not name.head.text or hints <= name.marks) else None


def _people(meaning: Meaning, name: Wording, description: Wording, *, numeric: bool) -> Meaning:
    named = name.head.noun == "people"
    counted = description.counts and (description.head.noun == "people" or not description.head.plural)
    plural = name.head.plural if named else description.head.plural
    listed = not numeric and "name" in (word.text for word in description.words[:3])
    if listed or not (counted or (named and name.counts) or (plural and (numeric or not description.words))):
        return Meaning(reason="it does not plainly count people")
    if "max" in name.marks or (not named and "min" not in name.marks and "max" in description.qualifiers):
        return Meaning(reason="it is a maximum, and a party needs a minimum")
    return meaning._replace(strength=meaning.strength + ("whole" in name.head.marks))


def _price(meaning: Meaning, name: Wording, description: Wording) -> Meaning:
    stated = (word.marks & {"min", "max"} for word in (*name.words, *description.words))
    bound = next(filter(None, stated), None)
    if name.marks.isdisjoint(("min", "from")) and bound == {"max"}:
        return meaning
    return Meaning(reason="it is not the highest price, and a budget is only a ceiling")


def _area(meaning: Meaning, name: Wording, description: Wording) -> Meaning:
    # A request's area is most often a neighbourhood, then a town, and hardly ever an address.
    marks = name.marks | description.qualifiers
    vague = "weak" in name.head.marks or "weak" in description.head.marks
    fit = (
        4 if "quarter" in name.marks else 3 if "town" in name.marks else 2 if marks & {"town", "quarter"} else not vague
    )
    side = _first_mark(name, "from", "to") or _first_mark(description, "from", "to")
    return meaning._replace(strength=10 * fit + meaning.strength, side="from" if side == "from" else side and "to")


def _moment(meaning: Meaning, name: Wording, description: Wording) -> Meaning:
    side = _first_mark(name, "start", "end", "min", "max", "from", "to")
    if side is None and len(name.words) > 1 and "end" not in name.marks or side is None and not name.sure:
        side = _first_mark(description, "start", "end", "min", "max")
    if side in ("end", "max", "to"):
        return Meaning(reason="it ends a stay or a range, and a request states only the start")
    if side and "end" in description.head.marks:  # a hotel's `departure_date`, "Check-out"
        return Meaning(reason="it ends a stay or a range, and a request states only the start")
    # Between two ends that both sound like a start (arrival, departure), the one declared first is the earlier.
    return meaning._replace(strength=2 if name.sure and len(name.words) == 1 and not side else int(bool(side)))


def _first_mark(wording: Wording, *marks: str) -> str | None:
    """A link gives a direction only at the edge of a name or the end of a sentence: `date_to`, but not `date_to_fly`."""
    last = len(wording.words) - 1
    for place, word in enumerate(wording.words):
        if "link" not in word.marks or place in (0, last):
            for mark in marks:
                if mark in word.marks:
                    return mark
    return None

"""What a parameter asks for, weighed from its name, its description and its type.

A clear name decides unless the description says otherwise. An unclear name leaves it to the description's head noun,
and two hints that agree are as good as one clear word.
"""

from collections.abc import Collection
from typing import Literal, NamedTuple, TypeVar

from lexicon.arguments.wording import Word, Wording

Concept = Literal["people", "max_price", "date", "time", "area", "query", "choice"]
Side = Literal["from", "to"]
Mark = TypeVar("Mark", bound=str)

_CONCEPTS: dict[str | None, Concept] = {
    "people": "people", "price": "max_price", "date": "date", "time": "time", "area": "area", "query": "query",
}  # fmt: skip
_NUMERIC = ("people", "price")
_SIDES: tuple[Side, ...] = ("from", "to")
_TOWNS = ("town", "quarter")


class Meaning(NamedTuple):
    concept: Concept | None = None
    reason: str = "its name and description match nothing that a request states"
    strength: int = 0
    """Of several parameters with one concept, the strongest gets the value."""
    side: Side | None = None
    """Which end of a journey an area is."""


def read_meaning(name: Wording, description: Wording, formats: Collection[str], *, numeric: bool) -> Meaning:
    if "date" in formats or "time" in formats:
        noun, source = "date" if "date" in formats else "time", "format"
    elif found := _by_name(name, description, numeric=numeric):
        noun, source = found, "name"
    elif found := _by_description(name, description):
        noun, source = found, "description"
    elif numeric and _counts_takers(name, description):
        return Meaning("people", "it counts those who take part", strength=-1)
    elif _asks_when(name, description):
        noun, source = "date", "description" if description.words else "name"
    else:
        return Meaning()
    if _has_another_sense(noun, name, description) or (numeric and noun not in _NUMERIC):
        return Meaning()
    meaning = Meaning(_CONCEPTS[noun], f"matched by its {source}", strength=2 * (name.head.noun == noun) + name.sure)
    if noun == "people":
        return _people(meaning, name, description, numeric=numeric)
    if noun == "price":
        return _price(meaning, name, description)
    if noun == "area":
        return _area(meaning, name, description)
    return meaning if noun == "query" else _moment(meaning, name, description)


def _has_another_sense(noun: str, name: Wording, description: Wording) -> bool:
    """As in `birth_date`, "Area of expertise" or "Where the money goes". A town is a town, whatever is said of it."""
    marks = description.qualifiers
    if noun == "area":
        if not name.marks.isdisjoint(_TOWNS):
            return "not area" in name.marks
        if not description.head.marks.isdisjoint(_TOWNS):
            return False
        marks = marks.union(*(word.marks for word in description.words))
    return f"not {noun}" in name.marks | marks


def _by_name(name: Wording, description: Wording, *, numeric: bool) -> str | None:
    noun, described = name.head.noun, description.head.noun
    if "searching" in name.marks and all(word.marks & {"searching", "link"} for word in name.words):
        return "query" if described not in _CONCEPTS or "name" in description.marks else None
    if noun not in _CONCEPTS or (numeric and noun not in _NUMERIC) or _is_overruled(name, description, numeric=numeric):
        return None
    confirmed = noun in description.marks and described != "other"
    if noun == "area" and described in ("other", "thing") and name.marks.isdisjoint(_TOWNS):
        return noun if confirmed else None
    if "weak" in name.head.marks:
        stands_alone = not description.words and "doubtful" not in name.head.marks
        return noun if name.sure and (confirmed or stands_alone) else None
    return noun if name.sure or confirmed else None


def _is_overruled(name: Wording, description: Wording, *, numeric: bool) -> bool:
    """Whether a description with another head knows better: `departure_time`, "Day of the trip"."""
    noun, described = name.head.noun, description.head.noun
    if noun == "people" and described == "price" and not description.counts:  # `ticket_amount`, "Price of a ticket"
        return True
    if noun in description.marks or "implied" in description.head.marks:
        return False
    if noun == "people":
        # `sleeping_places`, "Number of beds"; `event_spot`, "City of the event"
        counts_things = description.counts and described == "thing" and description.head.plural
        return counts_things or (described in _CONCEPTS and not numeric and not name.counts)
    if described == "other":
        return noun in ("date", "time") and "kind" not in description.head.marks
    vague = not name.sure or name.counts or not name.head.marks.isdisjoint(("weak", "implied"))
    return described in _CONCEPTS and (vague or (noun, described) == ("time", "date"))


def _by_description(name: Wording, description: Wording) -> str | None:
    head, named = description.head, name.head
    if named.noun == "other":
        yields = "yielding" in named.marks and len(name.words) > 1 and "weak" not in head.marks
        return head.noun if yields and head.noun in ("date", "time", "area") else None
    if head.noun == "other":
        return None
    if head.noun == "area" and named.noun == "thing" and "area" not in name.marks:
        # `venue`, "Location of the show", wants a venue.
        return None if description.qualifiers.isdisjoint(_TOWNS) else "area"
    if head.noun in _CONCEPTS and ("weak" not in head.marks or _is_backed(head, name, description)):
        return head.noun
    return _only_hint(name, description)


def _is_backed(head: Word, name: Wording, description: Wording) -> bool:
    """Whether anything else supports a description's vague head."""
    others = (word for word in description.words if word is not head and "weak" not in word.marks)
    if head.noun in name.marks or any(word.noun == head.noun for word in others):
        return True
    if head.noun == "people":
        return description.counts
    return head.noun != "query" and (not name.head.text or "pt" in head.marks)


def _only_hint(name: Wording, description: Wording) -> str | None:
    """The one concept that a description mentions, if the name does too or is a mere direction, like `from`."""
    hints = {word.noun for word in description.words if "weak" not in word.marks} & {"date", "time", "area", "price"}
    if name.head.text or "name" in name.marks | description.qualifiers:
        hints &= name.marks
    return hints.pop() if len(hints) == 1 else None


def _counts_takers(name: Wording, description: Wording) -> bool:
    """A count with no noun of its own: "Total that will ride", "How many to book for"."""
    marks = name.marks | description.marks
    # An unknown word or a plural may be what is counted.
    is_plain = all(word.marks and not (word.plural and word.noun) for word in (*name.words, *description.words))
    others = ("countable", "other", "price", "date", "time", "not people", "max")
    return is_plain and marks >= {"count", "taking part"} and marks.isdisjoint(others)


def _asks_when(name: Wording, description: Wording) -> bool:
    opens = any("when" in word.marks for word in (*name.words, *description.words[:1]))
    return opens and "other" not in name.marks and (name.marks | description.marks).isdisjoint(("time", "price"))


def _people(meaning: Meaning, name: Wording, description: Wording, *, numeric: bool) -> Meaning:
    named = name.head.noun == "people"
    head = name.head if named else description.head
    counted = description.counts and (description.head.noun == "people" or not description.head.plural)
    # As a number, `guests` and `party` can only be counts. As text, they may be names.
    many = head.plural or "weak" in head.marks or (description.head.noun == "people" and description.head.plural)
    if not (counted or (named and name.counts) or (many and (numeric or (head.plural and not description.words)))):
        return Meaning(reason="it does not plainly count people")
    if "max" in name.marks or (not named and "min" not in name.marks and "max" in description.qualifiers):
        return Meaning(reason="it is a maximum, and a party needs a minimum")
    return meaning._replace(strength=meaning.strength + ("whole" in name.head.marks))


def _price(meaning: Meaning, name: Wording, description: Wording) -> Meaning:
    bound = _first_mark(name, "min", "from", "max") or _first_mark(description, "min", "max")
    if bound == "max" and "min" not in name.marks:
        return meaning
    return Meaning(reason="it is not the highest price, and a budget is only a ceiling")


def _area(meaning: Meaning, name: Wording, description: Wording) -> Meaning:
    # A request's area is most often a neighbourhood, then a town, and hardly ever an address.
    fits = (
        "quarter" in name.marks,
        "town" in name.marks,
        not description.qualifiers.isdisjoint(_TOWNS),
        "weak" not in name.head.marks | description.head.marks,
        True,
    )
    side = _first_mark(name, *_SIDES) or _first_mark(description, *_SIDES)
    return meaning._replace(strength=10 * (len(fits) - fits.index(True)) + meaning.strength, side=side)


def _moment(meaning: Meaning, name: Wording, description: Wording) -> Meaning:
    bare = len(name.words) == 1 and name.sure and "implied" not in name.marks
    side = _first_mark(name, "start", "end", "min", "max", "from", "to")
    if side is None and not bare:
        side = _first_mark(description, "start", "end", "min", "max")
    checks_out = "start" not in description.marks and any(word.marks >= {"date", "end"} for word in description.words)
    if side in ("end", "max", "to") or "end" in description.head.marks or checks_out:
        return Meaning(reason="it ends a stay or a range, and a request states only the start")
    if "after" in name.marks and meaning.concept == "date":
        return Meaning(reason="it would leave out the very day that was asked for")
    # Arrival starts a stay and ends a flight. Whichever is declared first is the earlier, so no other name is stronger.
    return meaning._replace(strength=bare - (meaning.concept not in name.marks | description.marks))


def _first_mark(wording: Wording, *marks: Mark) -> Mark | None:
    """A link gives a direction only at either end: in `date_to`, but not in `date_to_fly`."""
    last = len(wording.words) - 1
    directions = (word for place, word in enumerate(wording.words) if "link" not in word.marks or place in (0, last))
    return next((mark for word in directions for mark in marks if mark in word.marks), None)

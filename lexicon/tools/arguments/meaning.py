"""Reads what a parameter asks for, by the points that its name and its description give each noun.

A head noun is worth four points, a weak one two, and a mere mention one. Three are enough: one clear word, or two
hints that agree. A head that names something else (a rating, a hotel) takes points away.
"""

from collections.abc import Collection
from typing import Literal, NamedTuple, TypeVar

from lexicon.tools.arguments.wording import Wording

Concept = Literal[
    "people", "children", "rooms", "nights", "max_price", "date", "end_date", "time", "end_time", "area", "query",
    "choice", "avoid", "flag", "count", "kind", "name", "id", "time_zone", "currency",
    "customer_name", "first_name", "last_name", "email", "phone", "address", "personal",
]  # fmt: skip
Side = Literal["from", "to"]
Mark = TypeVar("Mark", bound=str)

ASKS_WHEN = "it asks when"

# Of nouns with equal points, the first wins.
_CONCEPTS: dict[str, Concept] = {
    "query": "query", "date": "date", "time": "time", "area": "area", "price": "max_price", "people": "people",
}  # fmt: skip
_CLEAR, _ENOUGH, _WEAK, _MENTION = 4, 3, 2, 1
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
    for noun in ("date", "time"):
        if noun in formats:
            return _moment(Meaning(_CONCEPTS[noun], "matched by its format", _CLEAR), name, description)
    nouns = [noun for noun in _CONCEPTS if _is_possible(noun, name, description, numeric=numeric)]
    scores = {noun: _score(noun, name, description) for noun in nouns}
    noun = max(scores, key=scores.__getitem__, default="")
    stands_alone = not description.words and "doubtful" not in name.head.marks and name.sure
    if scores.get(noun, 0) < (_WEAK if stands_alone else _ENOUGH):
        return Meaning() if numeric else _terminal(name, description) or _by_bare_words(name, description)
    source = "name" if _points(noun, name) >= _points(noun, description) else "description"
    meaning = Meaning(_CONCEPTS[noun], f"matched by its {source}", scores[noun])
    if noun == "people":
        return _people(meaning, name, description)
    if noun == "price":
        return _price(meaning, name, description)
    if noun == "area":
        return _area(meaning, name, description)
    return meaning if noun == "query" else _moment(meaning, name, description)


def counts_tickets(name: Wording, description: Wording, tool: Wording) -> bool:
    """Tells whether it is a bare `quantity` in a tool such as `buy_tickets`."""
    is_bare = "count" in name.marks and not name.head.text and not description.head.text
    sells_places = tool.head.noun == "people" and any("taking part" in word.marks for word in tool.words[:1])
    return is_bare and sells_places and name.marks.isdisjoint(("min", "max", "not people"))


def _terminal(name: Wording, description: Wording) -> Meaning | None:
    """Reads `departure_port` and `from`, "Airport", as the ends of a journey."""
    side = side_of(name) or side_of(description)
    is_terminal = "terminal" in name.marks | description.qualifiers or "place code" in description.marks
    is_id = any(word.text in ("id", "uuid") for word in name.words)
    return Meaning("area", "it is one end of the journey", side=side) if side and is_terminal and not is_id else None


def side_of(wording: Wording) -> Side | None:
    """Returns which end of a journey the words speak of."""
    return _first_mark(wording, *_SIDES)


def _by_bare_words(name: Wording, description: Wording) -> Meaning:
    """With no noun to go by, `search` takes the query and "When the show starts" a date, or else a time."""
    if "searching" in name.marks and all(word.marks & {"searching", "link"} for word in name.words):
        return Meaning("query", "matched by its name")
    said = name.marks | description.marks
    opens_with_where = any("where" in word.marks for word in description.words[:1])
    if opens_with_where and said.isdisjoint(("other", "not area", "date", "time")):
        return Meaning("area", "it asks where", side=side_of(name))
    noun = "date" if said.isdisjoint(("time", "alarm")) else "time"
    asks_when = any("when" in word.marks for word in (*name.words, *description.words[:1]))
    if asks_when and said.isdisjoint(("other", f"not {noun}")):
        return _moment(Meaning(_CONCEPTS[noun], ASKS_WHEN), name, description)
    return Meaning()


def _is_possible(noun: str, name: Wording, description: Wording, *, numeric: bool) -> bool:
    if _has_another_sense(noun, name, description):
        return False
    if noun != "people":
        return noun == "price" or not numeric
    if name.counts or (description.counts and (numeric or noun in name.marks or "count" in description.qualifiers)):
        return True
    # As a number, `guests` and `party` can only be counts. As text, they may be names.
    if numeric:
        return any(noun in word.marks and (word.plural or word.is_weak) for word in (*name.words, *description.words))
    return noun in name.head.marks and name.head.plural and description.marks.isdisjoint(("other", "name", "list"))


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


def _score(noun: str, name: Wording, description: Wording) -> int:
    # `city_id` takes no name, unless its description asks for one.
    if name.head.noun == "other" and not name.head.is_weak and "name" not in description.qualifiers:
        return 0
    score = sum(_points(noun, each) - _objection(noun, each) for each in (name, description))
    if f"{noun} layout" in description.marks or (noun == "people" and _counts_takers(name, description)):
        return max(score, _ENOUGH)
    return score


def _points(noun: str, wording: Wording) -> int:
    head = wording.head
    if noun not in head.marks:
        mentions = [noun in word.marks and not word.is_weak for word in wording.words]
        return _MENTION * (any(mentions) + any(mentions[-1:]))  # the last word often is the head after all
    # "City" and "number of guests" have no other sense.
    is_plain = "count" in wording.qualifiers if noun == "people" else not head.marks.isdisjoint(_TOWNS)
    points = _WEAK if head.is_weak else _CLEAR
    return points + _WEAK * is_plain if wording.sure else points - _MENTION


def _objection(noun: str, wording: Wording) -> int:
    """A thing has a date and a price, but it may itself be the place that is named, or what is counted."""
    head = wording.head
    if head.noun == "other":
        return _WEAK if head.is_weak or noun in ("query", "price") else _CLEAR
    if noun == "area":
        is_named = "name" in wording.qualifiers and (head.is_weak or noun not in head.marks)
        is_thing = head.noun in ("thing", "people") and wording.sure and noun not in head.marks
        return _WEAK * (is_named + is_thing)
    if noun == "people" and head.noun == "thing" and (head.plural or "countable" in head.marks):
        return _CLEAR if wording.counts else _WEAK
    if noun == "people" and head.noun in ("price", "date", "time") and wording.sure and not wording.counts:
        return _CLEAR
    return 0


def _counts_takers(name: Wording, description: Wording) -> bool:
    """A count with no noun of its own: "Total that will ride", "How many to book for"."""
    marks = name.marks | description.marks
    # An unknown word or a plural may be what is counted.
    is_plain = all(not head.text or (head.noun and not head.plural) for head in (name.head, description.head))
    others = ("countable", "other", "price", "date", "time", "max")
    return is_plain and marks >= {"count", "taking part"} and marks.isdisjoint(others)


def _people(meaning: Meaning, name: Wording, description: Wording) -> Meaning:
    if "max" in name.marks or (name.marks.isdisjoint(("people", "min")) and "max" in description.qualifiers):
        return Meaning(reason="it is a maximum, and a party needs a minimum")
    return meaning._replace(strength=meaning.strength + ("whole" in name.head.marks))


def _price(meaning: Meaning, name: Wording, description: Wording) -> Meaning:
    bound = _first_mark(name, "min", "from", "max") or _first_mark(description, "min", "max")
    if bound == "max" and "min" not in name.marks:
        return meaning
    return Meaning(reason="it is not the highest price, and a budget is only a ceiling")


def _area(meaning: Meaning, name: Wording, description: Wording) -> Meaning:
    # A request's area is most often a neighbourhood, then a town, and hardly ever an address.
    closeness = 2 * ("quarter" in name.marks) or "town" in name.marks
    side = side_of(name) or side_of(description)
    return meaning._replace(strength=10 * closeness + meaning.strength, side=side)


def _moment(meaning: Meaning, name: Wording, description: Wording) -> Meaning:
    bare = len(name.words) == 1 and name.head.noun == meaning.concept and name.marks.isdisjoint(("implied", "weak"))
    side = _first_mark(name, "start", "end", "min", "max", "from", "to")
    if side is None and not bare:
        side = _first_mark(description, "start", "end", "min", "max")
    if side in ("end", "max", "to") or _ends_a_stay(name, description):
        return meaning._replace(concept="end_date" if meaning.concept == "date" else "end_time", strength=0)
    if "after" in name.marks and meaning.concept == "date":
        return Meaning(reason="it would leave out the very day that was asked for")
    # Arrival starts a stay and ends a flight. Whichever is declared first is the earlier, so no other name is stronger.
    return meaning._replace(strength=bare - (meaning.concept not in name.marks | description.marks))


def _ends_a_stay(name: Wording, description: Wording) -> bool:
    checks_out = "start" not in description.marks and any(word.marks >= {"date", "end"} for word in description.words)
    leaves = "departing" in name.marks | description.qualifiers and "lodging" in name.marks | description.marks
    return checks_out or leaves or "end" in description.head.marks


def _first_mark(wording: Wording, *marks: Mark) -> Mark | None:
    """A link gives a direction only at either end: in `date_to`, but not in `date_to_fly`."""
    last = len(wording.words) - 1
    directions = (word for place, word in enumerate(wording.words) if "link" not in word.marks or place in (0, last))
    return next((mark for word in directions for mark in marks if mark in word.marks), None)

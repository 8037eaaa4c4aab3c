"""Reads the meanings that only a parameter's neighbours and its tool show."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from lexicon.tools.arguments.meaning import ASKS_WHEN, Concept, Side, side_of
from lexicon.tools.arguments.moments import date_layouts, time_layouts
from lexicon.tools.arguments.parameter import JOURNEYS, SHARED_THINGS, TERMINALS, Parameter
from lexicon.tools.arguments.schema import Path
from lexicon.tools.arguments.wording import first_sentence, marks_in, read_name
from lexicon.vocabulary.topics import Topics
from lexicon.words.identifiers import spelled

_OTHER_SIDE: dict[Side, Side] = {"from": "to", "to": "from"}
_END_OF: dict[Concept, Concept] = {"date": "end_date", "time": "end_time"}


def read_together(parameters: Sequence[Parameter], topics: Topics) -> list[Parameter]:
    """Returns the parameters with what they show of each other. `topics` are those of the tool's name and purpose."""
    read = _with_currency_pair(_with_persons_name(_with_hour(parameters)), topics)
    names = {spelled(parameter.name) for parameter in read}
    is_hired = not topics.isdisjoint(SHARED_THINGS)
    has_named_ends = {"from", "to"} <= names or ({"pickup", "dropoff"} <= names and not is_hired)
    if has_named_ends or not topics.isdisjoint({*JOURNEYS, "trip"}):
        read = _with_both_ends(read)
    if is_hired:
        read = [_as_end_of_stay(parameter, read) for parameter in read]
    if not has_both_ends(read):
        read = _with_arrival_and_departure(read)
    if not topics.isdisjoint({*SHARED_THINGS, "round trip"}):
        read = _with_second_as_end(_with_second_as_end(read, "date"), "time")
    if "home" in topics and "hotel" not in topics:
        read = [_as_bedrooms(parameter) for parameter in read]
    if not topics.isdisjoint(("lesson", "professional")):
        read = [_as_language_taught(parameter) for parameter in read]
    if all(parameter.concept != "area" for parameter in read):
        read = [_as_terminal(parameter) for parameter in read]
    return _with_sole_text_as_name(read)


def has_both_ends(parameters: Sequence[Parameter]) -> bool:
    return {"from", "to"} <= {parameter.side for parameter in parameters if parameter.concept == "area"}


def has_window(parameters: Sequence[Parameter], about: str) -> bool:
    """Returns whether the tool's two dates only bound a search, as `date_from` and `date_to` do for events."""
    dates = [parameter for parameter in parameters if parameter.concept in ("date", "end_date")]
    ends = [read_name(parameter.name) for parameter in dates if parameter.concept == "end_date"]
    words = [word for name in ends for word in name.words if word.marks]
    are_bare = all(word.marks & {"range", "date", "time", "link", "filler"} for word in words)
    is_implied = any("implied" in word.marks for word in words)
    prose = " ".join([about, *(f"{each.name} {first_sentence(each.description)}" for each in dates)])
    return bool(ends) and are_bare and not is_implied and "booked span" not in marks_in(prose)


def _with_hour(parameters: Sequence[Parameter]) -> list[Parameter]:
    """Beside a parameter for the day, "When the show starts" asks for the hour."""
    if not any(each.concept == "date" and each.reason != ASKS_WHEN for each in parameters):
        return list(parameters)
    return [
        replace(each, concept="time", layouts=time_layouts(""))
        if each.concept == "date" and each.reason == ASKS_WHEN
        else each
        for each in parameters
    ]


def _with_persons_name(parameters: list[Parameter]) -> list[Parameter]:
    """Where the item goes by its id, a bare `name` is the person's."""
    if not any(each.concept == "id" and each.required for each in parameters):
        return parameters
    reason = "the item goes by its id, so this is the person's name"
    return [
        replace(each, concept="customer_name", reason=reason)
        if each.concept == "name" and not each.label.topics
        else each
        for each in parameters
    ]


def _with_currency_pair(parameters: list[Parameter], topics: Topics) -> list[Parameter]:
    """Of a converter's two currencies, the first is the one held, unless its name says otherwise."""

    def is_currency(parameter: Parameter) -> bool:
        is_bare_end = "currency" in topics and marks_in(parameter.name) & {"from", "to", "pair"}
        takes_one = "currency" in parameter.label.topics or is_bare_end
        return bool(takes_one) and "string" in parameter.types and parameter.concept in (None, "kind", "choice", "area")

    pair = list(filter(is_currency, parameters))
    if len(pair) != 2:
        return parameters
    held, wanted = reversed(pair) if side_of(read_name(pair[0].name)) == "to" else pair
    sides: dict[Path, Side] = {held.path: "from", wanted.path: "to"}
    reason = "it is one of the two currencies"
    return [
        replace(each, concept="currency", reason=reason, side=sides[each.path]) if each.path in sides else each
        for each in parameters
    ]


def _with_arrival_and_departure(parameters: list[Parameter]) -> list[Parameter]:
    """Where nobody travels between two places, `entrada` and then `saida` are the ends of a stay."""
    for first, second in pairwise(parameters):
        is_pair = "arriving" in read_name(first.name).marks and "departing" in read_name(second.name).marks
        if is_pair and _is_unread_text(first) and _is_unread_text(second):
            ends = {first.path: _as_day(first, "date"), second.path: _as_day(second, "end_date")}
            return [ends.get(each.path, each) for each in parameters]
    return parameters


def _with_both_ends(parameters: list[Parameter]) -> list[Parameter]:
    """Finds the ends of a journey that do not say that they are places, or do not say which end they are."""
    read = list(parameters)
    for at, parameter in enumerate(read):
        side = side_of(read_name(parameter.name)) if _is_unread_text(parameter) else None
        if side and all(other.side != side for other in read):
            read[at] = replace(parameter, concept="area", reason="it is one end of the journey", side=side)
    places = [at for at, parameter in enumerate(read) if parameter.concept == "area"]
    if len(places) != 2 or has_both_ends(read) or any("quarter" in marks_in(read[at].name) for at in places):
        return read
    first, second = (read[at] for at in places)
    sides: tuple[Side, Side] = ("from", "to")
    if first.side and not second.side:
        sides = (first.side, _OTHER_SIDE[first.side])
    elif second.side and not first.side:
        sides = (_OTHER_SIDE[second.side], second.side)
    elif first.side and not (first.required and second.required):  # `pickup_city` and `pickup_location`
        return read
    for at, side in zip(places, sides, strict=True):
        read[at] = replace(read[at], side=side)
    return read


def _as_end_of_stay(parameter: Parameter, parameters: Sequence[Parameter]) -> Parameter:
    """Reads `rent_from` and "Expiry of the rental period" as dates."""
    if not _is_unread_text(parameter):
        return parameter
    marks = marks_in(f"{parameter.name} {first_sentence(parameter.description)}")
    concept: Concept = "end_date" if "end" in marks else "date"
    if marks.isdisjoint(("start", "end")) or any(other.concept == concept for other in parameters):
        return parameter
    return _as_day(parameter, concept)


def _as_day(parameter: Parameter, concept: Concept) -> Parameter:
    layouts = date_layouts(parameter.description, with_time=False)
    return replace(parameter, concept=concept, reason="it is one end of the stay or the hire", layouts=layouts)


def _with_second_as_end(parameters: list[Parameter], concept: Concept) -> list[Parameter]:
    """Of the two dates or times of a stay, a hire or a round trip, the second is its end."""
    starts = [parameter for parameter in parameters if parameter.concept == concept]
    if len(starts) != 2 or any(parameter.concept == _END_OF[concept] for parameter in parameters):
        return parameters
    return [replace(each, concept=_END_OF[concept]) if each is starts[1] else each for each in parameters]


def _with_sole_text_as_name(parameters: list[Parameter]) -> list[Parameter]:
    """A text that is all that a tool requires names what to look up: a `word`, a `ticker`, a `line`."""
    required = [parameter for parameter in parameters if parameter.required]
    if len(required) != 1 or required[0].concept is not None or not _is_unread_text(required[0]):
        return parameters
    named = replace(required[0], concept="name", reason="the request names it")
    return [named if parameter is required[0] else parameter for parameter in parameters]


def _as_language_taught(parameter: Parameter) -> Parameter:
    """Elsewhere a `language` is that of the reply, which no word of a request chooses."""
    if parameter.concept is not None or parameter.values or "language" not in parameter.label.named:
        return parameter
    return replace(parameter, concept="kind", reason="the request names a kind of it")


def _as_terminal(parameter: Parameter) -> Parameter:
    """In a tool that takes no other place, a required `station` is where it is asked about."""
    is_terminal = parameter.required and parameter.label.named and parameter.label.named <= TERMINALS
    if not is_terminal or parameter.concept not in ("kind", "name"):
        return parameter
    return replace(parameter, concept="area", reason="it is the tool's only place")


def _as_bedrooms(parameter: Parameter) -> Parameter:
    """The rooms by which a home is sought are its bedrooms."""
    if parameter.concept != "rooms":
        return parameter
    return replace(parameter, label=replace(parameter.label, topics=parameter.label.topics | {"bedroom"}))


def _is_unread_text(parameter: Parameter) -> bool:
    is_unread = parameter.concept is None or (parameter.concept == "kind" and parameter.label.aspect is None)
    is_setting = "other" in read_name(parameter.name).marks
    return is_unread and "string" in parameter.types and not parameter.values and not is_setting

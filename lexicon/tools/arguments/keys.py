"""Names what a parameter asks for. Parameters that mean the same have one key, in whichever tool they are."""

from lexicon.tools.arguments.parameter import Parameter, Signature
from lexicon.vocabulary.topics import Topics, group, kind_of
from lexicon.words.normalize import name_parts

_BY_CONCEPT = {
    "people": "people", "children": "children", "rooms": "rooms", "nights": "nights", "query": "query",
    "max_price": "maxPricePerPerson", "date": "date", "end_date": "endDate", "time": "time", "end_time": "endTime",
    "customer_name": "customerName", "first_name": "customerName", "last_name": "customerName", "email": "email",
    "phone": "phone",
}  # fmt: skip
_KINDS_WITH_A_NAME = ("cuisine", "specialty", "genre")
_KIND_OF_THING = {"food": "cuisine", "restaurant": "cuisine", "doctor": "specialty", "movie": "genre", "song": "genre"}
_JOURNEYS = frozenset({"flight", "bus", "train", "boat", "ride"})
_MAX_KEY_WORDS = 5


def key_of(parameter: Parameter, signature: Signature) -> str:
    """Returns the name of the fact that fills this parameter: `area`, `endDate`, `cuisine`, `eventType`."""
    if parameter.concept in _BY_CONCEPT:
        return _BY_CONCEPT[parameter.concept]
    if parameter.concept == "area":
        return place_key(parameter, signature)
    label = parameter.label
    things = (label.named & group("things")) or label.things or signature.subject
    if parameter.concept in ("kind", "choice") and (label.aspect == "kind" or not label.own_terms):
        key = _kind_key(parameter, things)
    elif parameter.concept == "name" and not (label.own_terms or label.topics & group("roles")):
        key = _only(things) and f"{_only(things)} name"
    elif parameter.concept in ("count", "name", "choice", "kind") and len(label.own_terms) <= 1:
        listed = group("counted", "roles", "properties")
        key = _only(label.named & listed) if label.named & listed else ""
    else:
        key = ""
    return _camel_case(key or parameter.name) or "value"


def place_key(parameter: Parameter, signature: Signature) -> str:
    """A place is one end of a journey only in a tool for journeys: a hotel's `destination` is just where it is."""
    is_journey = signature.has_both_ends or not _JOURNEYS.isdisjoint(signature.subject)
    if parameter.side is None or not is_journey:
        return "area"
    return "origin" if parameter.side == "from" else "destination"


def _kind_key(parameter: Parameter, things: Topics) -> str:
    label = parameter.label
    for topics in (label.named, label.topics, _parents_of_values(parameter)):
        for kind in _KINDS_WITH_A_NAME:
            if kind in topics and (topics is label.named or not label.own_terms):
                return kind
    if label.own_terms:
        return ""
    named = {_KIND_OF_THING[thing] for thing in things if thing in _KIND_OF_THING}
    if len(named) == 1 and not parameter.values:
        return named.pop()
    return _only(things) and f"{_only(things)} type"


def _parents_of_values(parameter: Parameter) -> Topics:
    """Returns what most of its values are kinds of, as "cardiology" and "dermatology" are specialties."""
    options = parameter.choices.options
    kinds = [[kind for kind in map(kind_of, option.topics) if kind] for option in options]
    parents = [parent for found in kinds for parent in {parent for kind in found for parent in kind.parents}]
    return frozenset(parent for parent in set(parents) if 2 * parents.count(parent) > len(options))


def _only(topics: Topics) -> str:
    return min(topics) if len(topics) == 1 else ""


def _camel_case(text: str) -> str:
    first, *rest = name_parts(text)[:_MAX_KEY_WORDS] or [""]
    return first + "".join(word.title() for word in rest)

"""Names what a parameter asks for. Parameters that mean the same have one key, in whichever tool they are."""

from collections import Counter

from lexicon.tools.arguments.labels import Label
from lexicon.tools.arguments.parameter import Parameter, Signature
from lexicon.vocabulary.topics import Topics, group, parents_of
from lexicon.words.normalize import name_parts

SLOT_KEYS = {
    "people": "people", "children": "children", "rooms": "rooms", "nights": "nights",
    "max_price": "maxPricePerPerson", "date": "date", "end_date": "endDate", "time": "time", "end_time": "endTime",
}  # fmt: skip
"""By concept. A place's key depends on its side."""

_KEYS = SLOT_KEYS | {
    "query": "query", "customer_name": "customerName", "first_name": "customerName", "last_name": "customerName",
    "email": "email", "phone": "phone",
}  # fmt: skip
_TAKEN_KEYS = frozenset({*_KEYS.values(), "area", "origin", "destination", "name", "nome", "from", "to"})
_KINDS_WITH_A_NAME = ("cuisine", "specialty", "genre")
_KIND_OF_THING = {
    "food": "cuisine", "restaurant": "cuisine", "doctor": "specialty", "therapist": "specialty", "movie": "genre",
    "song": "genre", "music": "genre", "book": "genre",
}  # fmt: skip
_MAX_KEY_WORDS = 5


def key_of(parameter: Parameter, signature: Signature) -> str:
    """Returns the name of the fact that fills this parameter: `area`, `endDate`, `cuisine`, `eventType`."""
    if parameter.concept in _KEYS:
        return _KEYS[parameter.concept]
    if parameter.concept == "area":
        return place_key(parameter, signature)
    if parameter.concept == "currency":
        return f"{parameter.side}Currency"
    # The members of a list's line go by their own names: `quantity`, not `checkoutLines0Quantity`.
    names = [step for step in parameter.path if isinstance(step, str)]
    own_name = names[-1] if len(names) < len(parameter.path) else parameter.name
    key = _camel_case(_topic_of(parameter, signature) or own_name) or "value"
    return _camel_case(f"item {key}") if key in _TAKEN_KEYS else key


def place_key(parameter: Parameter, signature: Signature) -> str:
    """A place is one end of a journey only in a tool for journeys: a hotel's `destination` is just where it is."""
    if parameter.side is None or not (signature.has_both_ends or signature.is_for_journeys):
        return "area"
    return "origin" if parameter.side == "from" else "destination"


def _topic_of(parameter: Parameter, signature: Signature) -> str:
    """Returns the words that every parameter with this meaning shares, or nothing if it has only its own name."""
    label = parameter.label
    things = (label.named & group("things")) or (label.things & signature.subject) or label.things or signature.subject
    if parameter.concept == "count":
        return _first_listed(label, group("counted", "properties"))
    if parameter.concept == "name":
        is_the_things_name = not label.own_terms and (label.named or not label.topics & group("roles"))
        return _of_thing(things, "name") if is_the_things_name else _first_listed(label, group("roles"))
    if parameter.concept in ("kind", "choice"):
        return _kind(parameter, things)
    return ""


def _kind(parameter: Parameter, things: Topics) -> str:
    label = parameter.label
    named_kind = next((kind for kind in _KINDS_WITH_A_NAME if kind in label.named), "")
    if named_kind or label.named & group("properties", "roles"):
        return named_kind or _first_listed(label, group("properties", "roles"))
    described = label.topics if not label.own_terms or not parameter.values else frozenset()
    described_kind = next((kind for kind in _KINDS_WITH_A_NAME if kind in described | _parents(parameter)), "")
    if described_kind or (label.own_terms and label.aspect != "kind"):
        return described_kind
    usual_kinds = {_KIND_OF_THING[thing] for thing in things if thing in _KIND_OF_THING}
    if len(usual_kinds) == 1 and not parameter.values:
        return usual_kinds.pop()
    return "" if label.own_terms or label.aspect != "kind" else _of_thing(things, "type")


def _first_listed(label: Label, listed: Topics) -> str:
    """Returns the one listed topic of the name, or else of the description."""
    topics = (label.named & listed) or (label.topics & listed)
    return min(topics) if len(topics) == 1 else ""


def _of_thing(things: Topics, aspect: str) -> str:
    return f"{min(things)} {aspect}" if len(things) == 1 else ""


def _parents(parameter: Parameter) -> Topics:
    """Returns what most of its values are kinds of, as "cardiology" and "dermatology" are specialties."""
    options = parameter.choices.options
    counts = Counter(parent for option in options for parent in parents_of(option.topics))
    return frozenset(parent for parent, count in counts.items() if 2 * count > len(options))


def _camel_case(text: str) -> str:
    first, *rest = name_parts(text)[:_MAX_KEY_WORDS] or [""]
    return first + "".join(word.title() for word in rest)

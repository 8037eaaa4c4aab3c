"""Which tools the city may call unasked, and which ones book.

A storefront has a catalogue verb and no writing verb, is not about people, their dealings or secrets, needs no argument
and is not annotated as writing. Only whole words of the name count, never the description. In doubt, it is not one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from lexicon.tools.arguments.schema import read_object
from lexicon.words.identifiers import MAX_NAME_LENGTH
from lexicon.words.normalize import fold, name_parts, singular
from lexicon.words.wordlists import spellings

_PRIVATE = {"people": "people", "dealings": "people's dealings", "secrets": "secrets or internals"}


@dataclass(frozen=True, slots=True)
class Verdict:
    storefront: bool
    reason: str


def judge(name: str, input_schema: object, annotations: Mapping[str, object] | None = None) -> Verdict:
    if len(name) > MAX_NAME_LENGTH:
        return Verdict(False, f"its name is longer than {MAX_NAME_LENGTH} characters")
    parts = name_parts(name)
    doubt = _annotated(annotations or {}) or _writes(parts) or _not_a_catalogue(parts) or _private(parts)
    if doubt := doubt or _needs_arguments(input_schema):
        return Verdict(False, doubt)
    return Verdict(True, "it has a catalogue verb and needs no argument")


def is_action(name: str, annotations: Mapping[str, object] | None = None) -> bool:
    """Whether the tool books, orders or enrols for a customer. The first verb of its name decides."""
    if (annotations or {}).get("readOnlyHint") is True:
        return False
    parts = name_parts(name[:MAX_NAME_LENGTH])
    others = _listed("catalogue verbs", "writing verbs", "about bookings")
    verbs = others - _listed("bookings")  # after the verb, "consulta" is what is booked
    for place, word in enumerate(parts):
        rest = parts[place + 1 :]
        if word in _listed("making verbs"):
            books = any(singular(noun) in _nouns("bookings") for noun in (*rest[:1], *rest[-1:]))
            return books and verbs.isdisjoint(rest)
        if word in _listed("booking verbs") or (rest and word in _listed("booking verbs or nouns")):
            return verbs.isdisjoint(rest)  # in `order_status` and `book_delete` the word is a noun
        if word in others:
            return False
    return False


def _annotated(annotations: Mapping[str, object]) -> str | None:
    read_only = annotations.get("readOnlyHint")
    if read_only not in (None, True):
        return "it is annotated as writing (readOnlyHint is not true)"
    # MCP gives destructiveHint no meaning on a read-only tool, and some SDKs set it by default.
    if read_only is None and annotations.get("destructiveHint"):
        return "it is annotated as writing (destructiveHint is true)"
    return None


def _writes(parts: Sequence[str]) -> str | None:
    for place, word in enumerate(parts):
        joined = place > 0 and parts[place - 1] in _listed("conjunctions")
        ambiguous = word in _listed("writing verbs or nouns", "booking verbs or nouns")
        if word in _listed("writing verbs", "booking verbs") or (ambiguous and (place == 0 or joined)):
            return f'"{word}" in its name is a writing verb'
        if joined and parts[place - 1] != "to" and not (_is_wares(word) or word in _listed("catalogue verbs")):
            return f'"{parts[place - 1]} {word}" in its name may be a second action'
    return None


def _not_a_catalogue(parts: Sequence[str]) -> str | None:
    place = _verb_place(parts)
    # At the end of a name, "list" is as often a noun: `shuffle_list`, `wait_list`.
    if place is None or (0 < place == len(parts) - 1 and not _is_wares(parts[place - 1])):
        return "its name does not start with a catalogue verb such as search, list, get, buscar or listar"
    return None


def _private(parts: Sequence[str]) -> str | None:
    verb = _verb_place(parts)
    for word in (word for place, word in enumerate(parts) if place != verb):
        key = singular(word)
        nouns = {key, *(singular(key.removesuffix(ending)) for ending in _listed("glued endings"))}
        for heading, subject in _PRIVATE.items():
            if not nouns.isdisjoint(_nouns(heading)):
                return f'"{word}" in its name is about {subject}'
    return None


def _needs_arguments(input_schema: object) -> str | None:
    schema = read_object(input_schema)
    if schema.required:
        return "it requires " + ", ".join(name[:40] for name in schema.required[:8])
    return None if schema.may_be_empty else "its schema does not plainly allow a call without arguments"


def _verb_place(parts: Sequence[str]) -> int | None:
    if parts and parts[0] in _listed("opening catalogue verbs"):
        return 0
    return next((place for place, word in enumerate(parts) if word in _listed("catalogue verbs")), None)


def _is_wares(word: str) -> bool:
    return singular(word) != word or word in _nouns("wares")


@cache
def _listed(*headings: str) -> frozenset[str]:
    return frozenset(fold(word) for heading in headings for word in spellings("storefront", heading))


@cache
def _nouns(heading: str) -> frozenset[str]:
    return frozenset(map(singular, _listed(heading)))

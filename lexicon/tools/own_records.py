"""Finds the look-ups that list the account's own things, though no word of theirs says so.

`list_albums` may be a record shop's catalogue or somebody's photos. Its server tells which: a shop lets no visitor
`create_album`, and needs no login.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from lexicon.tools.requirements import Requirements
from lexicon.tools.tool_text import (
    MAX_DESCRIPTION_LENGTH,
    ToolText,
    before_preposition,
    find_phrase,
    is_plural,
    listed,
    nouns,
)
from lexicon.vocabulary.domains import named_domains
from lexicon.vocabulary.topics import is_listed, terms_in
from lexicon.words.identifiers import MAX_NAME_LENGTH
from lexicon.words.normalize import keys, name_parts, singular

ToolOutline = tuple[str, str, tuple[str, ...]]
"""A tool's name, its description and the names of its parameters."""


@dataclass(frozen=True, slots=True)
class ServerTraits:
    description: str = ""
    has_login: bool = False
    """The city calls it as somebody."""
    tools: tuple[ToolOutline, ...] = ()


def own_records_reason(text: ToolText, needs: Requirements, server: ServerTraits) -> str | None:
    """Returns why a look-up may show the account's own things, or None if nothing suggests it."""
    name = [singular(word) for word in text.name]
    is_search = not listed("searching verbs", "look-up endings").isdisjoint(text.name)
    is_of_wares = not nouns("wares", "on sale", "catalogues").isdisjoint(name)
    writer = next(filter(None, map(_writers(server.tools).get, name[-1:])), None)
    if writer and not is_of_wares and not needs.takes_a_place and (server.has_login or not is_search):
        return f"it lists what any caller can write with {writer}, and so somebody's own things"
    if needs.takes_a_criterion:
        return None
    is_held, is_own_time = not nouns("held").isdisjoint(name), not nouns("own time").isdisjoint(name)
    if is_held and is_own_time:
        return "it takes no place to search in, so it tells of somebody's own plans"
    if not needs.names and _ends_in_a_participle(text.name):
        return "it takes nothing to search for and tells what was done, so it may be about somebody's own things"
    is_done_to = any(word.endswith("ed") and word not in listed("public participles") for word in text.name)
    is_on_offer = is_of_wares and not (is_held or is_own_time)
    is_public = is_on_offer or not nouns("public information", "public topics").isdisjoint(name)
    if server.has_login and not is_search and (is_done_to or not is_public):
        return "it names nothing public and takes nothing to search for, so it may read the account of the city's login"
    is_beside_a_search = not needs.takes_anything and _has_a_search(server.tools)
    if is_beside_a_search and not (is_search or is_public or _names_a_catalogue(text.name)):
        return "it takes nothing and names nothing public, so it may show somebody's own things"
    return None


def _names_a_catalogue(name: Sequence[str]) -> bool:
    """Tells `get_toppings` and `coffee_info` from `HeavyRotation`."""
    words = " ".join(name)
    names_a_thing = any(map(is_listed, terms_in(words))) or any(map(is_plural, name)) or named_domains(keys(words))
    return bool(names_a_thing) or not listed("listing verbs", "information", "shop window").isdisjoint(name)


@lru_cache(maxsize=64)
def _has_a_search(tools: tuple[ToolOutline, ...]) -> bool:
    names = (name_parts(name[:MAX_NAME_LENGTH]) for name, _, parameters in tools if parameters)
    return not all(map(listed("searching verbs", "look-up endings").isdisjoint, names))


def _ends_in_a_participle(name: Sequence[str]) -> bool:
    """Tells `PoliciesHeld` and `books_checked_out` from `services_offered`."""
    words = [word for word in name if word not in ("out", "up", "in")]
    if len(words) < 2 or not is_plural(words[-2]) or words[-1] in listed("public participles"):
        return False
    return words[-1].endswith("ed") or words[-1] in listed("irregular participles")


@lru_cache(maxsize=64)
def _writers(tools: tuple[ToolOutline, ...]) -> dict[str, str]:
    """Returns, by noun, a tool that creates or changes such things without asking for its owner's secret."""
    writers = {}
    for name, description, parameters in tools:
        words = name_parts(name[:MAX_NAME_LENGTH])
        things = [word for word in before_preposition(words) if word not in listed("record verbs")]
        is_writer = not listed("record verbs").isdisjoint([*words[:1], *words[-1:]])
        if is_writer and things and not _is_guarded(description, parameters):
            writers[singular(things[-1])] = name
    return writers


def _is_guarded(description: str, parameters: Iterable[str]) -> bool:
    names = ([singular(part) for part in name_parts(name[:MAX_NAME_LENGTH])] for name in parameters)
    has_secret = any(find_phrase("secret parameters", name) for name in names)
    return has_secret or find_phrase("asks for a secret", keys(description[:MAX_DESCRIPTION_LENGTH])) is not None

"""Tells whether a tool is about people, somebody's own affairs, or the machine that it runs on."""

from collections.abc import Sequence
from functools import lru_cache

from lexicon.tools.requirements import Requirements
from lexicon.tools.tool_text import (
    MAX_DESCRIPTION_LENGTH,
    ToolText,
    base_form,
    find_phrase,
    listed,
    nouns,
    phrases,
)
from lexicon.vocabulary.domains import named_domains
from lexicon.words.normalize import keys, name_parts, singular

_SUBJECTS = {"people": "people", "dealings": "people's dealings", "secrets": "secrets or internals"}


def privacy_reason(text: ToolText, needs: Requirements, server_description: str) -> str | None:
    """Returns why the tool is private, or None if it is public."""
    is_search = not listed("searching verbs").isdisjoint([*text.name, *map(base_form, text.summary[:1])])
    verb = next((word for word in text.name if word in listed("catalogue verbs")), None)
    name = list(text.name)
    if verb:
        name.remove(verb)  # "consulta" is a verb once, and then an appointment
    # A description says "results" and "records" of anything, so there they tell nothing.
    described = [word for word in _head_phrase(text) if singular(word) not in nouns("dealings or facts")]
    is_of_wares = not nouns("wares").isdisjoint(map(singular, (*text.name, *text.summary)))
    public = nouns("public beside wares") if is_of_wares else frozenset[str]()
    if needs.takes_a_place:
        public |= nouns("public at a place")
    for place, phrase in (("name", name), ("description", described)):
        kept = [word for word in phrase if singular(word) not in public]
        found = _private_noun(kept, is_search=is_search)
        if found:
            return f'"{found[0]}" in its {place} is about {found[1]}'
    owner = find_phrase("signed in", text.description_keys) or _possessive(_head_phrase(text))
    is_on_sale = not nouns("on sale").isdisjoint(map(singular, text.name))
    owner = owner or _belonging(text.summary) or _holder(text.summary) or _unless_harmless("own doings", text.summary)
    owner = owner or (None if is_on_sale else _unless_harmless("never public", text.summary))
    if owner:
        return f'"{owner}" in its description is about somebody\'s own account or machine'
    own_doing = _unless_harmless("own doings", text.name)
    if own_doing:
        return f'"{own_doing}" in its name is about somebody\'s own account'
    is_of_a_public_topic = not nouns("public topics").isdisjoint(map(singular, text.summary))
    if not {"who", "quem"}.isdisjoint(text.summary[:2]) and not is_of_a_public_topic:
        return "its description asks who, which is about people"
    for parameter in needs.names:
        if _identifies_a_person(parameter):
            return f"it requires {parameter[:40]}, which is about a person or a machine"
    if _is_a_workplace_system(server_description):
        return "its server holds the work or the devices of whoever runs it"
    if _keeps_personal_affairs(server_description) and not is_on_sale:
        return "its server manages somebody's own affairs"
    return None


def _head_phrase(text: ToolText) -> Sequence[str]:
    """Returns the start of what the description looks up. A long list of fields may well end in "phone"."""
    # The third word shows what the first two mean in "Free appointment times" and "Directory of doctors".
    ends_in_an_offer = not nouns("offers").isdisjoint(map(singular, text.summary[2:3]))
    length = 3 if ends_in_an_offer or not listed("of").isdisjoint(text.summary[1:2]) else 2
    start = text.direct_object[:5] if text.opens_with_verb else text.summary[:length]
    listing_words = listed("information", "catalogue verbs", "glued endings", "dealings or facts")
    for position, word in enumerate(start):
        is_participle = position > 1 and word.endswith(("ing", "ndo")) and position < len(start) - 1
        is_of_a_thing = word in ("of", "de") and position > 0 and start[position - 1] not in listing_words
        if word in listed("conjunctions") or is_participle or is_of_a_thing:
            return start[:position]
    return start


def _private_noun(phrase: Sequence[str], *, is_search: bool) -> tuple[str, str] | None:
    """Returns the first private word, and what it is about."""
    phrase_keys = [singular(word) for word in phrase]
    harmless = _harmless_positions(phrase_keys)
    for position, key in enumerate(phrase_keys):
        if position in harmless or _is_on_offer(phrase_keys, position, is_search=is_search):
            continue
        forms = {key, *(singular(key.removesuffix(ending)) for ending in listed("glued endings"))}
        for heading, subject in _SUBJECTS.items():
            if not forms.isdisjoint(nouns(heading)):
                return phrase[position], subject
    return None


def _is_on_offer(phrase_keys: Sequence[str], position: int, *, is_search: bool) -> bool:
    """Tells whether a word for people's dealings here names something that is open to all."""
    key, before, after = phrase_keys[position], phrase_keys[:position], phrase_keys[position + 1 :]
    if key == "directory":  # of doctors, and not of files
        return any(not found.is_ambiguous for found in named_domains(phrase_keys))
    if key not in nouns("dealings"):
        return False
    if key in nouns("dealings or facts") and not nouns("public topics").isdisjoint(before[-2:]):
        return True
    if is_search and key in nouns("dealings or wares"):
        return True
    return not nouns("offers").isdisjoint(after[:1]) or "available" in before[-1:]


def _possessive(direct_object: Sequence[str]) -> str | None:
    object_keys = [singular(word) for word in direct_object]
    for start, end, _ in phrases("possessives").scan(object_keys):
        if nouns("wishes").isdisjoint(object_keys[end : end + 1]):
            return " ".join(direct_object[start : end + 1]).replace(" s ", "'s ")
    return None


def _belonging(summary: Sequence[str]) -> str | None:
    summary_keys = [singular(word) for word in summary]
    for start, end, _ in phrases("possessives").scan(summary_keys):
        if not nouns("belongings", "dealings", "secrets").isdisjoint(summary_keys[end : end + 1]):
            return " ".join(summary[start : end + 1]).replace(" s ", "'s ")
    return None


def _holder(summary: Sequence[str]) -> str | None:
    """Finds the person in "the policies that the customer holds"."""
    for article, person, verb in zip(summary, summary[1:], summary[2:], strict=False):
        if article == "the" and person in nouns("people") and verb in listed("holding verbs"):
            return f"the {person} {verb}"
    return None


def _unless_harmless(heading: str, words: Sequence[str]) -> str | None:
    """Returns the first phrase of a list that the words hold outside any harmless phrase."""
    word_keys = [singular(word) for word in words]
    harmless = _harmless_positions(word_keys)
    mentions = phrases(heading).scan(word_keys)
    return next((found[0] for start, _, found in mentions if start not in harmless), None)


def _harmless_positions(phrase_keys: Sequence[str]) -> set[int]:
    return {at for start, end, _ in phrases("harmless phrases").scan(phrase_keys) for at in range(start, end)}


def _identifies_a_person(parameter: str) -> bool:
    parts = [singular(part) for part in name_parts(parameter[:128])]
    named = [part for part in parts if part not in nouns("identifying") or part == "path"]
    is_a_count = parts[:1] in (["number"], ["num"], ["numero"]) or parameter.endswith("s")
    return (
        bool(named) and named[-1] in nouns("private parameters") and not is_a_count and not _harmless_positions(parts)
    )


@lru_cache(maxsize=1024)
def _is_a_workplace_system(server_description: str) -> bool:
    return find_phrase("workplace systems", keys(server_description[:MAX_DESCRIPTION_LENGTH])) is not None


@lru_cache(maxsize=1024)
def _keeps_personal_affairs(server_description: str) -> bool:
    said = keys(server_description[:MAX_DESCRIPTION_LENGTH])
    if _unless_harmless("personal servers", said):
        return True
    for position, key in enumerate(said):
        nearby = said[max(0, position - 4) : position + 4]
        if key in nouns("managing") and not nouns("personal", "personal things").isdisjoint(nearby):
            return nouns("bookings").isdisjoint(said[position + 1 : position + 3])
    return False

"""Reads what calling a tool does from its annotations, its name and its description.

Any of the three can show that a tool writes. It only looks if one of them says so and none disagrees.
"""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from lexicon.tools.requirements import Requirements
from lexicon.tools.tool_text import (
    ToolText,
    base_form,
    before_preposition,
    find_phrase,
    is_plural,
    listed,
    nouns,
    phrases,
)
from lexicon.tools.verbless import is_verbless_look_up
from lexicon.words.normalize import singular


class Effect(StrEnum):
    LOOKS_UP = "looks_up"
    BOOKS = "books"
    CANCELS = "cancels"
    CHANGES = "changes"
    UNKNOWN = "unknown"


class Evidence(NamedTuple):
    effect: Effect
    reason: str

    @property
    def writes(self) -> bool:
        return self.effect not in (Effect.LOOKS_UP, Effect.UNKNOWN)


_NO_EVIDENCE = Evidence(
    Effect.UNKNOWN,
    "neither its name nor its description starts with a catalogue verb such as search, list, get, buscar or listar",
)
_VERBLESS = Evidence(Effect.LOOKS_UP, "its name is of something to read, and its description agrees")
_DOES = {Effect.BOOKS: "books", Effect.CANCELS: "cancels", Effect.CHANGES: "changes something"}


def read_effect(text: ToolText, annotations: Mapping[str, object], requirements: Requirements) -> Evidence:
    """Returns the effect and its evidence. What a tool requires tells `get_ticket(id)` from `get_ticket(show, day)`."""
    read_only = annotations.get("readOnlyHint") is True
    described = _described_effect(text)
    named = _named_effect(text.name, is_described_as_look_up=described.effect is Effect.LOOKS_UP)
    if read_only and named.effect is Effect.BOOKS:
        return Evidence(Effect.UNKNOWN, f"it is annotated as read-only, but {named.reason}")
    if named.effect is Effect.BOOKS and _writes_a_personal_thing(text):
        return Evidence(Effect.CHANGES, named.reason)
    if named.writes:
        is_vague = named.effect is Effect.CHANGES and text.name[0] in listed("getting verbs", "making verbs")
        return described if is_vague and described.writes else named
    if described.effect in (Effect.BOOKS, Effect.CANCELS):
        return described
    if not read_only and not requirements.takes_bare_id and _books_by_getting(text, described):
        return Evidence(Effect.BOOKS, "to get such a thing is to book it")
    if described.writes:
        return described
    annotation = _writing_annotation(annotations)
    if annotation:
        return Evidence(Effect.CHANGES, f"it is annotated as writing ({annotation})")
    if not read_only and _opens_with_unknown_verb(text) and not listed("weak verbs").isdisjoint(text.name[:1]):
        return Evidence(Effect.UNKNOWN, f'its description opens with "{text.summary[0]}", which may be an action')
    if Effect.LOOKS_UP in (named.effect, described.effect):
        hidden_action = None if read_only else _action_on_one_thing(text, requirements)
        return hidden_action or (named if named.effect is Effect.LOOKS_UP else described)
    if read_only:
        return Evidence(Effect.LOOKS_UP, "it is annotated as read-only")
    return _VERBLESS if is_verbless_look_up(text) else _NO_EVIDENCE


def _action_on_one_thing(text: ToolText, requirements: Requirements) -> Evidence | None:
    """Finds the action behind a verb that may only look: "See the dentist", "Select a seat", "Get picked up"."""
    if not text.summary:
        return None
    verb, thing = base_form(text.summary[0]), text.direct_object
    if verb in listed("getting verbs") and _gets_something_done(text.summary[1:], thing):
        return Evidence(Effect.CHANGES, f'its description says that it gets something done ("{text.summary[0]}")')
    is_one_thing = not any(map(is_plural, thing[-1:]))
    if not nouns("hailed").isdisjoint(thing[-1:]) and listed("of").isdisjoint(thing):
        return Evidence(Effect.BOOKS, f'to "{verb}" one {thing[-1]} is to call it')
    if not listed("searching verbs", "listing verbs").isdisjoint(text.name):
        return None
    doubt = Evidence(Effect.UNKNOWN, f'to "{verb}" one thing may be an action')
    is_a_search = not listed("search criteria").isdisjoint(text.summary)
    if verb in listed("choosing verbs") and not is_a_search and not _names_a_look_up(text.name):
        return doubt
    is_a_question = not listed("question words").isdisjoint(text.summary[1:3])  # "Check when the film is on"
    if is_a_question or not nouns("information", "availability").isdisjoint(map(singular, (*text.name, *thing))):
        return None
    if verb in listed("getting verbs") and not requirements.counted.isdisjoint(map(singular, thing[-1:])):
        return Evidence(Effect.BOOKS, "it gets as many as it is told to")
    if is_one_thing and requirements.names_an_item and requirements.takes_a_moment:
        return Evidence(Effect.BOOKS, "it requires one item and a day or an hour, and names nothing to read")
    is_for_a_party = requirements.takes_a_party and not requirements.takes_a_place
    if is_one_thing and is_for_a_party and verb in listed("getting verbs", "viewing verbs"):
        return Evidence(Effect.BOOKS, "it gets one thing for a party, and names nothing to read")
    is_undergone = verb in listed("viewing verbs") and is_one_thing and not nouns("undergone").isdisjoint(thing)
    plays_back = requirements.takes_playback or find_phrase("playback", text.description_keys)
    is_played = plays_back and not nouns("media").isdisjoint(text.summary)
    return doubt if is_played or (is_undergone and not is_a_search) else None


def _gets_something_done(rest: Sequence[str], thing: Sequence[str]) -> bool:
    """Tells "Get seated" and "Get the film started" from "Get featured films" and "Get films released in May"."""
    words = [word for word in thing if word not in ("up", "and")]
    if not words:
        return rest[:1] in (("in",), ("on",))
    is_passive = all(word.endswith("ed") or word in listed("results of getting") for word in words)
    return is_passive or (words[-1] in listed("results of getting") and not any(map(is_plural, words)))


def _opens_with_unknown_verb(text: ToolText) -> bool:
    is_known = text.opens_with_verb or not listed("describing openings").isdisjoint(text.summary[:1])
    return not is_known and _has_object(text.summary)


def _writes_a_personal_thing(text: ToolText) -> bool:
    """Tells whether what is "scheduled" is an entry in a calendar, an alarm or the like, and so no booking."""
    return not nouns("personal things").isdisjoint(map(singular, (*text.name, *text.direct_object)))


def _writing_annotation(annotations: Mapping[str, object]) -> str | None:
    read_only = annotations.get("readOnlyHint")
    if read_only not in (None, True):
        return "readOnlyHint is not true"
    # MCP gives destructiveHint no meaning on a read-only tool, and some SDKs set it by default.
    if read_only is None and annotations.get("destructiveHint"):
        return "destructiveHint is true"
    return None


def _named_effect(name: Sequence[str], *, is_described_as_look_up: bool) -> Evidence:
    if _opens_with_writing_phrase(name):
        return Evidence(Effect.CHANGES, f'"{" ".join(name[:2])}" in its name is a writing verb')
    if _opens_with_adjective(name) and len(name) == 2:
        return _NO_EVIDENCE
    looks_up = _names_a_look_up(name)
    for position, word in enumerate(name):
        previous = name[position - 1] if position else None
        is_joined = previous in listed("conjunctions")
        # In `find_home_to_rent_or_buy`, "buy" is no more an action than "rent" is.
        continues_a_purpose = position > 2 and name[position - 3] in listed("prepositions")
        is_second_action = is_joined and previous != "to" and not continues_a_purpose
        is_noun = word in listed("booking verbs that are wares", "booking verbs or nouns") and not is_second_action
        describes_information = position > 0 and name[position + 1 :] == name[-1:] and name[-1] in listed("information")
        is_named_as_look_up = looks_up or describes_information
        signs_of_a_noun = is_named_as_look_up + is_described_as_look_up + (previous in listed("prepositions"))
        if is_noun and signs_of_a_noun >= 2:
            continue
        effect = _effect_of_verb(word, name[position + 1 :], may_be_noun=position > 0 and not is_joined)
        if effect:
            return Evidence(_plain_effect(effect, name, position), f'"{word}" in its name is a writing verb')
        if is_second_action and not (_is_wares(word) or word in listed("catalogue verbs") or is_described_as_look_up):
            return Evidence(Effect.CHANGES, f'"{previous} {word}" in its name may be a second action')
    return Evidence(Effect.LOOKS_UP, "its name says that it looks something up") if looks_up else _NO_EVIDENCE


def _opens_with_writing_phrase(words: Sequence[str]) -> bool:
    """Tells "check in" from "check in times", which are only looked up."""
    found = next(phrases("writing phrases").starting_at(words, 0), None)
    return found is not None and nouns("offers", "information").isdisjoint(map(singular, words[found[0] :][:1]))


def _opens_with_adjective(words: Sequence[str]) -> bool:
    """Tells "open appointment slots" and "new releases" from "open account" and "new booking"."""
    plurals = (word for word in words[1:3] if is_plural(word) and words[1] not in listed("articles"))
    return any(any(phrases("describing phrases").starting_at([words[0], singular(word)], 0)) for word in plurals)


def _opens_with_booking_phrase(verb: str, rest: Sequence[str]) -> bool:
    return any(phrases("booking phrases").starting_at((verb, *rest[:3]), 0))


def _plain_effect(effect: Effect, name: Sequence[str], position: int) -> Effect:
    """Corrects the effect where the booking word is a noun: `order_status`, `book_delete`, `get_order`."""
    if effect is Effect.CHANGES:
        return effect
    rest = name[position + 1 :]
    if position == 0 and name[0] in listed("booking verbs") and tuple(map(singular, rest)) == ("slot",):
        return effect
    if not listed("cancelling verbs").isdisjoint(rest):
        return Effect.CANCELS
    other_verbs = listed("catalogue verbs", "writing verbs", "about bookings")
    follows_a_verb = not other_verbs.isdisjoint(name[:position]) and name[position - 1] not in listed("conjunctions")
    is_noun = follows_a_verb or not (other_verbs - listed("bookings")).isdisjoint(rest)
    return Effect.CHANGES if is_noun else effect


def _effect_of_verb(verb: str, rest: Sequence[str], *, may_be_noun: bool) -> Effect | None:
    """Returns what a writing verb does to the words after it, or None if it is no such verb."""
    of_a_booking = any(singular(noun) in nouns("bookings") for noun in (*rest[:1], *rest[-1:]))
    if verb in listed("cancelling verbs") or (verb in listed("removing verbs") and of_a_booking):
        return Effect.CANCELS
    if _opens_with_booking_phrase(verb, rest):
        return Effect.BOOKS
    if verb in listed("booking verbs") or (verb in listed("making verbs") and of_a_booking and not may_be_noun):
        return Effect.BOOKS
    if verb in listed("writing verbs"):
        return Effect.BOOKS if verb in listed("making verbs") and of_a_booking else Effect.CHANGES
    if may_be_noun:
        return None
    if verb in listed("booking verbs or nouns"):
        return Effect.BOOKS if rest else Effect.CHANGES
    return Effect.CHANGES if verb in listed("writing verbs or nouns") else None


def _names_a_look_up(name: Sequence[str]) -> bool:
    if not name:
        return False
    if name[0] in listed("opening catalogue verbs") or not listed("catalogue verbs").isdisjoint(name[:-1] or name):
        return True
    # At the end of a name, "list" is as often a noun: `shuffle_list`, `wait_list`.
    ends_as_one = name[-1] in listed("catalogue verbs", "information")
    return ends_as_one and len(name) > 1 and (_is_wares(name[-2]) or name[-1] in listed("look-up endings"))


def _is_wares(word: str) -> bool:
    return is_plural(word) or word in nouns("wares")


def _described_effect(text: ToolText) -> Evidence:
    if not text.summary:
        return _NO_EVIDENCE
    verb = base_form(text.summary[0])
    looks_up = verb in listed("catalogue verbs", "opening catalogue verbs", "describing verbs")
    looks_up = looks_up or text.summary[0] in listed("describing openings") or _opens_with_adjective(text.summary)
    if _opens_with_booking_phrase(verb, text.summary[1:]):
        return Evidence(Effect.BOOKS, f'its description says that it books ("{" ".join(text.summary[:3])}")')
    plays = verb in listed("viewing verbs") and not listed("media").isdisjoint(text.direct_object[-1:])
    if (plays and len(text.direct_object) <= 3) or _opens_with_writing_phrase(text.summary):
        return Evidence(Effect.CHANGES, f'its description says that it changes something ("{text.summary[0]}")')
    starts = [] if looks_up else [text.summary]
    for clause in [*starts, *_further_actions(text)]:
        effect = _effect_of_clause(clause)
        if effect:
            return Evidence(effect, f'its description says that it {_DOES[effect]} ("{clause[0]}")')
    return Evidence(Effect.LOOKS_UP, "its description says that it looks something up") if looks_up else _NO_EVIDENCE


def _effect_of_clause(clause: Sequence[str]) -> Effect | None:
    verb = base_form(clause[0])
    direct_object = before_preposition(clause[1:])
    effect = _effect_of_verb(verb, direct_object or clause[1:2], may_be_noun=False)
    if effect and (verb in listed("booking verbs or nouns") or _gets_a_booking([verb], direct_object)):
        return Effect.BOOKS
    return effect


def _further_actions(text: ToolText) -> list[Sequence[str]]:
    """Returns the clauses that add an action: "Search and book…", "…and reserves it", "Also sends a receipt"."""
    summary = text.summary
    clauses: list[Sequence[str]] = []
    for position, word in enumerate(summary[:-1]):
        if word in listed("conjunctions") and word != "to":
            clause = summary[position + 1 :]
            # A second verb agrees with the first, so in "Find concerts and plays that are on" there is none.
            is_a_noun = text.opens_with_verb and is_plural(clause[0]) and not summary[0].endswith("s")
            if not is_a_noun and (position == 1 or _has_object(clause) or clause[0] in listed("writing verbs")):
                clauses.append(clause)
    # A later sentence in the imperative tells the caller what to do next. One in the third person tells of the tool.
    clauses += [later for later in text.sentences[1:] if later[0].endswith("s") and _has_object(later)]
    return [clause for clause in clauses if base_form(clause[0]) not in listed("describing verbs", "catalogue verbs")]


def _has_object(clause: Sequence[str]) -> bool:
    return len(clause) > 1 and clause[1] in listed("articles")


def _books_by_getting(text: ToolText, described: Evidence) -> bool:
    if _gets_a_booking(text.summary[:1], text.direct_object):
        return True
    says_more = described.effect is Effect.LOOKS_UP and bool(text.direct_object)
    return not says_more and _gets_a_booking(text.name[:1], before_preposition(text.name[1:]))


def _gets_a_booking(verb: Sequence[str], direct_object: Sequence[str]) -> bool:
    """Tells "Get two bus tickets" from "Get a list of tickets" and "Get available tickets"."""
    if not (verb and direct_object and base_form(verb[0]) in listed("getting verbs")):
        return False
    listing_words = listed("information", "describing openings", "catalogue verbs", "possessives")
    is_listing = not listing_words.isdisjoint(direct_object)
    head = direct_object[-1]
    is_one_or_tickets = not is_plural(head) or singular(head) in nouns("booked by the handful")
    return singular(head) in nouns("booked by getting") and is_one_or_tickets and not is_listing

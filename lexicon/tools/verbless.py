"""Recognises a look-up that is named and described with no verb: `opening_hours`, "Opening hours for each day"."""

from collections.abc import Sequence

from lexicon.tools.tool_text import ToolText, is_plural, listed, nouns
from lexicon.vocabulary.domains import named_domains
from lexicon.vocabulary.topics import group, topics_in
from lexicon.words.normalize import singular


def is_verbless_look_up(text: ToolText) -> bool:
    """Tells whether the name is of something to read, and the description agrees.

    An unknown first word may be a verb: `bump_prices`, "Bump prices", is no such look-up, and `room_prices` is.
    """
    if not text.name or not text.summary or _may_open_with_a_verb(text.summary, text.name):
        return False
    first, last = text.name[0], text.name[-1]
    name_keys = set(map(singular, text.name))
    if name_keys & nouns("booked by getting", "bookings") and name_keys.isdisjoint(nouns("information")):
        return False
    is_whole_or_of = len(text.name) == 1 or text.name[1] in listed("of")
    head = last if first in listed("describing openings") else first  # `nearest_stations`, `linhas_de_onibus`
    if is_plural(head) or (singular(first) in nouns("information") and is_whole_or_of):
        return True
    is_information = singular(last) in nouns("information") or (is_plural(last) and singular(last) in nouns("wares"))
    return is_information and (_is_a_noun(first) or _is_a_noun(text.summary[0]))


def _may_open_with_a_verb(summary: Sequence[str], name: Sequence[str]) -> bool:
    """Tells "Waters the plants" and "Waters plants" from "Days of collection" and "Branches and ATMs"."""
    first, second = summary[0], summary[1] if len(summary) > 1 else "of"
    if first in listed("articles"):
        return False
    if second in listed("articles") and second != "this":
        return True
    is_linked = second in listed("prepositions", "conjunctions", "of")
    return is_plural(first) and not is_linked and first != name[0] and not _is_a_noun(first)


def _is_a_noun(word: str) -> bool:
    key = singular(word)
    is_listed = key in nouns("wares", "information", "public topics", "offers", "describing openings", "availability")
    return is_listed or bool(topics_in(word) & group("things", "properties", "counted") or named_domains([key]))

"""Says what a tool is: its effect, whether it is private, and what it requires.

>>> classify("GetRide", "Call a taxi", {"required": ["destination"]}).effect
<Effect.BOOKS: 'books'>

What the city may do with each kind of tool is in `orchestrator/tools/policies.py`.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from lexicon.tools.effect import Effect, read_effect
from lexicon.tools.own_records import ServerTraits, own_records_reason
from lexicon.tools.privacy import privacy_reason
from lexicon.tools.requirements import read_requirements
from lexicon.tools.tool_text import ToolText, find_phrase, nouns, phrases, read_tool_text
from lexicon.words.identifiers import MAX_NAME_LENGTH
from lexicon.words.normalize import singular

_UNKNOWN_SERVER = ServerTraits()


@dataclass(frozen=True, slots=True)
class Classification:
    effect: Effect
    reason: str
    """Why it is a storefront, or why not."""
    private: bool = False
    """It is about people, the signed-in account or a machine. Only look-ups are judged for this."""
    required: tuple[str, ...] = ()
    follow_up: bool = False
    """It requires something that only another tool can give, such as an id."""
    wants_secret: bool = False
    """It requires its owner's secret, or a card number."""
    availability: bool = False
    """It looks up free times or places."""

    @property
    def is_public_look_up(self) -> bool:
        return self.effect is Effect.LOOKS_UP and not self.private and not self.wants_secret

    @property
    def storefront(self) -> bool:
        return self.is_public_look_up and not self.follow_up


def classify(
    name: str,
    description: str = "",
    input_schema: object = None,
    annotations: Mapping[str, object] | None = None,
    *,
    server: ServerTraits = _UNKNOWN_SERVER,
    supplied: Collection[str] = (),
) -> Classification:
    """Classifies one tool. `supplied` names the arguments that always have a value, such as those of a hint."""
    if len(name) > MAX_NAME_LENGTH:
        return Classification(Effect.UNKNOWN, f"its name is longer than {MAX_NAME_LENGTH} characters")
    text = read_tool_text(name, description)
    needs = read_requirements(input_schema, supplied)
    effect, reason = read_effect(text, annotations or {}, needs)
    wants_secret = needs.secret is not None or _asks_for_a_secret(text)
    if effect is not Effect.LOOKS_UP:
        follow_up = needs.identifier is not None
        return Classification(effect, reason, required=needs.names, follow_up=follow_up, wants_secret=wants_secret)

    private = privacy_reason(text, needs, server.description) or own_records_reason(text, needs, server)
    availability = _is_about_availability(text)
    follow_up_reason = None
    if needs.identifier:
        follow_up_reason = f"it requires {needs.identifier[:40]}, which comes from another tool's result"
    elif needs.accepts_id and not supplied and (availability or _is_about_one_item(text)):
        follow_up_reason = "it is about one item, whose id comes from another tool's result"
    elif find_phrase("by identifier", [singular(word) for word in text.summary]):
        follow_up_reason = "it looks up by an id, which comes from another tool's result"
    elif not needs.is_readable:
        follow_up_reason = "its schema does not plainly say what it requires"
    secret_reason = "it requires a secret" if wants_secret else None
    return Classification(
        effect,
        private or secret_reason or follow_up_reason or reason,
        private=private is not None,
        required=needs.names,
        follow_up=follow_up_reason is not None,
        wants_secret=wants_secret,
        availability=availability,
    )


def _asks_for_a_secret(text: ToolText) -> bool:
    said = text.description_keys
    mentions = phrases("asks for a secret").scan(said)
    return any(nouns("negations").isdisjoint(said[max(0, start - 3) : start]) for start, _, _ in mentions)


def _is_about_availability(text: ToolText) -> bool:
    name_and_object = [singular(word) for word in (*text.name, *text.direct_object)]
    return find_phrase("availability", name_and_object) is not None


def _is_about_one_item(text: ToolText) -> bool:
    return not nouns("details").isdisjoint(map(singular, text.name))

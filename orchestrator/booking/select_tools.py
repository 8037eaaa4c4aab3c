"""Chooses which of an entity's tools book a pick, in which order, and which one cancels it.

Most entities book in one call. Others hold a place and then confirm it, or fill a cart and then give a checkout link.
The city goes as far as it can without a payment.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from lexicon.tools.arguments import Parameter
from lexicon.tools.effect import Effect
from lexicon.vocabulary.topics import topics_in
from orchestrator.booking.fields import last_key, names_a_booking
from orchestrator.booking.tool_form import ToolForm
from orchestrator.booking.words import is_listed, mentions, name_words, subject_words, telling_words, text_words
from orchestrator.client import EntityTool
from orchestrator.records.entity import Entity
from orchestrator.tools.pinning import is_held
from orchestrator.tools.policies import classify_tool, may_cancel_with, may_offer_booking

_DESCRIPTION_READ = 200


@dataclass(frozen=True, slots=True)
class ChainedCall:
    """One call in the chain that books a pick."""

    form: ToolForm
    from_reply: list[Parameter] = field(default_factory=list)
    """The ids that an earlier call's reply gives."""


def may_send(entity: Entity, tool: EntityTool) -> bool:
    """Tells whether a confirmed booking may call the tool: it books, fills a cart or gives a link, and never pays."""
    if gives_a_link(tool):
        return _is_for_visitors(entity, tool)
    if mentions(name_words(tool.name), "paying words"):
        return False
    finishes = _is_named(tool, "confirming verbs", "booking nouns")
    is_part_of_booking = finishes or fills_a_cart(tool) or takes_a_place(tool)
    return may_offer_booking(entity, tool) or (is_part_of_booking and _writes_for_visitors(entity, tool))


def may_undo_with(entity: Entity, tool: EntityTool) -> bool:
    """Tells whether a booking may be cancelled with the tool. `void_tickets` may, but never a bare `delete`."""
    says_so = mentions(text_words(tool.description)[:2], "cancelling phrases")
    takes_a_booking = any(map(names_a_booking, classify_tool(entity, tool).required))
    is_of_a_booking = bool(_nouns(tool)) and _is_named(tool, "cancelling verbs", "booking nouns")
    undoes = mentions(name_words(tool.name), "cancelling verbs") and (says_so or takes_a_booking or is_of_a_booking)
    return may_cancel_with(entity, tool) or (undoes and _writes_for_visitors(entity, tool))


def gives_a_link(tool: EntityTool) -> bool:
    """Tells whether the tool only makes the link to book or to pay at, as `get_checkout_url` does."""
    is_for_booking = mentions(name_words(tool.name), "booking nouns", "paying words")
    return is_for_booking and _is_named(tool, "link nouns", "link verbs", "booking nouns", "paying words")


def fills_a_cart(tool: EntityTool) -> bool:
    return len(telling_words(tool.name)) > 1 and _is_named(tool, "cart verbs", "checkout nouns", "cart parts")


def takes_a_place(tool: EntityTool) -> bool:
    """Tells whether the tool books under a name that does not plainly say so: `lock_seats`, `bookings.create`."""
    words = name_words(tool.name)
    is_made_last = len(words) == 2 and is_listed(words[:1], "booking nouns") and is_listed(words[1:], "making verbs")
    is_begun = len(words) == 2 and is_listed(words[:1], "holding verbs") and is_listed(words[1:], "booking nouns")
    return is_made_last or is_begun or is_listed(words, "other booking names")


def is_second_call(form: ToolForm) -> bool:
    """Tells whether the tool only finishes what another one started, as `confirm_hold(hold_id)` does."""
    finishes = mentions(name_words(form.tool.name), "confirming verbs")
    return finishes and bool(_handles(form, ()))


def chain_around(main: ToolForm, taken: Sequence[str], forms: Sequence[ToolForm]) -> list[ChainedCall]:
    """Returns the calls that book with `main`, whose `taken` parameters the item fills."""
    others = [form for form in forms if form.tool is not main.tool]
    chain = [ChainedCall(main)]
    carts = [each for each in _handles(main, ()) if each.name not in taken and subject_words(each.name)]
    opener = next((form for form in others if _opens(form, carts)), None)
    if opener:
        chain = [ChainedCall(opener), ChainedCall(main, carts)]
    if opener or _only_holds(main, others):
        finishers = [form for form in others if _finishes(form, main)]
        if finishers:
            finisher = max(finishers, key=lambda form: _shared_topics(form.tool.name, main.tool.name))
            chain.append(ChainedCall(finisher, _handles(finisher, name_words(main.tool.name))))
    return chain


def cancelling_tool(entity: Entity, tools: Sequence[EntityTool], chain: Sequence[ToolForm]) -> str | None:
    """Returns the tool that cancels what the chain books. One that cancels something else is never taken."""
    if not chain:
        return None
    last = chain[-1]
    booked = " ".join([*(form.tool.name for form in chain), *(parameter.name for parameter in last.ids)])
    booked_words = name_words(booked)
    about = topics_in(f"{booked} {last.tool.description[:_DESCRIPTION_READ]}")
    items = subject_words(" ".join(parameter.name for parameter in last.ids))
    scores: dict[str, tuple[int, ...]] = {}
    for tool in tools:
        nouns = _nouns(tool)
        is_related = all(
            word in booked_words or is_listed([word], "booking nouns") or topics_in(word) & about for word in nouns
        )
        if may_undo_with(entity, tool) and is_related:
            shared = (_shared_topics(" ".join(nouns), text) for text in (last.tool.name, booked))
            is_for_a_hold = mentions(nouns, "holding verbs") and len(chain) > 1
            is_for_the_item = not items.isdisjoint(nouns) and not mentions(nouns, "booking nouns")
            scores[tool.name] = (
                not is_for_a_hold,
                not is_for_the_item,
                not mentions(name_words(tool.name), "refunding verbs"),
                *shared,
                len(topics_in(" ".join(nouns)) & about),
            )
    return max(scores, key=scores.__getitem__, default=None)


def _opens(form: ToolForm, carts: Sequence[Parameter]) -> bool:
    """Tells whether the tool makes the empty cart or order whose id these parameters take."""
    nouns = set(name_words(form.tool.name))
    is_named_so = mentions(list(nouns), "opening verbs") and any(
        subject_words(last_key(cart.name)) <= nouns for cart in carts
    )
    return is_named_so and not _handles(form, ()) and not gives_a_link(form.tool)


def _only_holds(main: ToolForm, others: Sequence[ToolForm]) -> bool:
    """An entity's `confirm_booking` may be for its owner, so it follows only a tool that says that it just holds."""
    description = main.tool.description[: 3 * _DESCRIPTION_READ]
    names_a_finisher = any(form.tool.name in description for form in others if is_second_call(form))
    says_so = mentions(text_words(description), "holding phrases")
    return names_a_finisher or says_so or mentions(name_words(main.tool.name), "holding verbs")


def _finishes(form: ToolForm, main: ToolForm) -> bool:
    handles = _handles(form, name_words(main.tool.name))
    required = [name_words(parameter.name) for parameter in form.parameters if parameter.required]
    pays = any(mentions(words, "paying words") for words in required)
    if pays or mentions(text_words(form.tool.description[:_DESCRIPTION_READ]), "charging phrases"):
        return False
    takes_a_hold = any(mentions(name_words(parameter.name), "holding verbs") for parameter in handles)
    is_named_so = mentions(name_words(form.tool.name), "confirming verbs")
    is_an_opener = mentions(name_words(form.tool.name), "holding verbs") and not is_named_so
    takes_only_handles = len(handles) == len(form.required_ids)
    ends_it = is_named_so or gives_a_link(form.tool)
    return not is_an_opener and not fills_a_cart(form.tool) and (takes_a_hold or (ends_it and takes_only_handles))


def _handles(form: ToolForm, nouns: Sequence[str]) -> list[Parameter]:
    """Returns the required ids that name a hold, a cart or a booking rather than an item."""

    def is_handle(word: str) -> bool:
        return word in nouns or mentions([word], "booking nouns", "holding verbs")

    return [
        parameter
        for parameter in form.required_ids
        if all(map(is_handle, subject_words(last_key(parameter.name)))) and 0 not in parameter.path
    ]


def _is_named(tool: EntityTool, needed: str, *allowed: str) -> bool:
    """Tells whether the tool's name has a word of the first list, and otherwise only words of the others."""
    words = telling_words(tool.name)
    return mentions(words, needed) and all(mentions([word], needed, *allowed) for word in words)


def _nouns(tool: EntityTool) -> list[str]:
    return [word for word in subject_words(tool.name) if not is_listed([word], "cancelling verbs")]


def _is_for_visitors(entity: Entity, tool: EntityTool) -> bool:
    return not classify_tool(entity, tool).wants_secret and not is_held(entity, tool)


def _writes_for_visitors(entity: Entity, tool: EntityTool) -> bool:
    return classify_tool(entity, tool).effect in (Effect.CHANGES, Effect.UNKNOWN) and _is_for_visitors(entity, tool)


def _shared_topics(one: str, other: str) -> int:
    return len(topics_in(one) & topics_in(other))

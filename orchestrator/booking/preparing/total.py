"""What a booking costs the whole party."""

from collections.abc import Sequence

from lexicon.sentences.request import Slots
from lexicon.tools.arguments import missing_of
from orchestrator.booking.preparing.draft import Draft
from orchestrator.booking.preparing.filler import is_quantity
from orchestrator.booking.state import Total
from orchestrator.booking.words import mentions, name_words
from orchestrator.results.shares import Stay


def total_of(drafts: Sequence[Draft], currency: str) -> Total | None:
    """Returns None if a price is unknown or currencies differ. `currency` is that of a booking which costs nothing."""
    amounts = [_amount(draft) for draft in drafts]
    currencies = {draft.pick.item.currency for draft in drafts if draft.pick.item and draft.pick.item.price}
    if None in amounts or len(currencies) > 1:
        return None
    return Total(amount=round(sum(filter(None, amounts)), 2), currency=next(iter(currencies), None) or currency)


def _amount(draft: Draft) -> float | None:
    """Returns what the step costs the whole party, by the quantity or the party size that is sent."""
    item = draft.pick.item
    if item is None or item.price is None or draft.price_factor is None:
        return None
    if draft.main and mentions(name_words(draft.main.tool), "viewings"):
        return None
    if any(len({choice.price for choice in each.choices}) > 1 for each in draft.open_choices):
        return None
    bindings = draft.main.bindings if draft.main else ()
    counts = [binding for binding in bindings if is_quantity(binding.parameter) or binding.concept == "people"]
    if item.price_unit in ("person", "item") and missing_of(counts):
        return None
    quantities = [binding.value for binding in counts if is_quantity(binding.parameter)]
    quantity = next((value for value in quantities if isinstance(value, int)), None)
    if quantity and item.price_unit in ("person", "item"):
        return item.price * quantity * draft.price_factor
    if item.price_unit in ("night", "day") and item.total_price is None and not _has_length(draft.request.slots):
        return None
    return Stay.of(draft.request.slots).total_of([item]) * draft.price_factor


def _has_length(slots: Slots) -> bool:
    return slots.nights is not None or slots.end_date is not None

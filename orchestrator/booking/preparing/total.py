"""Works out what a booking costs the whole party."""

from collections.abc import Sequence
from dataclasses import replace

from lexicon.sentences.request import Slots
from lexicon.tools.arguments import Binding, missing_of
from orchestrator.booking.fields import flatten
from orchestrator.booking.preparing.draft import Draft
from orchestrator.booking.preparing.filler import is_quantity
from orchestrator.booking.state import Total
from orchestrator.booking.words import mentions, name_words
from orchestrator.parsing.item import Item
from orchestrator.results.price_per_person import Stay


def total_of(drafts: Sequence[Draft], currency: str) -> Total | None:
    """Returns None if a price is unknown or currencies differ. `currency` is that of a booking which costs nothing."""
    items = [_priced_item(draft) for draft in drafts]
    amounts = [_amount(draft, item) if item else None for draft, item in zip(drafts, items, strict=True)]
    currencies = {item.currency for item in items if item and item.price}
    if None in amounts or len(currencies) > 1:
        return None
    return Total(amount=round(sum(filter(None, amounts)), 2), currency=next(iter(currencies), None) or currency)


def _priced_item(draft: Draft) -> Item | None:
    """Returns the item, or the offer that was chosen for it. An offer that names no unit has the item's."""
    item, offer = draft.pick.item, draft.offer
    if item and offer and offer.price_unit == "person":
        return replace(offer, price_unit=item.price_unit, price_is_each=item.price_is_each)
    return offer or item


def _amount(draft: Draft, item: Item) -> float | None:
    """Returns what the step costs the whole party, by the quantity, the party size or the length that is sent."""
    slots, bindings = draft.request.slots, draft.main.bindings if draft.main else ()
    is_a_viewing = draft.main and mentions(name_words(draft.main.tool), "viewings")
    is_undecided = any(len({choice.price for choice in each.choices}) > 1 for each in draft.open_choices)
    has_childs_price = slots.children and _has_price(item, "children")
    if item.price is None or is_a_viewing or is_undecided or has_childs_price:
        return None
    factor = draft.price_factor * _size_factor(item, bindings)
    price = item.price * factor
    if _has_price(item, "hours"):
        hours = _hours(slots, bindings)
        return price * hours if hours else None
    if item.price_unit in ("person", "item"):
        counts = [binding for binding in bindings if is_quantity(binding.parameter) or binding.concept == "people"]
        if missing_of(counts):
            return None
        for binding in counts:
            if is_quantity(binding.parameter) and isinstance(binding.value, int):
                return price * binding.value
    has_length = slots.nights is not None or slots.end_date is not None
    if item.price_unit in ("night", "day") and item.total_price is None and not has_length:
        return None
    return Stay.of(slots).total_of([item]) * factor


def _size_factor(item: Item, bindings: Sequence[Binding]) -> float:
    """Compares the price of the size that is sent with the lowest of `prices: {small: 4, large: 6}`."""
    for key, sizes in item.row.items():
        if isinstance(sizes, dict) and mentions(name_words(key), "price keys"):
            prices = {size: price for size, price in sizes.items() if isinstance(price, int | float) and price > 0}
            for binding in bindings:
                if isinstance(binding.value, str) and binding.value in prices:
                    return prices[binding.value] / min(prices.values())
    return 1


def _has_price(item: Item, heading: str) -> bool:
    """Tells whether the item has a price for what the list names, such as `child_price` or "$5/hr"."""
    said = [f"{path} {value}" for path, value in flatten(item.row).items()]
    return any(mentions(words, heading) and mentions(words, "price keys") for words in map(name_words, said))


def _hours(slots: Slots, bindings: Sequence[Binding]) -> float | None:
    """Returns how long the booking lasts, by a count of hours or by its start and end on one day."""
    for binding in bindings:
        if binding.concept == "count" and mentions(name_words(binding.name), "hours"):
            return binding.value if isinstance(binding.value, int | float) else None
    if not (slots.time and slots.end_time and slots.time < slots.end_time and slots.end_date in (None, slots.date)):
        return None
    return slots.end_time.hour - slots.time.hour + (slots.end_time.minute - slots.time.minute) / 60

"""Tells whether an item's words name an allergen, or a food that holds it."""

from collections.abc import Iterable, Sequence

from lexicon.replies.item_words import Statements
from lexicon.vocabulary.allergens import Food, foods


def holds_allergen(statements: Statements, allergen: str) -> bool:
    """Tells whether an item names the allergen, or a source of it without declaring that it has none."""
    affirmed = _foods_in([*statements.affirmed, *statements.keys])
    if Food(allergen, is_name=True) in affirmed:
        return True
    is_declared_free = Food(allergen, is_name=True) in _foods_in(statements.denied)
    return Food(allergen, is_name=False) in affirmed and not is_declared_free


def _foods_in(runs: Iterable[Sequence[str]]) -> set[Food]:
    listed = foods()
    telling = (run for run in runs if not listed.words.isdisjoint(run))
    return {food for run in telling for _, _, found in listed.scan(run) for food in found}

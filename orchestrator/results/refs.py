"""Gives items and actions the short names by which a caller picks them.

A ref is a digest of what it names, so any instance finds the same thing again with nothing stored.
"""

import hashlib
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property

from orchestrator.parsing.item import Item

_DIGEST_BYTES = 5
_PRICE_SUFFIX_LENGTH = 4


class ItemRefs:
    """The refs of one entity's items. An item keeps its ref when its price changes."""

    def __init__(self, entity_id: str, items: Sequence[Item]) -> None:
        self._entity_id, self._items = entity_id, items
        self._digests: dict[Hashable, str] = {}

    @cached_property
    def _namesakes(self) -> Counter[Hashable]:
        without_id = {item.identity: item for item in self._items if item.id is None}
        return Counter(map(_key, without_id.values()))

    def ref(self, item: Item) -> str:
        """Returns the item's ref. Items that differ in price alone get a suffix that tells them apart."""
        has_namesakes = item.id is None and self._namesakes[_key(item)] > 1
        return self._digest_of(item) + _price_suffix(item) if has_namesakes else self._digest_of(item)

    def matches(self, item: Item, ref: str) -> bool:
        """Tells whether `ref` names the item, also when the namesakes that it was listed with are gone."""
        digest = self._digest_of(item)
        return ref.startswith(digest) and ref in (self.ref(item), digest + _price_suffix(item))

    def _digest_of(self, item: Item) -> str:
        key = _key(item)
        if key not in self._digests:
            self._digests[key] = _digest(self._entity_id, key)
        return self._digests[key]


def action_ref(entity_id: str, tool: str) -> str:
    return _digest(entity_id, tool)


def _key(item: Item) -> Hashable:
    return item.name, item.date, item.time, (item.area, item.address) if item.id is None else str(item.id)


def _price_suffix(item: Item) -> str:
    return _digest(float(item.price or 0))[:_PRICE_SUFFIX_LENGTH]


def _digest(*values: object) -> str:
    return hashlib.blake2b(ascii(values).encode(), digest_size=_DIGEST_BYTES).hexdigest()

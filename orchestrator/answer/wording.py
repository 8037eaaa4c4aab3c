"""Puts a request, an item and an amount in words.

Whatever an entity wrote is put on one line and inside quotes, so that it cannot pass for our words.
"""

import datetime as dt
import json
from collections.abc import Iterable

from lexicon.sentences.request import Part
from orchestrator.answer.money import money_text
from orchestrator.parsing.item import Item, clean_line
from orchestrator.phrases import say
from orchestrator.plan import Query
from orchestrator.results.filters import Dropped
from orchestrator.results.price_per_person import Stay

_DESCRIPTION_SHOWN = 160
_NO_QUOTES = str.maketrans("“”", "''")


class Wording:
    """Writes in the language of one request."""

    def __init__(self, query: Query) -> None:
        self._request, self._vocabulary = query.request, query.index.vocabulary
        self._language, self._stay = query.request.language, Stay.of(query.request.slots)

    def say(self, phrase: str, **values: object) -> str:
        return say(self._language, phrase, **values)

    def understood(self) -> str:
        slots, preferences = self._request.slots, self._request.preferences
        facts = [
            self.say("then").join(map(self.part, self._request.parts)),
            slots.people and self._count("people", slots.people),
            slots.rooms and self._count("rooms", slots.rooms),
            self._budget(),
            " – ".join(self.date(day) for day in (slots.date, slots.end_date or slots.last_date) if day),
            slots.time and slots.time.isoformat("minutes"),
            slots.area and self.say("area", area=one_line(slots.area)),
            slots.origin and self.say("origin", place=one_line(slots.origin)),
            slots.destination and self.say("destination", place=one_line(slots.destination)),
            preferences.allergens and self.say("allergic", things=one_line(", ".join(preferences.allergens))),
            preferences.excluded and self.say("without", things=one_line(", ".join(preferences.excluded))),
            preferences.sort != "best" and self.say(f"sort_{preferences.sort}"),
        ]
        what = _joined("; ", facts)
        if self._request.cancels and not self._request.parts:
            what = self.say("cancelling")
        return self.say("understood", what=what) if what else self.say("nothing_understood")

    def part(self, part: Part) -> str:
        labels = self.say("or").join(map(self.label, part.tags))
        sought = one_line(", ".join(part.things) or part.query)
        if not labels:
            return sought or one_line(" ".join(part.words))
        return f"{labels} ({sought})" if sought else labels

    def label(self, tag: str) -> str:
        return self._vocabulary.label(tag, self._language)

    def _budget(self) -> str | None:
        slots = self._request.slots
        if slots.budget is None or slots.max_price_per_person is None:
            return None
        if not slots.budget:
            return self.say("free")
        amount, each = self.money(slots.budget, slots.currency), self.money(slots.max_price_per_person, slots.currency)
        if self._request.preferences.budget_is_nightly:
            amount = self.say("per_night", amount=amount)
        if slots.budget_per == "person":
            return self.say("budget_each", amount=amount)
        is_shared = slots.budget != slots.max_price_per_person and not self._request.preferences.budget_is_nightly
        return self.say("budget_total" if is_shared else "budget", amount=amount, each=each)

    def item(self, item: Item, ref: str) -> str:
        details = item.details
        facts = [
            quoted(item.name) + ("" if item.id is None else f" [{item.id}]"),
            self._price(item),
            item.rating and self._stars(item.rating),
            item.area and one_line(item.area),
            item.address and item.address != item.name and quoted(item.address),
            item.date and self.date(item.date),
            item.time and item.time.isoformat("minutes"),
            item.capacity and self.say("seats", count=item.capacity),
            item.description and quoted(item.description, _DESCRIPTION_SHOWN),
            details and quoted(details),
            item.url and f"<{item.url}>",
            f"ref {ref}",
        ]
        return _joined(", ", facts)

    def _price(self, item: Item) -> str | None:
        """Writes a price with its unit, and with one person's share where that is another amount."""
        if item.price is None:
            return None
        price = self.money(item.price, item.currency)
        if item.price and item.price_unit != "person":
            price = self.say(f"per_{item.price_unit}", amount=price)
        if item.price_per_person is None or item.price_per_person == item.price:
            return price
        share = self.say("each", amount=self.money(item.price_per_person, item.currency))
        return f"{price} ({_joined(', ', [share, self.length_of(item)])})"

    def length_of(self, item: Item) -> str | None:
        """Writes the nights or days that an item's share is for."""
        is_by_length = item.price_unit in ("night", "day")
        return self._count(f"{item.price_unit}s", self._stay.nights) if is_by_length else None

    def dropped(self, dropped: Dropped) -> str:
        item = dropped.nearest or Item()
        return self.say(
            f"dropped_{dropped.reason}",
            count=len(dropped.items),
            price=self._price(item),
            day=item.date and self.date(item.date),
            seats=item.capacity,
        )

    def money(self, amount: float, currency: str | None) -> str:
        return money_text(amount, currency, self._language)

    def date(self, day: dt.date) -> str:
        return self.say("date", day=day)

    def _stars(self, rating: float) -> str:
        return f"★ {rating:.3g}".replace(".", "," if self._language == "pt" else ".")

    def _count(self, things: str, count: int) -> str:
        return self.say(f"{things}_one" if count == 1 else things, count=count)


def one_line(text: str) -> str:
    return " ".join(clean_line(text, len(text)).split())


def quoted(text: str, longest: int | None = None) -> str:
    line = one_line(text).translate(_NO_QUOTES)
    return f"“{line[:longest]}…”" if longest and len(line) > longest else f"“{line}”"


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _joined(separator: str, facts: Iterable[object]) -> str:
    return separator.join(str(fact) for fact in facts if fact)

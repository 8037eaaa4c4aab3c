"""Keeps card numbers and passwords out of bookings. Payment and signing in happen at the entity's own link."""

import re
from collections.abc import Mapping
from typing import Any

from orchestrator.booking.fields import flatten
from orchestrator.booking.words import mentions, name_words
from orchestrator.errors import CityError

_CARD_LIKE = re.compile(r"(?<![0-9+])[2-6](?:[ -]?[0-9]){14,15}(?![0-9])")


def refuse_secrets(facts: Mapping[str, object]) -> None:
    for path, value in flatten(facts).items():
        has_a_card = any(map(_passes_luhn_check, _CARD_LIKE.findall(str(value))))
        if has_a_card or mentions(name_words(path), "never asked"):
            raise CityError(
                "invalid",
                f"The fact {path[:40]!r} looks like a card number or a password, and was not used. Leave it out: "
                "payment happens at the entity's own link.",
                fields=["facts"],
            )


def asks_for_a_secret(form: Mapping[str, Any] | None) -> bool:
    """Tells whether the form of an entity's question has a field for a card number or a password."""
    properties = (form or {}).get("properties")
    if not isinstance(properties, dict):
        return False
    titles = [str(rule.get("title", "")) for rule in properties.values() if isinstance(rule, dict)]
    return any(mentions(name_words(name), "never asked") for name in [*properties, *titles])


def _passes_luhn_check(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    doubled = [sum(divmod(2 * digit, 10)) for digit in digits[1::2]]
    return (sum(digits[::2]) + sum(doubled)) % 10 == 0

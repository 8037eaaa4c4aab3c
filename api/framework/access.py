"""Checks the magic word. Whoever says it is the keeper."""

import hashlib
import hmac
import unicodedata
from collections.abc import Mapping

from api.config.services import Services
from api.errors import ApiError
from api.framework.limits import RateLimit

WORD_ARGUMENTS = ("palavra_magica", "magic_word")


def word_in(given: Mapping[str, object]) -> str | None:
    return next((str(given[name]) for name in WORD_ARGUMENTS if given.get(name)), None)


def _wrong_guesses(_: Services) -> RateLimit:
    # A connector's users all come from its few addresses, hence the generous share.
    return RateLimit("wrong magic words", count=100, minutes=10)


def _digest(word: str) -> bytes:
    """Returns a digest that has one length whatever the word, and is the same however its accents were typed."""
    return hashlib.sha256(unicodedata.normalize("NFC", word).encode(errors="replace")).digest()


def check_word(services: Services, client: str, said: str | None) -> None:
    """Raises one of three refusals: not configured, missing or wrong."""
    expected = services.settings.magic_word
    if expected is None:
        raise ApiError(
            "magic_word_not_configured",
            "This city has no magic word, so the keeper's tools are closed. Set GTA7_MAGIC_WORD on the server.",
        )
    said = (said or "").strip()
    if not said:
        raise ApiError(
            "magic_word_missing",
            "This is for the city's keeper. Ask the user for the magic word and pass it as palavra_magica.",
        )
    guesses = services.use(_wrong_guesses)
    guesses.check(client)  # Even for the right word, or guessing could go on.
    guess = _digest(said)
    if not hmac.compare_digest(guess, _digest(expected)):
        guesses.spend(client, guess)
        raise ApiError("magic_word_wrong", "That is not the magic word. Ask the user for it again; do not guess.")

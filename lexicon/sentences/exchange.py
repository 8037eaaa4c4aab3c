"""Reads a sum of money that is wanted in another currency: "200 USD to EUR", "quanto é 50 dólares em reais"."""

from lexicon.sentences.request import Detail
from lexicon.sentences.sentence import Sentence
from lexicon.sentences.slots.budget import amount_of

_HELD = ("symbol number scale?", "number scale? of? currency|symbol", "currency|symbol")
_WANTED = "is? worth? towards|in|slash the? currency|symbol"


def read_exchange(sentence: Sentence) -> list[Detail]:
    """Returns both currencies and any amount. It claims the amount, which is no budget."""
    for held in (match for pattern in _HELD for match in sentence.find(pattern)):
        wanted = sentence.match(held.end, _WANTED)
        if wanted is None or sentence.before(held.start, "ceiling"):
            continue
        source, target = amount_of(held).currency, amount_of(wanted).currency
        if source and target and source != target:
            sentence.claim(held.start, wanted.end)
            amounts = [Detail("count", amount_of(held).value, ("money",))] if held.get("number") else []
            return [
                Detail("kind", source, ("currency", "origin")),
                Detail("kind", target, ("currency", "destination")),
                *amounts,
            ]
    return []

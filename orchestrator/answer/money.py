"""Writes an amount of money as a reader of each language expects it."""

from lexicon.sentences.request import Language
from orchestrator.phrases import say

_SYMBOLS = {"BRL": "R$", "USD": "US$", "EUR": "€", "GBP": "£"}


def money_text(amount: float, currency: str | None, language: Language) -> str:
    if not amount:
        return say(language, "free")
    digits = f"{amount:,.2f}".removesuffix(".00")
    if language == "pt":
        digits = digits.translate(str.maketrans(",.", ".,"))
    return f"{_SYMBOLS.get(currency or '', currency or '')} {digits}".strip()

"""Normalizes names, so that they compare equal however people retype them."""

import re
import unicodedata

_LOOKALIKES = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "œ": "oe", "æ": "ae", "\\": None})
_WORD_BOUNDARY = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def fold(text: str) -> str:
    """Returns the text without case, accents, escapes or curly quotes."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_LOOKALIKES))
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(unaccented.split())


def squash(text: str) -> str:
    """Returns only the letters and digits, so that `format_price`, `formatPrice` and `Format price` are equal."""
    return re.sub(r"[\W_]", "", fold(text))


def split_words(text: str) -> list[str]:
    """Returns the folded words of a sentence, a path or an identifier: `testFormatPrice` has three."""
    return re.findall(r"[^\W_]+", fold(_WORD_BOUNDARY.sub(" ", text)))


def printable(text: str) -> str:
    """Replaces line ends and control characters by spaces, so that the text cannot drive a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def slug(text: str, fallback: str) -> str:
    """Returns a short name that is safe for a file on any system: "Zoé / front end" becomes "zoe-front-end"."""
    return "-".join(re.findall(r"[a-z0-9]+", fold(text)))[:40].strip("-") or fallback

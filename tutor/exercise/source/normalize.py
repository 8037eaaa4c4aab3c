"""Names as people retype them."""

import re
import unicodedata

_LOOKALIKES = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "œ": "oe", "æ": "ae", "\\": None})


def fold(text: str) -> str:
    """Without case, accents, escapes or curly quotes."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_LOOKALIKES))
    return " ".join("".join(letter for letter in letters if not unicodedata.combining(letter)).split())


def squash(text: str) -> str:
    """Letters and digits only, so that `format_price`, `formatPrice` and `Format price` are one."""
    return re.sub(r"[\W_]", "", fold(text))

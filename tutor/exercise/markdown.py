"""Somebody's text inside Markdown, where it must stay text."""

import re


def fenced(text: str, language: str = "") -> str:
    """A code block that nothing in `text` can close."""
    fence = "`" * max(3, _longest_run(text) + 1)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def inline(value: object) -> str:
    """A code span on one line, safe in a table's cell."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(value)).strip() or " "
    ticks = "`" * (_longest_run(text) + 1)
    padding = " " if "`" in text else ""
    # After a backslash, an escaped bar would end the cell again; a look-alike cannot.
    return f"{ticks}{padding}{text.replace('|', '¦')}{padding}{ticks}"


def _longest_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)

"""Puts somebody's text into Markdown in such a way that it stays text."""

import re

from tutor.exercise.normalize import printable


def fenced(text: str, language: str = "") -> str:
    """Returns a code block that nothing in `text` can close."""
    fence = "`" * max(3, _longest_backtick_run(text) + 1)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def inline(value: object) -> str:
    """Returns a code span on one line, which is safe in a table's cell."""
    text = printable(str(value)).strip() or " "
    ticks = "`" * (_longest_backtick_run(text) + 1)
    padding = " " if "`" in text else ""
    # After a backslash, an escaped bar would end the cell again. A look-alike cannot.
    return f"{ticks}{padding}{text.replace('|', '¦')}{padding}{ticks}"


def _longest_backtick_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)

"""Reads the bundled vocabulary, which is plain text that anyone can extend.

A `[heading]` opens a list. Entries are separated by commas or line ends, `=` joins the spellings of one entry,
and `#` starts a comment. Headings may repeat, and a file is read when it is first needed.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

DATA = Path(__file__).parents[1] / "data"

Entry = tuple[str, ...]


@cache
def read_lists(name: str) -> Mapping[str, tuple[Entry, ...]]:
    lists: dict[str, list[Entry]] = {}
    entries: list[Entry] = []
    for raw in (DATA / f"{name}.txt").read_text(encoding="utf-8-sig").splitlines():
        line = raw.partition("#")[0].strip()
        if line.startswith("["):
            entries = lists.setdefault(line.strip("[]"), [])
        else:
            entries.extend(tuple(map(str.strip, entry.split("="))) for entry in line.split(",") if entry.strip())
    return {heading: tuple(entries) for heading, entries in lists.items()}


def spellings(name: str, heading: str) -> list[str]:
    """Returns every spelling of every entry of one list."""
    return [spelling for entry in read_lists(name).get(heading, ()) for spelling in entry]

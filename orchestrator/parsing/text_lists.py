"""Reads a reply that is written for a model to read, as a Markdown table or list, into the rows that it stands for.

    1. **Riverside** (id: RS-4) - $50 per night
       Rating: 4.5

gives {"name": "Riverside", "id": "RS-4", "price": "$50 per night", "Rating": "4.5"}.
"""

import re
from collections.abc import Sequence

from lexicon.replies.fields import MAX_FIELDS, is_listed
from lexicon.replies.time_limit import check_time
from lexicon.replies.values import read_money
from orchestrator.parsing.values import MAX_VALUE_LENGTH, Row

MAX_LINES, MAX_LINE_LENGTH = 2000, 1000

# Tried in this order, since the bullets under a number or a heading are that entry's details.
_ENTRY_MARKS = (
    re.compile(r"(?:#{1,6} )?\d{1,3}[.)] +"),
    re.compile(r"#{2,6} +"),
    re.compile(r"\W{0,4}(?=\*\*[^*:]+\*\*(?!:))(?<![-*•] )"),  # a bold name, perhaps after an emoji
    re.compile(r"[-*•] +"),
)
_RULE = re.compile(r"[-=_*|: ]{3,}")
_EMPHASIS = re.compile(r"\*\*|`")  # Two underscores are as often part of an id or a link.
_LINK = re.compile(r"\[([^\[\]]*)\]\((https?://[^\s()]+)\)")
_SEPARATOR = re.compile(r" [-–—|·] | \(|\)(?= |$)")
_BARE_ID = re.compile(r"(id|sku) #?(\S+)", re.IGNORECASE)
_LABELLED = re.compile(r"\W{0,8}(\w[\w ]{0,29}): +(.+)")


def rows_in_text(text: str) -> list[Row]:
    """Returns the rows of a text that is mostly one table or list, and none for any other."""
    lines = [line[:MAX_LINE_LENGTH].rstrip() for line in text.split("\n", MAX_LINES)[:MAX_LINES]]
    written = sum(len(_plain(line)) for line in lines)
    table = [line for line in lines if line.lstrip().startswith("|") and not _RULE.fullmatch(line)]
    entries = [table] if table else _entries(lines)
    if sum(len(line) for entry in entries for line in entry) * 2 < written:
        return []
    return _table_rows(table) if table else [_entry_row(entry) for entry in entries]


def _table_rows(lines: Sequence[str]) -> list[Row]:
    columns, *table = ([_plain(cell) for cell in line.strip(" |").split("|")[:MAX_FIELDS]] for line in lines)
    rows = []
    for cells in table:
        check_time()
        row: Row = {}
        for column, cell in zip(columns, cells, strict=False):
            row[column] = _without_link(cell, row)
        rows.append(row)
    return rows


def _entries(lines: Sequence[str]) -> list[list[str]]:
    """Returns the lines of each entry, which opens with a mark or, in a text with none, with `Name:`."""
    mark = next((mark for mark in _ENTRY_MARKS if any(map(mark.match, lines))), None)
    entries: list[list[str]] = []
    is_after_gap = False
    for line in lines:
        opening = mark.match(line) if mark else None
        if not line or _RULE.fullmatch(line):
            is_after_gap = True
            continue
        if opening or (mark is None and _is_labelled_as_name(_plain(line))):
            entries.append([_plain(line[opening.end() if opening else 0 :])])
        elif entries and (not is_after_gap or line.startswith((" ", "-", "*")) or _LABELLED.match(line)):
            entries[-1].append(_plain(line))
        is_after_gap = False
    return entries


def _entry_row(lines: Sequence[str]) -> Row:
    check_time()
    row: Row = {}
    title, *beside = map(str.strip, _SEPARATOR.split(_without_link(lines[0], row)))
    labelled = _LABELLED.match(title)
    if labelled is None:
        row["name"] = title
    elif _is_money(labelled[2]) and not _is_a_fee(labelled[1]):  # "Whitening: $250"
        row |= {"name": labelled[1], "price": labelled[2]}
    else:
        beside.insert(0, title)
    below = (_without_link(line, row).lstrip(" -*•") for line in lines[1:MAX_FIELDS])
    remarks = []
    for piece in [*beside, *(piece for line in below for piece in _pieces_of(line))]:
        labelled = _LABELLED.match(piece) or _BARE_ID.fullmatch(piece)
        if labelled:
            row.setdefault(labelled[1], labelled[2])
        elif piece.startswith(("http://", "https://")):
            row.setdefault("url", piece)
        elif "price" not in row and _is_money(piece):
            row["price"] = piece
        elif piece:
            remarks.append(piece)
    return {"description": ", ".join(remarks), **row} if remarks else row


def _pieces_of(line: str) -> list[str]:
    """Splits a line such as "Barra — from R$ 280". One with a label is one value, which may be a range."""
    return [line] if _LABELLED.match(line) else [piece.strip() for piece in _SEPARATOR.split(line)]


def _plain(text: str) -> str:
    return _EMPHASIS.sub("", text).strip()


def _is_a_fee(label: str) -> bool:
    return is_listed(label, "price") or any(is_listed(word, "fees") for word in label.split())


def _without_link(text: str, row: Row) -> str:
    """Returns the text with each link's words in its place, and gives the row the first address."""
    link = _LINK.search(text)
    if link:
        row.setdefault("image" if text[: link.start()].endswith("!") else "url", link[2])
    return _LINK.sub(r"\1", text)


def _is_labelled_as_name(line: str) -> bool:
    labelled = _LABELLED.match(line)
    return labelled is not None and is_listed(labelled[1], "name")


def _is_money(text: str) -> bool:
    money = read_money(text) if len(text) <= MAX_VALUE_LENGTH else None
    return money is not None and (money.currency is not None or "$" in text or money.amount == 0)

"""Writes review cards as a text file that Anki imports (File, Import)."""

import csv
import html
import io
import re

from tutor.lessons.notebook.cards import Card

# With the guid column, importing a later export updates the notes instead of doubling them.
_HEADERS = "#separator:tab\n#html:true\n#deck:GTA7 City\n#guid column:1\n#tags column:4\n"
_MARKDOWN = re.compile(
    r"""```[^\n]*\n(?P<block>.*?)\n?```
    | `(?P<code>[^`\n]+)`
    | \$\$(?P<display>(?:\\.|[^$\\])+)\$\$
    | (?<![\w$\\])\$(?P<formula>(?!\s)(?:\\.|[^$\n\\])+(?<!\s))\$(?!\d)
    | (?<![\w$\\])\$\ (?=[a-zA-Z]\ \$|[^$\n]*[\\^_=])(?P<padded>(?:\\.|[^$\n\\])+)\ \$(?!\ ?\d)
    | (?<!\w)\*\*(?P<strong>[^*\n]+)\*\*""",
    re.DOTALL | re.VERBOSE,
)
_AS_ANKI = {
    "block": "<pre>{}</pre>",
    "code": "<code>{}</code>",
    "display": r"\[{}\]",
    "formula": r"\({}\)",
    "padded": r"\({}\)",
    "strong": "<b>{}</b>",
}


def anki_text(cards: list[Card]) -> str:
    output = io.StringIO()
    output.write(_HEADERS)
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    for card in cards:
        tag = "_".join(re.findall(r"\w+", card.lesson_title))
        writer.writerow([card.id, _field(card.prompt), _field(card.reference_answer), tag])
    return output.getvalue()


def _field(markdown: str) -> str:
    """Returns one line of HTML. It starts with a tag, so a spreadsheet would not take it for a formula."""
    text = _MARKDOWN.sub(_convert, html.escape("\n".join(markdown.strip().splitlines()), quote=False))
    return "<div>{}</div>".format(text.replace("\n", "<br>").replace("\t", "&#9;"))


def _convert(match: re.Match[str]) -> str:
    kind = match.lastgroup or ""
    return _AS_ANKI[kind].format(match[kind])

import datetime as dt
import re

from lexicon.sentences.parse import read_request
from lexicon.vocabulary.vocabulary import load_vocabulary

TODAY = dt.date(2026, 11, 4)  # a Wednesday


def read(text, *, extension=None, today=TODAY, currency="BRL"):
    return read_request(text, load_vocabulary(extension), today=today, currency=currency)


def tags_of(text, **options):
    """The parts in order, each as its tags: "food, movie|event"."""
    return ", ".join("|".join(part.tags) or "?" for part in read(text, **options).parts)


def tool_from_line(line):
    """Reads "name(required, optional?) description"."""
    name, parameters, description = re.fullmatch(r"(\S+)\((.*?)\) (.*)", line).groups()
    names = parameters.replace(",", " ").split()
    schema = {
        "properties": {name.rstrip("?"): {"type": "string"} for name in names},
        "required": [name for name in names if not name.endswith("?")],
    }
    return {"name": name, "description": description, "inputSchema": schema}

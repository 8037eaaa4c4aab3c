"""Reads what a tool's input schema requires, as far as that bears on what the tool is."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from lexicon.tools.arguments.schema import ObjectSchema, read_object
from lexicon.tools.arguments.wording import read_name
from lexicon.tools.tool_text import MAX_DESCRIPTION_LENGTH, find_phrase, nouns
from lexicon.words.identifiers import MAX_NAME_LENGTH
from lexicon.words.normalize import keys, name_parts, singular

_MAX_PARAMETERS = 200


@dataclass(frozen=True, slots=True)
class Requirements:
    names: tuple[str, ...]
    identifier: str | None
    """A required parameter that takes an id, and offers neither choices nor a default."""
    secret: str | None
    """A required parameter that takes a secret or a card number."""
    accepts_id: bool
    takes_anything: bool
    takes_bare_id: bool
    names_an_item: bool
    """It requires the name of one thing that is no place, such as a `dentist_name`."""
    takes_a_moment: bool
    takes_a_criterion: bool
    """It requires something to search by, other than a period or a page."""
    takes_a_party: bool
    takes_a_place: bool
    takes_playback: bool
    """It takes a speaker, a device or subtitles, though it may not require them."""
    counted: frozenset[str]
    """The words of its required counts: "ticket" for a `ticket_count`."""
    is_readable: bool


def read_requirements(input_schema: object, supplied: Collection[str]) -> Requirements:
    schema = read_object(input_schema)
    required = schema.required[:_MAX_PARAMETERS]
    open_names: list[str] = []
    for name in required:
        if name not in supplied:
            open_names.extend(_open_parameters(name, schema.properties.get(name, [])))
    identifiers = [name for name in open_names if _is_identifier(_keys(name)) or _is_from_a_result(name, schema)]
    all_keys = [_keys(name) for name in list(schema.properties)[:_MAX_PARAMETERS]]
    return Requirements(
        names=schema.required,
        identifier=next(iter(identifiers), None),
        secret=next((name for name in open_names if find_phrase("secret parameters", _keys(name))), None),
        accepts_id=any(map(_is_identifier, all_keys)),
        takes_anything=bool(all_keys),
        takes_bare_id=bool(identifiers) and len(open_names) == 1,
        names_an_item=any(map(_names_an_item, open_names)),
        takes_a_moment=any(read_name(name).head.noun in ("date", "time") for name in open_names),
        takes_a_criterion=any(map(_is_a_criterion, required)),
        takes_a_party=any(map(_counts_people, required)),
        takes_a_place=any(read_name(name).head.noun == "area" for name in open_names),
        takes_playback=not all(map(nouns("playback").isdisjoint, all_keys)),
        counted=frozenset(key for name in open_names if "count" in read_name(name).marks for key in _keys(name)),
        is_readable=schema.may_be_empty or bool(schema.required),
    )


def _open_parameters(name: str, nodes: list[object]) -> Iterator[str]:
    """Yields the parameter and its required members, unless its schema tells what to send."""
    objects = [node for node in nodes if isinstance(node, dict)]
    if not any(keyword in node for node in objects for keyword in ("enum", "const", "default")):
        yield name
        for node in objects:
            yield from read_object(node).required[:_MAX_PARAMETERS]


def _is_identifier(parts: list[str]) -> bool:
    """Tells `restaurant_id`, `ids` and `idServico` from other names."""
    if parts[-1:] == ["key"]:  # `course_key`, but not `search_key`
        return not nouns("wares").isdisjoint(parts[:-1])
    return bool(parts) and (parts[-1] in nouns("identifiers") or parts[-1] == "ids" or parts[0] == "id")


def _is_from_a_result(name: str, schema: ObjectSchema) -> bool:
    """Tells whether a parameter is described as "Code from the search", and offers no other way."""
    nodes = (node for node in schema.properties.get(name, []) if isinstance(node, dict))
    texts = (keys(str(node.get("description", ""))[:MAX_DESCRIPTION_LENGTH]) for node in nodes)
    return any(find_phrase("from another tool", text) and not {"or", "ou"}.intersection(text) for text in texts)


def _is_a_criterion(name: str) -> bool:
    return read_name(name).head.noun not in ("date", "time") and nouns("no criteria").isdisjoint(_keys(name))


def _counts_people(name: str) -> bool:
    wording = read_name(name)
    return wording.head.noun == "people" and (wording.counts or wording.head.plural)


def _names_an_item(name: str) -> bool:
    wording = read_name(name)
    return "name" in wording.marks and wording.head.noun == "thing" and "terminal" not in wording.marks


def _keys(name: str) -> list[str]:
    return [singular(part) for part in name_parts(name[:MAX_NAME_LENGTH]) if part not in ("de", "do", "of")]

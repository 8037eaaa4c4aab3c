"""Reads the keeper's `lexicon.json`. All of it is checked before any is used, and a mistake's place is named."""

import difflib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from lexicon.errors import LexiconError
from lexicon.words.normalize import words

PARAMETER_CONCEPTS = ("people", "max_price", "date", "time", "area", "query")
FIELD_CONCEPTS = ("id", "name", "price", "capacity", "area", "date", "time", "description", "category")
WORD_LISTS = ("general", "specific", "hints")
MAX_PHRASE_LENGTH = 8
VERSION = 1

_TAG = re.compile(r"[a-z][a-z0-9_-]{0,39}")
_KINDS = {dict: "an object", list: "a list", str: "text", bool: "true or false", type(None): "null"}

WordLists = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class TagExtension:
    lists: WordLists
    labels: Mapping[str, str]
    includes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Extension:
    tags: Mapping[str, TagExtension]
    synonyms: tuple[tuple[str, ...], ...]
    areas: tuple[str, ...]
    parameters: WordLists
    fields: WordLists


def read_extension(document: object, bundled_tags: Collection[str]) -> Extension:
    if isinstance(document, dict) and document.get("version", VERSION) not in (VERSION, str(VERSION)):
        raise _mistake("version", f"this release reads version {VERSION} only; update gta7-city, or write {VERSION}")
    top = _object(document, "the top level", ("version", "tags", "synonyms", "areas", "parameters", "fields"))
    tags = _object(top.get("tags", {}), "tags")
    known = dict.fromkeys([*bundled_tags, *tags])
    groups = _list(top.get("synonyms", []), "synonyms")
    return Extension(
        tags={name: _tag(name, value, known) for name, value in tags.items()},
        synonyms=tuple(_phrases(group, f"synonyms[{index}]") for index, group in enumerate(groups)),
        areas=_phrases(top.get("areas", []), "areas"),
        parameters=_aliases(top.get("parameters", {}), "parameters", PARAMETER_CONCEPTS),
        fields=_aliases(top.get("fields", {}), "fields", FIELD_CONCEPTS),
    )


def _tag(name: str, value: object, known_tags: Collection[str]) -> TagExtension:
    place = f"tags.{name}"
    if not _TAG.fullmatch(name):
        raise _mistake(place, 'a tag is up to 40 lower-case letters, digits, "-" or "_", and starts with a letter')
    if isinstance(value, list):
        return TagExtension({"specific": _phrases(value, place)}, {}, ())
    entry = _object(value, place, (*WORD_LISTS, "label", "includes"))
    labels = _object(entry.get("label", {}), f"{place}.label", ("en", "pt"))
    includes = _phrases(entry.get("includes", []), f"{place}.includes")
    for index, tag in enumerate(includes):
        _choose(tag, f"{place}.includes[{index}]", known_tags)
    return TagExtension(
        lists={kind: _phrases(entry.get(kind, []), f"{place}.{kind}") for kind in WORD_LISTS},
        labels={language: _phrase(label, f"{place}.label.{language}") for language, label in labels.items()},
        includes=includes,
    )


def _aliases(value: object, place: str, concepts: Collection[str]) -> WordLists:
    entries = _object(value, place, concepts)
    return {concept: _phrases(names, f"{place}.{concept}") for concept, names in entries.items()}


def _object(value: object, place: str, allowed: Collection[str] = ()) -> dict[str, object]:
    if not isinstance(value, dict):
        raise _mistake(place, f"expected an object in {{braces}}, found {_kind(value)}")
    if allowed:
        for key in value:
            _choose(key, place, allowed)
    return value


def _list(value: object, place: str) -> list[object]:
    if not isinstance(value, list):
        raise _mistake(place, f"expected a list in [brackets], found {_kind(value)}")
    return value


def _phrases(value: object, place: str) -> tuple[str, ...]:
    return tuple(_phrase(phrase, f"{place}[{index}]") for index, phrase in enumerate(_list(value, place)))


def _phrase(value: object, place: str) -> str:
    if not isinstance(value, str):
        raise _mistake(place, f"expected text in quotes, found {_kind(value)}")
    if not 1 <= len(words(value)) <= MAX_PHRASE_LENGTH:
        raise _mistake(place, f"expected 1 to {MAX_PHRASE_LENGTH} words, found {len(words(value))}")
    return value.strip()


def _choose(name: str, place: str, allowed: Collection[str]) -> None:
    if name not in allowed:
        near = difflib.get_close_matches(name[:40].lower(), allowed, n=1)
        advice = f'did you mean "{near[0]}"?' if near else f"use one of {', '.join(allowed)}"
        raise _mistake(place, f'"{name[:40]}" is unknown; {advice}')


def _kind(value: object) -> str:
    return _KINDS.get(type(value), "a number")


def _mistake(place: str, problem: str) -> LexiconError:
    stop = "" if problem.endswith("?") else "."
    return LexiconError("invalid", f"lexicon.json, at {place[:120]}: {problem}{stop}")

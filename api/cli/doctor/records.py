"""Checks that each document opens, and finds what in it the city would skip or show garbled."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from api.cli.doctor.findings import Finding
from common.errors import Gta7Error
from lexicon.vocabulary.vocabulary import load_vocabulary
from orchestrator.city import City
from orchestrator.joining.submissions import Submissions
from orchestrator.records.collection import Table
from store.documents import Documents, Json
from store.errors import StoreError
from store.names import PUBLIC_NAMES

# Windows-1252 leaves five bytes undefined, and the programs that garble text read those as Latin-1.
_WINDOWS_TO_LATIN_1 = {ord(bytes([byte]).decode("cp1252", "ignore") or chr(byte)): byte for byte in range(0x80, 0xA0)}


async def examine_records(city: City) -> list[Finding]:
    findings = []
    for name in PUBLIC_NAMES:
        try:
            findings += await _examine(city, name)
        except Gta7Error as refusal:
            findings.append(Finding("problem", str(refusal)))
    return findings


async def examine_private_records(private: Documents) -> list[Finding]:
    """A damaged one would otherwise be found only when it stops a backup."""
    if private.kind == "github":  # two requests a document, and nobody edits these by hand
        return []
    try:
        names = await private.names("")
    except StoreError as error:
        return [Finding("problem", str(error))]
    problems = []
    for name in names:
        try:
            await private.read(name)
        except StoreError as error:
            problems.append(Finding("problem", str(error)))
    return problems or [Finding("ok", f"Private documents: {len(names)} readable.")]


async def _examine(city: City, name: str) -> list[Finding]:
    snapshot, label = await city.documents.read(name, priority=True), city.documents.label(name)
    if snapshot.version is None and snapshot.value is None:
        return [Finding("ok", f"{label} does not exist yet.")]
    if name == "lexicon":
        load_vocabulary(snapshot.value)
        findings = [Finding("ok", f"{label} is valid.")]
    else:
        tables: dict[str, Table[Any]] = {
            "entities": city.registry,
            "residents": city.residents,
            "submissions": Submissions(city.documents),
        }
        rows = await tables[name].read()
        origin = "" if snapshot.version else ", from the bundled copy until the first change"
        findings = [Finding("ok", f"{label}: {len(rows.records)} valid{origin}.")]
        findings += [Finding("problem", f"{warning} Correct the entry, or delete it.") for warning in rows.warnings]
    for place, text in _texts(snapshot.value, ""):
        meant = _ungarbled(text)
        if meant:
            advice = f"was saved in the wrong encoding. Change {text[:60]!r} to {meant[:60]!r}."
            findings.append(Finding("warning", f"{label}: the text at {place} {advice}"))
        elif "\ufffd" in text:
            findings.append(
                Finding("warning", f"{label}: the text at {place} has lost a letter. Retype {text[:60]!r}.")
            )
    return findings


def _texts(value: Json, place: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield place.lstrip("."), value
    elif isinstance(value, dict):
        for key, member in value.items():
            yield from _texts(member, f"{place}.{key}")
    elif isinstance(value, list):
        for index, item in enumerate(value):
            known_as = item.get("id") if isinstance(item, dict) else None
            yield from _texts(item, f"{place}.{known_as}" if known_as else f"{place}[{index}]")


def _ungarbled(text: str) -> str | None:
    """Returns what was meant, if this is UTF-8 that was read as Windows-1252. True accents never decode as UTF-8."""
    with suppress(UnicodeError):
        meant = text.translate(_WINDOWS_TO_LATIN_1).encode("latin-1").decode()
        if meant != text:
            return _ungarbled(meant) or meant
    return None

"""Which entities can help with a request.

Tags decide. For a part that no tag serves, an entity's own words do: its record's count double, its storefronts'
single, and only those near the best match are chosen. A demo entity gives way to a real one.
"""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field

from lexicon.sentences.request import Part, Request
from lexicon.vocabulary.matcher import WordMatcher
from orchestrator.phrases import Skip
from orchestrator.records.entity import Entity
from orchestrator.registry.index import EntityIndex

MAX_CALLED = 50
ToolWords = Callable[[Entity], Set[str]]


@dataclass(slots=True)
class Chosen:
    entity: Entity
    parts: list[int] = field(default_factory=list)
    """Positions in the request's parts."""


@dataclass(frozen=True, slots=True)
class Choice:
    chosen: list[Chosen]
    skipped: dict[str, Skip]
    """By id, why an entity that matched is not called."""


def needs_own_words(request: Request, directory: EntityIndex) -> bool:
    return any(not _is_served(part, directory) for part in request.parts)


def choose(request: Request, directory: EntityIndex, tool_words: ToolWords) -> Choice:
    skipped: dict[str, Skip] = {}
    matches: list[Sequence[Entity]] = []
    for part in request.parts:
        tagged = _by_tags(part, directory, skipped)
        matches.append(tagged or by_own_words(part, directory, tool_words))
    if sum(map(len, matches)) > MAX_CALLED or any(part.query for part in request.parts):
        matches = [directory.best_first(found, part.words) for found, part in zip(matches, request.parts, strict=True)]
    # Parts take turns, so that a crowded one leaves room for the others.
    turns = sorted((rank, at) for at, found in enumerate(matches) for rank in range(len(found)))
    ids = list(dict.fromkeys(matches[at][rank].id for rank, at in turns))
    skipped |= dict.fromkeys(ids[MAX_CALLED:], Skip("many_entities", MAX_CALLED))
    called = set(ids[:MAX_CALLED])
    chosen: dict[str, Chosen] = {}
    for at, found in enumerate(matches):
        for entity in found:
            if entity.id in called:
                chosen.setdefault(entity.id, Chosen(entity)).parts.append(at)
    return Choice(list(chosen.values()), {id: reason for id, reason in skipped.items() if id not in called})


def choose_only(entity: Entity, request: Request, directory: EntityIndex) -> Choice:
    """It gets the parts that its tags serve, or all of them if they serve none."""
    serves = [
        at
        for at, part in enumerate(request.parts)
        if any(served in entity.tags for tag in part.tags for served in directory.vocabulary.widen(tag))
    ]
    return Choice([Chosen(entity, serves or list(range(len(request.parts))))], {})


def by_own_words(part: Part, directory: EntityIndex, tool_words: ToolWords) -> list[Entity]:
    wanted = WordMatcher(part.words, directory.vocabulary)
    # With no tag to vouch for the subject, one stray word in a long sentence is not enough.
    least = 1 if part.tags else max(1, len(wanted) / 2)
    scores: list[tuple[int, Entity]] = []
    for entity in directory.enabled:
        if directory.is_superseded(entity):
            continue
        profile = directory.profile(entity)
        implied_tags = not profile.implied_tags.isdisjoint(part.tags)
        found = wanted.count_matches(profile.words.union(tool_words(entity)))
        if implied_tags or found >= least:
            scores.append((2 * implied_tags + found + wanted.count_matches(profile.words), entity))
    if any(entity.transport != "demo" for _, entity in scores):
        scores = [(score, entity) for score, entity in scores if entity.transport != "demo"]
    scores.sort(key=lambda scored: -scored[0])
    return [entity for score, entity in scores if 2 * score > scores[0][0]]


def _is_served(part: Part, directory: EntityIndex) -> bool:
    return any(entity.enabled for tag in part.tags for entity in directory.tagged(tag))


def _by_tags(part: Part, directory: EntityIndex, skipped: dict[str, Skip]) -> list[Entity]:
    found: dict[str, Entity] = {}
    for tag in part.tags:
        is_real = not directory.real_tags.isdisjoint(directory.vocabulary.widen(tag))
        for entity in directory.tagged(tag):
            if not entity.enabled:
                skipped[entity.id] = Skip("disabled")
            elif is_real and entity.transport == "demo":
                skipped[entity.id] = Skip("demo", tag)
            else:
                found[entity.id] = entity
    return list(found.values())

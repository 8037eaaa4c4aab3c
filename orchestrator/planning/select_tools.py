"""Chooses, among an entity's storefronts, those that fit a request."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

from lexicon.sentences.request import Part, Request
from lexicon.tools.offer import Offer, read_offer, tool_subject
from lexicon.tools.tool_text import listed, nouns, read_tool_text
from lexicon.vocabulary.topics import topics_in
from lexicon.vocabulary.vocabulary import Vocabulary
from lexicon.words.identifiers import MAX_NAME_LENGTH
from lexicon.words.normalize import keys
from lexicon.words.stems import same_meanings, stem, stems
from orchestrator.client import EntityTool
from orchestrator.planning.select_by_subject import count_matches, word_forms
from orchestrator.records.entity import Entity
from orchestrator.tools.policies import classify_tool, may_call_unasked, may_offer_booking
from orchestrator.tools.summary import detail_words

# What a tool scores for the request's subject, for each asked word in its name, and for any in its other texts.
# Those within `_MARGIN` of the best fit, so that a word in a description never rules out another tool by itself.
_SUBJECT_POINTS, _NAME_POINTS, _DETAIL_POINTS, _MARGIN = 2, 2, 1, 1
_STAFF = ("professional", "salon", "doctor", "dentist", "therapist")


class ToolFit(NamedTuple):
    filled: int
    """How many arguments the sentence and the facts give a value to."""
    missing: int
    """How many required arguments have no value."""


@dataclass(frozen=True, slots=True)
class _ToolWords:
    vocabulary: Vocabulary
    offer: Offer
    name_stems: frozenset[str]
    detail_stems: frozenset[str]
    is_search: bool
    is_catalogue: bool


@dataclass(frozen=True, slots=True)
class _Candidate:
    tool: EntityTool
    words: _ToolWords
    relevance: int
    fit: ToolFit
    required: int

    @property
    def required_filled(self) -> int:
        return min(self.fit.filled, self.required - self.fit.missing)

    @property
    def is_general_search(self) -> bool:
        """It searches whatever the entity has, as `search_catalog` does, so it need not name the subject."""
        return self.words.is_search and self.fit.filled > 0 and not (self.words.offer.tags or self.words.offer.domains)


_tool_words: WeakKeyDictionary[EntityTool, _ToolWords] = WeakKeyDictionary()


def select_tools(
    entity: Entity,
    tools: Sequence[EntityTool],
    request: Request,
    part: Part | None,
    vocabulary: Vocabulary,
    fit: Callable[[EntityTool], ToolFit],
) -> list[EntityTool]:
    """Returns the storefronts to plan for one part of the request. Those that lack a value will wait."""
    storefronts = [tool for tool in tools if may_call_unasked(entity, tool)]
    fits = {tool: fit(tool) for tool in storefronts}
    if len(storefronts) == 1 and not fits[storefronts[0]].missing:
        return storefronts

    relevance = _relevance_to(part or Part(), request, vocabulary)
    candidates = [
        _Candidate(tool, _words_of(tool, vocabulary), relevance(tool), fits[tool], _count_required(entity, tool))
        for tool in storefronts
    ]
    catalogues = [one.tool for one in candidates if one.words.is_catalogue and not one.fit.missing]
    candidates = _best_by_facts(_best_by_words(candidates))
    ready = [candidate.tool for candidate in candidates if not candidate.fit.missing]
    if ready:
        # Free hours and lists of staff say nothing of what is on offer.
        lacks_offers = all(classify_tool(entity, tool).availability or _lists_staff(tool) for tool in ready)
        return list(dict.fromkeys([*catalogues, *ready])) if lacks_offers else ready
    # Nobody is asked for a symptom when it is the booking tool that takes "a cardiologist".
    is_beside_the_point = not any(one.relevance or one.fit.filled or one.words.is_search for one in candidates)
    if is_beside_the_point and any(relevance(tool) for tool in tools if may_offer_booking(entity, tool)):
        return []
    return [candidate.tool for candidate in candidates]


def _relevance_to(part: Part, request: Request, vocabulary: Vocabulary) -> Callable[[EntityTool], int]:
    words = word_forms(part.words, vocabulary)
    meanings = same_meanings(keys(request.text))
    tags = {served for tag in part.tags for served in vocabulary.widen(tag)}

    def relevance(tool: EntityTool) -> int:
        own = _words_of(tool, vocabulary)
        in_domain = not own.offer.domains.isdisjoint(part.domains)
        if part.domains and own.offer.is_only_about_others(part.domains, tags):
            return 0
        has_subject = in_domain or not tags.isdisjoint(own.offer.tags)
        in_name = count_matches(words, own.name_stems) + len(meanings & own.offer.stems)
        # The subject's own word counts once: `search_flights` fits a flight no better than `search_round_trips`.
        in_name -= bool(has_subject and count_matches(words, own.name_stems))
        in_details = count_matches(words, own.detail_stems) > 0
        return _SUBJECT_POINTS * has_subject + _NAME_POINTS * in_name + _DETAIL_POINTS * in_details

    return relevance


def _best_by_words(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    best = max((candidate.relevance for candidate in candidates), default=0)
    # A tool that takes both ends of the journey stays in, where those with the words take nothing that was said.
    are_empty = not any(one.fit.filled for one in candidates if one.relevance >= best - _MARGIN)
    return [
        one
        for one in candidates
        if one.relevance >= best - _MARGIN or one.is_general_search or (are_empty and one.required_filled > 1)
    ]


def _best_by_facts(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    return [one for one in candidates if not any(_outdoes(other, one) for other in candidates)]


def _outdoes(tool: _Candidate, other: _Candidate) -> bool:
    """Tells whether the request's values point to the first tool, and leave no reason to call the other."""
    if tool.relevance + _MARGIN < other.relevance:
        return False
    if tool.fit.missing and not other.fit.missing and other.required_filled > tool.required_filled:
        return False
    is_unnamed = other.relevance <= _DETAIL_POINTS
    if tool.is_general_search != other.is_general_search and other.required and is_unnamed:
        return tool.is_general_search
    if tool.required_filled > other.required_filled and not other.is_general_search:
        return bool(other.required) or (is_unnamed and not other.fit.filled)
    return is_unnamed and not other.fit.filled and tool.fit.filled > 1 and not other.words.is_search


def _lists_staff(tool: EntityTool) -> bool:
    return not topics_in(tool.name[:MAX_NAME_LENGTH]).isdisjoint(_STAFF)


def _count_required(entity: Entity, tool: EntityTool) -> int:
    return len(classify_tool(entity, tool).required)


def _words_of(tool: EntityTool, vocabulary: Vocabulary) -> _ToolWords:
    known = _tool_words.get(tool)
    if known is None or known.vocabulary is not vocabulary:
        text = read_tool_text(tool.name, tool.description)
        name = keys(" ".join(text.name))
        known = _tool_words[tool] = _ToolWords(
            vocabulary,
            read_offer(tool_subject(text), vocabulary),
            frozenset(stems(name)),
            frozenset(map(stem, detail_words(tool))),
            is_search=not listed("searching verbs").isdisjoint(text.name),
            is_catalogue=not nouns("catalogues").isdisjoint(name),
        )
    return known

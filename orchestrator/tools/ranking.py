"""Ranks tools by a few words, with BM25 over their names, descriptions, parameters and entities."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from weakref import WeakKeyDictionary

from lexicon.tools.effect import Effect
from lexicon.tools.tool_text import MAX_DESCRIPTION_LENGTH, listed
from lexicon.vocabulary.domains import named_domains
from lexicon.vocabulary.vocabulary import Vocabulary
from lexicon.words.normalize import content_words, is_content, keys, name_parts
from lexicon.words.stems import stem, stems
from orchestrator.client import EntityTool
from orchestrator.records.entity import Entity
from orchestrator.tools.policies import classify_tool
from orchestrator.tools.summary import detail_words

_K1, _B = 1.2, 0.75  # BM25's usual constants
_NAME_WEIGHT = 3
_MAX_PARAMETERS = 50
_EFFECT_VERBS = {Effect.BOOKS: "booking verbs", Effect.CANCELS: "cancelling verbs"}

_terms: WeakKeyDictionary[EntityTool, tuple[Entity, Counter[str]]] = WeakKeyDictionary()


class ToolQuery:
    """Each word is looked for in any of its forms: a relative, a synonym, or the other language's word."""

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        words = list(dict.fromkeys(keys(text)))
        self.subjects = [_forms(word, vocabulary) for word in words if is_content(word)]
        self.subjects += [{f"@{found.domain.name}"} for found in named_domains(words)]
        # "Book", "pay" and "2" say nothing of a request's subject, but much in a tool's name.
        small_words = listed("articles", "prepositions", "conjunctions")
        self._others = [{stem(word)} for word in words if not is_content(word) and word not in small_words]
        # "Cancel" finds a tool that cancels, whatever it is called.
        self._others += [{f"!{effect}"} for effect, verbs in _EFFECT_VERBS.items() if listed(verbs).intersection(words)]

    def scores(self, tools: Sequence[tuple[Entity, EntityTool]]) -> list[float]:
        """Returns each tool's score. One that has none of the query's subjects scores nothing."""
        documents = [_terms_of(entity, tool) for entity, tool in tools]
        by_subject = _bm25(self.subjects, documents)
        by_others = _bm25(self._others, documents)
        pairs = zip(by_subject, by_others, strict=True)
        return [subject + other if subject or not self.subjects else 0 for subject, other in pairs]


def _bm25(words: Sequence[set[str]], documents: Sequence[Counter[str]]) -> list[float]:
    scores = [0.0] * len(documents)
    lengths = [document.total() for document in documents]
    mean_length = max(sum(lengths), 1) / max(len(documents), 1)
    for forms in words:
        counts = [max((document.get(form, 0) for form in forms), default=0) for document in documents]
        having = sum(map(bool, counts))
        rarity = math.log(1 + (len(documents) - having + 0.5) / (having + 0.5))
        for position, count in enumerate(counts):
            saturation = _K1 * (1 - _B + _B * lengths[position] / mean_length)
            scores[position] += rarity * count * (_K1 + 1) / (count + saturation)
    return scores


def _terms_of(entity: Entity, tool: EntityTool) -> Counter[str]:
    known = _terms.get(tool)
    if known and known[0] is entity:
        return known[1]
    name = keys(" ".join(name_parts(tool.name)))
    parameters = " ".join(islice(tool.input_schema.get("properties") or (), _MAX_PARAMETERS))[:MAX_DESCRIPTION_LENGTH]
    prose = [*detail_words(tool), *content_words(f"{entity.name} {entity.description}"[:MAX_DESCRIPTION_LENGTH])]
    terms = Counter(map(stem, [*name * _NAME_WEIGHT, *prose, *keys(" ".join(name_parts(parameters)))]))
    terms.update(f"@{found.domain.name}" for found in named_domains([*name, *prose]))
    terms[f"!{classify_tool(entity, tool).effect}"] = _NAME_WEIGHT
    _terms[tool] = (entity, terms)
    return terms


def _forms(word: str, vocabulary: Vocabulary) -> set[str]:
    return {form for variant in vocabulary.variants(word) if " " not in variant for form in stems([variant])}
